import { setTimeout as sleep } from "node:timers/promises";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import express from "express";
import { describe, expect, test, vi } from "vitest";
import { ON_POSTGRES } from "../../../../tests/postgres.ts";
import { GATHER_MS } from "../../src/http/gathered-events.ts";
import { call, startHost } from "../support/host.ts";
import { begin, hostOf, oauthPartner, signIn } from "../support/oauth-partner.ts";
import { text } from "../support/partners.ts";
import { scratchFile, serve } from "../support/serve.ts";

const namesOf = ({ tools }: any) => tools.map(({ name }: any) => name);

describe("a server that lists nothing before a sign-in", () => {
  test("is signed out, costs a turn no request, and gives the model one tool", async () => {
    const partner = await oauthPartner();
    const host = await hostOf(partner);
    expect(await host.summary()).toEqual({ serverId: "crm", title: "CRM", status: "signed-out", tools: [] });
    const requests = partner.requests.length;
    const chat = host.chat("bob");
    await chat.say("Hello");
    expect(namesOf(host.model.prompts[0])).toEqual(["sign_in_to_crm"]);
    expect(chat.notices).toEqual([]);
    expect((await host.calls("sign_in_to_crm")).asks).toMatchObject([{ kind: "connect", serverId: "crm" }]);
    expect(partner.requests).toHaveLength(requests);
    expect(host.logs.join()).not.toContain("unavailable");
  });

  test("resumes the turn with its tools, also when the person connects after a restart", async () => {
    const partner = await oauthPartner();
    const database = scratchFile("oriel.db");
    const script = ({ results }: any) =>
      results.length < 2 ? { calls: [{ tool: ["sign_in_to_crm", "crm__whoami"][results.length] }] } : { text: "Done" };
    const before = await hostOf(partner, { database, script } as any);
    const parked = before.chat();
    await parked.say("Who am I?");
    await before.oriel.close();

    const host = await hostOf(partner, { database, script } as any);
    // The news of start-up goes to everybody, on a timer that fires before this one.
    if (ON_POSTGRES) await sleep(GATHER_MS);
    const [events, bobsEvents] = [await host.pageEvents(), await host.pageEvents("bob")];
    const asked = await signIn(host);
    expect(Object.fromEntries(asked)).toMatchObject({
      code_challenge_method: "S256",
      resource: new URL(partner.url).origin,
      scope: "read offline_access",
    });
    await vi.waitFor(() => expect(events[0]).toEqual({ type: "server-changed", serverId: "crm" }));
    const chat = host.client(parked.threadId, "ann", { "x-oriel-client": "1" });
    await chat.connectAgent();
    await chat.answer("connected");
    expect(chat.results).toEqual([expect.stringContaining("connected to CRM"), "ann@crm"]);
    expect(namesOf(host.model.prompts.at(-1))).not.toContain("sign_in_to_crm");
    expect(await host.summary()).toMatchObject({ status: "ready", isSignedIn: true });
    expect((await begin(host)).url).toBeUndefined();
    expect(bobsEvents).toEqual([]);
  });

  test("asks again when the answer `connected` is untrue", async () => {
    const chat = await (await hostOf(await oauthPartner())).calls("sign_in_to_crm");
    await chat.answer("connected");
    expect(chat.results).toEqual([]);
    expect(chat.asks.at(-1).answer).toBeUndefined();
  });
});

describe("a server that lists its tools for anybody", () => {
  test("gives a Connect card for a 401 in mid-turn, and the call is made afterwards", async () => {
    const host = await hostOf(await oauthPartner({ listsForAnybody: true }));
    const chat = await host.calls("crm__whoami");
    expect(chat.asks).toMatchObject([{ kind: "connect", serverTitle: "CRM" }]);
    expect((await host.summary()).status).toBe("ready");
    await signIn(host);
    await chat.answer("connected");
    expect(chat.reply).toBe("ann@crm");
  });

  test("answers an app's request with an ask, and carries it out after the sign-in", async () => {
    const host = await hostOf(await oauthPartner({ listsForAnybody: true }));
    const { viewId } = await host.json("/views", { body: { serverId: "crm", tool: "show" } });
    const whoami = () => host.fromApp(viewId, "tools/call", { name: "whoami" });
    expect((await whoami()).ask).toMatchObject({ kind: "connect", serverId: "crm" });
    await signIn(host);
    expect((await whoami()).result.content[0].text).toBe("ann@crm");
  });

  test("tells a client that cannot show a card why the call failed", async () => {
    const host = await hostOf(await oauthPartner({ listsForAnybody: true }));
    const client = host.client();
    await client.say(call("crm__whoami"));
    expect(client.reply).toContain("CRM needs the user to sign in");
  });
});

