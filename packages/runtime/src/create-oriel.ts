import { OrielError, type User } from "@oriel/app-kit";
import { shuttingDown } from "@oriel/app-kit/internal";
import { openDatabase } from "@oriel/app-kit/internal/database";
import { type ApiEnv, createApi, type ExpressMiddleware, requireUser, toExpress } from "@oriel/app-kit/internal/http";
import { healthRoutes, retain, type UserData, userData } from "@oriel/app-kit/internal/operate";
import { Hono } from "hono";
import { AttachmentStore } from "./attachments/attachment-store.ts";
import { ApprovalStore } from "./calls/approval-store.ts";
import { auditWith } from "./calls/audit.ts";
import { Elicitations } from "./calls/elicitations.ts";
import { ToolCalls } from "./calls/tool-calls.ts";
import { Catalogue } from "./catalogue/shelf.ts";
import { matchesAny } from "./common/glob.ts";
import { agentRoutes } from "./http/agent-routes.ts";
import { askRoutes } from "./http/ask-routes.ts";
import { createCopilotKit } from "./http/copilotkit.ts";
import { gatheredEvents } from "./http/gathered-events.ts";
import { PageEvents } from "./http/page-events.ts";
import { serveSandbox } from "./http/sandbox-route.ts";
import { serverRoutes } from "./http/server-routes.ts";
import { signInRoutes } from "./http/sign-in-routes.ts";
import { threadRoutes } from "./http/thread-routes.ts";
import { viewRoutes } from "./http/view-routes.ts";
import { Inspector } from "./inspect/inspector.ts";
import { ModelAgent } from "./model/model-agent.ts";
import { resolveModel } from "./model/resolve-model.ts";
import { type AgentOption, type OrielOptions, parseOptions } from "./options.ts";
import { WORKSPACE_EXTENSIONS } from "./partners/extensions.ts";
import { Partners } from "./partners/partners.ts";
import { type ServerControls, serverControls } from "./partners/server-controls.ts";
import { Sessions } from "./partners/sessions/sessions.ts";
import { isSandboxHost } from "./sandbox/origins.ts";
import { SignIns } from "./sign-in/sign-ins.ts";
import { Vault } from "./sign-in/vault.ts";
import { migrations, type Tables } from "./storage/tables.ts";
import { Claims } from "./threads/claims.ts";
import { ThreadDirectory } from "./threads/thread-directory.ts";
import { ThreadStore } from "./threads/thread-store.ts";
import { HistoryFitter } from "./turn/history-fitter.ts";
import { ThreadRuns } from "./turn/thread-runs.ts";
import { chatKeeper } from "./user-data/chat-keeper.ts";
import { oldThreads } from "./user-data/old-threads.ts";
import { Sampler } from "./views/sampler.ts";
import { ViewOpener } from "./views/view-opener.ts";
import { ViewStore } from "./views/view-store.ts";
import { Views } from "./views/views.ts";

export interface Oriel extends UserData {
  /** Answers a request under the base path, in Next.js, Hono or any other server that speaks fetch. */
  fetch(request: Request): Promise<Response>;
  /** Middleware for `app.use`. It passes on every request outside the base path. */
  express(): ExpressMiddleware;
  /** Adds, removes and refreshes servers while running. */
  servers: ServerControls;
  /** Takes no more turns, gives the running ones `shutdownGraceMs` to end, and closes the partners and the database. */
  close(): Promise<void>;
}

/** Most of a 200,000-token window. A smaller model says when a history is too long, and then gets less. */
const MODEL_HISTORY_TOKENS = 150_000;
const SWEEP_MS = 3_600_000;

