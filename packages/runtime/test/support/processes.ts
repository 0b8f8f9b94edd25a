import { onTestFinished } from "vitest";
import { newSchema, run } from "../../../../tests/postgres.ts";

/** One database. Each call of `next` gives the options of another process on it. */
export async function sharedDatabase() {
  const schema = await newSchema();
  onTestFinished(schema.drop);
  let count = 0;
  const rows = (query: string) => run(`set search_path = ${schema.name}; ${query}`).then((all: any) => all[1].rows);
  return { ...schema, rows, next: () => ({ database: schema.address(`p${++count}`), encryptionKey: "k".repeat(32) }) };
}
