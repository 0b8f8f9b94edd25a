import type { User } from "@oriel/app-kit";
import { clipped } from "@oriel/app-kit/internal/untrusted";
import { ownerIdOf } from "../../membership.ts";
import type { AttachedServer } from "../../partners/attached-server.ts";
import type { PartnerTool } from "../../partners/tools/partner-tool.ts";
import { isForAdmins } from "../../partners/tools/policy.ts";
import { requireWorkspace } from "../members/access.ts";
import type { AppServices, WorkspaceApp } from "./installs.ts";
import { cleanRoute, DEFAULT_PRIORITY, type Placement } from "./placements.ts";
import type { EntryTool } from "./tables.ts";

const MAX_ENTRY_TOOLS = 16;
/** Each lasts up to 2 s, so together they outlast the default limit on connecting. */
const MAX_WAITS = 16;
const MAX_INSTALLED_TO_DISCOVER = 16;

const ownerOf = (user: User) => ({ workspace_id: requireWorkspace(user).id, user_id: user.id });

export function entryToolsOf(server: AttachedServer, tools: PartnerTool[]): EntryTool[] {
  return server
    .allowed(tools, "page")
    .filter(({ entryPoints }) => entryPoints.includes("global"))
    .slice(0, MAX_ENTRY_TOOLS)
    .map(({ definition: { name }, title, resourceUri }) => ({ name, title: clipped(title, 128), resourceUri }));
}

/** Each is under its server's id, so no server can choose a route that looks like another's. */
export function entryPlacements({ id, entry }: WorkspaceApp, tools: EntryTool[], placed: Placement[]): Placement[] {
  const shown = placed.flatMap(({ route, target }) => (route && "resourceUri" in target ? target.resourceUri : []));
  return tools.flatMap(({ name, title, resourceUri = "" }) => {
    if (shown.includes(resourceUri) || isForAdmins(entry.config.terms?.adminOnly, name)) return [];
    const route = cleanRoute(`${id}/${name.replace(/[^\w.-]/g, "-")}`) ?? id;
    return { slot: "sidebar", priority: DEFAULT_PRIORITY, label: title, route, target: { tool: name } };
  });
}

/**
 * Each app's tools with a global entry point: as its server lists them to this member if it is connected, and
 * otherwise as it last did, or did at its review.
 */
export async function knownEntryTools(services: AppServices, user: User, apps: WorkspaceApp[]) {
  const { core, sql } = services;
  const [rows, servers] = await Promise.all([
    sql
      .selectFrom("oriel_entry_points")
      .select(["server_id", "tools_json"])
      .where((row) => row.and(ownerOf(user)))
      .execute(),
    core.partners.known(
      { user, threadId: "" },
      apps.map(({ entry }) => entry),
    ),
  ]);
  const known = new Map<string, EntryTool[]>();
  for (const { id, reviewed, app } of apps) {
    if (reviewed?.entryTools || app.placements.length > 0) known.set(id, reviewed?.entryTools ?? []);
  }
  for (const row of rows) known.set(row.server_id, JSON.parse(row.tools_json));
  await remember(services, user, servers, known);
  return known;
}

async function answerOf({ partner }: AttachedServer, user: User): Promise<void> {
  await partner.firstContact;
  for (let waits = 0; waits < MAX_WAITS && !partner.hasAnswered && !partner.failure; waits++)
    await partner.refresh(ownerIdOf(user));
}

/** Contacts apps whose tools are unknown, and waits for none. The member's page is told when one has an entry point. */
export async function discoverEntryTools(services: AppServices, user: User, apps: WorkspaceApp[]): Promise<void> {
  const { partners, pages, options } = services.core;
  // An installed app is unknown for as long as the member has not signed in to it, and there may be hundreds.
  const installed = apps.filter(({ row }) => row).slice(-MAX_INSTALLED_TO_DISCOVER);
  const entries = [...apps.filter(({ row }) => !row), ...installed].map(({ entry }) => entry);
  for (const server of await partners.attach({ user, threadId: "" }, entries)) {
    const known = new Map<string, EntryTool[]>();
    answerOf(server, user)
      .then(() => remember(services, user, [server], known))
      .then(() => known.get(server.id)?.length && pages.send({ type: "apps-changed" }, [ownerIdOf(user)]))
      .catch((error) => options.logger.warn(`The entry points of "${server.id}" could not be stored.`, { error }));
  }
}

/** Brings `known` and the database up to date with what these servers list now. */
async function remember({ sql }: AppServices, user: User, servers: AttachedServer[], known: Map<string, EntryTool[]>) {
  const owner = ownerOf(user);
  const changed = servers.flatMap((server) => {
    const listed = server.partner.isSignedOut ? undefined : server.partner.toolsFor(user);
    const tools = listed && entryToolsOf(server, listed);
    if (!tools || JSON.stringify(tools) === JSON.stringify(known.get(server.id))) return [];
    known.set(server.id, tools);
    return { ...owner, server_id: server.id, tools_json: JSON.stringify(tools) };
  });
  if (changed.length > 0) {
    await sql
      .insertInto("oriel_entry_points")
      .values(changed)
      .onConflict((conflict) =>
        conflict
          .columns(["workspace_id", "user_id", "server_id"])
          .doUpdateSet(({ ref }) => ({ tools_json: ref("excluded.tools_json") })),
      )
      .execute();
  }
}
