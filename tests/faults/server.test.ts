import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { message, readEvents, shown, threadOn, work } from "./support/chat.ts";
import { DATABASES, newDatabase } from "./support/databases.ts";
import { startPartner } from "./support/partner.ts";
import { forkProduct, startProduct } from "./support/product.ts";

test.for(DATABASES)(
  "on SIGTERM one turn finishes, one is saved as interrupted, and the process ends: %s",
  async (kind) => {
    const partner = await startPartner();
    onTestFinished(partner.close);
    const options = { database: await newDatabase(kind), oriel: { servers: partner.servers, shutdownGraceMs: 3000 } };
    const next = forkProduct();
    const product = await startProduct(options);
    const start = (key: string) => threadOn(product, key).run(message([{ calls: [work(key, { hold: true })] }]));
    const [quick, endless] = [start("quick"), start("endless")];
    await expect.poll(() => partner.calls.size).toBe(2);

    product.child.kill("SIGTERM");
    await expect.poll(async () => (await product.request("/api/oriel/ready")).status).toBe(503);
    const late = await threadOn(product, "late").post("run", message("Hello"));
    expect(await late.text()).toContain("The server is shutting down.");
    partner.release("quick");
    expect(shown(await quick)).toMatchObject({ results: ["did quick"], text: "Done.", notices: [] });
    expect(shown(await endless).notices).toEqual(["interrupted"]);
    expect(await product.exited).toBe(0);

    const successor = await next.serve(options);
    expect(await threadOn(successor, "quick").reopen()).toMatchObject({ replies: ["Done."], notices: [] });
    expect((await threadOn(successor, "late").reopen()).messages).toEqual([]);
    expect((await threadOn(successor, "endless").reopen()).notices).toEqual(["interrupted"]);
    await threadOn(successor, "endless").expectNextTurn();
    expect(partner.calls.get("endless")).toBe(1);
  },
);

test("readers that stop reading hold up neither the turn nor the server", async () => {
  const partner = await startPartner();
  onTestFinished(partner.close);
  const options = { database: await newDatabase("SQLite"), oriel: { servers: partner.servers }, heapMiB: 256 };
  const product = await startProduct(options);
  const thread = threadOn(product);
  // Several times what the sockets' buffers take.
  const word = `${"x".repeat(999)} `;
  const steps = [{ calls: [work("go", { hold: true })] }, { text: word, repeat: 10_000 }];

  const called = once(partner.events, "call");
  const stalled = [await thread.post("run", message(steps))];
  await called;
  for (let reader = 0; reader < 4; reader++) stalled.push(await thread.post("connect"));
  partner.release("go");

  const { replies, notices } = await thread.reopen();
  expect([replies.map(({ length }) => length), notices]).toEqual([[word.length * 10_000], []]);
  await threadOn(product, "other").expectNextTurn();
  // One that reads again gets all of it, or a broken stream, on which the chat reconnects.
  const events = await readEvents(stalled[0]!).catch(() => undefined);
  if (events?.at(-1).type === "RUN_FINISHED") expect(shown(events).text.length).toBe(replies[0].length);
  await Promise.all(stalled.slice(1).map(({ body }) => body!.cancel().catch(() => {})));
  await threadOn(product, "other").expectNextTurn();
});
