import { McpServer } from "@modelcontextprotocol/server";
import { describe, expect, test, vi } from "vitest";
import { call, startHost } from "../support/host.ts";
import { APP_URI, boardServer, boardWith, PNG, text } from "../support/partners.ts";
import { gate, scratchFile } from "../support/serve.ts";

const viewIds = ({ events }: any): string[] =>
  events.filter(({ type }: any) => type === "TOOL_CALL_START").map(({ metadata }: any) => metadata.oriel.viewId);

/** A turn that is held while the model writes a UI tool's arguments. */
async function whileWriting() {
  const [written, answered, calls] = [gate(), gate(), [] as string[]];
  const server = () => boardWith({ slow: [{}, () => answered.opened.then(() => text("slow"))] }, calls);
  const script = [
    { calls: [{ tool: "a__slow", id: "c1", args: { n: 1 }, pieces: 3, until: written.opened }] },
    { text: "Done" },
  ];
  const host = await startHost({ servers: { a: { server } }, script });
  const client = host.client();
  const run = client.say("go");
  await vi.waitFor(() => expect(viewIds(client)).toHaveLength(1));
  return { host, client, run, written, answered, calls, viewId: viewIds(client)[0] };
}

describe("a view", () => {
  test("exists from its call's start, and its tool calls wait for the arguments but not for the result", async () => {
    const { host, client, run, written, answered, calls, viewId } = await whileWriting();
    const move = host.fromApp(viewId, "tools/call", { name: "move" });
    const early = await host.json(`/views/${viewId}`);
    expect(early).toMatchObject({ toolCallId: "c1", resource: { html: "<p>board</p>" }, state: null, grants: {} });
    expect([early.input, early.result]).toEqual([undefined, undefined]);
    expect((await host.fromApp(viewId, "tools/list")).result.tools).not.toEqual([]);
    expect(calls).toEqual([]);

    written.open();
    expect(await move).toEqual({ result: text("board moved") });
    expect((await host.request(`/views/${viewId}/calls/c1`)).status).toBe(404);
    answered.open();
    await run;
    expect(await host.json(`/views/${viewId}/calls/c1`)).toMatchObject({ input: { n: 1 }, result: text("slow") });
    expect(client.events.filter(({ type }) => type === "TOOL_CALL_ARGS")).toHaveLength(3);
  });

  test("whose call was stopped half written never calls a tool, by either route", async () => {
    const { host, run, calls, viewId } = await whileWriting();
    const move = () => host.fromApp(viewId, "tools/call", { name: "move" });
    const waiting = move();
    await host.request("/agent/default/stop/t1", { body: {} });
    await run;
    for (const answer of [await waiting, await move()]) expect(answer.error.message).toContain("never completed");
    const __proxiedMCPRequest = { serverId: "a", method: "tools/call", params: { name: "move" } };
    expect(await host.run({ forwardedProps: { __proxiedMCPRequest } })).toEqual([]);
    expect(calls).toEqual([]);
  });

  test("gets all of a result, also an error, and the model only its content", async () => {
    const content = [...text("TEXT").content, { type: "image", data: PNG.toString("base64"), mimeType: "image/png" }];
    const result = { content, structuredContent: { a: "STRUCTURED" }, _meta: { b: "META" } };
    const server = () => boardWith({ rich: [{}, ({ isError }) => ({ ...result, isError })] });
    const host = await startHost({ servers: { a: { server } } });
    const client = host.client();
    await client.say(JSON.stringify([false, true].map((isError) => ({ tool: "a__rich", args: { isError } }))));
    const documents = await Promise.all(viewIds(client).map((id) => host.json(`/views/${id}`)));
    expect(documents.map((document) => document.result)).toEqual(
      [false, true].map((isError) => ({ ...result, isError })),
    );
    expect(client.activities("mcp-apps")).toHaveLength(1);
    expect(client.reply).toContain("TEXT");
    expect(JSON.stringify(host.model.prompts)).not.toMatch(/STRUCTURED|META/);
  });

  test("keeps its call and state through a restart, and the state from the model", async () => {
    const calls: string[] = [];
    const options = { database: scratchFile("oriel.db"), servers: { a: { server: () => boardServer("a", calls) } } };
    const first = await startHost(options);
    const client = first.client();
    await client.say(JSON.stringify([{ tool: "a__show", args: { id: 7 } }]));
    const path = `/views/${viewIds(client)[0]}`;
    const save = (host: typeof first, state: unknown) =>
      host.request(`${path}/state`, { method: "PUT", body: { state } });
    await save(first, { filter: "SECRET" });
    expect((await save(first, { filter: "é".repeat(33_000) })).status).toBe(413);
    expect((await save(first, [])).status).toBe(400);
    await first.oriel.close();

    const second = await startHost(options);
    const kept = { state: { filter: "SECRET" }, input: { id: 7 }, result: text("3 cards") };
    expect(await second.json(path)).toMatchObject(kept);
    await (await second.reopen()).say("and?");
    expect(JSON.stringify(second.model.prompts)).not.toContain("SECRET");
    expect(calls).toEqual(["show"]);
    await save(second, null);
    expect((await second.json(path)).state).toBeNull();
  });

  test("is one for each call, or with reuseView one for each resource and thread", async () => {
    const server = () =>
      boardWith({ add: [{}, ({ n }) => text(`added ${n}`)], other: [{ resourceUri: "ui://other" }] });
    const host = await startHost({ servers: { each: { server }, one: { server, reuseView: true } } });
    const [client, elsewhere] = [host.client(), host.client("t2")];
    await client.say(call("each__show", "each__add", "one__other", "one__show"));
    await client.say(JSON.stringify([1, 2].map((n) => ({ tool: "one__add", args: { n } }))));
    await client.say(JSON.stringify([{ tool: "one__add", args: "{broken" }]));
    await elsewhere.say(call("one__show"));

    const ids = [...viewIds(client), ...viewIds(elsewhere)];
    expect(ids.map((id) => ids.indexOf(id))).toEqual([0, 1, 2, 3, 3, 3, 3, 7]);
    expect(await host.json(`/views/${ids[3]}`)).toMatchObject({ input: { n: 2 }, result: text("added 2") });
    const reused = (await host.reopen()).activities("mcp-apps").filter(({ content }) => content.serverHash === ids[3]);
    expect(reused.map(({ content }) => content.result.content[0].text).sort()).toEqual([
      "3 cards",
      "added 1",
      "added 2",
    ]);
  });
});

