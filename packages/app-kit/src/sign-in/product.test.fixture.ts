import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished, vi } from "vitest";
import { createApi } from "../http/create-api.ts";
import type { Identify } from "../user.ts";
import { openSignIn } from "./open-sign-in.ts";
import type { OpenSignInOptions } from "./options.ts";

export const ORIGIN = "https://product.example";
export const RESOURCE = `${ORIGIN}/api/notes/mcp`;
export const CALLBACK = "https://client.example/callback";
const VERIFIER = "v".repeat(43);

export const identify: Identify = ({ headers }) => {
  const id = headers.get("cookie")?.match(/user=(\w+)/)?.[1];
  return id ? { id, name: id.toUpperCase(), teams: new Set([`${id}'s team`]) } : null;
};

export const ticketIn = (page: string) => page.match(/name="ticket" value="([^"]+)"/)?.[1] ?? "";
export const queryOf = (response: Response) =>
  Object.fromEntries(new URL(response.headers.get("location") ?? "none:").searchParams);

export function travel(hours: number): void {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + hours * 3_600_000 });
  onTestFinished(() => void vi.useRealTimers());
}

export async function listen(listener?: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  return { server, port, origin: `http://127.0.0.1:${port}` };
}

type Fields = Record<string, string | undefined>;
type Sent = Record<string, string>;
const encoded = (fields: Fields) => new URLSearchParams(JSON.parse(JSON.stringify(fields)));

/** Sign-in in front of a route that answers with its user, and each step of a client. No connection is opened. */
export async function product(options: Partial<OpenSignInOptions> = {}) {
  const { basePath = "/api/notes" } = options;
  const logger = { info: vi.fn(), warn: vi.fn(), error: vi.fn() };
  const network = { resolve: async () => [], fetch: () => Promise.reject(new Error("Nothing may be fetched.")) };
  const defaults = { title: "Notes", basePath, identify, database: ":memory:", logger, allowedOrigins: [], network };
  const signIn = await openSignIn({ ...defaults, ...options });
  onTestFinished(signIn.close);
  const api = createApi({ basePath, logger }).all("/mcp/*", signIn.requireCaller(), ({ req, var: { user } }) =>
    req.header("mcp-method") === "subscriptions/listen"
      ? new Response(new ReadableStream())
      : new Response(JSON.stringify(user, (_, value) => (value instanceof Set ? [...value] : value))),
  );

  async function send(path: string, init?: RequestInit, incoming?: unknown): Promise<Response> {
    const request = new Request(new URL(path, `${ORIGIN}${basePath}/`), init);
    return (signIn.handles(new URL(request.url).pathname) ? signIn : api).fetch(request, { incoming });
  }
  async function post(path: string, body: string | URLSearchParams, headers = {}): Promise<Record<string, any>> {
    const response = await send(path, { method: "POST", body, headers });
    return { status: response.status, ...((await response.json().catch(() => ({}))) as object) };
  }
  const register = (metadata = {}) =>
    post("oauth/register", JSON.stringify({ redirect_uris: [CALLBACK], ...metadata }));
  function authorize(fields: Fields, headers: Sent = { cookie: "user=ada" }) {
    const code_challenge = createHash("sha256").update(VERIFIER).digest("base64url");
    const usual = { response_type: "code", redirect_uri: CALLBACK, code_challenge, code_challenge_method: "S256" };
    return send(`oauth/authorize?${encoded({ ...usual, ...fields })}`, { headers: headers });
  }
  const answer = (ticket: string, headers: Sent = { cookie: "user=ada" }, choice = "allow") =>
    send("oauth/consent", { method: "POST", body: encoded({ ticket, answer: choice }), headers: headers });
  const consent = async (fields: Fields, headers?: Sent) =>
    queryOf(await answer(ticketIn(await (await authorize(fields, headers)).text()), headers));
  const redeem = (fields: Fields, headers?: Sent) =>
    post("oauth/token", encoded({ grant_type: "authorization_code", code_verifier: VERIFIER, ...fields }), headers);
  async function connect(fields: Fields = {}, headers?: Sent): Promise<Record<string, any>> {
    const client_id = fields.client_id ?? (await register()).client_id;
    const { code } = await consent({ client_id, ...fields }, headers);
    return { client_id, code, ...(await redeem({ client_id, code }, headers)) };
  }
  const refresh = ({ client_id, refresh_token }: Fields, more?: Fields) =>
    post("oauth/token", encoded({ grant_type: "refresh_token", client_id, refresh_token, ...more }));
  const call = (token: string, path = "mcp", headers = {}) =>
    post(path, "", { authorization: `Bearer ${token}`, ...headers });
  const listenWith = (token: string) =>
    send("mcp", {
      method: "POST",
      headers: { authorization: `Bearer ${token}`, "mcp-method": "subscriptions/listen" },
    });

  return {
    signIn,
    logger,
    send,
    post,
    register,
    authorize,
    answer,
    consent,
    redeem,
    connect,
    refresh,
    call,
    listenWith,
  };
}
