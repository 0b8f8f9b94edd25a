import fc from "fast-check";
import { expect, test } from "vitest";
import { buildRows } from "./build-rows.ts";
import { History } from "./history.ts";
import { RowCache } from "./row-cache.ts";
import { keyOf } from "./rows.ts";

const facts = { endsTurn: () => false, progress: new Map(), seen: new Map() };

const rowsOf = (lastTurn: any[], turn: any = "over", more = {}) =>
  new RowCache({ ...facts, ...more }).rows({ earlier: [], lastTurn, outbox: [], turn });

const user = (id: string) => ({ id, role: "user", content: "Hi", metadata: { orielAttachments: [{ id }] } });
const calling = (...ids: string[]) => ({
  id: ids[0],
  role: "assistant",
  toolCalls: ids.map((id) => ({ id, type: "function", function: { name: "showGate", arguments: "{}" } })),
});
const answer = (toolCallId: string) => ({ id: `${toolCallId}-result`, role: "tool", toolCallId, content: "ok" });
const app = (toolCallId: string, serverHash = `${toolCallId}-view`) => ({
  id: `${toolCallId}-app`,
  role: "activity",
  activityType: "mcp-apps",
  content: { toolCallId, serverHash, serverId: "s", serverTitle: "S" },
});

const TURNS = {
  text: (id: string) => [user(id), { id: `${id}-reply`, role: "assistant", content: "So" }],
  app: (id: string) => [user(id), calling(`${id}c`), answer(`${id}c`), app(`${id}c`)],
  reuse: (id: string) => [user(id), calling(`${id}c`), answer(`${id}c`), app(`${id}c`, "board")],
  entry: (id: string) => [user(id), app(`${id}e`)],
};
const turnKinds = fc.constantFrom(...Object.values(TURNS));

test("apps sit under their calls in whatever order results arrive", () => {
  const arrivals = ["a", "b", "c"].flatMap((id) => [answer(id), app(id)]);
  const property = fc.property(fc.shuffledSubarray(arrivals, { minLength: 6 }), (rest) => {
    const ids = rowsOf([calling("a", "b", "c"), ...rest]).map(({ id }) => id);
    expect(ids).toEqual(["a", "a-view", "b", "b-view", "c", "c-view"]);
  });
  fc.assert(property, { seed: 1 });
});

test("a reused view's row names the calls of its turn that this page saw before it", () => {
  const turn = (...ids: string[]) => ids.flatMap((id) => [calling(id), answer(id), app(id, "board")]);
  const seen = new Map(["a", "c", "d", "e"].map((id) => [id, "calling"]));
  const messages = [user("1"), ...turn("a"), user("2"), ...turn("b", "c", "d", "e")];
  expect(rowsOf(messages, "over", { seen }).filter(({ type }) => type === "app")).toMatchObject([
    { toolCallId: "e", earlier: [{ toolCallId: "c" }, { toolCallId: "d" }] },
  ]);
});

test("a token replaces its own row, and reads no earlier message", () => {
  const property = fc.property(
    fc.array(turnKinds, { maxLength: 20 }),
    turnKinds,
    fc.string({ minLength: 1 }),
    (kinds, last, token) => {
      const { proxy: earlier, revoke } = Proxy.revocable<any[]>(
        kinds.flatMap((turn, index) => turn(`${index}`)),
        {},
      );
      const cache = new RowCache(facts);
      const rows = (content: string) => {
        const lastTurn: any[] = [...last("last"), { id: "reply", role: "assistant", content }];
        return cache.rows({ earlier, lastTurn, outbox: [], turn: "running" });
      };
      const before = rows("So");
      revoke();
      expect(rows("So")).toBe(before);
      const changed = rows(`So${token}`).filter((row) => !before.includes(row));
      expect(changed).toEqual([{ type: "assistant", id: "reply", text: `So${token}` }]);
    },
  );
  fc.assert(property, { seed: 1 });
});

test("through paging, reconnects and rewinds, the rows are those of the thread's end, and nothing loaded is lost", async () => {
  const step = fc.oneof(
    fc.record({ add: fc.array(turnKinds, { maxLength: 8 }), drop: fc.nat(3) }),
    fc.constant("earlier" as const),
  );
  const property = fc.asyncProperty(
    fc.integer({ min: 1, max: 4 }),
    fc.array(step, { maxLength: 15 }),
    async (size, steps) => {
      let turns: any[][] = [];
      let lastTurn: any[] = [];
      let count = 0;
      const page = (end: number) => ({
        messages: turns.slice(Math.max(0, end - size), end).flat(),
        hasEarlier: end > size,
      });
      const history = new History(async (before) => page(turns.findIndex(([first]) => first.id === before)));
      const cache = new RowCache(facts);
      for (const step of steps) {
        const loaded = [...history.messages, ...lastTurn];
        if (step === "earlier") {
          if (history.hasEarlier) await history.loadEarlier(() => lastTurn);
        } else {
          turns = [
            ...turns.slice(0, Math.max(0, turns.length - step.drop)),
            ...step.add.map((turn) => turn(`${count++}`)),
          ];
          const newest = page(turns.length);
          history.snapshotHasEarlier = newest.hasEarlier;
          lastTurn = await history.adopt(newest.messages, lastTurn);
        }
        const all = turns.flat();
        const shown = [...history.messages, ...lastTurn];
        expect(shown).toEqual(all.slice(all.length - shown.length));
        expect(history.hasEarlier).toBe(shown.length < all.length);
        expect(loaded.filter((message) => all.includes(message) && !shown.includes(message))).toEqual([]);
        const rows = cache.rows({ earlier: history.messages, lastTurn, outbox: [], turn: "over" });
        expect(rows).toEqual(buildRows(shown, "over", facts));
        expect(new Set(rows.map(keyOf)).size).toBe(rows.length);
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("an unanswered call runs only in a running turn, and is offered again once that is over", () => {
  const messages = [calling("old"), user("u"), calling("new")];
  expect(rowsOf(messages, "running")).toMatchObject([{ status: "stopped" }, {}, { status: "running" }]);
  expect(rowsOf([calling("a")])).toMatchObject([{ title: "Show gate", status: "stopped" }, { code: "unfinished" }]);
  expect(rowsOf([calling("a")], "unknown")).toHaveLength(1);
  expect(rowsOf([calling("a")], "over", { endsTurn: () => true })).toMatchObject([{ status: "done" }]);
});

test("an approval shows the arguments that its ask names, and otherwise the model's", () => {
  const ask = (toolCallId: string, args?: string) => ({
    id: `${toolCallId}:approval`,
    role: "activity",
    activityType: "oriel-ask",
    content: { kind: "approval", toolCallId, args },
  });
  const rows = rowsOf([calling("a", "b"), ask("a", '{"$filter":1}'), ask("b")], "over", { answers: new Map() });
  expect(rows.filter(({ type }) => type === "ask")).toMatchObject([{ args: '{"$filter":1}' }, { args: "{}" }]);
});