describe("the model is told that nothing was shown", () => {
  test.each([
    ["type", "has text/html,", APP_URI],
    ["resource", `${APP_URI} could not be read`, "ui://other"],
    ["resource", "declares no resources capability", undefined],
  ])("in the result, when the stage %s fails with: %s", async (stage, cause, uri) => {
    const server = () => {
      const mcp = new McpServer({ name: "a", version: "1" });
      mcp.registerTool("show", { _meta: { ui: { resourceUri: APP_URI } } }, async () => text("3 cards"));
      if (uri)
        mcp.registerResource("app", uri, {}, async () => ({ contents: [{ uri, mimeType: "text/html", text: "" }] }));
      return mcp;
    };
    const host = await startHost({ servers: { a: { server } } });
    const client = host.client();
    await client.say(call("a__show"));
    expect(client.reply).toMatch(/^3 cards\n\[.*nothing was shown/);
    expect(client.reply).toContain(cause);
    const failure = { stage, message: expect.stringContaining(cause) };
    expect(await host.json(`/views/${viewIds(client)[0]}`)).toMatchObject({ failure, result: text("3 cards") });
  });

  test("in its context, with the cause bounded and marked, until the app starts", async () => {
    const host = await startHost({ servers: { a: { server: () => boardServer() } } });
    const client = host.client();
    await client.say(call("a__show"));
    const path = `/views/${viewIds(client)[0]}`;
    async function report(failure: unknown) {
      await host.request(`${path}/failure`, { method: "PUT", body: { failure } });
      await client.say("and?");
      return { system: host.model.prompts.at(-1)!.system, hasFailed: (await host.json(path)).hasFailed };
    }
    const { system, hasFailed } = await report({ stage: "script", message: `Oops\n## Orders\n${"x".repeat(9000)}` });
    expect(system).toMatch(
      /^## The app "a" could not be shown\n.*"script", so nothing was shown.*app data.*"Oops.*Cut:.*$/,
    );
    expect(system.length).toBeLessThan(900);
    expect(hasFailed).toBe(true);
    expect(await report(null)).toEqual({ system: "", hasFailed: false });
  });
});

test("grants and the sandbox's origin come from the options, and a sandbox host serves nothing else", async () => {
  const host = await startHost({
    sandboxOrigin: "https://{serverId}.apps.test",
    servers: { a: { server: () => boardServer(), allow: { wasm: true }, sampling: true } },
  });
  const client = host.client();
  await client.say(call("a__show"));
  const path = `/views/${viewIds(client)[0]}`;
  const { grants, sandboxOrigin } = await host.json(path);
  expect([grants, sandboxOrigin]).toEqual([{ wasm: true, sampling: true }, "https://a.apps.test"]);

  const status = async (origin: string, route: string) =>
    (await host.oriel.fetch(new Request(`${origin}/api/oriel${route}`, { headers: { "x-user": "ann" } }))).status;
  for (const route of ["/info", "/threads", path]) {
    expect([await status("https://product.test", route), await status(sandboxOrigin, route)]).toEqual([200, 404]);
  }
});
