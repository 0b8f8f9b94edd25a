import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { json } from "node:stream/consumers";
import { type CallToolResult, Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import type { Scope } from "../row.ts";
import type { Host } from "../services/hosts.ts";
import { post } from "./post.ts";
import { type Run, run } from "./run.ts";
import { Thread } from "./thread.ts";

/** Calls an echo partner's app-only tool, checks the answer, and returns the milliseconds that it took. */
export type AppCall = () => Promise<number>;

type Send = (params: { name: string; arguments: { text: string } }) => Promise<unknown>;

export function checked(send: Send, length = 0): AppCall {
  return async () => {
    const text = randomUUID().padEnd(length, " and more");
    const started = performance.now();
    const result = (await send({ name: "echo", arguments: { text } })) as CallToolResult | undefined;
    const elapsed = performance.now() - started;
    assert.deepEqual(result?.content, [{ type: "text", text: `echo ${text}` }]);
    return elapsed;
  };
}

/** Opens an app in a new thread. */
export async function openApp(host: Host, serverId: string): Promise<AppCall> {
  const thread = new Thread(host);
  return callsOf(thread, (await thread.showApp(serverId)).view);
}

/** An app's calls take the route that the side's own chat uses. */
export function callsOf({ host, id: threadId }: Thread, view: Required<Run>["view"], length?: number): AppCall {
  return checked(async (params) => {
    const request = { method: "tools/call", params };
    if (host.side === "oriel") {
      const response = (await json(await post(host, `/views/${view.id}/request`, request))) as { result?: unknown };
      return response.result;
    }
    // No history goes with it, which is the best that stock's `messageFilter` can do.
    const __proxiedMCPRequest = { serverId: view.serverId, serverHash: view.serverHash, ...request };
    return (await run(host, threadId, [], { __proxiedMCPRequest })).result;
  }, length);
}

/** The same call from a connected MCP client, with no host in between. */
export async function connectDirectly(scope: Scope, url: string): Promise<AppCall> {
  const client = new Client({ name: "bench", version: "1.0.0" }, { versionNegotiation: { mode: "auto" } });
  await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  scope.defer(() => client.close());
  return checked((params) => client.callTool(params));
}
