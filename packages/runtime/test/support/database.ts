import { execFileSync } from "node:child_process";
import Sqlite from "libsql";
import { addressOf, ON_POSTGRES, POSTGRES, schemaFor } from "../../../../tests/postgres.ts";
import { runNow } from "../../../../tests/postgres-sync.ts";

/** What tests use of a SQLite connection. */
interface Outside {
  exec(statements: string): unknown;
  prepare(statement: string): { all(): unknown[]; run(): { changes: number } };
}

function schemaOf(path: string): Outside {
  const schema = schemaFor(path);
  const exec = (text: string) => runNow(`create schema if not exists ${schema}; set search_path = ${schema}; ${text}`);
  return { exec, prepare: (text) => ({ all: () => exec(text).rows, run: () => ({ changes: exec(text).rowCount }) }) };
}

/** What to give another process, which knows nothing of the schema that stands in for a path. */
export function locationOf(path: string): string {
  if (!ON_POSTGRES) return path;
  schemaOf(path).exec("");
  return addressOf(schemaFor(path));
}

/** Reads or changes a database from outside the runtime. */
export function withDatabase<Result>(path: string, work: (database: Outside) => Result): Result {
  if (ON_POSTGRES) return work(schemaOf(path));
  const database = new Sqlite(path);
  try {
    return work(database);
  } finally {
    database.close();
  }
}

export function tablesOf(path: string): string[] {
  const query = ON_POSTGRES
    ? "select tablename as name from pg_tables where schemaname = current_schema()"
    : "select name from sqlite_master where type = 'table'";
  return withDatabase(path, (database) => database.prepare(query).all()).map(({ name }: any) => name);
}

/** The rows of every table that has any, except those that say what the format is. */
export function rowsOf(path: string): Record<string, unknown[]> {
  const tables = tablesOf(path).filter((name) => !/migration|^oriel_format$/.test(name));
  const all = withDatabase(path, (database) =>
    tables.map((name) => [name, database.prepare(`select * from "${name}" order by 1, 2`).all()] as const),
  );
  return Object.fromEntries(all.filter(([, rows]) => rows.length > 0));
}

export const rowCounts = (path: string): Record<string, number> =>
  Object.fromEntries(Object.entries(rowsOf(path)).map(([name, rows]) => [name, rows.length]));

/** A schema's tables and rows, as statements that name no schema. */
export function dumpSchema(path: string): string {
  const schema = schemaFor(path);
  const text = execFileSync("pg_dump", ["--inserts", "--no-owner", "--schema", schema, POSTGRES], { encoding: "utf8" });
  return text.replace(/^(--|\\|SET |SELECT |CREATE SCHEMA |$).*\n/gm, "").replaceAll(`${schema}.`, "");
}

/** The database as a crash at this moment would leave it. */
export function copyDatabase(from: string, to: string): void {
  if (ON_POSTGRES) withDatabase(to, (database) => database.exec(dumpSchema(from)));
  else withDatabase(from, (database) => database.exec(`vacuum into '${to}'`));
}
