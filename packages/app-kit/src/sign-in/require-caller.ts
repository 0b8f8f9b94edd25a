import type { Context, MiddlewareHandler } from "hono";
import { cors } from "hono/cors";
import { OrielError } from "../errors.ts";
import { type ApiEnv, userAdmission } from "../http/create-api.ts";
import { isOwnOrigin, originGuard } from "../http/origin-guard.ts";
import type { Addresses } from "./addresses.ts";
import { type Authority, invalidToken, type Refusal } from "./authority.ts";
import { resourceMetadataPath } from "./metadata.ts";
import type { OpenSignInOptions } from "./options.ts";
import { bearerUser, loggedInUser } from "./product-login.ts";
import type { Streams } from "./streams.ts";

/** For a client that runs in a browser. It allows no credentials, so a page gets nothing that a program would not. */
export const anyOrigin = cors({ exposeHeaders: ["WWW-Authenticate", "Retry-After"], maxAge: 600 });

const UNKNOWN_TOKEN = invalidToken("The token is not valid here.");

export function requireCaller(
  { identify, allowedOrigins }: OpenSignInOptions,
  { addresses, authority, streams }: { addresses: Addresses; authority: Authority; streams: Streams },
): MiddlewareHandler<ApiEnv> {
  const guardOrigin = originGuard(allowedOrigins);
  const proceedAs = userAdmission();

  function challenge(context: Context, origin: string, path: string, refusal?: Refusal): void {
    const fields = {
      error: refusal?.error,
      error_description: refusal?.reason,
      resource_metadata: origin + resourceMetadataPath(addresses, path),
      scope: authority.scopes.join(" "),
    };
    const header = Object.entries(fields).flatMap(([name, value]) => (value ? `${name}="${value}"` : []));
    const body = { code: refusal?.error ?? "signed_out", message: refusal?.reason ?? "You are not signed in." };
    context.res = context.json(body, refusal?.error === "insufficient_scope" ? 403 : 401, {
      "www-authenticate": `Bearer ${header.join(", ")}`,
      "cache-control": "no-store",
      "access-control-expose-headers": "WWW-Authenticate",
    });
  }

  async function admit(context: Context<ApiEnv>, next: () => Promise<void>, mayUseLogin: boolean): Promise<void> {
    const request = context.req.raw;
    const path = addresses.resourcePath(new URL(request.url).pathname);
    if (!path) throw new OrielError("not_found", `An MCP address is at or below ${addresses.mcp}.`, { status: 404 });
    const origin = addresses.originOf(request);
    const token = request.headers.get("authorization")?.match(/^bearer(?: +|$)(.*)/i)?.[1];
    const caller = token ? await authority.check(token, origin + path) : undefined;
    if (caller && "error" in caller) return challenge(context, origin, path, caller);

    const ask = token === undefined ? loggedInUser : bearerUser;
    const user = caller?.user ?? (mayUseLogin && (await ask(identify, request, context.env?.incoming)));
    if (!user) return challenge(context, origin, path, token === undefined ? undefined : UNKNOWN_TOKEN);
    await proceedAs(context, user, next);
    if (caller && request.headers.get("mcp-method") === "subscriptions/listen") {
      context.res = streams.watch(context.res, caller.connectionId, caller.holds);
    }
  }

  return (context, next) => {
    const request = context.req.raw;
    const page = context.req.header("origin");
    if (page !== undefined && allowedOrigins.includes(page))
      return guardOrigin(context, () => admit(context, next, true));
    if (isOwnOrigin(request, page)) return admit(context, next, true);
    // Another site's page may bring a token, but the guard refuses one that leans on the person's login.
    const leansOnLogin = request.headers.has("cookie") && !request.headers.has("authorization");
    return (leansOnLogin ? guardOrigin : anyOrigin)(context, () => admit(context, next, false));
  };
}
