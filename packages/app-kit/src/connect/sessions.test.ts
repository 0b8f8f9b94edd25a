import { expect, onTestFinished, test } from "vitest";
import { createApp } from "../server/create-app.ts";
import { createSecretLogin } from "./secret-login.ts";

const SITE = "http://127.0.0.1:4690";
const CALLBACK = "http://127.0.0.1:4691/back";

test("a replayed cookie reads no data, lists no clients, and reaches neither consent nor MCP", async () => {
  const login = await createSecretLogin({ title: "Notes", users: [{ id: "ann" }], basePath: "/" });
  onTestFinished(login.close);
  const app = await createApp({
    name: "notes",
    title: "Notes",
    description: "Keeps notes.",
    actions: {},
    database: ":memory:",
    basePath: "/",
    identify: login.identify,
    signIn: { loginUrl: login.loginUrl },
  });
  onTestFinished(app.close);
  const send = (path: string, headers = {}, body?: string) =>
    (path.startsWith("/sign-in") ? login : app).fetch(
      new Request(SITE + path, { method: body ? "POST" : "GET", headers, body }),
    );
  const post = (path: string, body: object, headers = {}) => send(path, headers, JSON.stringify(body));

  const client = { redirect_uris: [CALLBACK], token_endpoint_auth_method: "none" };
  const { client_id } = await (await post("/oauth/register", client)).json();
  const authorize = `/oauth/authorize?${new URLSearchParams({
    client_id,
    redirect_uri: CALLBACK,
    response_type: "code",
    code_challenge: "a".repeat(43),
    code_challenge_method: "S256",
  })}`;

  const { key } = await (await post("/sign-in/session", { secret: login.secrets[0]!.secret })).json();
  const owner = { "oriel-key": key };
  const admitted = await post("/sign-in/pass", { next: authorize }, owner);
  const { address } = await admitted.json();
  const cookie = admitted.headers.get("set-cookie")!.split(";")[0]!;
  const value = cookie.split("=")[1]!;
  const replay = { cookie, "oriel-key": value };

  expect((await send(`/connect/clients${new URL(address, SITE).search}`)).status).toBe(401);
  const ticket = /name="ticket" value="([^"]+)"/.exec(await (await send(address)).text())![1]!;

  for (const path of ["/connect/setup", "/connect/clients"]) {
    expect([(await send(path, owner)).status, (await send(path, replay)).status]).toEqual([200, 401]);
  }
  for (const path of ["/actions/list", "/mcp", "/mcp/oauth/consent", "/sign-in/pass"]) {
    expect((await post(path, {}, replay)).status, path).toBe(401);
  }
  for (const path of ["/connect", authorize, `${authorize}&pass=${value}`, address]) {
    expect((await send(path, replay)).headers.get("location"), path).toMatch(/^\/sign-in\?/);
  }
  const allow = (ticket: string, headers = {}) => send("/oauth/consent", headers, `answer=allow&ticket=${ticket}`);
  expect((await allow("guess", replay)).status).toBe(400);
  expect((await allow(ticket)).status).toBe(401);
  expect((await allow(ticket, { cookie })).headers.get("location")).toContain(`${CALLBACK}?code=`);
});