export async function createOriel(given: OrielOptions): Promise<Oriel> {
  const options = parseOptions(given);
  const { basePath, logger, allowedOrigins, maxRounds, sandboxOrigin } = options;
  const model = options.model === undefined ? undefined : resolveModel(options.model);
  const modelAgent = model ? new ModelAgent(model, options.instructions) : undefined;
  const agent = modelAgent ?? (options.agent as AgentOption);
  const agentFor = (user: User) => (typeof agent === "function" ? agent({ user }) : agent);
  const isAllowed = options.clientTools ? matchesAny(options.clientTools) : () => true;
  const catalogue = new Catalogue({ isAllowed, searchAbove: options.searchAbove, logger });
  const fitter = new HistoryFitter(options.maxHistoryTokens ?? (model ? MODEL_HISTORY_TOKENS : Infinity));
  const vault = new Vault(options);

  const database = await openDatabase<Tables>(options.database, { name: "oriel_runtime", migrations, logger });
  await vault.start(database.sql).catch(async (error) => {
    await database.close();
    throw error;
  });
  const { processes } = database;
  const pages = new PageEvents(processes);
  const notify = pages.send.bind(pages);
  const inspector = options.inspect && new Inspector(options.inspect, logger);
  const signIns = new SignIns({ sql: database.sql, vault, logger, notify });
  const extensions = options.workspaces && WORKSPACE_EXTENSIONS;
  const partners = new Partners({
    signIns,
    extensions,
    inspector,
    logger,
    processes,
    servers: options.servers,
    sessions:
      options.database === ":memory:"
        ? undefined
        : new Sessions({ sql: database.sql, processes, vault: vault.common, logger }),
    notify: gatheredEvents("server events", processes, pages),
  });
  const approvals = new ApprovalStore(database.sql);
  const elicitations = new Elicitations({ processes, logger });
  const calls = new ToolCalls({ approvals, elicitations, notify, audit: auditWith(options.audit, logger) });
  const viewStore = new ViewStore(database.sql);
  const threads = new ThreadStore(database.sql, new Claims({ processes, logger }));
  const directory = new ThreadDirectory(database.sql);
  const attachments = new AttachmentStore(database.sql);
  const views = new Views({
    store: viewStore,
    threads,
    processes,
    logger,
    partners,
    calls,
    notify,
    sampler: new Sampler(model),
    sandboxOrigin,
  });
  const runs = new ThreadRuns({
    threads,
    views: viewStore,
    attachments,
    fitter,
    partners,
    calls,
    catalogue,
    maxRounds,
    processes,
    shutdownGraceMs: options.shutdownGraceMs,
    inspector,
    logger,
  });
  const opener = new ViewOpener({ views: viewStore, partners, calls, runs });
  const copilotKit = createCopilotKit(agentFor);
  const signIn = signInRoutes({ signIns, partners, runs, options });
  const sweep = () => attachments.sweep().catch((error) => logger.error("Removing unsent files failed.", { error }));
  const sweeper = setInterval(sweep, SWEEP_MS).unref();
  await sweep();
  const stopRetention = retain(options.retentionDays, logger, oldThreads(database.sql, threads.claims));
  let closed: Promise<void> | undefined;
  let isServing = true;

  const chat = new Hono<ApiEnv>()
    .route("/", signIn.api)
    .route("/", agentRoutes({ copilotKit, runs, views, modelAgent, logger }))
    .route("/", serverRoutes({ partners, runs, catalogue }))
    .route("/", askRoutes({ approvals, elicitations }))
    .route("/views", viewRoutes(views, opener))
    .route("/threads", threadRoutes({ threads, directory, attachments, runs }))
    .get("/events", (context) => pages.open(context, context.var.user, () => elicitations.repeat(context.var.user)));
  const stores = { database, threads, directory, attachments, approvals, viewStore, vault };
  const services = { partners, signIns, calls, elicitations, catalogue, views, opener, runs, pages };
  const workspaces = await options.workspaces
    ?.open({ options, hasModel: model !== undefined, agentFor, chat, ...stores, ...services })
    .catch(async (error) => {
      await closeChat();
      throw error;
    });

  const api = createApi(options)
    .route("/", healthRoutes({ sql: database.sql, logger, isDraining: () => closed !== undefined }))
    .use((_, next) => {
      if (!isServing) throw shuttingDown();
      return next();
    })
    .on("GET", ["/sandbox", ...(workspaces ? ["/w/:slug/sandbox"] : [])], ({ req }) =>
      serveSandbox(req.raw, allowedOrigins, sandboxOrigin),
    )
    .use(({ req }, next) => {
      if (!isSandboxHost(sandboxOrigin, req.raw)) return next();
      throw new OrielError("not_found", "This host serves only the sandbox.", { status: 404 });
    })
    .route("/sign-in", signIn.windows)
    .route("/", workspaces?.openRoutes ?? new Hono<ApiEnv>())
    .use(...requireUser(options))
    .route("/", chat);
  if (workspaces) api.route("/", workspaces.routes);

  async function closeChat(): Promise<void> {
    clearInterval(sweeper);
    pages.close();
    opener.close();
    await partners.close();
    await signIns.close();
    await stopRetention();
    await database.close();
  }

  async function close(): Promise<void> {
    await runs.close();
    isServing = false;
    await workspaces?.close();
    await closeChat();
  }

  const isSignIn = (path: string) => workspaces?.signIn?.handles(path) ?? false;
  function answer(request: Request, bindings?: ApiEnv["Bindings"]) {
    const other = isServing && workspaces?.signIn;
    const isOthers = other && isSignIn(new URL(request.url).pathname) && !isSandboxHost(sandboxOrigin, request);
    return (isOthers ? other : api).fetch(request, bindings);
  }

  return {
    ...userData("oriel", database.sql, [...(workspaces?.keepers ?? []), chatKeeper({ ...stores, ...services })]),
    fetch: async (request) => answer(request),
    express: () => toExpress((path) => path.startsWith(`${basePath}/`) || isSignIn(path), answer),
    servers: serverControls(partners, { hasModel: model !== undefined }),
    close: () => (closed ??= close()),
  };
}
