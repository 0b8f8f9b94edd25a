import type { Hono } from "hono";
import { z } from "zod";
import type { Actions } from "../actions/define-action.ts";
import type { ToolSource } from "../actions/tool-source.ts";
import type { WizardExtras } from "../connect/wire.ts";
import type { ApiEnv } from "../http/create-api.ts";
import type { Logger } from "../logger.ts";
import type { Keeper } from "../operate/user-data.ts";
import { parseInput } from "../parse-input.ts";
import { callable, refuseUnsetDatabase, serviceOptions } from "../service-options.ts";
import type { Facet, Skill } from "../shell/shell-parts.ts";
import { type SignInOptions, signInSchema } from "../sign-in/options.ts";
import type { Identify, User } from "../user.ts";
import { directoryOf, type View, viewSchema } from "../views/view.ts";

type Connect = (context: { user: User }) => WizardExtras | Promise<WizardExtras>;

/** How an app is served, whatever it does. */
export interface ServingOptions {
  /** Names the signed-in user, as for `createOriel`. */
  identify: Identify;
  /** How outside clients sign in. The default is the built-in authorization server. */
  signIn?: SignInOptions;
  /** What the connect page offers to copy. */
  examplePrompts?: string[];
  /** Adds to the connect page, for the person who opens it. */
  connect?: Connect;
  /** A SQLite file, a `postgres://` address or `":memory:"`. Services may share one. The default is `"data/oriel.db"`. */
  database?: string;
  /** How long `close()` waits for running requests. The default is 20,000. */
  shutdownGraceMs?: number;
  /** Where its routes are. It may be `"/"`. */
  basePath?: string;
  allowedOrigins?: string[];
  logger?: Logger;
}

export interface LocalAppOptions<All extends Actions = Actions>
  extends Pick<ServingOptions, "database" | "logger" | "shutdownGraceMs"> {
  /** Identifies the app to hosts, and its state in the database, so it should never change. */
  name: string;
  title: string;
  description: string;
  version?: string;
  /** Guidance for the model, which a host may add to its prompt. */
  instructions?: string;
  /** An app with `live` may have none of its own. */
  actions?: All;
  /** A provider's state and actions, from `liveState`. */
  live?: ToolSource;
  views?: Record<string, View>;
  /** Builds views from their `source`, and reloads open ones after an edit. It needs Vite. */
  dev?: boolean;
  /** Counts for a shell's "Needs attention" panel, by name. */
  facets?: Record<string, Facet>;
  /** By name: lower-case words with hyphens between them. */
  skills?: Record<string, Skill>;
  /** What the app keeps of a user outside `state`, for `exportUser` and `eraseUser`. */
  ownData?: Keeper;
}

/** The default `basePath` is `"/api/<name>"`. */
export interface AppOptions<All extends Actions = Actions> extends LocalAppOptions<All>, ServingOptions {
  /** Further routes under the base path, for the product's signed-in users. */
  routes?: Hono<ApiEnv>;
}

const text = z.string().min(1);
const shutdownGraceMs = z.int().min(0).max(86_400_000).default(20_000);
const NAME = /^[a-zA-Z][\w-]{0,63}$/;
const name = z.string().regex(NAME, "must be a letter and then at most 63 letters, digits, _ or -");

const STATE_AUDIENCE = 'must say who may call it: ["model"], ["app"], ["model", "app"] or ["human"]';

const action = z.strictObject({
  title: text,
  description: text,
  input: z.custom((value) => value instanceof z.ZodObject, "must be a z.object(), which may be empty"),
  audience: z
    .array(z.enum(["model", "app", "human"], STATE_AUDIENCE), STATE_AUDIENCE)
    .min(1, STATE_AUDIENCE)
    .refine((all) => all.length === 1 || !all.includes("human"), 'cannot have "human" beside another'),
  effect: z.enum(["read", "write", "destructive"]),
  view: text.optional(),
  lifecycle: z.enum(["ready", "removing"]).optional(),
  run: callable("a function"),
  shrink: callable("a function").optional(),
});

