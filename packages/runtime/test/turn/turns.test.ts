import { describe, expect, test, vi } from "vitest";
import { call, runBody, startHost } from "../support/host.ts";
import { APP_URI, boardServer, serverWith, text } from "../support/partners.ts";
import { gate } from "../support/serve.ts";

const board = { server: () => boardServer() };
const browserTool = (name: string) => ({ name, description: name, parameters: { type: "object" } });
const namesOffered = (host: any) => host.model.prompts.at(-1).tools.map(({ name }: any) => name);

describe("a turn", () => {
  test("is one run that calls a UI tool, shows its app and ends with the reply", async () => {
    const host = await startHost({ servers: { board: { ...board, title: "Board" } } });
    const client = host.client();
    const events = await client.say(JSON.stringify([{ tool: "board__show", args: { id: 7 } }]));

    const types = events.map(({ type }) => type);
    expect(types.filter((type) => type.startsWith("RUN_"))).toEqual(["RUN_STARTED", "RUN_FINISHED"]);
    expect(types.indexOf("ACTIVITY_SNAPSHOT")).toBeLessThan(types.indexOf("TEXT_MESSAGE_START"));
    expect(client.reply).toBe("3 cards");
    expect(client.activities("mcp-apps")[0].content).toMatchObject({
      serverId: "board",
      resourceUri: APP_URI,
      toolInput: { id: 7 },
      result: { structuredContent: { cards: "STRUCTURED" }, _meta: { note: "PRIVATE" } },
    });
    expect(events.find(({ type }) => type === "TOOL_CALL_START").metadata.oriel).toEqual({
      serverId: "board",
      serverTitle: "Board",
      toolTitle: "show",
      hasView: true,
      viewId: client.activities("mcp-apps")[0].content.serverHash,
    });
    expect(JSON.stringify(host.model.prompts)).not.toMatch(/STRUCTURED|PRIVATE/);
    expect(namesOffered(host)).toEqual(["board__show", "board__echo", "board__wipe"]);
  });

  test("sends our chat an app's small call as it would fetch it, and leaves it to fetch a large one", async () => {
    const host = await startHost({ servers: { board } });
    const show = async (threadId: string, note: string) => {
      const chat = host.client(threadId, "ann", { "x-oriel-client": "1" });
      const events = await chat.say(JSON.stringify([{ tool: "board__show", args: { note } }]));
      const { serverHash, toolCallId } = events.find(({ activityType }) => activityType === "mcp-apps").content;
      expect(JSON.stringify(events.filter(({ name }) => name !== "oriel.call"))).not.toContain("STRUCTURED");
      const sent = events.find(({ name }) => name === "oriel.call")?.value;
      return { sent, fetched: await host.json(`/views/${serverHash}/calls/${toolCallId}`) };
    };
    const small = await show("t1", "a");
    expect(small.sent).toEqual(small.fetched);
    expect(await show("t2", "a".repeat(40_000))).toMatchObject({ sent: undefined, fetched: { result: {} } });
  });

  test("runs several calls at once", async () => {
    const [first, second] = [gate(), gate()];
    const meet = (mine: typeof first, theirs: typeof first, answer: string) => async () => {
      mine.open();
      await theirs.opened;
      return text(answer);
    };
    const server = () => serverWith({ a: meet(first, second, "A"), b: meet(second, first, "B") });
    const client = (await startHost({ servers: { s: { server } } })).client();
    await client.say(call("s__a", "s__b"));
    expect(client.reply).toBe("A | B");
  });

  test("passes on a call's progress without storing it", async () => {
    const slow = async (_: unknown, { mcpReq }: any) => {
      const params = { progressToken: mcpReq._meta.progressToken, progress: 1, total: 4, message: "Loading" };
      await mcpReq.notify({ method: "notifications/progress", params });
      return text("done");
    };
    const host = await startHost({ servers: { s: { server: () => serverWith({ slow }) } } });
    const events = await host.client().say(call("s__slow"));
    expect(events.find(({ name }) => name === "oriel.progress").value).toMatchObject({ progress: 1, total: 4 });
    expect(JSON.stringify((await host.reopen()).events)).not.toContain("Loading");
  });

  test("pauses after ten rounds, and goes on when asked", async () => {
    const host = await startHost({
      servers: { board },
      script: ({ results }) => (results.length < 12 ? { calls: [{ tool: "board__echo" }] } : { text: "Finished" }),
    });
    const client = host.client();
    expect((await client.say("go")).at(-1).type).toBe("RUN_FINISHED");
    expect(client.results).toHaveLength(10);
    expect(client.notices).toEqual([{ kind: "round-limit", text: "Paused after 10 rounds of tool calls." }]);

    await client.runAgain();
    expect(client.results).toHaveLength(12);
    expect(client.reply).toBe("Finished");
  });

  test("takes its limit from maxRounds", async () => {
    const host = await startHost({
      servers: { board },
      maxRounds: 2,
      script: () => ({ calls: [{ tool: "board__echo" }] }),
    });
    const client = host.client();
    await client.say("go");
    expect(client.results).toHaveLength(2);
  });

  test("tells the model of an unknown tool, a hidden one or broken arguments, and asks it again", async () => {
    const calls: string[] = [];
    const client = (await startHost({ servers: { board: { server: () => boardServer("board", calls) } } })).client();
    await client.say(
      JSON.stringify([{ tool: "nope" }, { tool: "board__move" }, { tool: "board__echo", args: "{oops" }]),
    );
    expect(client.reply).toContain('There is no tool "nope". The tools are: board__show, board__echo, board__wipe.');
    expect(client.reply).toContain('There is no tool "board__move"');
    expect(client.reply).toContain("The arguments must be one JSON object.");
    expect(calls).toEqual([]);
  });

  test("keeps calls apart when the model uses one id twice", async () => {
    const client = (await startHost({ servers: { board } })).client();
    for (const n of [1, 2]) await client.say(JSON.stringify([{ tool: "board__echo", id: "call_0", args: { n } }]));
    await client.say(JSON.stringify([3, 4].map((n) => ({ tool: "board__echo", id: "call_0", args: { n } }))));
    expect(client.results).toEqual([1, 2, 3, 4].map((n) => `board {"n":${n}}`));
  });

  test("gives the model the instructions and the page's context", async () => {
    const host = await startHost({ instructions: "Be brief." });
    await host.client().say("hi", { context: [{ description: "Selected flight", value: "OA 12" }] });
    expect(host.model.prompts[0].system).toBe("Be brief.\n\n## Selected flight\nOA 12");
  });
});