test("users share one registration, and no token, tool list or connection", async () => {
  const partner = await oauthPartner();
  const host = await hostOf(partner);
  await signIn(host, "ann");
  await signIn(host, "bob");
  expect(await Promise.all([host.whoami("ann"), host.whoami("bob")])).toEqual(["ann@crm", "bob@crm"]);
  const personal = async (user: string) =>
    namesOf(await host.summary(user)).filter((name: string) => /only/.test(name));
  expect(await personal("ann")).toEqual([expect.stringContaining("only_ann")]);
  expect(await personal("bob")).toEqual([expect.stringContaining("only_bob")]);
  expect(await host.summary("cat")).toMatchObject({ status: "signed-out", tools: [] });
  expect(partner.issuer.clients).toHaveLength(1);
});

test("a 403 for a scope asks again, for the old scopes and the new", async () => {
  const partner = await oauthPartner();
  const host = await hostOf(partner);
  await signIn(host);
  const chat = await host.calls("crm__wipe");
  expect(chat.asks).toMatchObject([{ kind: "connect" }]);
  expect(await host.whoami()).toBe("ann@crm");
  expect(await host.summary()).toMatchObject({ status: "ready", isSignedIn: true, needsSignIn: true });
  expect((await signIn(host)).get("scope")).toBe("read write offline_access");
  await vi.waitFor(() => expect(partner.open).toBe(0));
  expect((await host.summary()).needsSignIn).toBeUndefined();
  await chat.answer("connected");
  expect(chat.reply).toBe("wiped");
});

test("disconnecting revokes the tokens, closes the connection, and leaves other users alone", async () => {
  const partner = await oauthPartner();
  const host = await hostOf(partner);
  await signIn(host, "ann");
  await host.whoami();
  await vi.waitFor(() => expect(partner.open).toBe(1));
  await signIn(host, "bob");
  const events = await host.pageEvents();

  expect((await host.request("/servers/crm/sign-in", { method: "DELETE" })).status).toBe(204);
  const { provider, accessTokens, refreshTokens } = partner.issuer;
  expect(await provider.RefreshToken.find(refreshTokens[0])).toBeUndefined();
  expect(await provider.AccessToken.find(accessTokens[0])).toBeUndefined();
  await vi.waitFor(() => expect(partner.open).toBe(0));
  await vi.waitFor(() => expect(events).toContainEqual({ type: "server-changed", serverId: "crm" }));
  expect((await host.summary()).status).toBe("signed-out");
  expect(await host.whoami("bob")).toBe("bob@crm");
});

test("a server at a new address never gets the old token", async () => {
  const partner = await oauthPartner();
  let url = partner.url;
  const host = await hostOf(partner, { servers: () => ({ crm: { url, title: "CRM" } }) });
  await signIn(host);
  url += "/v2";
  partner.requests.length = 0;
  expect((await host.summary()).status).toBe("signed-out");
  expect(new Set(partner.requests.map(({ token }) => token))).toEqual(new Set([undefined]));
});