/** The schemas of `ServingOptions`, for a service that is built on `createApp`. */
export function servingOptions(defaultBasePath: string) {
  const shared = serviceOptions(defaultBasePath);
  return {
    ...shared,
    shutdownGraceMs,
    signIn: signInSchema,
    connect: callable<Connect>("a function that returns additions to the connect page").optional(),
    basePath: z
      .union(
        [z.literal("/"), shared.basePath],
        `must be "/" or a path such as "${defaultBasePath}", with no trailing slash`,
      )
      .default(defaultBasePath),
    examplePrompts: z.array(text).optional(),
  };
}

const { database, logger } = serviceOptions("/");

const facet = z.strictObject({
  title: text,
  level: z.enum(["critical", "warning", "info"]).optional(),
  count: callable<Facet["count"]>("a function"),
});
const skill = z.strictObject({ description: text, text, metadata: z.record(z.string(), z.json()).optional() });

const localSchema = z
  .strictObject({
    database,
    logger,
    shutdownGraceMs,
    name,
    title: text,
    description: text,
    version: text.default("0.1.0"),
    instructions: text.optional(),
    actions: z.record(
      name.refine((given) => given !== "then" && !given.startsWith("oriel_"), "is reserved"),
      action,
    ),
    live: z
      .custom<ToolSource>((value) => typeof Object(value).list === "function", "must come from liveState()")
      .optional(),
    views: z
      .record(
        name,
        viewSchema.refine((view) => view.source ?? view.directory, "needs a `source` or a `directory`"),
      )
      .default({}),
    dev: z
      .boolean()
      .refine((dev) => !dev || process.env.NODE_ENV !== "production", "must be off when NODE_ENV is production")
      .default(false),
    facets: z.record(name, facet).default({}),
    skills: z.record(text, skill).default({}),
    ownData: z
      .custom<Keeper>(
        (value) => ["records", "erase"].every((name) => typeof Object(value)[name] === "function"),
        "must have the functions `records` and `erase`",
      )
      .optional(),
  })
  .superRefine(({ actions, views }, context) => {
    const sources = new Map<string, string>();
    for (const [key, { source, directory }] of Object.entries(views)) {
      if (source === undefined || directory !== undefined) continue;
      const other = sources.get(directoryOf(source)) ?? source;
      sources.set(directoryOf(source), source);
      const message = `needs a \`directory\`, because ${other} is built into the same folder`;
      if (other !== source) context.addIssue({ code: "custom", path: ["views", key], message });
    }
    for (const [key, { view, audience }] of Object.entries(actions)) {
      const refuse = (message: string) => context.addIssue({ code: "custom", path: ["actions", key, "view"], message });
      if (view === undefined) continue;
      if (audience.includes("human")) refuse("cannot be opened by a human-only action, which runs inside a view");
      if (!Object.hasOwn(views, view)) {
        refuse(`There is no view "${view}". The views are: ${Object.keys(views).join(", ") || "none"}`);
      }
    }
  });

/** The actions that `live` brings are checked and served like the app's own, which win a name. */
function withLiveActions<All extends Actions>(given: LocalAppOptions<All>) {
  const actions = given?.live ? { ...given.live.actions, ...given.actions } : given?.actions;
  return { ...given, actions: actions as All };
}

export function parseLocalOptions<All extends Actions>(own: LocalAppOptions<All>) {
  refuseUnsetDatabase(own);
  const given = withLiveActions<All>(own);
  const options = parseInput(localSchema, given, { code: "invalid_option", subject: "options for createLocalApp" });
  return { ...options, actions: given.actions };
}

export type LocalOptions = ReturnType<typeof parseLocalOptions<Actions>>;

export function parseOptions<All extends Actions>(own: AppOptions<All>) {
  refuseUnsetDatabase(own);
  const given = withLiveActions<All>(own);
  const schema = localSchema.safeExtend({
    ...servingOptions(`/api/${NAME.test(given?.name) ? given.name : "app"}`),
    routes: z.custom<Hono<ApiEnv>>((value) => Array.isArray(Object(value).routes), "must be a Hono app").optional(),
  });
  const options = parseInput(schema, given, { code: "invalid_option", subject: "options for createApp" });
  // The root is "" from here on, so that `${basePath}/mcp` is always right.
  return { ...options, actions: given.actions, basePath: options.basePath.replace(/\/$/, "") };
}

export type Options = ReturnType<typeof parseOptions<Actions>>;
