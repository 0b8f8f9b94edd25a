import type { ViewCall } from "@oriel/runtime/wire";
import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { AppCall } from "./app-types.ts";
import { CallFeed } from "./call-feed.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function feeding() {
  const stored = new Map<string, ViewCall>();
  const heard: Array<[string, any]> = [];
  const feed = new CallFeed({ read: async (id) => stored.get(id), onResult() {} });
  return {
    feed,
    heard,
    connect: () => feed.connect((news, params) => heard.push([news, params])),
    store(toolCallId: string, isError = false) {
      const tool = { name: "show", inputSchema: { type: "object" as const } };
      stored.set(toolCallId, { toolCallId, tool, input: { toolCallId }, result: { content: [], isError } });
    },
    async set(toolCallId: string, phase: AppCall["phase"], args = JSON.stringify({ toolCallId })) {
      feed.set({ toolCallId, phase, args });
      await vi.advanceTimersByTimeAsync(0);
    },
  };
}

test("partial input is repaired and throttled, and ends with the full input", async () => {
  const { heard, connect, set } = feeding();
  connect();
  for (const args of ["", '{"city":"Zü', '{"city":"Zür', '{"city":"Zürich","seats":[1,'])
    await set("a", "writing", args);
  await vi.advanceTimersByTimeAsync(100);
  await set("a", "writing", '{"city":"Zürich","seats":[1,2');
  await set("a", "calling", '{"city":"Zürich","seats":[1,2]}');
  await vi.advanceTimersByTimeAsync(1000);
  expect(heard).toEqual([
    ["tool-input-partial", { arguments: { city: "Zü" } }],
    ["tool-input-partial", { arguments: { city: "Zürich", seats: [1] } }],
    ["tool-input", { arguments: { city: "Zürich", seats: [1, 2] } }],
  ]);
});

test("an error result is a result, and only a call with none is cancelled", async () => {
  const { heard, connect, set, store } = feeding();
  connect();
  store("a", true);
  await set("a", "failed");
  await set("b", "failed");
  await set("c", "stopped", '{"half');
  expect(heard.map(([news]) => news)).toEqual([
    "tool-input",
    "tool-result",
    "tool-input",
    "tool-cancelled",
    "tool-cancelled",
  ]);
  expect(heard[1]?.[1]).toMatchObject({ isError: true });
});

test("calls that overlap in one view are told one after the other", async () => {
  const { heard, connect, set, store } = feeding();
  connect();
  await set("a", "calling");
  await set("b", "calling");
  expect(heard).toHaveLength(1);
  store("a");
  store("b");
  await set("b", "done");
  expect(heard.map(([news, params]) => params.arguments?.toolCallId ?? news)).toEqual([
    "a",
    "tool-result",
    "b",
    "tool-result",
  ]);
});

test("whichever calls are drawn, a running app hears each of them once and in order", async () => {
  const ids = ["a", "b", "c", "d", "e"];
  const calls = ids.map((toolCallId): AppCall => ({ toolCallId, phase: "done", args: "{}" }));
  const property = fc.asyncProperty(fc.subarray([1, 2, 3]), async (drawn) => {
    const { feed, heard, connect, store } = feeding();
    connect();
    for (const id of ids) store(id);
    for (const at of [0, ...drawn, 4]) {
      feed.set({ ...calls[at], earlier: calls.slice(0, at) });
      await vi.advanceTimersByTimeAsync(0);
    }
    expect(heard.map(([news, params]) => params.arguments?.toolCallId ?? news)).toEqual(
      ids.flatMap((id) => [id, "tool-result"]),
    );
  });
  await fc.assert(property, { seed: 5 });
});

test("whenever the handshake comes, the app hears one input and then one result", async () => {
  const phases = fc.subarray<AppCall["phase"]>(["writing", "writing", "calling", "calling", "done"]);
  const property = fc.asyncProperty(phases, fc.nat(6), async (seen, handshakeAt) => {
    const { heard, connect, set, store } = feeding();
    const steps = [...seen, "done" as const].map((phase) => async () => {
      if (phase === "done") store("a");
      await set("a", phase);
    });
    for (const step of steps.toSpliced(handshakeAt, 0, async () => connect())) await step();
    await vi.advanceTimersByTimeAsync(1000);
    expect(heard.map(([news]) => news).join(" ")).toMatch(/^(tool-input-partial )?tool-input tool-result$/);
  });
  await fc.assert(property, { seed: 5 });
});

test("a result that is announced before its row ends is told once, and another view's is ignored", async () => {
  const { feed, heard, connect, store, set } = feeding();
  connect();
  await set("a", "calling");
  store("a");
  store("other");
  feed.hasResult("other");
  feed.hasResult("a");
  await feed.drained();
  expect(heard.map(([news]) => news)).toEqual(["tool-input", "tool-result"]);
  await set("a", "done");
  expect(heard).toHaveLength(2);
});
