import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { serve } from "../../browser/support/loopback.ts";

const inputSchema = z.object({ key: z.string(), ms: z.number().default(0), hold: z.boolean().default(false) });

/**
 * An MCP server that counts its calls by their `key`. `work` runs unasked and `wipe` needs an approval. Each answers
 * "did KEY" after `ms`, or with `hold` once the test calls `release(key)`.
 */
export async function startPartner() {
  const calls = new Map<string, number>();
  /** Emits "call" with the key. */
  const events = new EventEmitter();

  async function answer({ key, ms, hold }: z.output<typeof inputSchema>) {
    calls.set(key, (calls.get(key) ?? 0) + 1);
    const waited = hold ? new Promise((resolve) => events.once(`release ${key}`, resolve)) : sleep(ms);
    events.emit("call", key);
    await waited;
    return { content: [{ type: "text" as const, text: `did ${key}` }] };
  }

  const handler = createMcpHandler(() => {
    const server = new McpServer({ name: "partner", version: "1.0.0" });
    server.registerTool("work", { inputSchema, annotations: { destructiveHint: false } }, answer);
    server.registerTool("wipe", { inputSchema, annotations: { destructiveHint: true } }, answer);
    return server;
  });
  const server = await serve(toNodeHandler(handler));
  return {
    ...server,
    calls,
    events,
    release: (key: string) => void events.emit(`release ${key}`),
    /** For `createOriel`. The model sees `partner__work` and `partner__wipe`. */
    servers: { partner: { url: `${server.url}/mcp` } },
  };
}

export type Partner = Awaited<ReturnType<typeof startPartner>>;
