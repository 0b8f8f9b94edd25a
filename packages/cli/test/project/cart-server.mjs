// A small MCP App over stdio, as a user of `oriel test` might have it. It has no part of Oriel.
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const uri = "ui://shop/cart";
const mimeType = "text/html;profile=mcp-app";
const page = `<!doctype html><title>Cart</title><p>Items: <output>0</output></p><button>Add one</button>
<script>
  const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
  onmessage = ({ data }) => {
    if (data.id === "start") post({ method: "ui/notifications/initialized" });
    if (data.id === "add") document.querySelector("output").value = data.result.content[0].text;
  };
  document.querySelector("button").onclick = () => post({ id: "add", method: "tools/call", params: { name: "add" } });
  const params = { protocolVersion: "2026-01-26", appInfo: { name: "Cart", version: "1" }, appCapabilities: {} };
  post({ id: "start", method: "ui/initialize", params });
</script>`;

let items = 0;
const answer = (text) => ({ content: [{ type: "text", text }] });

serveStdio(() => {
  const server = new McpServer({ name: "shop", version: "1.0.0" });
  server.registerResource("cart", uri, { mimeType }, () => ({ contents: [{ uri, mimeType, text: page }] }));
  server.registerTool(
    "show_cart",
    { description: "Shows the cart.", annotations: { readOnlyHint: true }, _meta: { ui: { resourceUri: uri } } },
    () => answer(`The cart has ${items} items.`),
  );
  server.registerTool("add", { description: "Adds an item.", _meta: { ui: { visibility: ["app"] } } }, () =>
    answer(String(++items)),
  );
  server.registerTool("check_out", { description: "Pays." }, () => ({ ...answer("No card on file."), isError: true }));
  return server;
});
