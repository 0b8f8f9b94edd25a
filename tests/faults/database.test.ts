import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFailed, onTestFinished, test } from "vitest";
import { message, readEvents, shown, threadOn, work } from "./support/chat.ts";
import { newDashboard } from "./support/dashboard.ts";
import { fullPostgres, fullSqlite, restartingPostgres } from "./support/outages.ts";
import { startPartner } from "./support/partner.ts";
import { forkProduct } from "./support/product.ts";
import { IS_SHORT } from "./support/settings.ts";

const REFUSAL = /The server's database is (unavailable|full)\. Try again later\./;

/** Long enough for the work that runs on timers to meet the outage. */
const BACKGROUND_MS = 35_000;

const OUTAGES = {
  // Only Linux can change the limits of a running process.
  ...(process.platform === "linux" && { "a full disk under SQLite": fullSqlite }),
  "a full disk under PostgreSQL": fullPostgres,
  "a restart of PostgreSQL": restartingPostgres,
};

test.for(Object.entries(OUTAGES))(
  "%s is reported, loses nothing and passes",
  { timeout: 240_000 },
  async ([, prepare]) => {
    const starting = forkProduct();
    const partner = await startPartner();
    onTestFinished(partner.close);
    const outage = await prepare();
    const product = await starting.serve({ database: outage.database, oriel: { servers: partner.servers } });
    onTestFailed(() => console.error(product.output()));
    const thread = threadOn(product);
    const dashboard = await newDashboard(product);
    for (const path of ["/api/oriel/w/personal/events", "/api/notes/changes"]) {
      readEvents(await product.request(path)).catch(() => {});
    }
    await thread.expectNextTurn();
    const before = (await thread.reopen()).messages;

    // While idle: a message and an edit are refused, and go through when they are sent again.
    await outage.begin(product);
    const hello = message("Hello");
    expect(await (await thread.post("run", hello)).text()).toMatch(REFUSAL);
    expect(await dashboard.edit(product)).toEqual({
      status: 503,
      code: "database_unavailable",
      message: expect.stringMatching(REFUSAL),
    });
    await expect.poll(product.output).toMatch(outage.cause);
    expect((await product.request("/api/notes/actions/add_note", { body: { text: "Lost" } })).status).toBe(503);
    if (!IS_SHORT) await sleep(BACKGROUND_MS);
    expect((await product.request("/api/oriel/health")).status).toBe(200);
    await outage.end(product);
    expect((await thread.reopen()).messages).toEqual(before);
    await dashboard.expectSaved(product);
    expect(shown(await thread.run(hello)).text).toBe("You said: Hello");
    expect(await dashboard.edit(product)).toMatchObject({ status: 200 });

    // Over before the partner answers: the turn goes on.
    let turn = thread.run(message([{ calls: [work("brief", { hold: true })] }]));
    await once(partner.events, "call");
    await outage.begin(product);
    await outage.end(product);
    partner.release("brief");
    expect(shown(await turn)).toMatchObject({ results: ["did brief"], text: "Done.", notices: [] });

    // Still there when the result has to be saved.
    turn = thread.run(message([{ calls: [work("long", { hold: true })] }]));
    await once(partner.events, "call");
    await outage.begin(product);
    partner.release("long");
    expect(shown(await turn).last).toMatchObject({ type: "RUN_ERROR", message: expect.stringMatching(REFUSAL) });
    await outage.end(product);
    await expect
      .poll(thread.reopen)
      .toMatchObject({ results: expect.arrayContaining(["did long"]), notices: ["error"] });

    await thread.expectNextTurn();
    await dashboard.expectSaved(product);
    expect([...partner.calls.values()].filter((count) => count > 1)).toEqual([]);
    expect(product.isAlive()).toBe(true);
  },
);

test("a run that another process has joined outlives a restart of PostgreSQL", async () => {
  const starting = [forkProduct(), forkProduct()];
  const partner = await startPartner();
  onTestFinished(partner.close);
  const outage = await restartingPostgres();
  const options = { database: outage.database, oriel: { servers: partner.servers } };
  const [holder, other] = await Promise.all(starting.map((process) => process.serve(options)));

  const turn = threadOn(holder!).run(message([{ calls: [work("held", { hold: true })] }]));
  await once(partner.events, "call");
  const seen: any[] = [];
  const joined = threadOn(other!).join((event) => seen.push(event));
  await expect.poll(() => seen.map(({ type }) => type)).toContain("TOOL_CALL_END");
  await outage.begin(holder!);
  await outage.end(holder!);
  partner.release("held");

  expect(shown(await turn)).toMatchObject({ results: ["did held"], text: "Done.", notices: [] });
  // It may end early, on which the chat joins again, but it must end.
  await joined;
  expect(await threadOn(other!).reopen()).toMatchObject({ results: ["did held"], replies: ["Done."], notices: [] });
  await threadOn(other!).expectNextTurn();
  expect(partner.calls.get("held")).toBe(1);
});
