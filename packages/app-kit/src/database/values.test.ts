import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { openDatabase } from "./open-database.ts";

async function open() {
  const up = ({ schema }: any) =>
    schema
      .createTable("a")
      .addColumn("id", "text", (column: any) => column.primaryKey())
      .addColumn("n", "integer")
      .execute();
  const database = await openDatabase<any>(":memory:", { name: "s", migrations: { 1: { up } } });
  onTestFinished(database.close);
  return database.sql;
}

test("any text comes back as it was, and different texts are different keys", async () => {
  const sql = await open();
  const unit = fc.constantFrom("a", "é", "\0", "\ud800", "\udfff", "\ufffd", "\ufdd0", "\u{f0000}", "🙂", "\\");
  const ids = [...new Set(fc.sample(fc.string({ unit, maxLength: 5 }), { seed: 1, numRuns: 500 }))];
  const rows = ids.map((id, n) => ({ id, n }));
  await sql.insertInto("a").values(rows).execute();
  expect(await sql.selectFrom("a").selectAll().where("id", "in", ids).orderBy("n").execute()).toEqual(rows);
});

test("any number may be compared with a small integer", async () => {
  const sql = await open();
  await sql.insertInto("a").values({ id: "one", n: 1 }).execute();
  for (const limit of [1.5, 2 ** 31, Number.MAX_SAFE_INTEGER, 1e30]) {
    expect(await sql.selectFrom("a").select("n").where("n", "<", limit).execute()).toEqual([{ n: 1 }]);
  }
});
