import type { User } from "@oriel/app-kit";
import { parseInput } from "@oriel/app-kit/internal";
import { z } from "zod";
import { hostContext } from "../calls/host-context.ts";
import { workspaceOf } from "../membership.ts";
import type { AttachedServer } from "../partners/attached-server.ts";

export const relayedMethod = z.enum([
  "tools/call",
  "tools/list",
  "resources/read",
  "resources/list",
  "resources/templates/list",
  "prompts/list",
]);

export const PARAMS = { code: "invalid_params", subject: "params" };

export const callParams = z.object({ name: z.string(), arguments: z.record(z.string(), z.unknown()).optional() });
const readParams = z.object({ uri: z.string() });

/** Passes on an app's request that is not a tool call. */
export function relay(
  server: AttachedServer,
  user: User,
  method: Exclude<z.output<typeof relayedMethod>, "tools/call">,
  params: unknown,
  signal: AbortSignal,
) {
  const options = { signal, timeout: server.timeoutMs };
  const _meta = hostContext(server, user, { principal: "person" });
  return server.partner.use(user, async ({ client, tools }): Promise<Record<string, unknown>> => {
    switch (method) {
      case "tools/list":
        return { tools: server.allowed(tools, "app").map(({ definition }) => definition) };
      case "resources/read":
        // The SDK would keep hundreds of answers, of any size, for as long as the server asks.
        return client.readResource(
          { ...parseInput(readParams, params, PARAMS), ...(_meta && { _meta }) },
          { ...options, cacheMode: "bypass" },
        );
      case "resources/list":
        return client.listResources(undefined, options);
      case "resources/templates/list":
        return client.listResourceTemplates(undefined, options);
      case "prompts/list":
        return client.listPrompts(undefined, options);
    }
  });
}

/** In a workspace an app may also name its tools as the model does, `<server>__<tool>`. A tool of that very name wins. */
export async function readToolName(server: AttachedServer, user: User, name: string) {
  if (!workspaceOf(user) || !name.includes("__")) return { name };
  const tools = await server.partner.use(user, async ({ tools }) => tools);
  if (tools.some(({ definition }) => definition.name === name)) return { name };
  const prefix = `${server.id}__`;
  return name.startsWith(prefix) ? { name: name.slice(prefix.length) } : { name, isForeign: true };
}