describe("browser tools", () => {
  test("share a turn with partner tools", async () => {
    const client = (await startHost({ servers: { board } })).client();
    const parameters = { tools: [browserTool("pick")] };
    const events = await client.say(call("pick", "board__show"), parameters);
    expect(client.results).toEqual(["3 cards"]);

    const { toolCallId } = events.find(({ toolCallName }) => toolCallName === "pick");
    client.addMessage({ id: "r1", role: "tool", toolCallId, content: "picked" });
    await client.runAgain(parameters);
    expect(client.reply).toBe("picked | 3 cards");
  });

  test("that never answer leave the thread valid", async () => {
    const client = (await startHost()).client();
    await client.say(call("pick"), { tools: [browserTool("pick")] });
    await client.say("never mind");
    expect(client.reply).toBe("You said: never mind");
  });

  test("and partner tools both obey clientTools", async () => {
    const host = await startHost({ servers: { board }, clientTools: ["pick", "board__e*"] });
    const client = host.client();
    await client.say(call("erase", "board__wipe"), { tools: [browserTool("pick"), browserTool("erase")] });
    expect(namesOffered(host)).toEqual(["pick", "board__echo"]);
    expect(client.results).toEqual([expect.stringContaining("no tool"), expect.stringContaining("no tool")]);
  });
});

describe("a turn that ends early", () => {
  test("names a model error, and can be retried", async () => {
    const host = await startHost({ script: [{ text: "Half a", error: "Overloaded" }, { text: "Whole" }] });
    const client = host.client();
    const events = await client.say("hi");
    expect(events.at(-1)).toMatchObject({ type: "RUN_ERROR", message: "The model failed: Overloaded." });
    expect((await host.reopen()).notices).toEqual([{ kind: "error", text: "The model failed: Overloaded." }]);

    await client.runAgain();
    expect(client.reply).toBe("Whole");
    expect(host.model.prompts[1].messages).toEqual([{ role: "user", text: "hi" }]);
  });

  test("over a file that cannot be read does not fail the next one", async () => {
    const client = (await startHost()).client();
    const image = { type: "image", source: { type: "data", value: "data:broken", mimeType: "image/png" } };
    await client.say([image] as any);
    expect(client.notices).toEqual([expect.objectContaining({ kind: "error" })]);
    await client.say("hello");
    expect(client.reply).toBe("You said: hello");
  });

  test("by Stop in mid-reply keeps what was said", async () => {
    const host = await startHost({ script: [{ text: "word ".repeat(1000), delayMs: 20 }, { text: "Next" }] });
    const client = host.client();
    const run = client.say("hi");
    await vi.waitFor(() => expect(client.reply).toContain("word"));
    const stop = await host.request("/agent/default/stop/t1", { method: "POST" });
    expect(await stop.json()).toMatchObject({ stopped: true });

    expect((await run).at(-1).type).toBe("RUN_FINISHED");
    expect(client.notices).toEqual([{ kind: "stopped", text: "Stopped." }]);
    expect((await host.reopen()).reply).toBe(client.reply);
    await client.say("again");
    expect(client.reply).toBe("Next");
  });

  test("by Stop in mid-call cancels the call at the partner", async () => {
    const [started, cancelled] = [gate(), gate()];
    const hang = (_: unknown, { mcpReq }: any) => {
      mcpReq.signal.addEventListener("abort", cancelled.open);
      started.open();
      return new Promise(() => {});
    };
    const host = await startHost({ servers: { s: { server: () => serverWith({ hang }) } } });
    const client = host.client();
    const run = client.say(call("s__hang"));
    await started.opened;
    await host.request("/agent/default/stop/t1", { body: {} });
    await Promise.all([run, cancelled.opened]);
    expect(client.results).toEqual([expect.stringContaining("the user stopped the turn")]);
    await client.say("again");
    expect(client.reply).toBe("You said: again");
  });

  test("by Stop does not wait for the product's own callback", async () => {
    const asked = gate();
    const host = await startHost({ servers: () => new Promise(() => asked.open()) });
    const run = host.client().say("hi");
    await asked.opened;
    await host.request("/agent/default/stop/t1", { body: {} });
    expect((await run).at(-1).type).toBe("RUN_FINISHED");
  });

  test("is not stopped by a Stop that names another run", async () => {
    const held = gate();
    const host = await startHost({ script: () => held.opened.then(() => ({ text: "Done" })) });
    const run = await host.request("/agent/default/run", {
      body: runBody({ messages: [{ id: "m", role: "user", content: "hi" }] }),
    });
    const stop = await host.request("/agent/default/stop/t1", { body: { runId: "earlier" } });
    expect(await stop.json()).toMatchObject({ stopped: false });
    held.open();
    expect(await run.text()).toContain("Done");
  });
});
