import { setTimeout as sleep } from "node:timers/promises";
import { RESOURCE_MIME_TYPE } from "@modelcontextprotocol/ext-apps/server";
import { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";

export const SLOW_MS = 300;

const PAGE = `<!doctype html><title>Slow</title><p></p><script>
  const waiting = [];
  const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
  const request = (method, params) => new Promise((resolve) => post({ id: waiting.push(resolve), method, params }));
  addEventListener("message", ({ data }) => data.method || waiting[data.id - 1]?.(data.result));

  async function callAtOnce(texts) {
    const started = performance.now();
    const results = await Promise.all(texts.map((text) => request("tools/call", { name: "wait", arguments: { text } })));
    return { answers: results.map((result) => result?.content[0]?.text), elapsed: performance.now() - started };
  }

  const appInfo = { name: "slow", version: "1.0.0" };
  request("ui/initialize", { protocolVersion: "2026-01-26", appInfo, appCapabilities: {} }).then(() => {
    post({ method: "ui/notifications/initialized" });
    document.querySelector("p").textContent = "Ready";
  });
</script>`;

const reply = (text: string) => ({ content: [{ type: "text" as const, text }] });

/** An app, and a tool for it that takes `SLOW_MS` to repeat its text. */
export function createSlowServer(): McpServer {
  const server = new McpServer({ name: "slow", version: "1.0.0" });
  const uri = "ui://slow/view.html";
  server.registerTool("show_slow", { _meta: { ui: { resourceUri: uri } } }, () => reply("Shown"));
  server.registerTool(
    "wait",
    { inputSchema: z.object({ text: z.string() }), _meta: { ui: { visibility: ["app"] } } },
    ({ text }) => sleep(SLOW_MS, reply(text)),
  );
  server.registerResource("view", uri, { mimeType: RESOURCE_MIME_TYPE }, () => ({
    contents: [{ uri, mimeType: RESOURCE_MIME_TYPE, text: PAGE }],
  }));
  return server;
}
