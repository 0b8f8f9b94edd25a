import { expect, onTestFinished, test } from "vitest";
import { message, shown, threadOn, work } from "./support/chat.ts";
import { newDatabase } from "./support/databases.ts";
import { startPartner } from "./support/partner.ts";
import { startProduct } from "./support/product.ts";

test("a partner that is cut off while it works fails that call alone, which is not sent again", async () => {
  const partner = await startPartner();
  onTestFinished(partner.close);
  const product = await startProduct({ database: await newDatabase("SQLite"), oriel: { servers: partner.servers } });
  const thread = threadOn(product);

  partner.events.once("call", partner.dropConnections);
  const cut = shown(await thread.run(message([{ calls: [work("cut", { hold: true })] }])));
  expect(cut.results).toEqual([expect.stringMatching(/may/)]);
  await thread.expectNextTurn();
  expect(partner.calls.get("cut")).toBe(1);
});
