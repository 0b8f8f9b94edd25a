import { sql } from "kysely";
import { expect, onTestFinished, test } from "vitest";
import { newSchema, POSTGRES } from "../../../../tests/postgres.ts";
import { manyThreads } from "../support/many-threads.ts";

test.skipIf(!POSTGRES)("a search on PostgreSQL reads no other user's messages", async () => {
  const schema = await newSchema();
  onTestFinished(schema.drop);
  const { database, plans } = await manyThreads(schema.address());
  await sql`analyze oriel_threads, oriel_messages`.execute(database.sql);
  const text = await plans("explain");
  expect(text).toContain("oriel_threads_by_owner");
  expect(text).not.toContain("Seq Scan on oriel_messages");
});
