import tls from "node:tls";
import { McpServer } from "@modelcontextprotocol/server";
import { expect, onTestFinished, test, vi } from "vitest";
import { call, OUR_CHAT } from "../support/host.ts";
import { boardEntry, install, refusal, routesIn } from "../support/installing.ts";
import { comeBack, consent, cookiesOf, oauthPartner } from "../support/oauth-partner.ts";
import { APP_TYPE, APP_URI, boardWith, modernPartner, sessionPartner, text } from "../support/partners.ts";
import { serve } from "../support/serve.ts";
import { startWorkspaceHost } from "../support/workspace-host.ts";

const GLOBAL = { entrypoints: [{ type: "global" }] };
const PUBLIC = "93.184.216.34";
const onLoopback = { privateHosts: ["127.0.0.1"] };

/** A server that would like to pass for another, with a page whose needs the test can change. */
function strangerServer(ui: object = {}, icons?: Array<{ src: string }>) {
  const server = new McpServer({ name: "files", title: "Notes", version: "1.0.0", icons });
  server.registerTool("home", { _meta: { ui: { resourceUri: APP_URI, ...GLOBAL } } }, () => text("home"));
  server.registerResource("app", APP_URI, {}, () => ({
    contents: [{ uri: APP_URI, mimeType: APP_TYPE, text: "<p>notes</p>", _meta: { ui } }],
  }));
  return server;
}

test("only an admin installs, with a review of their own that works once", async () => {
  const host = await startWorkspaceHost({ workspaces: { catalogue: boardEntry("board", { adminTools: ["wipe"] }) } });
  const ops = await host.createWorkspace();
  const events = await ops.pageEvents("bob");
  const review = await ops.json("/reviews", { body: { serverId: "board" } });
  expect(review.isTrusted).toBe(false);
  expect(review.tools.map(({ name, asks, isAdminOnly }: any) => [name, asks, isAdminOnly])).toEqual([
    ["show", true, false],
    ["echo", true, false],
    ["wipe", true, true],
    ["move", false, false],
  ]);
  const body = { reviewId: review.reviewId };
  expect(await refusal(ops.request("/reviews", { user: "bob", body: { serverId: "board" } }))).toBe("403 admins_only");
  expect(await refusal(ops.request("/apps", { user: "bob", body }))).toBe("403 admins_only");
  expect(await refusal(host.at("personal").request("/apps", { body }))).toBe("404 review_not_found");
  for (const bad of [{ command: "node" }, { url: "file:///bin/sh" }, { url: "https://localhost", trust: true }, {}]) {
    expect(await refusal(ops.request("/reviews", { body: bad }))).toBe("400 invalid_request");
  }

  const answers = await Promise.all([1, 2].map(() => ops.request("/apps", { body })));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 404]);
  expect(await routesIn(ops, "bob")).toEqual(["board board"]);
  expect(await routesIn(host.at("personal"))).toEqual([]);
  expect(await host.json("/servers")).toEqual([]);
  await expect.poll(() => events).toContainEqual({ type: "apps-changed" });
  expect(await refusal(ops.request("/apps/board", { user: "bob", method: "DELETE" }))).toBe("403 admins_only");
});

