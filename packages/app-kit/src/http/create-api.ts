import { type Context, Hono, type MiddlewareHandler } from "hono";
import { OrielError, publicError } from "../errors.ts";
import type { Logger } from "../logger.ts";
import { OpenLimit } from "../open-limit.ts";
import { checkedUser, type Identify, type User } from "../user.ts";
import { originGuard } from "./origin-guard.ts";

const MAX_OPEN_REQUESTS = 1000;

export interface ApiEnv {
  /** `incoming` is Express's `req`. */
  Bindings: { incoming?: unknown };
  Variables: { user: User };
}

/** A router whose failures all become `{ code, message }`, and whose unexpected ones reveal nothing. */
export function createApi({ basePath, logger }: { basePath: string; logger: Logger }): Hono<ApiEnv> {
  return new Hono<ApiEnv>()
    .basePath(basePath)
    .notFound(({ req }) => {
      throw new OrielError("not_found", `There is no route ${req.method} ${req.path}.`, { status: 404 });
    })
    .onError((error, { req }) => {
      // A caller that gave up is not a fault of the server, and nobody reads the answer.
      if (req.raw.signal.aborted) return new Response(null, { status: 499 });
      const { code, message, status } = publicError(error, logger, `${req.method} ${req.path}`);
      return Response.json({ code, message }, { status });
    })
    .use(({ req }, next) => {
      // PostgreSQL fails on one, and SQLite would end an id there.
      if (req.url.includes("%00")) throw new OrielError("invalid_request", "The address holds a NUL character.");
      return next();
    });
}

/** Goes on with a request as a user, unless too many of theirs wait for an answer already. */
export function userAdmission() {
  const requests = new OpenLimit(MAX_OPEN_REQUESTS, "requests under way");
  return async (context: Context<ApiEnv>, user: User, next: () => Promise<void>): Promise<void> => {
    context.set("user", user);
    const release = requests.hold(user.id);
    await next().finally(release);
  };
}

/** Admits only signed-in users, from our own origin or an allowed one. */
export function requireUser(options: {
  identify: Identify;
  allowedOrigins: readonly string[];
}): [MiddlewareHandler<ApiEnv>, MiddlewareHandler<ApiEnv>] {
  const proceedAs = userAdmission();
  const signIn: MiddlewareHandler<ApiEnv> = async (context, next) => {
    const found = await options.identify(context.req.raw, context.env?.incoming);
    if (!found) throw new OrielError("signed_out", "You are not signed in.", { status: 401 });
    await proceedAs(context, checkedUser(found, "identify"), next);
  };
  return [originGuard(options.allowedOrigins), signIn];
}
