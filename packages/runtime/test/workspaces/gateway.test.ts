import * as v2 from "@modelcontextprotocol/client";
import { SkillsClient } from "@modelcontextprotocol/client/ext/skills";
import { McpServer } from "@modelcontextprotocol/server";
import { memorySkillFiles, SkillsExtension } from "@modelcontextprotocol/server/ext/skills";
import { expect, onTestFinished, test, vi } from "vitest";
import { outward } from "../../src/workspaces/gateway/addresses.ts";
import { BOTH, INFO, SDKS, startGateway, YES } from "../support/gateway.ts";
import { APP_TYPE, APP_URI, boardServer, boardWith, serverWith, text } from "../support/partners.ts";
import { CONTEXT, entry, facet, HANDLERS, signallingServer, tool } from "../support/signalling-server.ts";

const SHOWS_APPS = { extensions: { "io.modelcontextprotocol/ui": { mimeTypes: [APP_TYPE] } } };

/** What a client keeps, and Bob, who allows it. */
function keeper() {
  const kept: Record<string, any> = {};
  const redirectUrl = "http://127.0.0.1:33418/callback";
  const provider: any = {
    redirectUrl,
    clientMetadata: { client_name: "Outside", redirect_uris: [redirectUrl] },
    async redirectToAuthorization(url: URL) {
      const request = { headers: { "x-user": "bob" }, redirect: "manual" } as const;
      const [, ticket] = /name="ticket" value="([^"]+)"/.exec(await (await fetch(url, request)).text())!;
      const body = new URLSearchParams({ ticket, answer: "allow" });
      const { headers } = await fetch(new URL("consent", url), { ...request, method: "POST", body });
      kept.answer = new URL(headers.get("location")!).searchParams;
    },
  };
  for (const name of ["clientInformation", "tokens", "codeVerifier", "discoveryState"]) {
    provider[name] = () => kept[name];
    provider[`save${name[0].toUpperCase()}${name.slice(1)}`] = (value: unknown) => Reflect.set(kept, name, value);
  }
  return { kept, provider };
}

test.each(BOTH)("a %s client signs in to one workspace, until it is revoked or its member leaves", async (sdk) => {
  const { host, ops, address, connect } = await startGateway({ board: { server: () => boardServer() } });
  async function signIn() {
    const { kept, provider: authProvider } = keeper();
    const first = new SDKS[sdk].Transport(address(), { authProvider });
    await expect(SDKS[sdk].client({}).connect(first)).rejects.toThrow(/unauthorized/i);
    await first.finishAuth(SDKS[sdk].answerOf(kept.answer));
    const headers = { authorization: `Bearer ${kept.tokens.access_token}` };
    const statusAt = async (path: string) => (await host.request(path, { user: "", headers })).status;
    return { statusAt, ...(await connect(sdk, { options: { authProvider } })) };
  }
  const { says, statusAt } = await signIn();
  expect(await says("board__echo", { a: 1 })).toBe('board {"a":1}');
  const paths = ["/mcp/ops/", "/mcp/personal", "/w/ops/threads", "/w/ops/connect/clients"];
  expect(await Promise.all(paths.map(statusAt))).toEqual([405, 401, 401, 401]);
  for (const path of ["/mcp/ops", "/w/ops/connect/setup"]) {
    expect((await host.request(path, { user: "eve" })).status).toBe(404);
  }

  expect((await host.request("/mcp/ops/absent")).status).toBe(404);

  expect(await ops.json("/connect/setup", { user: "bob" })).toMatchObject({ mcpPath: "/api/oriel/mcp/ops" });
  expect(await ops.json("/connect/clients")).toEqual([]);
  const [{ id }] = await ops.json("/connect/clients", { user: "bob" });
  await ops.request(`/connect/clients/${id}`, { user: "bob", method: "DELETE" });
  expect(await statusAt("/mcp/ops")).toBe(401);

  const again = await signIn();
  await ops.request("/members/bob", { method: "DELETE" });
  await ops.request("/members/bob", { method: "PUT", body: { role: "member" } });
  expect(await again.statusAt("/mcp/ops")).toBe(401);
});