test.each([
  [{ admin_tools: ["echo", "move", "home"] }, ["board__show", "board__wipe"]],
  [{ adminTools: "echo" }, []],
])("with %j a member is neither offered nor allowed the admins' tools", async (block, offered) => {
  const calls: string[] = [];
  const server = () => boardWith({ home: [{ ...GLOBAL, resourceUri: "ui://home" }] }, calls);
  const catalogue = boardEntry("board", block, { preinstalled: true, trust: true, server });
  const host = await startWorkspaceHost({ workspaces: { catalogue } });
  const ops = await host.createWorkspace();
  const asBob = { user: "bob" };
  const toolsOf = async (user: string) =>
    (await ops.json("/servers", { user }))
      .find(({ serverId }: any) => serverId === "board")
      .tools.map(({ name }: any) => name);
  expect(await toolsOf("ann")).toContain("board__echo");
  expect(await toolsOf("bob")).toEqual(offered);
  expect([await routesIn(ops), await routesIn(ops, "bob")]).toEqual([["board board board/home"], ["board board"]]);

  await ops.client("t1", "bob").say(call("board__echo"));
  const { viewId } = await ops.json("/views", { ...asBob, body: { serverId: "board", resourceUri: APP_URI } });
  const fromApp = (method: string, params?: object) =>
    ops.json(`/views/${viewId}/request`, { ...asBob, body: { method, params } });
  expect(JSON.stringify(await fromApp("tools/list"))).not.toContain("move");
  expect((await fromApp("tools/call", { name: "move" })).error.message).toContain("workspace_admin_required");
  const page = ops.request("/views", { ...asBob, body: { serverId: "board", tool: "home" } });
  expect(await refusal(page)).toBe("403 workspace_admin_required");
  expect(calls).toEqual([]);
  await ops.client("t2").say(call("board__echo"));
  expect(calls).toEqual(["echo"]);
});

test("an app by address gets what was reviewed and no more, until it is reviewed again", async () => {
  let ui: object = {
    csp: { connectDomains: ["https://api.example.com", "https://intranet.example.com", "nas.local"] },
  };
  const partner = await modernPartner(() => strangerServer(ui, [{ src: "https://intranet.example.com/i.png" }]));
  // Nothing connects to these answers: the server's own address is a literal one.
  const resolve = async (name: string) => [name.startsWith("intranet") ? "127.0.0.1" : PUBLIC];
  const host = await startWorkspaceHost({ workspaces: { ...onLoopback, network: { resolve } } });
  const space = host.at("personal");
  const { review, app } = await install(space, { url: partner.url });
  const { serverId } = app;
  expect(serverId).toMatch(/^ext-127-[a-z0-9]{8}$/);
  expect(review).toMatchObject({
    title: "Notes",
    isTrusted: false,
    csp: { connectDomains: ["https://api.example.com"] },
  });
  expect(review.warnings).toEqual(
    ["intranet.example.com", "nas.local"].map((name) => expect.stringContaining(`${name}, which is private`)),
  );
  expect(app).toMatchObject({
    source: "address",
    placements: [{ route: `${serverId}/home`, target: { tool: "home" } }],
  });
  expect(app).not.toHaveProperty("iconUrl");

  const outdated = await space.json("/reviews", { body: { serverId } });
  const domains = ["https://api.example.com", "https://new.example.com"];
  ui = { csp: { connectDomains: domains, frameDomains: domains }, permissions: { camera: {} } };
  const body = { reviewId: outdated.reviewId };
  expect(await refusal(space.request("/apps", { body }))).toBe("409 review_outdated");

  const { viewId } = await space.json("/views", { body: { serverId, tool: "home" } });
  const granted = async () => {
    const { csp, permissions } = (await space.json(`/views/${viewId}`)).resource;
    return { ...csp, permissions };
  };
  const needsReview = async () => (await space.json("/apps")).some((each: any) => each.needsReview);
  expect(await granted()).toEqual({ connectDomains: [domains[0]], frameDomains: [], permissions: {} });
  await expect.poll(needsReview).toBe(true);
  await install(space, { serverId });
  expect(await granted()).toEqual({ connectDomains: domains, frameDomains: domains, permissions: { camera: {} } });
  expect(await needsReview()).toBe(false);
});

test("a private address is refused at the review, and so is every address until the operator allows them", async () => {
  const partner = await modernPartner();
  const network = { resolve: async () => ["127.0.0.1"] };
  const space = (await startWorkspaceHost({ workspaces: { network } })).at("personal");
  const hosts = ["localhost", "127.0.0.1", "2130706433", "[::ffff:127.0.0.1]"];
  for (const url of [partner.url, ...hosts.map((name) => `https://${name}:${partner.port}/mcp`)]) {
    expect(await refusal(space.request("/reviews", { body: { url } })), url).toBe("403 address_refused");
  }
  const closed = await startWorkspaceHost({ workspaces: { ...onLoopback, installByAddress: undefined } });
  const body = { url: partner.url };
  expect(await refusal(closed.at("personal").request("/reviews", { body }))).toBe("403 address_refused");
  expect(partner.requests).toEqual([]);
});

