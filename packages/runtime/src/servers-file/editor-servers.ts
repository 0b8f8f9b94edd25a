import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { parseEnv } from "node:util";
import { type Logger, OrielError } from "@oriel/app-kit";
import { parseInput } from "@oriel/app-kit/internal";
import { isRecord } from "@oriel/app-kit/internal/untrusted";
import { z } from "zod";
import { SERVER_FIELDS, type Servers, serverConfigSchema } from "../partners/config/server-config.ts";
import { serverIdFor } from "./server-id.ts";
import { expand } from "./variables.ts";

type Fields = Record<string, unknown>;

/** The parsed content of an MCP configuration file. */
export type ServersFile =
  | { mcpServers: Record<string, object> }
  | { servers: Record<string, object>; inputs?: object[] }
  | { mcp: { servers: Record<string, object>; inputs?: object[] } };

interface Source {
  /** How errors name it. */
  name: string;
  workspace: string;
  logger: Logger;
}

/** One of our own servers may be called `servers` too. */
const isSection = (value: unknown): value is Fields =>
  isRecord(value) && ["url", "command", "server"].every((key) => value[key] === undefined || isRecord(value[key]));

/** An editor's other settings may have a `command` or `url` too, but then a dot in their key. */
const isStray = (key: string, value: unknown) => !key.includes(".") && isRecord(value) && !isSection(value);

function sectionsOf(content: unknown): Array<{ servers: Fields; inputs: unknown }> {
  if (!isRecord(content)) return [];
  const settings = isRecord(content.mcp) ? content.mcp : {};
  return [
    { servers: content.mcpServers, inputs: content.inputs },
    { servers: content.servers, inputs: content.inputs },
    { servers: settings.servers, inputs: settings.inputs },
    { servers: content["mcp.servers"], inputs: content["mcp.inputs"] },
  ].flatMap(({ servers, inputs }) => (isSection(servers) ? [{ servers, inputs }] : []));
}

export const isServersFile = (content: unknown): content is ServersFile => sectionsOf(content).length > 0;

const text = z.union([z.string(), z.number(), z.boolean()], "must be text").transform(String);

/** The fields that editors spell more freely than we do, or that only they have. */
const editorFields = z.looseObject({
  type: z
    .string()
    .transform((type) => type.toLowerCase().replace(/^streamable[-_]?http$/, "http"))
    .optional(),
  args: z.array(text).optional(),
  env: z.record(z.string(), text.nullable()).optional(),
  envFile: z.string().optional(),
  cwd: z.string().optional(),
});
const switches = z.looseObject({ disabled: z.boolean().optional(), enabled: z.boolean().optional() });

function readEnvFile(path: string, subject: string): Fields {
  try {
    return parseEnv(new TextDecoder().decode(readFileSync(path))) as Fields;
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    throw new OrielError("invalid_option", `Invalid ${subject}. envFile: cannot read ${path} (${code})`, { cause });
  }
}

/** Cursor calls it `auth`. Other hosts' own keys in it, such as a callback's port, become ignored fields. */
function withOurOAuth(entry: Fields): Fields {
  const key = isRecord(entry.auth) && "CLIENT_ID" in entry.auth ? "auth" : "oauth";
  const { [key]: block, ...fields } = entry;
  if (!isRecord(block)) return entry;
  const { CLIENT_ID, CLIENT_SECRET, clientId = CLIENT_ID, clientSecret = CLIENT_SECRET, ...rest } = block;
  const { issuer, scopes, clientName, ...others } = rest;
  for (const other of Object.keys(others)) fields[`${key}.${other}`] = true;
  const list = typeof scopes === "string" ? scopes.split(" ").filter(Boolean) : scopes;
  return { ...fields, oauth: { clientId, clientSecret, issuer, scopes: list, clientName } };
}

function readServer(name: string, entry: unknown, inputs: unknown, { workspace, logger, ...source }: Source) {
  const about = { code: "invalid_option", subject: `server ${JSON.stringify(name)} in ${source.name}` };
  const { disabled, enabled, ...fields } = parseInput(switches, entry, about);
  if (disabled || enabled === false) return undefined;

  const given = withOurOAuth(fields);
  const ignored = Object.keys(given).filter((key) => key !== "envFile" && !SERVER_FIELDS.includes(key));
  if (ignored.length > 0) logger.warn(`The ${about.subject} has fields that Oriel ignores: ${ignored.join(", ")}.`);
  const known = Object.entries(given).filter(([key, value]) => value !== null && !ignored.includes(key));

  const inputDefaults = new Map<string, string>();
  for (const input of Array.isArray(inputs) ? inputs : []) {
    if (typeof input?.default === "string") inputDefaults.set(input.id, input.default);
  }
  const problems = new Set<string>();
  const expanded = expand(Object.fromEntries(known), { workspace, inputDefaults }, (path, problem) =>
    problems.add(`${path.join(".")}: ${problem}`),
  );
  if (problems.size > 0) throw new OrielError(about.code, `Invalid ${about.subject}. ${[...problems].join("; ")}`);

  const { args, env, envFile, cwd, ...config } = parseInput(editorFields, expanded, about);
  if (serverIdFor(name) !== name) config.title ??= name || undefined;
  // Editors write these for a remote server too, where they mean nothing.
  if (config.command === undefined) return parseInput(serverConfigSchema, config, about);
  const variables = { ...(envFile ? readEnvFile(resolve(workspace, envFile), about.subject) : {}), ...env };
  const set = Object.fromEntries(Object.entries(variables).filter(([, value]) => value !== null));
  return parseInput(serverConfigSchema, { ...config, args, env: set, cwd: resolve(workspace, cwd ?? ".") }, about);
}

/** Turns what Claude Desktop, Cursor or VS Code would read into our own settings. */
export function editorServers(content: unknown, source: Source): Servers {
  const invalid = (reason: string) => new OrielError("invalid_option", `Invalid servers in ${source.name}. ${reason}`);
  const sections = sectionsOf(content);
  if (sections.length === 0) throw invalid("It needs `mcpServers`, `servers` or `mcp.servers`, with servers by name.");
  // As in `{ ...content, crew: { url } }`, where that server would be lost without a word.
  const [stray] = Object.entries(content as Fields).find(([key, value]) => isStray(key, value)) ?? [];
  if (stray) source.logger.warn(`"${stray}" in ${source.name} is ignored, since it stands outside the servers.`);
  const servers: Servers = {};
  const names = new Map<string, string>();
  for (const section of sections) {
    for (const [name, entry] of Object.entries(section.servers)) {
      const config = readServer(name, entry, section.inputs, source);
      if (!config) continue;
      const id = serverIdFor(name);
      if (names.has(id)) throw invalid(`"${names.get(id)}" and "${name}" would both have the id "${id}". Rename one.`);
      names.set(id, name);
      servers[id] = config;
    }
  }
  return servers;
}
