import { expect, onTestFinished, test } from "vitest";
import { clientsOf } from "../../packages/runtime/test/support/host.ts";
import { newDatabase } from "./support/databases.ts";
import { startPartner } from "./support/partner.ts";
import { startProduct } from "./support/product.ts";

test("a partner that is cut off while it works fails that call alone, which is not sent again", async () => {
  const partner = await startPartner();
  onTestFinished(partner.close);
  const product = await startProduct({ database: await newDatabase("SQLite"), oriel: { servers: partner.servers } });
  const chat = clientsOf(product.url).client();
  const work = (args: object) => chat.say(JSON.stringify([{ calls: [{ tool: "partner__work", args }] }]));

  partner.events.once("call", partner.dropConnections);
  await work({ key: "cut", hold: true });
  await work({ key: "next" });
  expect(chat.results).toEqual([expect.stringMatching(/may/), "did next"]);
  expect(Object.fromEntries(partner.calls)).toEqual({ cut: 1, next: 1 });
});
