import { randomUUID } from "node:crypto";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { McpServer as LegacyServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { serve } from "./serve.ts";

export const APP_URI = "ui://board/main.html";
export const APP_TYPE = "text/html;profile=mcp-app";

export const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);

export const text = (value: string) => ({ content: [{ type: "text" as const, text: value }] });

/** A server with an app, and a tool for each kind of visibility. */
export function boardServer(name = "board", calls: string[] = []) {
  const server = new McpServer({ name, version: "1.0.0" });
  const tool = (tool: string, ui: object, answer: (args: any) => any) =>
    server.registerTool(tool, { inputSchema: z.looseObject({}), _meta: { ui } }, async (args) => {
      calls.push(tool);
      return answer(args);
    });
  tool("show", { resourceUri: APP_URI }, () => ({
    ...text("3 cards"),
    structuredContent: { cards: "STRUCTURED" },
    _meta: { note: "PRIVATE" },
  }));
  tool("echo", {}, (args) => text(`${name} ${JSON.stringify(args)}`));
  tool("move", { visibility: ["app"] }, () => text(`${name} moved`));
  tool("wipe", { visibility: ["model"] }, () => text("wiped"));
  tool("hidden", { visibility: [] }, () => text("hidden"));
  server.registerResource("app", APP_URI, { mimeType: APP_TYPE }, async () => ({
    contents: [{ uri: APP_URI, mimeType: APP_TYPE, text: `<p>${name}</p>` }],
  }));
  return server;
}

/** An in-process server with the given tools. */
export function serverWith(tools: Record<string, (args: any, context: any) => any>, base?: McpServer) {
  const server = base ?? new McpServer({ name: "tools", version: "1.0.0" });
  for (const [name, handler] of Object.entries(tools)) {
    server.registerTool(name, { inputSchema: z.looseObject({}) }, handler);
  }
  return server;
}

/** The board, with more tools that have the given `_meta.ui`. */
export function boardWith(tools: Record<string, [ui: object, answer?: (args: any) => any]>, calls: string[] = []) {
  const server = boardServer("board", calls);
  for (const [name, [ui, answer = () => text(name)]] of Object.entries(tools)) {
    server.registerTool(
      name,
      { inputSchema: z.looseObject({}), _meta: { ui: { resourceUri: APP_URI, ...ui } } },
      answer,
    );
  }
  return server;
}

/** Streamable HTTP in the 2026 generation, which is stateless. */
export async function modernPartner(factory: (context: any) => any = () => boardServer(), port = 0) {
  const handler = createMcpHandler(factory);
  const listener = toNodeHandler(handler);
  const requests: string[] = [];
  const server = await serve((req, res) => {
    requests.push(String(req.headers["mcp-method"]));
    void listener(req, res);
  }, port);
  return { ...server, url: `${server.url}/mcp`, requests, notify: handler.notify };
}

function counterServer() {
  const mcp = new LegacyServer({ name: "counter", version: "1.0.0" });
  let count = 0;
  mcp.registerTool("count", {}, async () => text(String(++count)));
  mcp.registerTool("unlock", {}, async () => {
    mcp.registerTool("secret", {}, async () => text("secret"));
    return text("unlocked");
  });
  return mcp;
}

/** Answers Streamable HTTP with sessions, by default on SDK 1.x and with a counter in each. */
export function sessionHandler(factory: () => any = counterServer, Transport: any = StreamableHTTPServerTransport) {
  const sessions = new Map<string, StreamableHTTPServerTransport>();
  async function handle(req: any, res: any, body?: unknown) {
    const id = req.headers["mcp-session-id"] as string | undefined;
    if (id) return sessions.get(id)?.handleRequest(req, res, body) ?? void res.writeHead(404).end();
    const transport: StreamableHTTPServerTransport = new Transport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (sessionId: string) => void sessions.set(sessionId, transport),
      onsessionclosed: (sessionId: string) => void sessions.delete(sessionId),
    });
    await factory().connect(transport);
    await transport.handleRequest(req, res, body);
  }
  return { sessions, handle };
}

export async function sessionPartner(port = 0, ...given: Parameters<typeof sessionHandler>) {
  const { sessions, handle } = sessionHandler(...given);
  const tokens: unknown[] = [];
  const refusals: number[] = [];
  /** The streams of notices that are open. */
  const streams = new Set<unknown>();
  const server = await serve(async (req, res) => {
    tokens.push(req.headers.authorization);
    if (req.method === "GET") streams.add(res.on("close", () => streams.delete(res)));
    if (req.method === "POST" && refusals.length > 0) return void res.writeHead(refusals.pop()!).end("Blocked");
    await handle(req, res);
  }, port);
  return { ...server, url: `${server.url}/mcp`, sessions, tokens, refusals, streams };
}