test("a name that turns private after the install gets no more requests, streams included", async () => {
  // With this and the injected fetch, the public answer can lead to no connection.
  const connect = vi.spyOn(tls, "connect").mockImplementation(() => expect.unreachable());
  onTestFinished(() => connect.mockRestore());
  const partner = await sessionPartner();
  let answer = PUBLIC;
  const sent: string[] = [];
  const network = {
    resolve: async () => [answer],
    fetch(_: unknown, { dispatcher, ...init }: any) {
      if (dispatcher) sent.push(init.body ? JSON.parse(init.body).method : init.method);
      return fetch(partner.url, init);
    },
  };
  const space = (await startWorkspaceHost({ workspaces: { network } })).at("personal");
  const { serverId } = (await install(space, { url: `https://localhost:${partner.port}/mcp` })).app;
  const chat = space.client("t1", "ann", OUR_CHAT);
  await chat.say(call(`${serverId}__count`));
  await chat.answer("always");
  expect(chat.results).toEqual(["1"]);
  await expect.poll(() => sent).toContain("GET");

  answer = "127.0.0.1";
  await chat.say(call(`${serverId}__count`));
  expect(chat.results[1]).toContain("its address is on a private network");
  expect(sent.filter((method) => method === "tools/call")).toHaveLength(1);
  expect(partner.tokens.length).toBeLessThanOrEqual(sent.length);
});

test("neither a redirect nor OAuth discovery leads from an allowed host to another private one", async () => {
  let reached = 0;
  const inner = await serve((_, res) => res.end(String(reached++)));
  const outer = await serve(({ url }, res) => {
    if (url === "/moved") return void res.writeHead(307, { location: inner.url }).end();
    res.writeHead(401, { "www-authenticate": `Bearer resource_metadata="${inner.url}/metadata"` }).end();
  });
  const network = { resolve: async () => ["127.0.0.1"] };
  const space = (await startWorkspaceHost({ workspaces: { network, privateHosts: ["localhost"] } })).at("personal");
  const origin = `http://localhost:${outer.port}`;
  expect(await refusal(space.request("/reviews", { body: { url: `${origin}/moved` } }))).toBe("502 review_failed");

  const { review, app } = await install(space, { url: `${origin}/mcp` });
  expect(review.needsSignIn).toBe(true);
  expect((await space.request(`/servers/${app.serverId}/sign-in`, { body: {} })).ok).toBe(false);
  expect(reached).toBe(0);
});

test("uninstalling revokes the sign-ins, and a new install remembers no approval", async () => {
  const partner = await oauthPartner();
  const host = await startWorkspaceHost({ workspaces: onLoopback });
  const space = host.at("personal");
  const { serverId } = (await install(space, { url: partner.url })).app;
  const begun = await space.request(`/servers/${serverId}/sign-in`, { body: {} });
  await comeBack(host, await consent(((await begun.json()) as any).url, "ann"), {
    cookie: cookiesOf(begun).join("; "),
  });
  expect((await install(space, { serverId })).review.tools).toContainEqual(expect.objectContaining({ name: "whoami" }));
  const chat = space.client("t1", "ann", OUR_CHAT);
  await chat.say(call(`${serverId}__whoami`));
  await chat.answer("always");
  expect(chat.results).toEqual(["ann"]);
  expect(await space.json("/approvals?threadId=t1")).toHaveLength(1);

  expect((await space.request(`/apps/${serverId}`, { method: "DELETE" })).status).toBe(204);
  await expect.poll(() => partner.open).toBe(0);
  expect(await partner.issuer.provider.RefreshToken.find(partner.issuer.refreshTokens.at(-1)!)).toBeUndefined();
  expect((await install(space, { url: partner.url })).review.needsSignIn).toBe(true);
  expect(await space.json("/approvals?threadId=t1")).toEqual([]);
});
