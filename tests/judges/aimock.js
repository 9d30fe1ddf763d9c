// Serves scripted answers in the protocols of Anthropic, OpenAI and Gemini, on loopback.
// Takes a JSON list of fixtures, prints its address, and stops when its input closes.

import { LLMock } from "@copilotkit/aimock";

const mock = new LLMock({ host: "127.0.0.1", port: 0 });
mock.addFixturesFromJSON(process.argv[2]);
console.log(await mock.start());
process.stdin.on("end", () => process.exit()).resume();
