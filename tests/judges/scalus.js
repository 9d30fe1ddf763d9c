// Submits each transaction to Scalus, an independent implementation of the Cardano ledger.
// Usage: node scalus.js DUMP
import { encode } from "cbor2";
import scalus from "scalus";
import { bytes, errorOf, judgeDumps } from "./dumps.js";

// As on the devnet, a slot is a millisecond of Unix time.
const slots = new scalus.SlotConfig(0, 0, 1);

// The outputs are spliced in as they are, since their size decides their least value.
function utxoMap(genesis) {
  const header = Buffer.from([0xba, 0, 0, 0, 0]);
  header.writeUInt32BE(genesis.length, 1);
  const entries = genesis.flatMap(({ tx, index, cbor }) => [
    encode([bytes(tx), index]),
    bytes(cbor),
  ]);
  return Uint8Array.from(Buffer.concat([header, ...entries]));
}

judgeDumps(({ genesis, transactions }) => {
  const ledger = new scalus.Emulator(utxoMap(genesis), slots);
  return transactions.map((tx) =>
    errorOf(() => {
      const { isSuccess, error, logs = [] } = ledger.submitTx(bytes(tx));
      return isSuccess ? undefined : [error ?? "refused", ...logs].join("; ");
    }),
  );
});