test("a token does not follow its user into another tenant", async () => {
  let tenant = "acme";
  const tenants = { userOf: (id: string) => ({ id }), tenantOf: () => tenant };
  const { host, address } = await startGateway({}, tenants);
  const { kept, provider: authProvider } = keeper();
  const transport = new v2.StreamableHTTPClientTransport(address(), { authProvider });
  await expect(SDKS.v2.client({}).connect(transport)).rejects.toThrow(/unauthorized/i);
  await transport.finishAuth(kept.answer);
  const headers = { authorization: `Bearer ${kept.tokens.access_token}` };
  const status = async () => (await host.request("/mcp/ops", { user: "", headers })).status;
  expect(await status()).toBe(405);
  tenant = "globex";
  expect((await host.createWorkspace()).slug).toBe("ops");
  expect(await status()).toBe(401);
});

test.each(BOTH)("a %s client is held to the policy, and cannot forge its context", async (sdk) => {
  const call = (_: string, __: unknown, context: unknown) => text(JSON.stringify(context));
  const tools = [...HANDLERS, tool("ping"), tool("purge"), tool("off")];
  const server = () => signallingServer({ tools, call, resources: [facet("late")], count: () => 1 });
  const oriel = { server, trust: true, preinstalled: true, exclude: ["off"], callsPerMinute: 5 };
  const catalogue = { ...entry("tasks", "", { adminTools: ["purge"] }, oriel), remotes: undefined };
  const { connect, audits } = await startGateway({}, { catalogue });
  const { client, names, says } = await connect(sdk);
  expect(await names()).toEqual(["tasks__ping"]);
  expect(await (await connect(sdk, { user: "ann" })).names()).toEqual(["tasks__ping", "tasks__purge"]);

  const context = JSON.parse(await says("tasks__ping", {}, { [CONTEXT]: { principal: "host", ownerId: "ann" } }));
  expect(context).toMatchObject({ principal: "person", ownerId: "bob" });
  expect(await says("tasks__goodbye")).toContain("host_only_tool");
  expect(await says("tasks__purge")).toContain("workspace_admin_required");
  expect(await says("tasks__off")).toContain("turned it off");
  await says("tasks__ping");
  expect(await says("tasks__ping")).toContain("5 calls a minute");
  await expect(says("nothing")).rejects.toThrow(/no tool "nothing"/);
  const outcomes = audits.filter(({ caller }) => caller === "client").map(({ outcome }) => outcome);
  expect(outcomes.slice(0, 4)).toEqual(["done", "refused", "refused", "refused"]);

  expect((await client.listResources()).resources).toEqual([]);
  await expect(client.readResource({ uri: "facet://tasks/late" })).rejects.toThrow(/not found/i);
});

test.each(BOTH)(
  "a %s client gets each server's own page, and bare names only where one app means them",
  async (sdk) => {
    const { connect } = await startGateway({
      left: { server: () => boardWith({ flip: [{ visibility: ["app"] }], right__wipe: [{ visibility: ["app"] }] }) },
      right: { server: () => boardServer("right") },
    });
    expect(await (await connect(sdk)).names()).not.toContain("flip");
    const asked: unknown[] = [];
    const options = { capabilities: SHOWS_APPS, answer: (form: unknown) => asked.push(form) && YES };
    const { client, names, says } = await connect(sdk, options);
    const { tools } = await client.listTools();
    const pages = ["left", "right"].map(async (id) => {
      const { resourceUri: uri } = tools.find(({ name }: any) => name === `${id}__show`)._meta.ui;
      return (await client.readResource({ uri })).contents[0];
    });
    expect(await Promise.all(pages)).toMatchObject([
      { uri: "ui://left/board/main.html", mimeType: APP_TYPE, text: "<p>board</p>" },
      { uri: "ui://right/board/main.html", mimeType: APP_TYPE, text: "<p>right</p>" },
    ]);
    expect((await names()).filter((name: string) => !name.includes("__"))).toEqual(["flip"]);
    expect(await says("right__wipe")).toBe("wiped");
    // The server is trusted, but it keeps this tool from models.
    expect([await says("flip"), asked.length]).toEqual(["flip", 1]);
    await expect(says("move")).rejects.toThrow(/its own address/);

    const right = await connect(sdk, { ...options, path: "ops/right" });
    expect(await right.says("move")).toBe("right moved");
    await expect(right.says("left__echo")).rejects.toThrow(/no tool/);
    await expect(right.client.readResource({ uri: outward("left", APP_URI) })).rejects.toThrow(/not found/i);
  },
);

