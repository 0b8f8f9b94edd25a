import { setImmediate as breathe } from "node:timers/promises";
import type { Kysely, SelectQueryBuilder } from "kysely";
import type { AnyTables } from "../database/connection.ts";

const ROWS_PER_DELETE = 50;

type Row = Record<string, unknown>;

/** One line of an export. */
export type UserRecord = { type: string } & Row;

/** How a table's rows appear in an export. */
export interface Shape {
  type: string;
  table: string;
  /** Unique, and the order of the export. */
  key: string[];
  /** Only these leave, so a column that is added later cannot leak a secret. */
  columns: string[];
  /** The tables that refer to this one's `id`, by the column that does. Their rows follow its own. */
  parts?: Array<Shape & { by: string }>;
}

/** The rows of a table that are one user's: those whose columns have these values. */
export interface Holding extends Shape {
  where: Record<string, string>;
  /** Added to each record. */
  extra?: Row;
}

const camelCase = (name: string) => name.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase());

function fieldOf(column: string, value: unknown): [string, unknown] {
  const name = camelCase(column.replace(/_json$/, ""));
  if (value === null) return [name, null];
  if (column.endsWith("_json")) return [name, JSON.parse(String(value))];
  if (column.endsWith("_at") && typeof value === "number") return [name, new Date(value).toISOString()];
  return [name, column === "bytes" ? Buffer.from(value as Uint8Array).toString("base64") : value];
}

function rowsOf(sql: Kysely<AnyTables>, table: string, where: Row): SelectQueryBuilder<AnyTables, string, Row> {
  return sql.selectFrom(table).where((row) => row.and(where));
}

/** Holds one row at a time, since one can be many megabytes, and no connection while the reader is slow. */
export async function* recordsOf(sql: Kysely<AnyTables>, holding: Holding): AsyncGenerator<UserRecord> {
  const { type, table, key, columns, parts = [], where, extra } = holding;
  const keys = key.reduce((query, column) => query.orderBy(column), rowsOf(sql, table, where).select(key));
  for (const found of await keys.execute()) {
    // SQLite answers at once, and would keep every other request waiting.
    await breathe();
    const row: Row | undefined = await rowsOf(sql, table, { ...where, ...found })
      .select(columns)
      .executeTakeFirst();
    if (!row) continue;
    yield { type, ...extra, ...Object.fromEntries(columns.map((column) => fieldOf(column, row[column]))) };
    for (const part of parts) yield* recordsOf(sql, { ...part, where: { [part.by]: String(row.id) } });
  }
}

/** A few rows at a time, each with its parts. Stopping halfway leaves nothing that another try would not find. */
export async function eraseHolding(sql: Kysely<AnyTables>, { table, key, parts = [], where }: Holding): Promise<void> {
  for (;;) {
    const batch: Row[] = await rowsOf(sql, table, where).select(key).limit(ROWS_PER_DELETE).execute();
    if (batch.length === 0) return;
    await sql.transaction().execute(async (transaction) => {
      for (const found of batch) {
        for (const part of parts) await transaction.deleteFrom(part.table).where(part.by, "=", found.id).execute();
        await transaction
          .deleteFrom(table)
          .where((row) => row.and({ ...where, ...found }))
          .execute();
      }
    });
    await breathe();
  }
}
