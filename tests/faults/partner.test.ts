import { expect, onTestFinished, test, vi } from "vitest";
import { message, shown, threadOn, work } from "./support/chat.ts";
import { newDatabase } from "./support/databases.ts";
import { startPartner } from "./support/partner.ts";
import { startProduct } from "./support/product.ts";
import { startProxy } from "./support/proxy.ts";

test("a partner that is cut off in mid-answer fails that call, which is not sent again", async () => {
  const partner = await startPartner();
  onTestFinished(partner.close);
  const network = await startProxy(partner.url);
  const servers = { partner: { url: `${network.url}/mcp` } };
  const product = await startProduct({ database: await newDatabase("SQLite"), oriel: { servers } });
  const thread = threadOn(product);

  const cuts = {
    closed: () => network.cutBefore("did closed", "end"),
    reset: () => network.cutBefore("did reset", "resetAndDestroy"),
    working: () => partner.events.once("call", network.cut),
  };
  for (const [key, arrange] of Object.entries(cuts)) {
    arrange();
    const cut = shown(await thread.run(message([{ calls: [work(key, { hold: key === "working" })] }])));
    expect(cut.results, key).toEqual([expect.stringMatching(/^Error: .*partner.* may /s)]);
    expect(cut.last.type).toBe("RUN_FINISHED");
    network.mend();
    expect((await thread.reopen()).results).toContain(cut.results[0]);
    // Turns go on without the partner until it is connected again.
    await vi.waitFor(thread.expectNextTurn, { timeout: 30_000, interval: 250 });
    expect(partner.calls.get(key)).toBe(1);
  }
});