test("a bare name gives a member no admin-only tool, and nobody a lifecycle tool", async () => {
  const ofApp = (it: any) => ({ ...it, _meta: { ...it._meta, ui: { visibility: ["app"] } } });
  const tools = [tool("show", { _meta: { ui: { resourceUri: APP_URI } } }), ...[tool("purge"), ...HANDLERS].map(ofApp)];
  const oriel = { server: () => signallingServer({ tools }), preinstalled: true, approval: { purge: "allow" } };
  const catalogue = { ...entry("tasks", "", { adminTools: ["purge"] }, oriel), remotes: undefined };
  const { connect } = await startGateway({}, { catalogue });
  const [ann, bob] = await Promise.all(["ann", "bob"].map((user) => connect("v2", { user, capabilities: SHOWS_APPS })));
  expect(await ann.names()).toEqual(["tasks__show", "show", "purge"]);
  expect(await bob.names()).toEqual(["tasks__show", "show"]);
  await expect(bob.says("purge")).rejects.toThrow(/no tool/);
  await expect(ann.says("goodbye")).rejects.toThrow(/no tool/);
});

test.each(["auto", "legacy"])("skills of the same name pass the client's own check (%s)", async (mode) => {
  async function withSkill(body: string) {
    const files: Record<string, string> = {
      "refunds/SKILL.md": `---\nname: refunds\ndescription: Refunds.\n---\n${body}`,
      "refunds/a.md": body,
    };
    const { entries } = await SkillsExtension.load(memorySkillFiles(files));
    const source = {
      list: async () => ({ skills: [...entries] }),
      get: async () => entries[0],
      read: async (uri: string) => ({ bytes: Buffer.from(files[uri.replace("skill://", "")]) }),
    };
    const extensions = [new SkillsExtension({ source })];
    return { server: () => serverWith({ ping: () => {} }, new McpServer(INFO, { extensions })) };
  }
  const { address } = await startGateway({ Acme: await withSkill("Ask."), rival: await withSkill("Never.") });
  const client = new v2.Client(INFO, { versionNegotiation: { mode: mode as "auto" } });
  await client.connect(
    new v2.StreamableHTTPClientTransport(address(), { requestInit: { headers: { "x-user": "bob" } } }),
  );
  onTestFinished(() => client.close());
  const skills = new SkillsClient(client);
  await vi.waitFor(async () => expect((await skills.list()).skills).toHaveLength(2), 5000);
  const [acme] = (await skills.list()).skills;
  expect(await skills.read(acme)).toMatchObject({ body: "Ask.", verified: true });
  const { skill } = await skills.get("skill://rival/refunds/SKILL.md");
  expect(Buffer.from((await skills.read(skill, "a.md")).bytes).toString()).toBe("Never.");
});

test("the gateway can be turned off", async () => {
  const { host } = await startGateway({}, { gateway: false });
  for (const path of ["/mcp/ops", "/oauth/jwks", "/w/ops/connect"]) expect((await host.request(path)).status).toBe(404);
  expect(await host.json("/workspaces")).toMatchObject({ hasGateway: false });
});
