import { once } from "node:events";
import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import express from "express";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { ADA, action, builtView, counter } from "./support.ts";

const having = (fields: object) => ({ actions: { act: action(fields) } });

test.each([
  [having({ audience: undefined }), /actions\.act\.audience: must say who may call it/],
  [having({ audience: [] }), /actions\.act\.audience: must say who may call it/],
  [having({ audience: ["human", "model"] }), /"human" beside another/],
  [having({ effect: undefined }), /actions\.act\.effect/],
  [having({ input: z.string() }), /actions\.act\.input: must be a z\.object/],
  [having({ input: z.object({ at: z.date() }) }), /"act" must be expressible as JSON Schema. Date/],
  [having({ view: "main" }), /There is no view "main"/],
  [{ actions: { "add item": action() } }, /add item.*must be a letter/],
  [{ actions: { oriel_proof: action() } }, /is reserved/],
  [{ views: { main: {} } }, /views\.main: needs a `source`/],
  [{ views: { main: { source: "absent.tsx" } } }, /Run `oriel build absent\.tsx`/],
  [{ views: { a: { source: "a/view.tsx" }, b: { source: "b/view.tsx" } } }, /views\.b: needs a `directory`/],
  [{ views: { main: { directory: ".", connectDomains: ["https://a.example; x"] } } }, /connectDomains.*an origin/],
  [{ basePath: "/shop/" }, /basePath: .*no trailing slash/],
  [{ dev: true }, /dev: must be off when NODE_ENV is production/],
])("a wrong definition fails at start and names itself: %#", async (wrong, message) => {
  vi.stubEnv("NODE_ENV", "production");
  await expect(counter(wrong)).rejects.toThrow(message);
});

test("after a deployment, the address changes and every older one gives the new view", async () => {
  async function deploy(script: string, more = {}) {
    const views = { main: { directory: builtView(script), ...more } };
    const served = await counter({ views, ...having({ view: "main" }) });
    const client = await served.connect();
    const { tools } = await client.listTools();
    const { _meta } = tools.find(({ name }) => name === "act");
    const read = (uri: string) => client.readResource({ uri });
    return { ...served, client, tools, _meta, uri: _meta.ui.resourceUri, read };
  }
  const [first, same, second] = [await deploy("one()"), await deploy("one()"), await deploy("two()")];
  expect(first.uri).toMatch(/^ui:\/\/counter\/main\/[0-9a-f]{12}$/);
  expect([same.uri === first.uri, second.uri === first.uri]).toEqual([true, false]);
  expect(second._meta).toMatchObject({
    "ui/resourceUri": second.uri,
    securitySchemes: [{ type: "oauth2", scopes: ["mcp"] }],
  });
  expect(second.tools.map(({ name }) => name)).not.toContain("oriel_view_build");
  for (const uri of [first.uri, "ui://counter/main", second.uri]) {
    const contents = [{ uri, text: expect.stringContaining("two()") }];
    expect(await second.read(uri)).toMatchObject({ contents, ttlMs: uri === second.uri ? 86_400_000 : 0 });
  }
  await expect(second.read("ui://counter/main/other")).rejects.toThrow("not found");

  const hosting = {
    assetsUrl: "https://cdn.example/api/counter/main",
    connectDomains: ["wss://live.example"],
    widgetDomain: "https://counter.example",
  };
  const [oldShell, shell] = [await deploy("one()", hosting), await deploy("two()", hosting)];
  const scriptOf = async ({ read, uri }) => /src="(.+?)"/.exec((await read(uri)).contents[0].text)![1]!;
  expect(await scriptOf(shell)).not.toBe(await scriptOf(oldShell));
  expect(await (await shell.app.fetch(new Request(await scriptOf(oldShell)))).text()).toBe("two()");
  const [connectDomains, resourceDomains] = [hosting.connectDomains, ["https://cdn.example"]];
  const _meta = {
    ui: { prefersBorder: true, csp: { connectDomains, resourceDomains } },
    "openai/widgetCSP": { connect_domains: connectDomains, resource_domains: resourceDomains },
    "openai/widgetDomain": hosting.widgetDomain,
  };
  expect((await shell.read(shell.uri)).contents[0]._meta).toEqual(_meta);
  expect((await shell.client.listResources()).resources).toMatchObject([{ uri: shell.uri, _meta }]);
});

