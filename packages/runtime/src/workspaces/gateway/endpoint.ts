import { SKILLS_EXTENSION_ID } from "@modelcontextprotocol/client/ext/skills";
import { createMcpHandler, isLegacyRequest, Server } from "@modelcontextprotocol/server";
import { type ApiEnv, readJson } from "@oriel/app-kit/internal/http";
import type { Context } from "hono";
import { z } from "zod";
import { APP_MIME_TYPE, UI_EXTENSION } from "../../partners/connections/connection.ts";
import type { Core } from "../core.ts";
import { requireWorkspace } from "../members/access.ts";
import type { Tickets } from "./approvals.ts";
import { OlderClients } from "./older-clients.ts";
import { serveResources } from "./resources.ts";
import { serveTools } from "./tools.ts";
import type { Visit } from "./visit.ts";

const capabilities = {
  tools: {},
  resources: {},
  extensions: { [UI_EXTENSION]: { mimeTypes: [APP_MIME_TYPE] }, [SKILLS_EXTENSION_ID]: {} },
};

const anything = z.unknown();

/** Streamable HTTP in both generations, with a new MCP server for each request. */
export function openEndpoint(core: Core, tickets: Tickets, title: string) {
  function serverFor(visit: Visit): Server {
    const info = { name: "oriel", title: `${title}: ${requireWorkspace(visit.user).name}`, version: "0.1.0" };
    const mcp = new Server(info, { capabilities });
    serveTools(mcp, visit, core, tickets);
    serveResources(mcp, visit, core);
    return mcp;
  }
  const newer = createMcpHandler(({ authInfo }) => serverFor(authInfo?.extra?.visit as Visit));
  const older = new OlderClients(core, serverFor);

  return {
    async answer(context: Context<ApiEnv>, visit: Visit): Promise<Response> {
      const request = context.req.raw;
      if (request.method !== "POST") return context.body(null, 405, { allow: "POST" });
      const parsedBody = (await readJson(context, anything)) ?? null;
      if (await isLegacyRequest(request, parsedBody)) return older.answer(request, parsedBody, visit);
      // The SDK only carries this to the factory. The caller's token stays out of it.
      return newer.fetch(request, { parsedBody, authInfo: { token: "", clientId: "", scopes: [], extra: { visit } } });
    },
    close: () => Promise.all([newer.close(), older.close()]),
  };
}
