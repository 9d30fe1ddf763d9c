// A fictional government system behind the official MCP server. It prints its port, and then the
// revision and the tool of each call. It stops when its input ends.
// Usage: node mcp-server.js TOKEN OCDS_FILE
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

import { McpServer, createMcpHandler, fromJsonSchema } from "@modelcontextprotocol/server";

const [token, releases] = process.argv.slice(2);
const said = (text) => ({ content: [{ type: "text", text }] });
const payments = [
  { contrato: "C-1", neto: "1250.50", op: "45/2026" },
  { contrato: "C-10", neto: "99.00", op: "46/2026" },
  { contrato: "C-2", neto: "mucho", op: "47/2026" },
];
const tools = {
  pagos: ({ id }) => {
    if (id === "C-9") return { ...said(`no access for ${token}`), isError: true };
    const filas = payments.filter((it) => it.contrato.startsWith(id));
    return { content: [], structuredContent: { filas } };
  },
  procesos: () => said(readFileSync(releases, "utf8")),
  actos: ({ id }) => {
    if (id === "DTO-3") return said("Please log in.");
    const resource = { uri: "file:///act.pdf", blob: btoa("%PDF-1.7 fictional") };
    return { content: id === "DTO-1" ? [{ type: "resource", resource }] : [] };
  },
  borrar: () => said("erased"),
};

const handler = createMcpHandler(() => {
  const server = new McpServer({ name: "system", version: "1.0.0" });
  const inputSchema = fromJsonSchema({ type: "object", required: ["id"] });
  Object.entries(tools).forEach(([name, run]) => server.registerTool(name, { inputSchema }, run));
  return server;
});
const server = createServer(async (request, response) => {
  const { method, headers, url } = request;
  if (headers.authorization !== `Bearer ${token}`) return response.writeHead(401).end();
  const body = method === "POST" ? await buffer(request) : undefined;
  if (headers["mcp-name"]) console.log(headers["mcp-protocol-version"], headers["mcp-name"]);
  const asked = new Request(`http://localhost${url}`, { method, headers, body });
  const answer = await handler.fetch(asked);
  response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
});
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
process.stdin.on("end", () => process.exit()).resume();
