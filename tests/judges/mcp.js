// Lists a server's tools with the official MCP client and calls each, which checks each answer
// against the tool's own schema.
// Usage: node mcp.js ARGUMENTS_BY_TOOL COMMAND [ARGUMENT...]
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [given, command, ...args] = process.argv.slice(2);
const client = new Client({ name: "judge", version: "1.0.0" });
await client.connect(new StdioClientTransport({ command, args }));

const results = {};
for (const { name, description, annotations } of (await client.listTools()).tools) {
  const result = await client.callTool({ name, arguments: JSON.parse(given)[name] ?? {} });
  results[name] = { description, annotations, ...result };
}
await client.close();
console.log(JSON.stringify(results));
