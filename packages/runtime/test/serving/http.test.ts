import express from "express";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createOriel } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing/index.ts";
import { call, clientsOf, obedient, runBody, startHost } from "../support/host.ts";
import { boardServer } from "../support/partners.ts";
import { serve } from "../support/serve.ts";

async function hostWithApp() {
  const host = await startHost({ servers: { board: { server: () => boardServer() } } });
  const client = host.client();
  await client.say(call("board__show"));
  const view = `/views/${client.activities("mcp-apps")[0].id}`;
  const owned: Array<[string, object]> = [
    ["/agent/default/run", { body: runBody() }],
    ["/agent/default/connect", { body: runBody() }],
    ["/agent/default/stop/t1", { body: {} }],
    ["/servers?threadId=t1", {}],
    [view, {}],
    [`${view}/request`, { body: { method: "tools/list" } }],
    [`${view}/context`, { method: "PUT", body: {} }],
  ];
  const statuses = (routes: typeof owned, options: object) =>
    Promise.all(routes.map(async ([path, init]) => (await host.request(path, { ...init, ...options })).status));
  return { host, owned, all: [...owned, ["/info", {}], ["/events", {}]] as typeof owned, statuses };
}

async function orielWith(options: object) {
  const oriel = await createOriel({ model: scriptedModel(obedient), database: ":memory:", ...(options as any) });
  onTestFinished(oriel.close);
  return oriel;
}

describe("access", () => {
  test("needs a login on every route, and the thread's owner on every route of a thread", async () => {
    const { owned, all, statuses } = await hostWithApp();
    expect(await statuses(all, { user: null })).toEqual(all.map(() => 401));
    expect(await statuses(owned, { user: "bob" })).toEqual(owned.map(() => 404));
    expect((await statuses(owned, {})).filter((status) => status >= 300)).toEqual([]);
  });

  test("is refused to other origins, to sandboxed frames and to other sites' tags", async () => {
    const { host, all, statuses } = await hostWithApp();
    for (const headers of [{ origin: "https://evil.example" }, { origin: "null" }, { "sec-fetch-site": "same-site" }]) {
      expect(await statuses(all, { headers })).toEqual(all.map(() => 403));
    }
    const own = await host.request("/info", { headers: { origin: host.origin } });
    expect([own.status, own.headers.get("access-control-allow-origin")]).toEqual([200, null]);
  });

  test("is given to allowedOrigins, with credentials, also for errors and streams", async () => {
    const origin = "https://app.example";
    const host = await startHost({ allowedOrigins: [origin] });
    const headers = {
      origin,
      "access-control-request-method": "PUT",
      "access-control-request-headers": "authorization",
    };
    const answers = [
      await host.request("/agent/default/run", { method: "OPTIONS", user: null, headers }),
      await host.request("/info", { user: null, headers: { origin } }),
      await host.request("/agent/default/connect", { body: runBody(), headers: { origin } }),
    ];
    expect(answers.map(({ status }) => status)).toEqual([204, 401, 200]);
    expect(answers[0].headers.get("access-control-allow-headers")).toBe("authorization");
    for (const answer of answers) {
      expect(answer.headers.get("access-control-allow-origin")).toBe(origin);
      expect(answer.headers.get("access-control-allow-credentials")).toBe("true");
    }
  });

  test("does not extend to CopilotKit's other routes", async () => {
    const { host } = await hostWithApp();
    for (const path of ["/threads/t1/events", "/threads/t1/state", "/cpk-debug-events"]) {
      expect((await host.request(path)).status).toBe(404);
    }
  });

  test("keeps two runtimes in one process apart", async () => {
    await hostWithApp();
    expect((await (await startHost()).reopen()).messages).toEqual([]);
  });
});

