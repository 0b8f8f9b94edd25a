import { DuckDBInstance } from "@duckdb/node-api";

/** Gives `work` an empty database, and a function that returns the first row of a statement. */
export async function withDuckDb<T>(work: (ask: (sql: string) => Promise<unknown[]>) => Promise<T>): Promise<T> {
  const instance = await DuckDBInstance.create(":memory:");
  const connection = await instance.connect();
  try {
    return await work(async (sql) => (await connection.runAndReadAll(sql)).getRows()[0] ?? []);
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}
