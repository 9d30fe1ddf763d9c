// Runs the independent script exactly as docs/independent-check.md prints it.
// Usage: node from-the-docs.js PACK
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";

const page = readFileSync(new URL("../../docs/independent-check.md", import.meta.url), "utf8");
const { status } = spawnSync("node", ["--input-type=module", "-", resolve(process.argv[2])], {
  input: page.match(/^```js\n(.*?)^```$/ms)[1],
  cwd: import.meta.dirname,
  stdio: ["pipe", "inherit", "inherit"],
});
process.exit(status ?? 1);
