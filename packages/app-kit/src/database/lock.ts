import { PostgresAdapter, sql, type Transaction } from "kysely";

/** Makes transactions that name the same key take turns, as all do in SQLite. Call it before the first read. */
export async function lock<Tables>(transaction: Transaction<Tables>, key: string): Promise<void> {
  if (!(transaction.getExecutor().adapter instanceof PostgresAdapter)) return;
  await sql`select pg_advisory_xact_lock(hashtextextended(current_schema() || ' ' || ${key}, 0))`.execute(transaction);
}
