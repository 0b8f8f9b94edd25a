import type { AbstractAgent } from "@ag-ui/client";
import type { Identify, Logger, User } from "@oriel/app-kit";
import { callable, consoleLogger, parseInput, refuseUnsetDatabase, serviceOptions } from "@oriel/app-kit/internal";
import { publicUrlSchema } from "@oriel/app-kit/internal/address-guard";
import { retentionDaysSchema } from "@oriel/app-kit/internal/operate";
import { z } from "zod";
import type { Audit } from "./calls/audit.ts";
import type { Inspect } from "./inspect/inspect-event.ts";
import type { ModelOption } from "./model/resolve-model.ts";
import { serversSchema } from "./partners/config/server-config.ts";
import type { ServersOption } from "./partners/partners.ts";
import { sandboxOriginSchema } from "./sandbox/origins.ts";
import { editorServers, isServersFile, type ServersFile } from "./servers-file/editor-servers.ts";
import { readServersFile } from "./servers-file/read-servers-file.ts";
import type { Workspaces } from "./workspaces/core.ts";

export type AgentOption = AbstractAgent | ((context: { user: User }) => AbstractAgent | Promise<AbstractAgent>);

export interface OrielOptions {
  /** `"anthropic/…"`, `"openai/…"`, `"google/…"`, an OpenAI-compatible `{ baseURL, model }`, or an AI SDK model. */
  model?: ModelOption;
  /** The system prompt for `model`. */
  instructions?: string;
  /** In place of `model`: any AG-UI agent, or a function that makes one for a user. */
  agent?: AgentOption;
  identify: Identify;
  /**
   * MCP servers by `serverId`, a function that gives those of one user's thread, or the path or parsed content of a
   * Claude Desktop, Cursor or VS Code file.
   */
  servers?: ServersOption | ServersFile | string;
  /** When set, the model is offered only these partner and browser tools, by the name that it sees or a glob. */
  clientTools?: string[];
  /** With more partner tools than this, the model searches for them. The default is 30, and the most is 128. */
  searchAbove?: number;
  /** How many rounds of tool calls a turn may make before it pauses. The default is 10. */
  maxRounds?: number;
  /** Earlier turns are left out of a history that is estimated to be longer. The default is 150,000, and none for an `agent`. */
  maxHistoryTokens?: number;
  /** A SQLite file, or a `postgres://` address. The default is `data/oriel.db`. */
  database?: string;
  /** How long `close()` lets running turns go on before it interrupts them. The default is 20,000. */
  shutdownGraceMs?: number;
  /** Deletes conversations that have not been used for this many days. By default they stay. */
  retentionDays?: number;
  /** The default is `/api/oriel`. */
  basePath?: string;
  /** Other origins whose pages may use the chat. */
  allowedOrigins?: string[];
  /** Gives each server's apps a real origin, such as `"https://{serverId}.apps.example.com"`. */
  sandboxOrigin?: string;
  /** The origin at which browsers reach the runtime, to which partners send them back. The default is the page's. */
  publicUrl?: string;
  /** Encrypts sign-ins to partners. The default is `ORIEL_ENCRYPTION_KEY`, or else a key file. */
  encryptionKey?: string;
  /** `workspaces({ … })` from `@oriel/runtime/workspaces`, for the shell. */
  workspaces?: Workspaces;
  /** Gets an entry for every tool call. The default is `logger.info`. */
  audit?: Audit;
  /** Gets every run event and MCP message, for debugging. */
  inspect?: Inspect;
  logger?: Logger;
}

const isAgent = (value: unknown) => typeof (value as AbstractAgent | null)?.runAgent === "function";

const optionsSchema = (servers: z.ZodType<ServersOption>) =>
  z
    .strictObject({
      ...serviceOptions("/api/oriel"),
      model: z
        .custom<ModelOption>(
          (value) => typeof value === "string" || (typeof value === "object" && value !== null),
          "must be a name, { baseURL, model } or an AI SDK model",
        )
        .optional(),
      instructions: z.string().optional(),
      agent: z
        .custom<AgentOption>(
          (value) => isAgent(value) || typeof value === "function",
          "must be an AG-UI agent, or a function that returns one",
        )
        .optional(),
      servers: servers.default({}),
      clientTools: z.array(z.string().min(1)).optional(),
      sandboxOrigin: sandboxOriginSchema.optional(),
      publicUrl: publicUrlSchema.optional(),
      encryptionKey: z.string().optional(),
      workspaces: z
        .custom<Workspaces>(
          (value) => typeof Object(value).open === "function",
          'must be the result of `workspaces()` from "@oriel/runtime/workspaces"',
        )
        .optional(),
      audit: callable<Audit>("a function").optional(),
      inspect: callable<Inspect>("a function").optional(),
      searchAbove: z.int().min(0).max(128).default(30),
      shutdownGraceMs: z.int().min(0).max(3_600_000).default(20_000),
      retentionDays: retentionDaysSchema,
      maxRounds: z.int().min(1).default(10),
      maxHistoryTokens: z.int().min(1).optional(),
    })
    .refine(({ model, agent }) => (model === undefined) !== (agent === undefined), "Give either `model` or `agent`")
    .refine(({ agent, instructions }) => !agent || instructions === undefined, {
      path: ["instructions"],
      error: "goes only with `model`; an agent has its own",
    })
    .superRefine(({ agent, servers }, context) => {
      if (!agent || typeof servers === "function") return;
      for (const [id, { sampling }] of Object.entries(servers)) {
        if (sampling) context.addIssue({ code: "custom", path: ["servers", id, "sampling"], message: "needs `model`" });
      }
    });

function withServersRead(options: OrielOptions): OrielOptions {
  const servers = options?.servers;
  const logger = typeof options?.logger?.warn === "function" ? options.logger : consoleLogger;
  if (typeof servers === "string") return { ...options, servers: readServersFile(servers, { logger }) };
  if (!isServersFile(servers)) return options;
  return { ...options, servers: editorServers(servers, { name: "`servers`", workspace: process.cwd(), logger }) };
}

export function parseOptions(given: OrielOptions) {
  refuseUnsetDatabase(given);
  const options = withServersRead(given);
  // Chosen here, since a union of the two would hide which field of which server is wrong.
  const servers = typeof options?.servers === "function" ? callable<ServersOption>("a function") : serversSchema;
  return parseInput(optionsSchema(servers), options, { code: "invalid_option", subject: "options for createOriel" });
}
