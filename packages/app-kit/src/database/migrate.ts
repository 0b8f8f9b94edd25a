import { type Kysely, type Migration, sql } from "kysely";
import type { AnyTables, Connection } from "./connection.ts";
import { checkFormat, FORMAT, FORMAT_TABLE, fromNewerRelease } from "./format.ts";
import { lock, runsOnPostgres } from "./lock.ts";

export type Migrations = Record<string, Migration>;

async function valuesOf<Value>(database: Kysely<AnyTables>, table: string, column: string): Promise<Value[]> {
  const lookup = runsOnPostgres(database)
    ? sql`select 1 from pg_tables where schemaname = current_schema() and tablename = ${table}`
    : sql`select 1 from sqlite_master where type = 'table' and name = ${table}`;
  if ((await lookup.execute(database)).rows.length === 0) return [];
  return (await database.selectFrom(table).select(column).execute()).map((row) => row[column]);
}

/** Only reads. */
async function survey(database: Kysely<AnyTables>, table: string, migrations: Migrations) {
  const [version = 0] = await valuesOf<number>(database, FORMAT_TABLE, "version");
  checkFormat(version);
  const applied = await valuesOf<string>(database, table, "name");
  const unknown = applied.find((name) => !Object.hasOwn(migrations, name));
  if (unknown !== undefined) throw fromNewerRelease(`${table} lists "${unknown}"`);
  const pending = Object.entries(migrations).filter(([name]) => !applied.includes(name));
  return { isOlder: version < FORMAT, pending: pending.sort(([a], [b]) => (a < b ? -1 : 1)) };
}

async function upgrade(database: Kysely<AnyTables>, table: string, migrations: Migrations): Promise<void> {
  await database.transaction().execute(async (transaction) => {
    await lock(transaction, "migrations");
    const { isOlder, pending } = await survey(transaction, table, migrations);
    const create = (name: string) => transaction.schema.createTable(name).ifNotExists();
    if (isOlder) {
      await create(FORMAT_TABLE)
        .addColumn("version", "integer", (column) => column.primaryKey())
        .execute();
      await transaction.deleteFrom(FORMAT_TABLE).execute();
      await transaction.insertInto(FORMAT_TABLE).values({ version: FORMAT }).execute();
    }
    await create(table)
      .addColumn("name", "varchar(255)", (column) => column.notNull().primaryKey())
      .addColumn("timestamp", "varchar(255)", (column) => column.notNull())
      .execute();
    for (const [name, migration] of pending) {
      await migration.up(transaction);
      await transaction.insertInto(table).values({ name, timestamp: new Date().toISOString() }).execute();
    }
  });
}

/**
 * Applies a service's missing migrations, all or none. Kysely's migrator will not do: it creates tables before it
 * checks or locks anything, and reads every schema of the database at each start.
 */
export async function migrate(connection: Connection, service: string, migrations: Migrations): Promise<void> {
  const table = `${service}_migrations`;
  const { isOlder, pending } = await survey(connection.sql, table, migrations);
  if (isOlder || pending.length > 0) await connection.patiently((database) => upgrade(database, table, migrations));
}
