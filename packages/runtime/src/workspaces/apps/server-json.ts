import { clipped } from "@oriel/app-kit/internal/untrusted";
import { z } from "zod";
import { type ServerConfig, serverConfigSchema, serverIdSchema } from "../../partners/config/server-config.ts";
import { serverIdFor } from "../../servers-file/server-id.ts";
import type { AppListing } from "../../wire/index.ts";
import { type Drop, type Placement, readPlacements } from "./placements.ts";

const HOST = "ai.nimblebrain/host";
const MAX_ICON_LENGTH = 16_384;

/** A `server.json`, as the MCP Registry defines it. */
export interface CatalogueEntry {
  name: string;
  title?: string;
  description?: string;
  version?: string;
  icons?: Array<{ src: string; mimeType?: string; sizes?: string[] }>;
  remotes?: Array<{ type: string; url: string; headers?: Array<{ name: string; value?: string }> }>;
  _meta?: Record<string, unknown>;
  /** Oriel's own settings. A `url`, `command` or `server` here takes the place of `remotes`. */
  oriel?: Partial<ServerConfig> & {
    /** The default is the last part of `name`. */
    id?: string;
    /** Every workspace has it, and no admin can remove it. */
    preinstalled?: boolean;
  };
}

/** An app that a workspace can have, checked. */
export interface AppManifest {
  listing: AppListing;
  config: ServerConfig;
  placements: Placement[];
  adminTools: string[] | "all";
  /** The tools that an older entry names, for a server that does not mark them itself. */
  lifecycle?: { ready?: string; removing?: string };
}

const object = z.record(z.string(), z.unknown());
const text = z.string().trim().nullish();

const entrySchema = z.object({
  name: z.string().min(1),
  title: text,
  description: text,
  icons: z.unknown().optional(),
  remotes: z
    .array(
      z.object({
        type: z.string(),
        url: z.string(),
        headers: z.array(z.object({ name: z.string(), value: z.string().optional() })).optional(),
      }),
    )
    .optional(),
  _meta: z.looseObject({ [HOST]: object.optional() }).optional(),
  oriel: z.looseObject({ id: serverIdSchema.optional(), preinstalled: z.boolean().optional() }).optional(),
});

const adminToolsSchema = z.array(z.string().regex(/^\S{1,128}$/)).max(64);
const lifecycleSchema = z.object({ on_ready: z.string().optional(), on_removing: z.string().optional() }).optional();
const connectorSchema = z.object({ requiredScopes: z.array(z.string()).min(1) });

const iconSchema = z.object({
  src: z
    .string()
    .max(MAX_ICON_LENGTH)
    .refine((src) => /^(https:\/\/|data:image\/)/.test(src) && URL.canParse(src)),
});

/** The first icon that a page can show safely. */
export function iconOf(icons: unknown): string | undefined {
  return Array.isArray(icons) ? icons.map((icon) => iconSchema.safeParse(icon).data?.src).find(Boolean) : undefined;
}

export function listingOf(serverId: string, title: string, description?: string | null, iconUrl?: string): AppListing {
  return { serverId, title: clipped(title, 128), description: clipped(description ?? "", 500) || undefined, iconUrl };
}

function endpointOf({ remotes = [], _meta }: z.output<typeof entrySchema>) {
  const ofType = (wanted: string) => remotes.find(({ type }) => type === wanted);
  const remote = ofType("streamable-http") ?? ofType("sse");
  if (!remote) return undefined;
  // A value in braces is one that the registry leaves for its user to fill in.
  const headers = (remote.headers ?? []).flatMap(({ name, value }) =>
    value && !/\{\w+\}/.test(value) ? [[name, value]] : [],
  );
  const scopes = connectorSchema.safeParse(_meta?.["ai.nimblebrain/connector"]).data?.requiredScopes;
  return {
    url: remote.url,
    type: remote.type === "sse" ? "sse" : undefined,
    headers: headers.length > 0 ? Object.fromEntries(headers) : undefined,
    oauth: scopes && { scopes },
  };
}

function readAdminTools(host: Record<string, unknown>, report: Drop): AppManifest["adminTools"] {
  const fields = ["adminTools", "admin_tools"].filter((field) => host[field] !== undefined);
  const bad = fields.find((field) => !adminToolsSchema.safeParse(host[field]).success);
  if (bad === undefined) return fields.flatMap((field) => host[field] as string[]);
  report(bad, "must be a list of up to 64 tool names, so every tool is for admins alone");
  return "all";
}

export interface EntryReport {
  /** The whole entry is left out. */
  refuse: Drop;
  /** One field is. */
  drop: Drop;
  isBuiltIn(serverId: string): boolean;
}

/** Reads one entry of a catalogue, in either spelling of its host block. */
export function readServerJson(
  given: unknown,
  { refuse, drop, isBuiltIn }: EntryReport,
): (AppManifest & { isPreinstalled: boolean }) | undefined {
  const refuseFor = ({ issues: [issue] }: z.ZodError, ...prefix: string[]) =>
    void refuse([...prefix, ...(issue?.path ?? [])].join("."), issue?.message ?? "");

  const { data: entry, error } = entrySchema.safeParse(given);
  if (!entry) return refuseFor(error);
  const host = entry._meta?.[HOST] ?? {};
  const versionField = "hostVersion" in host ? "hostVersion" : "host_version";
  if (!/^1(\.\w+)*$/.test(String(host[versionField] ?? 1))) return void refuse(versionField, "must be 1 or 1.x");

  const { id, preinstalled = false, ...own } = entry.oriel ?? {};
  const serverId = id ?? serverIdFor(entry.name.split("/").at(-1) || entry.name);
  const endpoint = own.url || own.command || own.server ? {} : endpointOf(entry);
  if (!endpoint) {
    return void refuse("remotes", "needs a streamable-http or sse remote, or a url, command or server in `oriel`");
  }
  const settings = serverConfigSchema.safeParse({ title: entry.title || serverId, ...endpoint, ...own });
  if (!settings.data) {
    const field = settings.error.issues[0]?.path[0] ?? "";
    return refuseFor(settings.error, field in endpoint && !(field in own) ? "remotes" : "oriel");
  }
  const isPreinstalled = preinstalled || isBuiltIn(serverId);
  if ("command" in settings.data && !isPreinstalled) {
    return void refuse("oriel.command", "nobody installs a command from a browser, so it needs `preinstalled: true`");
  }

  const listing = listingOf(serverId, settings.data.title ?? serverId, entry.description, iconOf(entry.icons));
  if (!listing.iconUrl && Object(entry.icons).length > 0)
    drop("icons", "needs an https address or a small data: image");
  const lifecycle = lifecycleSchema.safeParse(host.lifecycle);
  if (lifecycle.error) drop("lifecycle", "must be { on_ready, on_removing }, each the name of a tool");
  return {
    listing,
    config: settings.data,
    placements: readPlacements(host.placements, { ...listing, isBuiltIn: isBuiltIn(serverId) }, drop),
    adminTools: readAdminTools(host, drop),
    lifecycle: lifecycle.data && { ready: lifecycle.data.on_ready, removing: lifecycle.data.on_removing },
    isPreinstalled,
  };
}
