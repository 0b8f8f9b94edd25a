import { type Identify, type Logger, OrielError } from "@oriel/app-kit";
import { publicError } from "@oriel/app-kit/internal";
import { type ApiEnv, originGuard, readJson } from "@oriel/app-kit/internal/http";
import { type Context, Hono } from "hono";
import { generateCookie, getCookie } from "hono/cookie";
import { z } from "zod";
import { digest } from "../common/digest.ts";
import { ownerIdOf } from "../membership.ts";
import type { Partners } from "../partners/partners.ts";
import { clientMetadata } from "../sign-in/clients.ts";
import { FLOW_MS, type Flow } from "../sign-in/flows.ts";
import { oauthServer } from "../sign-in/oauth-server.ts";
import { confirmPage, connectedPage, failurePage } from "../sign-in/pages.ts";
import { returnOrigin } from "../sign-in/return-origin.ts";
import type { SignIns } from "../sign-in/sign-ins.ts";
import type { ThreadRuns } from "../turn/thread-runs.ts";
import type { SignInStart } from "../wire/index.ts";
import { queriedThreadId, threadIdSchema } from "./params.ts";
import { privateJson } from "./responses.ts";

interface SignInRouteServices {
  signIns: SignIns;
  partners: Partners;
  runs: ThreadRuns;
  options: { basePath: string; publicUrl?: string; identify: Identify; logger: Logger };
}

const startSchema = z.object({ threadId: threadIdSchema.optional() }).default({});

const isSecure = ({ authority }: Flow) => authority.redirectUri.startsWith("https:");
/** One for each sign-in, so that several can be under way. With the prefix, no sibling domain can plant it. */
const cookieName = (state: string, secure: boolean) =>
  `${secure ? "__Host-" : ""}oriel-sign-in-${digest(state).slice(0, 12)}`;

function withCookie(response: Response, state: string, flow: Flow, maxAge = FLOW_MS / 1000): Response {
  const secure = isSecure(flow);
  const attributes = { secure, maxAge, httpOnly: true, sameSite: "Lax", path: "/" } as const;
  response.headers.append(
    "set-cookie",
    generateCookie(cookieName(state, secure), maxAge ? flow.browser : "", attributes),
  );
  return response;
}

/** `windows` are reached by a navigation or by the partner, with no login. `api` is for the chat. */
export function signInRoutes({ signIns, partners, runs, options }: SignInRouteServices) {
  const { basePath, publicUrl, identify, logger } = options;
  const address = (origin: string, name: string) => `${origin}${basePath}/sign-in/${name}`;
  // Only on the operator's word, since the issuer must reach it, and must be able to trust what it lists.
  const documentUrl = publicUrl?.startsWith("https:") ? address(publicUrl, "client.json") : undefined;
  const stateOf = ({ req }: Context) => req.query("state") ?? "";
  const asPage = (render: (context: Context<ApiEnv>) => Promise<Response>) => (context: Context<ApiEnv>) =>
    render(context).catch((error: unknown) => failurePage(publicError(error, logger, "Signing in to a partner")));

  /** A login by token cannot name anybody on a navigation, and may throw for the lack of its header. */
  async function visitorId({ req, env }: Context<ApiEnv>): Promise<string | undefined> {
    try {
      return (await identify(req.raw, env?.incoming))?.id.toString();
    } catch {
      return undefined;
    }
  }

  const windows = new Hono<ApiEnv>()
    .get("/client.json", (context) => {
      if (!publicUrl || !documentUrl) return context.notFound();
      const metadata = clientMetadata(address(publicUrl, "callback"));
      return Response.json({ ...metadata, client_id: documentUrl, token_endpoint_auth_method: "none" });
    })
    .get(
      "/start",
      asPage(async (context) => {
        const { server, pageOrigin } = await signIns.flows.pending(stateOf(context));
        return confirmPage(server.title, pageOrigin);
      }),
    )
    .post("/start", originGuard([]), async (context) => {
      const flow = await signIns.flows.pending(stateOf(context));
      return withCookie(privateJson({ url: flow.url }), stateOf(context), flow);
    })
    .get(
      "/callback",
      asPage(async (context) => {
        const state = stateOf(context);
        const userId = await visitorId(context);
        const { flow, replacedId } = await signIns.flows.finish(new URL(context.req.url).searchParams, {
          userId,
          browserOf: (begun) => getCookie(context, cookieName(state, isSecure(begun))),
        });
        if (replacedId) partners.retireSignIn(replacedId);
        return withCookie(await connectedPage(flow.server.title), state, flow, 0);
      }),
    );

  const api = new Hono<ApiEnv>()
    .post("/servers/:serverId/sign-in", async (context) => {
      const { user } = context.var;
      const serverId = context.req.param("serverId");
      const { threadId = "" } = await readJson(context, startSchema);
      await runs.requireAccess(user, threadId);
      const config = await partners.configOf({ user, threadId }, serverId);
      const server = config && oauthServer(serverId, config);
      if (!server)
        throw new OrielError("not_found", `There is no server "${serverId}" to sign in to.`, { status: 404 });

      const origin = returnOrigin(context.req.raw, publicUrl);
      const pageOrigin = context.req.header("origin") ?? origin;
      const redirectUri = address(origin, "callback");
      const begun = await signIns.flows.begin(user, server, { redirectUri, documentUrl, pageOrigin });
      if (!begun) return privateJson({} satisfies SignInStart);
      const { state, flow } = begun;
      if (pageOrigin === origin) return withCookie(privateJson({ url: flow.url } satisfies SignInStart), state, flow);
      // A browser drops a cookie that is set for another site's page, so the window collects it.
      return privateJson({ url: address(origin, `start?state=${state}`), confirm: true } satisfies SignInStart);
    })
    .delete("/servers/:serverId/sign-in", async ({ req, var: { user } }) => {
      const serverId = req.param("serverId");
      const threadId = queriedThreadId(req);
      await runs.requireAccess(user, threadId);
      const config = await partners.configOf({ user, threadId }, serverId);
      // First, while there is still a token with which to end the session.
      await partners.closeSignedIn(ownerIdOf(user), serverId);
      await signIns.disconnect(ownerIdOf(user), serverId, config);
      return new Response(null, { status: 204 });
    });

  return { windows, api };
}
