import * as v2 from "@modelcontextprotocol/client";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as OldTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { onTestFinished } from "vitest";
import { NO_BUILT_INS } from "./signalling-server.ts";
import { startWorkspaceHost } from "./workspace-host.ts";

export const YES = { action: "accept", content: { approve: true } };
export const INFO = { name: "outside", version: "1" };

export const SDKS: Record<string, any> = {
  v2: {
    client: (capabilities: object) => new v2.Client(INFO, { capabilities, versionNegotiation: { mode: "auto" } }),
    Transport: v2.StreamableHTTPClientTransport,
    elicitation: "elicitation/create",
    answerOf: (query: URLSearchParams) => query,
  },
  "1.x": {
    client: (capabilities: object) => new OldClient(INFO, { capabilities }),
    Transport: OldTransport,
    elicitation: ElicitRequestSchema,
    answerOf: (query: URLSearchParams) => query.get("code"),
  },
};
export const BOTH = Object.keys(SDKS);

/** A workspace with these servers, and outside clients of either SDK for its gateway. */
export async function startGateway(servers: Record<string, any>, workspaces = {}) {
  const audits: any[] = [];
  const audit = (entry: unknown) => audits.push(entry);
  const host = await startWorkspaceHost({ servers, audit, workspaces: { ...NO_BUILT_INS, ...workspaces } });
  const ops = await host.createWorkspace();
  const address = (path = "ops") => new URL(`${host.origin}/api/oriel/mcp/${path}`);

  async function connect(sdkName: string, { user = "bob", path, capabilities, answer, options }: any = {}) {
    const sdk = SDKS[sdkName];
    const client = sdk.client({ ...capabilities, ...(answer && { elicitation: {} }) });
    if (answer) client.setRequestHandler(sdk.elicitation, ({ params }: any) => answer(params));
    await client.connect(new sdk.Transport(address(path), options ?? { requestInit: { headers: { "x-user": user } } }));
    onTestFinished(() => client.close());
    const names = async () => (await client.listTools()).tools.map(({ name }: any) => name);
    const says = async (name: string, args = {}, _meta?: object) =>
      (await client.callTool({ name, arguments: args, _meta })).content[0].text;
    return { client, names, says };
  }
  return { host, ops, audits, address, connect };
}