describe("mounting", () => {
  test("in Express gives identify the product's req, after its JSON parser, and passes other routes on", async () => {
    const oriel = await orielWith({ identify: (_: Request, req: any) => req.user, basePath: "/v1/chat/api/oriel" });
    const app = express()
      .use(express.json(), (req: any, _res, next) => next(void Object.assign(req, { user: { id: 42, name: "Ann" } })))
      .use("/v1", oriel.express())
      .get("/v1/health", (_req, res) => void res.send("fine"));
    const { url } = await serve(app);
    const clients = clientsOf(`${url}/v1/chat`);
    const client = clients.client();
    await client.say("héllo");
    expect(client.reply).toBe("You said: héllo");
    expect((await clients.request("/agent/default/stop/t1", { method: "POST" })).status).toBe(200);
    expect(await (await fetch(`${url}/v1/health`)).text()).toBe("fine");
  });

  test.each([
    ["no parser", (_req: any, _res: any, next: any) => next()],
    ["a raw parser", express.raw({ type: "*/*" })],
    ["a text parser", express.text({ type: "*/*" })],
  ])("in Express reads a chunked body behind %s", async (_, parser) => {
    const oriel = await orielWith({ identify: (request: Request) => ({ id: new Request(request.clone()).method }) });
    const { url } = await serve(express().use(parser, oriel.express()));
    const body = new Blob([JSON.stringify(runBody())]).stream();
    const init = { method: "POST", body, duplex: "half", headers: { "content-type": "application/json" } };
    expect(await (await fetch(`${url}/api/oriel/agent/default/connect`, init as any)).text()).toContain("RUN_FINISHED");
  });

  test("as a fetch handler needs no server", async () => {
    const oriel = await orielWith({
      identify: async (request: Request) => request.headers.has("cookie") && { id: "ann" },
    });
    const body = JSON.stringify(runBody({ messages: [{ id: "m", role: "user", content: "hi" }] }));
    const { fetch: handler } = oriel;
    const url = "https://product.example/api/oriel/agent/default/run";
    const response = await handler(new Request(url, { method: "POST", body, headers: { cookie: "a=b" } }));
    expect(response.headers.get("content-type")).toBe("text/event-stream");
    expect(await response.text()).toContain("RUN_FINISHED");
  });

  test("reports nothing to anybody", async () => {
    vi.stubEnv("COPILOTKIT_TELEMETRY_DISABLED", undefined);
    vi.stubEnv("DO_NOT_TRACK", undefined);
    const outgoing = vi.spyOn(globalThis, "fetch").mockRejectedValue(new Error("No network in this test."));
    onTestFinished(() => void [outgoing.mockRestore(), vi.unstubAllEnvs()]);
    const oriel = await orielWith({ identify: () => ({ id: "ann" }) });
    const body = JSON.stringify(runBody({ messages: [{ id: "m", role: "user", content: "hi" }] }));
    await (await oriel.fetch(new Request("http://x/api/oriel/agent/default/run", { method: "POST", body }))).text();
    expect(await (await oriel.fetch(new Request("http://x/api/oriel/info"))).json()).toMatchObject({
      telemetryDisabled: true,
    });
    expect(outgoing).not.toHaveBeenCalled();
  });
});

describe("a bad request", () => {
  test.each([
    ["that is not JSON", "{", 400, /not JSON/],
    ["that is empty", "", 400, /expected object/],
    ["with no thread", { ...runBody(), threadId: undefined }, 400, /threadId/],
    ["with a path for a thread id", runBody({ threadId: "../x" }), 400, /threadId: must be/],
    ["with a malformed message", runBody({ messages: [{ role: "user" }] }), 400, /messages/],
    ["nested too deeply", `${"[".repeat(5000)}${"]".repeat(5000)}`, 400, /nested deeper than 100/],
    ["that is too large", runBody({ padding: "x".repeat(9 * 2 ** 20) }), 413, /larger than 8 MiB/],
  ])("%s gets a 4xx that names the cause", async (_, body, status, message) => {
    const host = await startHost();
    const response = await host.request("/agent/default/run", { body });
    expect([response.status, (await response.json()).message]).toEqual([status, expect.stringMatching(message)]);
    expect(host.model.prompts).toEqual([]);
  });

  test("that is too large is refused even when it declares no length", async () => {
    const oriel = await orielWith({ identify: () => ({ id: "ann" }) });
    const body = new ReadableStream({ pull: (controller) => controller.enqueue(new Uint8Array(2 ** 20)) });
    const request = new Request("http://x/api/oriel/agent/default/run", {
      method: "POST",
      body,
      duplex: "half",
    } as any);
    expect((await oriel.fetch(request)).status).toBe(413);
  });

  test("learns nothing from a failure in the product's own code", async () => {
    const host = await startHost({ identify: () => Promise.reject(new Error("db password is hunter2")) });
    const response = await host.request("/info");
    expect([response.status, await response.text()]).toEqual([500, expect.not.stringContaining("hunter2")]);
    expect(host.logs).toEqual([expect.stringContaining("GET /api/oriel/info failed.")]);
  });
});
