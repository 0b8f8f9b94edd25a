import { execFileSync } from "node:child_process";
import Sqlite from "libsql";
import { ON_POSTGRES, POSTGRES, schemaFor } from "../../../../tests/postgres.ts";

/** What tests use of a SQLite connection. */
interface Outside {
  exec(statements: string): unknown;
  prepare(statement: string): { all(): unknown[]; run(): { changes: number } };
}

/** Through psql, because callers do not wait. */
function schemaOf(path: string): Outside {
  const schema = schemaFor(path);
  const exec = (statements: string) =>
    execFileSync("psql", ["-XAtq", "-v", "ON_ERROR_STOP=1", POSTGRES], {
      input: `set client_min_messages = error; create schema if not exists ${schema}; set search_path = ${schema}; ${statements}`,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    });
  const rows = (query: string) => JSON.parse(exec(`with it as (${query}) select coalesce(json_agg(it), '[]') from it`));
  return {
    exec,
    prepare: (text) => ({ all: () => rows(text), run: () => ({ changes: rows(`${text} returning 1`).length }) }),
  };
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
  const all = withDatabase(path, (database): Array<[string, unknown[] | null]> => {
    if (!ON_POSTGRES) return tables.map((name) => [name, database.prepare(`select * from "${name}"`).all()]);
    const columns = tables.map((name) => `(select json_agg(it order by it::text) from ${name} as it) as ${name}`);
    return Object.entries(database.prepare(`select ${columns}`).all()[0] as object);
  });
  return Object.fromEntries(all.filter((entry): entry is [string, unknown[]] => !!entry[1]?.length));
}

export const rowCounts = (path: string): Record<string, number> =>
  Object.fromEntries(Object.entries(rowsOf(path)).map(([name, rows]) => [name, rows.length]));

/** The database as a crash at this moment would leave it. */
export function copyDatabase(from: string, to: string): void {
  if (!ON_POSTGRES) return void withDatabase(from, (database) => database.exec(`vacuum into '${to}'`));
  const dump = execFileSync("pg_dump", ["--schema", schemaFor(from), POSTGRES], { encoding: "utf8" });
  withDatabase(to, (database) =>
    database.exec(dump.replace(/^CREATE SCHEMA .*/m, "").replaceAll(schemaFor(from), schemaFor(to))),
  );
}
