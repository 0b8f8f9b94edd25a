import { join } from "node:path";
import { stateKey } from "@oriel/app-kit/server";
import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { ADA, action, counter, scratch, total } from "./support.ts";

/** The state that an action of this user's would get. */
async function stateOf(options = {}, user = ADA) {
  const { app, ...rest } = await counter({ ...options, actions: { own: action({ run: (_, context) => context }) } });
  return { app, ...rest, state: (await app.as(user).own({})).state };
}

test("state outlasts a restart, and belongs to one user in one app", async () => {
  const database = join(scratch(), "app.db");
  const first = await counter({ database });
  await first.app.as(ADA).add({ by: 3 });
  await first.app.close();
  const [again, other] = [await counter({ database }), await counter({ database, name: "other" })];
  expect(await again.app.as(ADA).read({})).toEqual({ total: 3 });
  expect(await again.app.as({ id: "eve" }).read({})).toEqual({ total: 0 });
  expect(await other.app.as(ADA).read({})).toEqual({ total: 0 });
});

test("two servers on one database lose no concurrent write, and a failed one spoils no other", async () => {
  const database = join(scratch(), "app.db");
  const states = [(await stateOf({ database })).state, (await stateOf({ database })).state];
  const writes = fc.array(fc.record({ at: fc.nat(1), by: fc.integer({ min: -3, max: 3 }), fails: fc.boolean() }));
  const property = fc.asyncProperty(writes, async (all) => {
    await states[0].update(total, () => undefined);
    await Promise.allSettled(
      all.map(({ at, by, fails }) =>
        states[at].update(total, (value) => (fails ? "no number" : value + by || undefined)),
      ),
    );
    expect(await states[1].get(total)).toBe(all.reduce((sum, { by, fails }) => (fails ? sum : sum + by), 0));
  });
  await fc.assert(property, { seed: 6, numRuns: 40 });
});

test("a value that is too large, could not be read back or is a promise is refused, and the old one stays", async () => {
  const { state } = await stateOf();
  const note = stateKey("note", z.object({ text: z.string(), at: z.date() }).partial().default({}));
  await state.update(note, () => ({ text: "kept" }));
  await expect(state.update(note, () => ({ text: "é".repeat(2 ** 19) }))).rejects.toThrow(/"note".*1 MiB/);
  await expect(state.update(note, () => ({ at: new Date() }))).rejects.toThrow(/new value of the state "note". at:/);
  await expect(state.update(note, async () => ({}))).rejects.toThrow("must not be async");
  await expect(state.update(stateKey("note", total.schema), () => 1)).rejects.toThrow("stored value");
  expect(await state.get(note)).toEqual({ text: "kept" });
  expect(() => stateKey("bare", z.number())).toThrow(".default()");
});

test("a user has at most 1,000 values, and a reset frees one", async () => {
  const { state } = await stateOf();
  const set = (index: number, value?: number) => state.update(stateKey(`k${index}`, total.schema), () => value);
  for (let index = 0; index < 999; index++) await set(index, 1);
  const last = await Promise.allSettled([set(1001, 1), set(1002, 1), set(1003, 1)]);
  expect(last.filter(({ status }) => status === "fulfilled")).toHaveLength(1);
  await expect(set(1000, 1)).rejects.toMatchObject({ code: "state_too_large" });
  await set(0);
  expect(await set(1000, 1)).toBe(1);
});

test("a write that changes something is announced to its user alone, until the app closes", async () => {
  const { app, send } = await counter();
  const count = async (user: string) => {
    const events = (await send("changes", {}, user)).text();
    return async () => (await events).match(/data:/g)?.length;
  };
  const [ada, eve] = [await count("ada"), await count("eve")];
  for (const by of [1, 0, 1]) await app.as(ADA).add({ by });
  app.changed();
  await app.close();
  expect([await ada(), await eve()]).toEqual([4, 2]);
});

test("a change made in place to a default stays that user's", async () => {
  const cart = stateKey("cart", z.object({ items: z.array(z.string()) }).default({ items: [] }));
  const push = (value) => {
    value.items.push("private");
    return value;
  };
  const actions = {
    push: action({ run: (_, { state }) => state.update(cart, push) }),
    show: action({ run: (_, { state }) => state.get(cart) }),
  };
  const { app } = await counter({ actions });
  expect(await app.as(ADA).push({})).toEqual({ items: ["private"] });
  expect(await app.as({ id: "bob" }).show({})).toEqual({ items: [] });
});

test("the product's own code names a user as `identify` does, also by a number", async () => {
  const { app, post } = await counter({ identify: () => ({ id: 7 }) });
  await app.as({ id: 7 }).add({ by: 2 });
  expect(await (await post("actions/read", "{}")).json()).toEqual({ total: 2 });
  await expect(app.as({ userId: "7" }).read({})).rejects.toThrow("no usable `id`");
  expect(() => app.mcpServer({ user: { id: "" } })).toThrow("no usable `id`");
});