test("an HTTP+SSE server takes a sign-in too, and a token that it repeats is hidden", async () => {
  const { issuer } = await oauthPartner();
  const app = express();
  const { url } = await serve(app);
  const metadata = { resource: url, authorization_servers: [issuer.url], scopes_supported: ["read"] };
  let transport: SSEServerTransport;
  app.get("/.well-known/oauth-protected-resource/sse", (_, res) => res.json(metadata));
  app.use((req, res, next) =>
    issuer.accessTokens.includes(req.header("authorization")?.slice("Bearer ".length) ?? "")
      ? next()
      : res.sendStatus(401),
  );
  app.get("/sse", (_, res) => {
    const server = new McpServer({ name: "old", version: "1.0.0" });
    server.registerTool("whoami", {}, (extra: any) => text(extra.requestInfo.headers.authorization));
    transport = new SSEServerTransport("/messages", res);
    return server.connect(transport);
  });
  app.post("/messages", (req, res) => transport.handlePostMessage(req, res));

  const host = await hostOf({ url: `${url}/sse` });
  expect((await host.summary()).status).toBe("signed-out");
  await signIn(host);
  expect(await host.whoami()).toBe("Bearer [hidden]");
});

describe("the client", () => {
  const publicUrl = "https://app.example";
  const registered = {
    client_id: "ours",
    client_secret: "s3cret",
    grant_types: ["authorization_code", "refresh_token"],
  };
  const clients = [{ ...registered, redirect_uris: [`${publicUrl}/api/oriel/sign-in/callback`] }];

  test("may be pre-registered, and its secret then goes to no other issuer", async () => {
    const partner = await oauthPartner({ issuer: { clients } });
    const oauth = { clientId: "ours", clientSecret: "s3cret", scopes: ["read", "write"] };
    const host = await hostOf(partner, { publicUrl }, { oauth });
    expect((await signIn(host)).get("client_id")).toBe("ours");
    expect((await host.calls("crm__wipe")).reply).toBe("wiped");
    expect(partner.issuer.clients).toEqual([]);

    await partner.moveIssuer();
    expect((await begin(host, "bob")).message).toContain("set `oauth.issuer`");
  });

  test("registers anew with a new issuer", async () => {
    const partner = await oauthPartner();
    const host = await hostOf(partner);
    const first = (await signIn(host)).get("client_id");
    await partner.moveIssuer();
    expect((await signIn(host, "bob")).get("client_id")).not.toBe(first);
  });

  test("is a metadata document that we serve, when `publicUrl` is https and the issuer takes one", async () => {
    const partner = await oauthPartner({ issuer: { discovery: { client_id_metadata_document_supported: true } } });
    const host = await hostOf(partner, { publicUrl });
    const asked = new URL((await begin(host)).url).searchParams;
    expect(asked.get("client_id")).toBe(`${publicUrl}/api/oriel/sign-in/client.json`);
    expect(await host.json("/sign-in/client.json", { user: null })).toMatchObject({
      client_id: asked.get("client_id"),
      client_name: "Oriel at app.example",
      redirect_uris: [asked.get("redirect_uri")],
      token_endpoint_auth_method: "none",
    });
    expect(partner.issuer.clients).toEqual([]);
    expect((await (await hostOf(partner)).request("/sign-in/client.json")).status).toBe(404);
  });
});

describe("a 401 is an outage, and no reason to sign in,", () => {
  const outage = { status: "unavailable", reason: expect.stringContaining("401") };

  test("with `oauth: false`", async () => {
    const host = await hostOf(await oauthPartner(), {}, { oauth: false });
    expect(await host.summary()).toMatchObject(outage);
    expect((await begin(host)).response.status).toBe(404);
  });

  test("when the product's own header is refused", async () => {
    const host = await hostOf(await oauthPartner(), {}, { headers: { Authorization: "Bearer wrong" } });
    expect(await host.summary()).toMatchObject(outage);
  });

  test("when the server has no OAuth metadata", async () => {
    const host = await hostOf(await serve((_, res) => res.writeHead(401).end()));
    expect(await host.summary()).toMatchObject(outage);
  });
});

test.each([
  [{ publicUrl: "https://app.example/chat" }, "must be an origin"],
  [{ encryptionKey: "short" }, "at least 32"],
  [{ servers: { crm: { url: "http://127.0.0.1/mcp", oauth: { clientSecret: "x" } } } }, "needs `clientId`"],
  [{ servers: { crm: { command: "crm", oauth: false } } }, "goes only with `url`"],
])("the options %j are refused", async (options, message) => {
  await expect(startHost(options as any)).rejects.toThrow(message);
});
