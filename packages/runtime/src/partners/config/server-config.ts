import type { FetchLike } from "@modelcontextprotocol/client";
import type { User } from "@oriel/app-kit";
import { callable } from "@oriel/app-kit/internal";
import { z } from "zod";
import { type OAuthOptions, oauthSchema } from "../../sign-in/oauth-server.ts";
import type { AppGrants, AppResource } from "../../wire/index.ts";

/** An `McpServer` from either generation of the SDK. */
interface InProcessServer {
  // biome-ignore lint/suspicious/noExplicitAny: the two generations type the same transport differently
  connect(transport: any): Promise<void>;
}

type ForUser<Value> = (context: { user: User }) => Value | Promise<Value>;

export interface ProcessConfig {
  command: string;
  type?: "stdio";
  args?: string[];
  env?: Record<string, string>;
  cwd?: string;
  /** How many users may have a process at once. The default is 32. */
  maxProcesses?: number;
}

type Endpoint =
  | {
      url: string;
      type?: "http" | "sse";
      headers?: Record<string, string> | ForUser<Record<string, string>>;
      oauth?: OAuthOptions | false;
    }
  | ProcessConfig
  | { server: ForUser<InProcessServer> };

export interface SamplingLimits {
  /** The longest answer. The default is 2,048. */
  maxTokens?: number;
  /** For each user. The default is 10. */
  requestsPerMinute?: number;
}

export type ApprovalRule = "allow" | "ask" | "deny";

/** What a workspace holds one of its apps to. */
export interface Terms {
  /** The tools that this member may not use, by the server's own names. */
  adminOnly?: string[] | "all";
  /** The lifecycle tools that its catalogue entry names, for a server that does not mark them. */
  lifecycle?: { ready?: string; removing?: string };
  /** Set for a server whose address a user chose, and not the operator. */
  confinement?: {
    /** Makes every request to it. */
    fetch: FetchLike;
    /** Takes from a page what it declares beyond its review. */
    narrow(resource: AppResource): AppResource;
  };
}

export type ServerConfig = Endpoint & {
  /** What people see. The default is the server's id. */
  title?: string;
  /** Keeps only these tools, by the server's own names or globs. App-only tools need not be listed. */
  include?: string[];
  /** Removes these tools, for the model and for apps. */
  exclude?: string[];
  /** Its tools run without asking the person, unless `approval` says otherwise. */
  trust?: boolean;
  /** A rule for tools, by the server's own names or globs. An exact name wins, and then the strictest glob. */
  approval?: Record<string, ApprovalRule>;
  /** How many tool calls each user may make. The default is 6,000. */
  callsPerMinute?: number;
  /** `false` shows the model bare tool names. Use it only for a server of your own. */
  prefix?: boolean;
  /** Its tools stay offered when the model has to search for the others. The default is on only with `prefix: false`. */
  alwaysLoad?: boolean;
  /** How long a call may go without an answer or progress. The default is 60,000. */
  timeoutMs?: number;
  /** How long connecting, or listing the tools, may take. The default is 30,000. */
  connectTimeoutMs?: number;
  /** Later calls with the same resource in a thread update one view, in place of opening one each. */
  reuseView?: boolean;
  /** What this server's apps are told that the host is called, for those that check. The default is `"Oriel"`. */
  hostName?: string;
  /** Loosens the sandbox of this server's apps. */
  allow?: Omit<AppGrants, "sampling">;
  /** Lets this server's apps ask `model`, at your cost. */
  sampling?: boolean | SamplingLimits;
};

/** No product can give `terms`: the schema refuses it. */
export type AttachedConfig = ServerConfig & { terms?: Terms };

export type Servers = Record<string, ServerConfig>;

export const connectTimeoutOf = (config: ServerConfig) => config.connectTimeoutMs ?? 30_000;

/** The function that makes this server, or its credential, for each user. */
export function userCallback(config: ServerConfig): object | undefined {
  if ("server" in config) return config.server;
  return "url" in config && typeof config.headers === "function" ? config.headers : undefined;
}

const ENDPOINT_FIELDS = {
  url: ["headers", "oauth"],
  command: ["args", "env", "cwd", "maxProcesses"],
  server: [],
} as const;

const strings = z.record(z.string(), z.string());
const fixedHeaders = z.record(
  z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, "must be a header name"),
  z.string().regex(/^[\t\x20-\x7e\x80-\xff]*$/, "must be one line of plain text"),
);
const patterns = z.array(z.string().min(1));

const duration = z.int().positive().max(86_400_000);

const fields = z
  .strictObject({
    url: z
      .url({ protocol: /^https?$/, error: "must be an http(s) address", abort: true })
      .refine((url) => !new URL(url).username && !new URL(url).password, "must hold no password; use `headers`"),
    headers: z.union([fixedHeaders, callable("a function")]),
    type: z.enum(["http", "sse", "stdio"]),
    oauth: oauthSchema,
    command: z.string().min(1),
    args: z.array(z.string()),
    env: strings,
    cwd: z.string(),
    maxProcesses: z.int().positive(),
    server: callable("a function that returns a new McpServer for { user }"),
    title: z.string().min(1),
    include: patterns,
    exclude: patterns,
    trust: z.boolean(),
    approval: z.record(z.string().min(1), z.enum(["allow", "ask", "deny"])),
    callsPerMinute: z.int().positive(),
    prefix: z.boolean(),
    alwaysLoad: z.boolean(),
    timeoutMs: duration,
    connectTimeoutMs: duration,
    reuseView: z.boolean(),
    hostName: z.string().min(1),
    allow: z.strictObject({ eval: z.boolean(), workers: z.boolean(), wasm: z.boolean() }).partial(),
    sampling: z.union(
      [z.boolean(), z.strictObject({ maxTokens: z.int().positive(), requestsPerMinute: z.int().positive() }).partial()],
      "must be true, false or { maxTokens, requestsPerMinute }",
    ),
  })
  .partial();

export const SERVER_FIELDS = Object.keys(fields.shape);

export const serverConfigSchema = z
  .custom((config) => typeof config !== "string", "must be an object, such as { url: … } or { command: … }")
  .pipe(fields)
  .superRefine((config, context) => {
    const kinds = (["url", "command", "server"] as const).filter((kind) => config[kind] !== undefined);
    if (kinds.length !== 1) return context.addIssue("needs exactly one of `url`, `command` and `server`");
    const needed = config.type === "stdio" ? "command" : "url";
    if (config.type && kinds[0] !== needed) {
      context.addIssue({ code: "custom", path: ["type"], message: `"${config.type}" goes only with \`${needed}\`` });
    }
    for (const [kind, names] of Object.entries(ENDPOINT_FIELDS)) {
      for (const field of names.filter((name) => kind !== kinds[0] && config[name] !== undefined)) {
        context.addIssue({ code: "custom", path: [field], message: `goes only with \`${kind}\`` });
      }
    }
  })
  .transform(
    (config) => Object.fromEntries(Object.entries(config).filter(([, value]) => value !== undefined)) as ServerConfig,
  );

export const MAX_ID_LENGTH = 32;

// With no double or trailing underscore in an id, `<serverId>__<tool>` has exactly one reading.
export const serverIdSchema = z
  .string()
  .regex(
    /^(?=.{1,32}$)[a-zA-Z](?:_?[a-zA-Z0-9-])*$/,
    "a server's id starts with a letter and has up to 32 letters, digits, hyphens and single inner underscores",
  );

export const serversSchema = z.record(
  serverIdSchema,
  serverConfigSchema,
  "must be an object of servers, keyed by their ids",
);
