import type { User } from "@oriel/app-kit";
import { STILL_CONNECTING, type Toolbox } from "../catalogue/toolbox.ts";
import type { AttachedServer } from "../partners/attached-server.ts";
import type { EntryPoint, ServerSummary } from "../wire/index.ts";

export function entryPointsOf(servers: AttachedServer[], user: User): EntryPoint[] {
  return servers.flatMap((server) =>
    server.allowed(server.partner.toolsFor(user) ?? [], "page").flatMap(({ definition, title, entryPoints }) =>
      entryPoints.map((type) => ({
        serverId: server.id,
        serverTitle: server.title,
        tool: definition.name,
        title,
        type,
      })),
    ),
  );
}

export function summarise(
  servers: AttachedServer[],
  { tools, missing }: Toolbox,
  { withTools = true } = {},
): ServerSummary[] {
  const summaries = new Map<AttachedServer, ServerSummary>();
  for (const server of servers) {
    const { failure, isSignedOut, signIn } = server.partner;
    const status = failure
      ? "unavailable"
      : isSignedOut
        ? "signed-out"
        : missing.includes(server)
          ? "connecting"
          : "ready";
    const reason = status === "ready" || status === "signed-out" ? undefined : (failure ?? STILL_CONNECTING);
    summaries.set(server, {
      serverId: server.id,
      title: server.title,
      status,
      isSignedIn: signIn && !signIn.borrows && !isSignedOut ? true : undefined,
      needsSignIn: signIn?.isLacking || undefined,
      sharedSignIn: signIn?.shared,
      reason,
      tools: [],
    });
  }
  for (const { server, name, title, definition, resourceUri } of withTools ? servers.flatMap(tools.of) : []) {
    const { description, inputSchema } = definition;
    summaries.get(server)?.tools.push({ name, title, description, inputSchema, hasView: resourceUri !== undefined });
  }
  return [...summaries.values()];
}
