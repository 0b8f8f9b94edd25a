import { hash, randomUUID } from "node:crypto";
import pg from "pg";

/** A database in which tests may create schemas. Those that need one are skipped without it. */
export const POSTGRES = process.env.ORIEL_TEST_POSTGRES ?? "";

/** The suites run with a schema in the place of each SQLite file, as `npm run test:postgres` has them. */
export const ON_POSTGRES = process.env.ORIEL_TEST_STORAGE === "postgres";

export const schemaFor = (path: string) => `test_${hash("sha256", path).slice(0, 32)}`;

export function addressOf(schema: string, process = "one") {
  const url = new URL(POSTGRES);
  url.searchParams.set("options", `-c search_path=${schema}`);
  url.searchParams.set("application_name", `${schema} ${process}`);
  return url.href;
}

export async function run(statement: string) {
  const client = new pg.Client(POSTGRES);
  await client.connect();
  return client.query(statement).finally(() => client.end());
}

/** An empty schema. Each `address` opens connections of its own to it, as another process would. */
export async function newSchema() {
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  await run(`create schema ${name}`);
  return {
    name,
    address: (process = "one") => addressOf(name, process),
    /** Ends one process's connections, as a crash or a restart of the database does. */
    cut: (process = "one") =>
      run(`select pg_terminate_backend(pid) from pg_stat_activity where application_name = '${name} ${process}'`),
    drop: () => run(`drop schema ${name} cascade`),
  };
}