test("no result over MCP passes 100,000 characters, while the page gets all of it", async () => {
  const big = {
    input: z.object({ size: z.number() }),
    audience: ["app"],
    run: ({ size }) => ({ x: "x".repeat(size) }),
  };
  const { connect, post } = await counter({
    actions: {
      get: action({ ...big, effect: "read" }),
      put: action(big),
      paged: action({ ...big, shrink: ({ x }) => ({ x: x.slice(0, x.length / 2) }) }),
      list: action({ run: () => [] }),
    },
  });
  const client = await connect();
  const call = async (name: string, size: number) =>
    (await client.callTool({ name, arguments: { size } })).structuredContent;
  expect((await call("get", 99_000)).x).toHaveLength(99_000);
  expect((await call("get", 100_000)).error.message).toMatch(/100,000\. Ask for less, or for a page/);
  expect((await call("put", 100_000)).error.message).toContain("It did run");
  expect((await call("paged", 100_000)).x).toHaveLength(50_000);
  expect((await call("paged", 200_000)).error.code).toBe("result_too_large");
  expect((await call("list", 0)).error.message).toContain("must return an object");
  expect((await (await post("actions/get", '{"size":200000}')).json()).x).toHaveLength(200_000);
});

test("a body on /mcp that is too large, too deep or not JSON gets a JSON-RPC error", async () => {
  const { post, logger } = await counter();
  const answers = await Promise.all(
    [`"${"x".repeat(2 ** 23)}"`, "[".repeat(5000) + "]".repeat(5000), "{", ""].map(async (body) => {
      const response = await post("mcp", body);
      return [response.status, (await response.json()).error.code];
    }),
  );
  expect(answers).toEqual([
    [413, -32600],
    [400, -32600],
    [400, -32700],
    [400, -32700],
  ]);
  expect(logger.error).not.toHaveBeenCalled();
});

test("an older client gets JSON, and the action learns when it has gone", async () => {
  const signals: AbortSignal[] = [];
  const stuck = having({ run: (_, { signal }) => new Promise(() => signals.push(signal)) });
  const { send, logger } = await counter({ ...stuck, shutdownGraceMs: 0 });
  const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  const call = (name: string, signal?: AbortSignal) => {
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name } });
    return send("mcp", { method: "POST", headers, body, signal });
  };
  expect((await (await call("read")).json()).result.structuredContent).toEqual({ total: 0 });
  const caller = new AbortController();
  const answer = call("act", caller.signal);
  await vi.waitFor(() => expect(signals.map(({ aborted }) => aborted)).toEqual([false]));
  caller.abort();
  expect((await answer).status).toBe(499);
  expect(signals[0]!.aborted).toBe(true);
  expect(logger.error).not.toHaveBeenCalled();
});

test("at the root it answers its own paths, and leaves the rest of the site to the product", async () => {
  const { app } = await counter({ basePath: "/" });
  const product = express().use(app.express(), (_, res) => res.sendStatus(418));
  const server: any = product.listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const statusOf = async (path: string, headers = {}) =>
    (await fetch(`http://127.0.0.1:${server.address().port}${path}`, { method: "POST", headers })).status;
  const paths = ["/mcp?a=1", "/actions/read", "/", "/mcpx", "/about/us"];
  expect(await Promise.all(paths.map((path) => statusOf(path)))).toEqual([401, 401, 418, 418, 418]);
  expect(await statusOf("/actions/read", { cookie: "user=ada" })).toBe(200);
});

test.each(["legacy", "auto"] as const)("stdio serves one user and announces changes (%s protocol)", async (mode) => {
  const { app } = await counter();
  const [near, transport] = InMemoryTransport.createLinkedPair();
  app.stdio({ user: ADA, transport });
  const onChanged = vi.fn();
  const listChanged = { resources: { autoRefresh: false, debounceMs: 0, onChanged } };
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode }, listChanged });
  await client.connect(near);
  onTestFinished(() => client.close());
  expect(client.getNegotiatedProtocolVersion()).toMatch(mode === "auto" ? /^2026/ : /^2025/);
  await client.callTool({ name: "add", arguments: { by: 2 } });
  expect(await app.as(ADA).read({})).toEqual({ total: 2 });
  await vi.waitFor(() => expect(onChanged).toHaveBeenCalledTimes(1));
});

test("an input's check may be async, and one that throws fails only its call", async () => {
  const name = z.string().refine(async (given) => JSON.parse(given) > 0, "is taken");
  const { post } = await counter({ actions: { claim: action({ input: z.object({ name }) }) } });
  const claim = async (name: string) => (await post("actions/claim", JSON.stringify({ name }))).json();
  expect(await claim("1")).toEqual({});
  expect(await claim("0")).toMatchObject({ message: "Invalid input. name: is taken" });
  expect(await claim("{")).toMatchObject({ code: "internal" });
});

test("the product's page cannot run an action that is only for a model", async () => {
  const { post } = await counter({ actions: { hint: action({ audience: ["model"] }) } });
  expect((await post("actions/hint", "{}")).status).toBe(404);
});

test("in production, a `database` from a variable that is unset is refused", async () => {
  vi.stubEnv("NODE_ENV", "production");
  await expect(counter({ database: undefined })).rejects.toThrow("`database` is undefined. Set the variable");
});
