import { expect, test } from "vitest";
import { ON_POSTGRES } from "../../../../tests/postgres.ts";
import { manyThreads } from "../support/many-threads.ts";

test("a search of 2,000 threads finds each match once, in order, across pages", async () => {
  const { directory } = await manyThreads(":memory:");
  const found: string[] = [];
  let cursor: string | undefined;
  do {
    const page = await directory.list("ann", { search: "rare", cursor });
    found.push(...page.threads.map(({ id }) => id));
    cursor = page.cursor;
  } while (cursor);
  expect(found).toEqual(Array.from({ length: 80 }, (_, index) => `t${14_000 - (index + 1) * 50}`));
});

test("a long search lets other work run", async () => {
  const { directory } = await manyThreads(":memory:");
  const search = directory.list("ann", { search: "absent" });
  expect(await Promise.race([search, new Promise((resolve) => setImmediate(resolve, "other work"))])).toBe(
    "other work",
  );
  expect((await search).threads).toEqual([]);
});

test.skipIf(ON_POSTGRES)("listing and searching on SQLite scan no table and sort nothing", async () => {
  const plans = await (await manyThreads(":memory:")).plans("explain query plan");
  expect(plans).toContain("oriel_threads_by_owner");
  expect(plans).not.toMatch(/SCAN|TEMP B-TREE/);
});
