import { type Kysely, PostgresAdapter, sql } from "kysely";

export const runsOnPostgres = <Tables>(database: Kysely<Tables>) =>
  database.getExecutor().adapter instanceof PostgresAdapter;

/** The type of a column that holds bytes, which has no name common to both databases. */
export const bytesType = <Tables>(database: Kysely<Tables>) => (runsOnPostgres(database) ? "bytea" : "blob");

/** Makes transactions that name the same key take turns, as all do in SQLite. Call it before the first read. */
export async function lock<Tables>(transaction: Kysely<Tables>, key: string): Promise<void> {
  if (!runsOnPostgres(transaction)) return;
  await sql`select pg_advisory_xact_lock(hashtextextended(current_schema() || ' ' || ${key}, 0))`.execute(transaction);
}
