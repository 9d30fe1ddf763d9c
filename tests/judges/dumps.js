// Reads what `govexe demo --dump-chain` writes, or a list of such dumps, and prints verdicts.
import { readFileSync } from "node:fs";

export const bytes = (hex) => Uint8Array.from(Buffer.from(hex, "hex"));

/** `judge` gives, for one dump, each transaction's error or undefined. */
export function judgeDumps(judge) {
  const input = JSON.parse(readFileSync(process.argv[2], "utf8"));
  const verdicts = (dump) => judge(dump).map((error) => ({ accepted: !error, error }));
  const print = console.log;
  // The libraries log as they work, and only the verdicts belong on standard output.
  console.log = console.error;
  print(JSON.stringify(Array.isArray(input) ? input.map(verdicts) : verdicts(input)));
}

/** A judge that cannot decode a transaction has refused it. */
export function errorOf(attempt) {
  try {
    return attempt();
  } catch (error) {
    return String(error);
  }
}
