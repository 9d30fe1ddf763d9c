// Checks each transaction against CIP-21, the rules that let a hardware wallet sign it.
// Usage: node cip21.js DUMP
import interop from "cardano-hw-interop-lib";
import { errorOf, judgeDumps } from "./dumps.js";

const faults = (tx) =>
  interop
    .validateTx(Buffer.from(tx, "hex"))
    .map(({ position, reason }) => `${position}: ${reason}`)
    .join("; ");

judgeDumps(({ transactions }) => transactions.map((tx) => errorOf(() => faults(tx) || undefined)));
