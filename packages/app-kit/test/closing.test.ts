import { expect, test, vi } from "vitest";
import { ADA, action, counter, total } from "./support.ts";

test("closing refuses new requests, and lets running ones finish with their database", async () => {
  const gates: Array<(value?: unknown) => void> = [];
  async function run(_, { state }) {
    await new Promise((resolve) => gates.push(resolve));
    await state.update(total, (value) => value + 1);
    return { text: "Done." };
  }
  const { app, post, connect } = await counter({ actions: { slow: action({ run }) } });
  const client = await connect();
  const calls = [post("actions/slow", "{}").then((answer) => answer.json()), app.as(ADA).slow({})];
  calls.push(client.callTool({ name: "slow" }).then(({ structuredContent }) => structuredContent));
  await vi.waitFor(() => expect(gates).toHaveLength(3));

  const closed = app.close();
  expect((await post("actions/read", "{}")).status).toBe(503);
  for (const [index, open] of gates.entries()) setTimeout(open, 20 * (index + 1));
  expect(await Promise.all(calls)).toEqual(Array(3).fill({ text: "Done." }));
  await closed;
  await expect(app.as(ADA).read({})).rejects.toThrow("shutting down");
});

test("closing gives up on a call that outlasts the grace period", async () => {
  const run = vi.fn(() => new Promise(() => {}));
  const { app } = await counter({ shutdownGraceMs: 10, actions: { stuck: action({ run }) } });
  void app.as(ADA).stuck({});
  await vi.waitFor(() => expect(run).toHaveBeenCalled());
  await expect(app.close()).resolves.toBeUndefined();
});
