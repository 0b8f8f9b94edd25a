import { basename } from "node:path/posix";
import { setTimeout as sleep } from "node:timers/promises";
import { RESOURCE_MIME_TYPE } from "@modelcontextprotocol/ext-apps/server";
import { type NodeMcpRequestHandler, toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, legacyStatelessFallback, McpServer } from "@modelcontextprotocol/server";
import { createServer as createClockServer } from "@modelcontextprotocol/server-basic-react";
import { createServer as createBudgetServer } from "@modelcontextprotocol/server-budget-allocator";
import { createServer as createCohortServer } from "@modelcontextprotocol/server-cohort-heatmap";
import { createServer as createScenarioServer } from "@modelcontextprotocol/server-scenario-modeler";
import { z } from "zod";
import { listen, type Service } from "./listen.ts";
import { createSlowServer } from "./slow-partner.ts";

export interface PartnersOptions {
  /** Added to every HTTP request, as a network's round trip would be. */
  delayMs: number;
}

const inputSchema = z.object({ text: z.string() });
const searchSchema = inputSchema.extend({
  status: z.enum(["open", "closed"]).optional().describe("Only records in this state."),
  limit: z.int().optional().describe("How many to return."),
});
const echo = ({ text }: { text: string }) => ({ content: [{ type: "text" as const, text: `echo ${text}` }] });

/** Two tools for the model, one of them with a view, and one for the view. */
function createEchoServer(id: string): McpServer {
  const server = new McpServer({ name: id, version: "1.0.0" });
  const uri = `ui://${id}/view.html`;
  const tool = { description: "Repeats the text.", inputSchema, annotations: { readOnlyHint: true } };
  // The names carry the id because stock CopilotKit keeps only one tool of each name.
  server.registerTool(`show_${id}`, { ...tool, _meta: { ui: { resourceUri: uri } } }, echo);
  server.registerTool(`find_${id}`, tool, echo);
  server.registerTool("echo", { ...tool, _meta: { ui: { visibility: ["app"] } } }, echo);
  server.registerResource("view", uri, { mimeType: RESOURCE_MIME_TYPE }, () => ({
    contents: [{ uri, mimeType: RESOURCE_MIME_TYPE, text: "<!doctype html><title>Echo</title>" }],
  }));
  return server;
}

/** Twenty tools of ordinary size. */
function createWideServer(id: string): McpServer {
  const server = new McpServer({ name: id, version: "1.0.0" });
  for (let index = 0; index < 20; index++) {
    const description = `Finds the records of kind ${index} in ${id} that match the text, newest first, a page at a time.`;
    server.registerTool(`find_records_${index}`, { description, inputSchema: searchSchema }, echo);
  }
  return server;
}

/** Serves a published example as its own command does: in the older protocol generation, without sessions. */
export function publishedServer(createServer: () => unknown): NodeMcpRequestHandler {
  // Each example is typed against its own copy of the SDK.
  return toNodeHandler({ fetch: legacyStatelessFallback(createServer as () => McpServer) });
}

/**
 * Serves the published apps at `/budget`, `/clock`, `/cohorts` and `/scenarios`, a partner that never answers at `/silent`, one with many tools at
 * `/wide…`, one with a slow tool at `/slow`, and an echo partner at every other `/<id>`. None keeps
 * sessions, which is the cheaper case for a host that connects anew each time.
 */
export function start({ delayMs }: PartnersOptions): Promise<Service> {
  const echoes = createMcpHandler(({ requestInfo }) => {
    const id = basename(requestInfo?.url ?? "");
    if (id === "slow") return createSlowServer();
    return id.startsWith("wide") ? createWideServer(id) : createEchoServer(id);
  });
  const serveEcho = toNodeHandler(echoes);
  const published = new Map([
    ["/budget", publishedServer(createBudgetServer)],
    ["/clock", publishedServer(createClockServer)],
    ["/cohorts", publishedServer(createCohortServer)],
    ["/scenarios", publishedServer(createScenarioServer)],
  ]);
  return listen(async (request, response) => {
    if (request.url === "/silent") return;
    if (delayMs > 0) await sleep(delayMs);
    await (published.get(request.url ?? "") ?? serveEcho)(request, response);
  }, echoes.close);
}
