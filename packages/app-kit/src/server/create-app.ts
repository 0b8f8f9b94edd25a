import { actionRoutes } from "../actions/action-routes.ts";
import type { Actions } from "../actions/define-action.ts";
import { McpEndpoint } from "../actions/mcp-endpoint.ts";
import { wizardRoutes } from "../connect/wizard-routes.ts";
import { shuttingDown } from "../errors.ts";
import { type ApiEnv, createApi, requireUser } from "../http/create-api.ts";
import { type ExpressMiddleware, toExpress } from "../http/express.ts";
import { healthRoutes } from "../operate/health-routes.ts";
import { openSignIn } from "../sign-in/open-sign-in.ts";
import { closable, type Defer } from "./closable.ts";
import { assembleLocal, type LocalApp } from "./local-app.ts";
import { type AppOptions, type Options, parseOptions } from "./options.ts";

export interface App<All extends Actions = Actions> extends LocalApp<All> {
  /** Answers a request to one of the app's addresses, in any server that speaks fetch. */
  fetch(request: Request): Promise<Response>;
  /** Middleware for `app.use`. It passes on every request that is not the app's. */
  express(): ExpressMiddleware;
}

async function assemble<All extends Actions>(options: Options & { actions: All }, defer: Defer) {
  const { actions, basePath } = options;
  const signIn = await openSignIn(options);
  defer(signIn.close);
  const { app, database, mcp, views, changes, running, contextOf } = await assembleLocal(options, defer, signIn);
  const endpoint = new McpEndpoint(mcp, changes);
  defer(() => endpoint.close());
  defer(() => running.drain(options.shutdownGraceMs));

  const health = healthRoutes({ sql: database.sql, logger: options.logger, isDraining: () => running.isDraining });
  const api = createApi(options)
    .route("/", health)
    .use((_, next) => {
      if (running.isDraining) throw shuttingDown();
      return running.run(next);
    });
  for (const [key, view] of views) api.route(`/${key}`, view.routes());
  api
    .all("/mcp", signIn.requireCaller(), (context) => endpoint.answer(context))
    .route("/connect", wizardRoutes(options, signIn))
    // A client's token opens nothing below: here it could run a human-only action.
    .use(...requireUser(options))
    .route("/actions", actionRoutes(actions, contextOf))
    .get("/changes", (context) => changes.streamFor(context.var.user));
  if (options.routes) api.route("/", options.routes);

  // At the root, the rest of the site is the product's.
  const sections = new Set(api.routes.map(({ path }) => path.split("/")[1]));
  const handles = (path: string) => (basePath ? path.startsWith(`${basePath}/`) : sections.has(path.split("/")[1]));

  const answer = async (request: Request, bindings?: ApiEnv["Bindings"]) =>
    !running.isDraining && signIn.handles(new URL(request.url).pathname)
      ? running.run(() => signIn.fetch(request, bindings))
      : api.fetch(request, bindings);

  return {
    fetch: (request) => answer(request),
    express: () => toExpress((path) => handles(path) || signIn.handles(path), answer),
    ...app,
  } satisfies Omit<App<All>, "close">;
}

/** Serves actions and views to the product's own page, to its chat and to outside hosts, as the same signed-in user. */
export async function createApp<All extends Actions>(options: AppOptions<All>): Promise<App<All>> {
  return closable((defer) => assemble(parseOptions(options), defer));
}
