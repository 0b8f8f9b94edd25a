import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { shown, threadOn } from "./support/chat.ts";
import { cutTurn, expectNothingLost, PHASES, type Phase } from "./support/cut-turn.ts";
import { type Dashboard, newDashboard } from "./support/dashboard.ts";
import { DATABASES, newDatabase } from "./support/databases.ts";
import { startPartner } from "./support/partner.ts";
import { forkProduct, type Product } from "./support/product.ts";
import { KILLS, SEED } from "./support/settings.ts";

const NAMES = Object.keys(PHASES) as Phase[];
/** Few enough that a thread stays within one page. */
const KILLS_PER_THREAD = 3;

const choice = fc.record({ percent: fc.noBias(fc.nat(100)), retries: fc.noBias(fc.boolean()) });
const tally = (names: string[]) =>
  [...new Set(names)].map((name) => `${name} ${names.filter((other) => other === name).length}`).join(", ");

async function editUntilKilled(dashboard: Dashboard, product: Product): Promise<number[]> {
  const statuses: number[] = [];
  for (;;) {
    const answer = await dashboard.edit(product).catch(() => undefined);
    if (!answer) return statuses;
    statuses.push(answer.status);
    await sleep(5);
  }
}

test.for(DATABASES)(`${KILLS} kills lose nothing on %s`, { timeout: (KILLS + 10) * 30_000 }, async (kind) => {
  const partner = await startPartner();
  onTestFinished(partner.close);
  const options = { database: await newDatabase(kind), oriel: { servers: partner.servers } };
  let spare: ReturnType<typeof forkProduct> | undefined = forkProduct();
  let product = await forkProduct().serve(options);
  const dashboard = await newDashboard(product);
  await threadOn(product, "first").expectNextTurn();

  const choices = fc.sample(choice, { seed: SEED, numRuns: KILLS });
  const hit: Phase[] = [];
  const outcomes: string[] = [];
  const threads = new Map<string, unknown[]>();
  const missed = () => NAMES.filter((phase) => !hit.includes(phase));

  // A kill may land in a later phase than it was aimed at. A phase that was never hit gets one more, with no delay.
  for (let kill = 0; kill < KILLS || (missed().length > 0 && kill < KILLS + NAMES.length); kill++) {
    const { percent, retries } = choices[kill] ?? { percent: 0, retries: true };
    const aim = kill < KILLS ? NAMES[kill % NAMES.length]! : missed()[0]!;
    const delayMs = Math.round((PHASES[aim] * percent) / 100);
    const threadId = `thread-${Math.floor(kill / KILLS_PER_THREAD)}`;
    const starting = spare ?? forkProduct();
    spare = kill + 1 < KILLS ? forkProduct() : undefined;
    const witness = kind === "PostgreSQL" ? await starting.serve(options) : undefined;

    try {
      const editing = editUntilKilled(dashboard, product);
      const cut = await cutTurn({ victim: product, witness, partner, threadId, name: `kill ${kill}`, aim, delayMs });
      expect((await editing).filter((status) => status !== 200)).toEqual([]);
      product = witness ?? (await starting.serve(options));

      const thread = threadOn(product, threadId);
      const outcome = expectNothingLost(cut, (await thread.reopen()).messages, partner);
      for (const events of cut.joined) expect(shown(events).last.type).toMatch(/^RUN_(FINISHED|ERROR)$/);
      await dashboard.expectSaved(product);
      // As a browser does that never heard the answer.
      if (retries) expect(shown(await thread.run(cut.lastRequest)).last).toMatchObject({ type: "RUN_FINISHED" });
      await thread.expectNextTurn();
      expect(
        [...partner.calls].filter(([, count]) => count > 1),
        "calls that ran twice",
      ).toEqual([]);

      const { messages } = await thread.reopen();
      const before = threads.get(threadId) ?? [];
      expect(messages.slice(0, before.length), "earlier turns").toEqual(before);
      threads.set(threadId, messages);
      hit.push(cut.phase);
      outcomes.push(outcome);
    } catch (error) {
      console.error(`Seed ${SEED}, kill ${kill}, ${delayMs} ms after "${aim}". The server said:\n${product.output()}`);
      throw error;
    }
  }

  for (const [id, messages] of threads) expect((await threadOn(product, id).reopen()).messages).toEqual(messages);
  console.log(`${kind}, seed ${SEED}: ${hit.length} kills, ${partner.calls.size} calls, ${dashboard.edits()} edits.
  Killed: ${tally(hit.toSorted((a, b) => NAMES.indexOf(a) - NAMES.indexOf(b)))}.
  Found: ${tally(outcomes)}.`);
  expect(missed(), "phases in which no kill landed").toEqual([]);
  expect(dashboard.edits()).toBeGreaterThan(0);
});
