import { describe, expect, test, vi } from "vitest";
import { startHost } from "../support/host.ts";
import { boardWith, text } from "../support/partners.ts";
import { closedPort, gate } from "../support/serve.ts";

async function hostWithEntryPoints(config: object = {}, options: object = {}) {
  let count = 0;
  const held = { opened: Promise.resolve(), arrived: gate() };
  const counted = async () => {
    held.arrived.open();
    await held.opened;
    return text(`call ${++count}`);
  };
  const server = () =>
    boardWith({
      count: [{}, counted],
      home: [
        {
          visibility: ["app"],
          entrypoints: [null, "thread", { type: "dock" }, { type: "global" }, { type: "thread" }],
        },
      ],
      inner: [{ visibility: ["app"], entrypoints: "global" }],
      nobody: [{ visibility: [], entrypoints: [{ type: "global" }] }],
      plain: [{ resourceUri: undefined, entrypoints: [{ type: "global" }] }],
    });
  const host = await startHost({ servers: { a: { server, title: "Board", ...config } }, ...options });
  const open = (tool: string, fields: object = {}, user = "ann") =>
    host.json("/views", { user, body: { serverId: "a", tool, ...fields } });
  return { host, open, held };
}

test("entry points are the well-formed ones of UI tools that the page may open", async () => {
  const { host } = await hostWithEntryPoints();
  const home = { serverId: "a", serverTitle: "Board", tool: "home", title: "home" };
  expect(await host.json("/entry-points?threadId=t1")).toEqual(["global", "thread"].map((type) => ({ ...home, type })));
  expect(await (await hostWithEntryPoints({ exclude: ["home"] })).host.json("/entry-points")).toEqual([]);
});

describe("an app that the page opens", () => {
  test("must be a UI tool that the server and the product both offer", async () => {
    const { open } = await hostWithEntryPoints({ exclude: ["show"] });
    const reasons = {
      echo: "has no app",
      show: "turned it off",
      inner: "does not offer",
      nobody: "does not offer",
      none: "no such tool",
    };
    for (const [tool, reason] of Object.entries(reasons)) {
      expect(await open(tool)).toEqual({ code: "tool_refused", message: expect.stringContaining(reason) });
    }
    expect((await open("home", { serverId: "constructor" })).code).toBe("server_not_found");
    expect((await (await hostWithEntryPoints({ include: ["show"] })).open("home")).code).toBe("tool_refused");
  });

  test("names a server that is down, without its address", async () => {
    const host = await startHost({ servers: { a: { url: (await closedPort()).url } } });
    const { message } = await host.json("/views", { body: { serverId: "a", tool: "show" } });
    expect(message).toBe("The request to a failed: the connection was refused.");
  });

  test("outside a thread is found again by its user, with a fresh result and its state", async () => {
    const { host, open } = await hostWithEntryPoints();
    const { viewId } = await open("count", { input: { a: 1, b: 2 } });
    await host.request(`/views/${viewId}/state`, { method: "PUT", body: { state: { tab: 2 } } });
    expect(await open("count", { input: { b: 2, a: 1 } })).toEqual({ viewId });
    expect(await host.json(`/views/${viewId}`)).toMatchObject({ result: text("call 2"), state: { tab: 2 } });
    expect((await host.fromApp(viewId, "tools/call", { name: "move" })).result).toEqual(text("board moved"));
    expect(await open("count", { input: { a: 2 } })).not.toEqual({ viewId });
    expect(await open("count", { input: { a: 1, b: 2 } }, "bob")).not.toEqual({ viewId });
    expect((await host.json("/threads")).threads).toEqual([]);
    expect(host.model.prompts).toEqual([]);
  });

  test("outside a thread is one of at most 200 for each user", async () => {
    const { host, open } = await hostWithEntryPoints();
    const ofBob = await open("show", {}, "bob");
    const ids: string[] = [];
    for (let n = 0; n < 201; n++) ids.push((await open("show", { input: { n } })).viewId);
    const status = async (id: string, user = "ann") => (await host.request(`/views/${id}`, { user })).status;
    expect([await status(ids[0]), await status(ids[1]), await status(ofBob.viewId, "bob")]).toEqual([404, 200, 200]);
  }, 30_000);

  test("in a new thread starts it, and tells the model of later turns what it reports", async () => {
    const { host, open } = await hostWithEntryPoints();
    const { viewId } = await open("home", { threadId: "t1" });
    await host.request(`/views/${viewId}/context`, { method: "PUT", body: text("Card 2") });
    expect((await host.json("/threads")).threads).toMatchObject([{ id: "t1", title: "Board" }]);
    const client = await host.reopen();
    expect(client.messages).toMatchObject([
      { content: { serverHash: viewId, toolTitle: "home", result: text("home") } },
    ]);
    await client.say("hi");
    expect(host.model.prompts).toMatchObject([
      { system: expect.stringContaining("Card 2"), messages: [{ text: "hi" }] },
    ]);
  });

  test("in a running thread follows that turn", async () => {
    const model = gate();
    const { host, open, held } = await hostWithEntryPoints(
      {},
      { script: () => model.opened.then(() => ({ text: "Done" })) },
    );
    const run = host.client().say("hi");
    await vi.waitFor(() => expect(host.model.prompts).toHaveLength(1));
    const opening = open("count", { threadId: "t1" });
    await held.arrived.opened;
    model.open();
    await Promise.all([run, opening]);
    expect((await host.reopen()).messages.map(({ role }) => role)).toEqual(["user", "assistant", "activity"]);
  });

  test("does not bring back a thread that was deleted while its tool ran", async () => {
    const { host, open, held } = await hostWithEntryPoints();
    await host.client().say("hi");
    const tool = gate();
    held.opened = tool.opened;
    const opening = open("count", { threadId: "t1" });
    await held.arrived.opened;
    await host.request("/threads/t1", { method: "DELETE" });
    tool.open();
    expect((await opening).code).toBe("thread_not_found");
    expect((await host.json("/threads")).threads).toEqual([]);
  });
});
