import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { message, readEvents, shown, threadOn, work } from "./support/chat.ts";
import { newDatabase, SLOW_TEST_DATABASES } from "./support/databases.ts";
import { startPartner } from "./support/partner.ts";
import { forkProduct, type Product, startProduct } from "./support/product.ts";

test.for(SLOW_TEST_DATABASES)("SIGTERM waits for a turn, but no longer than it may: %s", async (kind) => {
  const partner = await startPartner();
  onTestFinished(partner.close);
  const database = await newDatabase(kind);
  const start = (shutdownGraceMs: number) =>
    startProduct({ database, oriel: { servers: partner.servers, shutdownGraceMs } });
  const [hasty, patient] = await Promise.all([start(50), start(100_000)]);
  async function terminateDuring(key: string, product: Product) {
    const turn = threadOn(product).run(message([{ calls: [work(key, { hold: true })] }]));
    await once(partner.events, "call");
    product.child.kill("SIGTERM");
    return { turn };
  }

  const endless = await terminateDuring("endless", hasty);
  expect(shown(await endless.turn).notices).toEqual(["interrupted"]);
  expect(await hasty.exited).toBe(0);
  expect((await threadOn(patient).reopen()).notices).toEqual(["interrupted"]);

  const finite = await terminateDuring("finite", patient);
  await expect.poll(async () => (await patient.request("/api/oriel/ready")).status).toBe(503);
  const late = await threadOn(patient, "late").post("run", message("Hello"));
  expect([late.status, await late.json()]).toMatchObject([503, { code: "closed" }]);
  partner.release("finite");
  expect(shown(await finite.turn)).toMatchObject({ results: ["did finite"], text: "Done.", notices: [] });
  expect(await patient.exited).toBe(0);
  expect(Object.fromEntries(partner.calls)).toEqual({ endless: 1, finite: 1 });
});

test("readers that stop reading are dropped, and hold up neither the turn nor the server", async () => {
  const starting = forkProduct({ heapMiB: 384 });
  const partner = await startPartner();
  onTestFinished(partner.close);
  const oriel = { servers: partner.servers, maxHistoryTokens: 1e9 };
  const product = await starting.serve({ database: await newDatabase("SQLite"), oriel });
  const thread = threadOn(product);
  // Said twice: once to fill the sockets' buffers, and once to leave the readers too far behind.
  const reply = { text: `${"x".repeat(19_999)} `, repeat: 600 };

  const called = once(partner.events, "call");
  const stalled = [await thread.post("run", message([{ ...reply, calls: [work("go", { hold: true })] }, reply]))];
  await called;
  for (let reader = 0; reader < 2; reader++) stalled.push(await thread.post("connect"));
  partner.release("go");

  const { replies, notices } = await thread.reopen();
  expect([replies.map(({ length }) => length), notices]).toEqual([[12_000_000, 12_000_000], []]);
  // A reader has one second in which to catch up, and reading is the only way to see that it has passed.
  await sleep(1100);
  await threadOn(product, "other").expectNextTurn();
  // On this the chat connects again.
  for (const response of stalled) expect((await readEvents(response)).at(-1)).toMatchObject({ code: "RUN_LOST" });
});
