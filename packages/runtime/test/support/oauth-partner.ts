import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler } from "@modelcontextprotocol/server";
import express from "express";
import Provider, { type Configuration } from "oidc-provider";
import { expect } from "vitest";
import type { OrielOptions, ServerConfig } from "../../src/index.ts";
import { type clientsOf, OUR_CHAT, startHost } from "./host.ts";
import { boardServer, serverWith, text } from "./partners.ts";
import { serve } from "./serve.ts";

export const TOKEN_SECONDS = 5;
const SCOPES = ["read", "write"];
const DAY = 86_400;

/** Its `/auth` signs in whoever the request's `x-account` header names, and refuses for nobody. */
async function startIssuer(configuration: Configuration = {}) {
  const app = express();
  const { url } = await serve(app);
  const provider = new Provider(url, {
    scopes: ["openid", "offline_access", ...SCOPES],
    ttl: { AccessToken: TOKEN_SECONDS, RefreshToken: DAY, Grant: DAY, Interaction: DAY, Session: DAY },
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    // A refresh token that is spent twice then ends the whole grant.
    rotateRefreshToken: true,
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: true },
      revocation: { enabled: true, allowedPolicy: () => true },
      resourceIndicators: { getResourceServerInfo: () => ({ scope: SCOPES.join(" ") }) },
    },
    ...configuration,
  });
  const issuer = {
    url,
    provider,
    /** The grant type of each request for tokens that succeeded. */
    grants: [] as string[],
    clients: [] as any[],
    secrets: [] as string[],
    accessTokens: [] as string[],
    refreshTokens: [] as string[],
    /** Runs before the token endpoint, and may answer in its place. */
    beforeToken: undefined as ((res: express.Response) => unknown) | undefined,
  };
  provider.on("grant.success", ({ oidc, body }: any) => {
    issuer.grants.push(oidc.params.grant_type);
    issuer.accessTokens.push(body.access_token);
    issuer.refreshTokens.push(body.refresh_token);
    issuer.secrets.push(...[body.access_token, body.refresh_token, oidc.params.code_verifier].filter(Boolean));
  });
  provider.on("registration_create.success", (_, client) => {
    issuer.clients.push(client);
    issuer.secrets.push(client.clientSecret!);
  });
  app.get("/interaction/:uid", async (req, res) => {
    const { params } = (await provider.interactionDetails(req, res)) as any;
    const accountId = req.header("x-account");
    if (!accountId) return provider.interactionFinished(req, res, { error: "access_denied" });
    const grant = new provider.Grant({ accountId, clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    grant.addResourceScope(params.resource, params.scope);
    await provider.interactionFinished(req, res, { login: { accountId }, consent: { grantId: await grant.save() } });
  });
  app.post("/token", async (_, res, next) => {
    await issuer.beforeToken?.(res);
    if (!res.headersSent) next();
  });
  app.use(provider.callback());
  return issuer;
}

/** A board behind OAuth. `whoami` needs the scope `read`, and `wipe` needs `write`. */
export async function oauthPartner({
  listsForAnybody = false,
  issuer: configuration = {} as Configuration,
  base = boardServer,
  /** Answers in place of the board. */
  handle = undefined as ((req: any, res: any, body: unknown) => unknown) | undefined,
} = {}) {
  const app = express().use(express.json());
  const { url: origin } = await serve(app);
  const partner = {
    url: `${origin}/mcp`,
    issuer: await startIssuer(configuration),
    moveIssuer: async () => Object.assign(partner, { issuer: await startIssuer(configuration) }),
    requests: [] as Array<{ token?: string; isRefused: boolean }>,
    /** Requests that are still open, such as streams of notices. */
    open: 0,
    takesTokens: true,
    async expireTokens() {
      const { provider, accessTokens } = partner.issuer;
      for (const token of accessTokens) await (await provider.AccessToken.find(token))?.destroy();
    },
  };
  const mcp = toNodeHandler(
    createMcpHandler(({ authInfo }) => {
      const account = authInfo?.extra?.account ?? "nobody";
      const tools = { whoami: () => text(`${account}`), [`only_${account}`]: () => text("mine") };
      return serverWith(tools, base());
    }),
  );
  app.get("/metadata", (_, res) => res.json({ resource: origin, authorization_servers: [partner.issuer.url] }));
  app.use(async (req, res) => {
    const token = req.header("authorization")?.slice("Bearer ".length);
    const found = token && partner.takesTokens ? await partner.issuer.provider.AccessToken.find(token) : undefined;
    const valid = found && !found.isExpired && found.aud === origin ? found : undefined;
    const tool = req.body?.method === "tools/call" ? req.body.params.name : undefined;
    const isSkill = req.body?.method === "resources/read" && req.body.params.uri.startsWith("skill:");
    const isOpen = listsForAnybody && !token && !isSkill && (tool === undefined || tool === "show");
    const scope = tool === "wipe" ? "write" : "read";
    const isRefused = !isOpen && !valid?.scopes.has(scope);
    partner.requests.push({ token, isRefused });
    if (isRefused) {
      const error = valid ? "insufficient_scope" : "invalid_token";
      res.set("www-authenticate", `Bearer error="${error}", scope="${scope}", resource_metadata="${origin}/metadata"`);
      return void res.sendStatus(valid ? 403 : 401);
    }
    partner.open++;
    res.on("close", () => partner.open--);
    await (handle ?? mcp)(Object.assign(req, { auth: { extra: { account: valid?.accountId } } as any }), res, req.body);
  });
  return partner;
}

type Host = ReturnType<typeof clientsOf>;

export const cookiesOf = (response: Response) => response.headers.getSetCookie().map((cookie) => cookie.split(";")[0]);

/** Follows the issuer's redirects as `account`, and gives the address to which it sends the browser back. */
export async function consent(url: string, account: string): Promise<URL> {
  const cookies: string[] = [];
  let at = new URL(url);
  while (!at.pathname.endsWith("/callback")) {
    const headers = { cookie: cookies.join("; "), "x-account": account };
    const response = await fetch(at, { headers, redirect: "manual" });
    expect(response.status, await response.text()).toBe(303);
    cookies.unshift(...cookiesOf(response));
    at = new URL(response.headers.get("location")!, at);
  }
  return at;
}

export async function begin(host: Host, user = "ann", headers = {}) {
  const response = await host.request("/servers/crm/sign-in", { user, headers, body: {} });
  return { response, cookie: cookiesOf(response).join("; "), ...((await response.json()) as any) };
}

/** A navigation, which carries cookies and no login. */
export async function comeBack(host: Host, { pathname, search }: URL, headers: Record<string, string>) {
  const response = await fetch(host.origin + pathname + search, { headers });
  return { status: response.status, page: await response.text() };
}

export async function signIn(host: Host, user = "ann") {
  const { url, cookie } = await begin(host, user);
  const { page } = await comeBack(host, await consent(url, `${user}@crm`), { cookie });
  expect(page).toContain("Connected to CRM");
  return new URL(url).searchParams;
}

export async function hostOf({ url }: { url: string }, options: Partial<OrielOptions> = {}, config = {}) {
  const host = await startHost({ servers: { crm: { url, title: "CRM", ...config } as ServerConfig }, ...options });
  const summary = async (user = "ann") => (await host.json("/servers?threadId=none", { user }))[0];
  await summary();
  let threads = 0;
  const chat = (user = "ann") => host.client(`${user}-${host.origin.split(":")[2]}-${threads++}`, user, OUR_CHAT);
  async function calls(tool: string, user = "ann") {
    const client = chat(user);
    await client.say(JSON.stringify([{ tool }]));
    return client;
  }
  return { ...host, summary, chat, calls, whoami: async (user = "ann") => (await calls("crm__whoami", user)).reply };
}
