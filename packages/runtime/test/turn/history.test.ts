import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { ScriptPrompt, ScriptStep } from "../../src/testing/index.ts";
import { startHost } from "../support/host.ts";
import { boardServer, serverWith } from "../support/partners.ts";

const sizeOf = ({ messages }: ScriptPrompt) => messages.reduce((size, { text }) => size + text.length, 0);
const refusingOver = (limit: number) => (prompt: ScriptPrompt) =>
  sizeOf(prompt) > limit ? { error: "prompt is too long: 210000 tokens > 200000 maximum" } : { text: "Fine" };

describe.each([
  ["maxHistoryTokens", { maxHistoryTokens: 1000, script: refusingOver(Infinity) }],
  ["the provider", { script: refusingOver(4000) }],
])("a history that is too long for %s", (_, options) => {
  test("is trimmed at whole turns, with one notice, and stays whole in the thread", async () => {
    const host = await startHost(options);
    const client = host.client();
    for (let turn = 0; turn < 12; turn++) await client.say(`${turn} `.padEnd(800, "x"));
    expect(client.notices).toEqual([{ kind: "trimmed", text: expect.stringContaining("earlier messages") }]);
    const { messages, system } = host.model.prompts.at(-1)!;
    expect(messages.map(({ role }) => role[0]).join("")).toMatch(/^(ua){1,3}u$/);
    expect(system).toContain("left out");
    expect(host.model.prompts.length).toBeLessThanOrEqual(13);
    expect((await host.reopen()).messages).toHaveLength(25);
  });

  test("in a single turn gets a clear error, and the next turn works with what came before", async () => {
    const host = await startHost(options);
    const client = host.client();
    await client.say("before");
    const failure = { type: "RUN_ERROR", message: expect.stringContaining("is too long for the model") };
    expect((await client.say("x".repeat(5000))).at(-1)).toMatchObject(failure);
    expect(client.events.filter(({ content }) => content?.kind === "trimmed")).toEqual([]);
    expect((await client.say("after")).at(-1).type).toBe("RUN_FINISHED");
    expect(host.model.prompts.at(-1)?.messages.map(({ text }) => text)).toEqual(["before", "Fine", "after"]);
  });
});

test("reasoning is streamed and stored, apart from the reply and from search", async () => {
  const host = await startHost({ script: [{ reasoning: "Let me think", text: "Four" }, { text: "Yes" }] });
  const client = host.client();
  const events = await client.say("2 + 2?");
  expect(events.filter(({ type }) => type === "REASONING_MESSAGE_CONTENT").map(({ delta }) => delta)).toEqual([
    "Let ",
    "me ",
    "think",
  ]);
  const stored = [
    { role: "user" },
    { role: "reasoning", content: "Let me think" },
    { role: "assistant", content: "Four" },
  ];
  expect((await host.reopen()).messages).toMatchObject(stored);
  await client.say("Sure?");
  expect(host.model.prompts[1].messages.map(({ text }) => text)).toEqual(["2 + 2?", "Four", "Sure?"]);
  expect((await host.json("/threads?search=think")).threads).toEqual([]);
});

const turn = fc.record({
  calls: fc.array(fc.constantFrom("a__show", "a__echo", "unknown", "browser"), { maxLength: 3 }),
  ending: fc.constantFrom("reply", "error", "error in a call", "stop in a call", "stop in the arguments", "too long"),
  rewind: fc.option(fc.record({ kind: fc.constantFrom("from", "after"), target: fc.nat() }), { freq: 2 }),
  padding: fc.constantFrom(0, 600),
});

test("however turns end, the next request to the model pairs every call with its result", async () => {
  let steps: Array<() => ScriptStep> = [];
  let stop = async () => {};
  const hang = () => stop().then(() => new Promise(() => {}));
  const host = await startHost({
    maxHistoryTokens: 400,
    servers: { a: { server: () => serverWith({ hang }, boardServer()), reuseView: true } },
    script: () => steps.shift()?.() ?? { text: "Fine" },
  });
  let threads = 0;

  const property = fc.asyncProperty(fc.array(turn, { minLength: 1, maxLength: 6 }), async (turns) => {
    const threadId = `t${++threads}`;
    stop = async () => void (await host.request(`/agent/default/stop/${threadId}`, { body: {} }));
    let ids: string[] = [];
    for (const [index, { calls: tools, ending, rewind, padding }] of turns.entries()) {
      // Ids repeat from turn to turn, as those of some providers do.
      const calls = tools.map((tool, n) => ({ tool, id: `call_${n}` }));
      steps = {
        reply: [() => ({ calls })],
        error: [() => ({ calls }), () => ({ reasoning: "Hm", text: "Half", error: "Overloaded" })],
        "error in a call": [() => ({ calls, error: "Overloaded" })],
        "stop in a call": [() => ({ calls: [...calls, { tool: "a__hang" }] })],
        "stop in the arguments": [() => ({ calls: [...calls, { tool: "a__show", pieces: 2, until: stop() }] })],
        "too long": [() => ({ calls }), () => ({ error: "prompt is too long" })],
      }[ending];
      const position = rewind && ids.length > 0 ? rewind.target % ids.length : undefined;
      const oriel_rewind = position === undefined ? undefined : { [rewind!.kind]: ids[position] };
      const added = oriel_rewind?.after ? [] : [`m${index}`];
      ids = [...ids.slice(0, oriel_rewind?.after ? position! + 1 : position), ...added];
      const messages = added.map((id) => ({ id, role: "user", content: id.padEnd(padding, "x") }));
      const events = await host.run({
        threadId,
        messages,
        tools: [{ name: "browser", description: "" }],
        forwardedProps: { oriel_rewind },
      });
      // The scripted model fails a request whose calls and results do not pair up.
      expect(events.at(-1).message ?? "finished").toMatch(/finished|Overloaded|too long/);
    }
    steps = [];
    const client = await host.reopen(threadId);
    expect(client.messages.filter(({ role }) => role === "user").map(({ id }) => id)).toEqual(ids);
    expect((await client.say("last")).at(-1).type).toBe("RUN_FINISHED");
    expect(host.model.prompts.at(-1)?.userText).toBe("last");
  });
  await fc.assert(property, { seed: 20_270_103, numRuns: 40 });
}, 60_000);
