import { execFileSync } from "node:child_process";
import pg from "pg";
import { onTestFinished } from "vitest";
import { startPostgres } from "../../../scripts/postgres.js";
import { newDatabase } from "./databases.ts";
import type { Product } from "./product.ts";

/** A database, and a way to break and mend it under a running product. */
export interface Outage {
  database: string;
  begin(product: Product): Promise<unknown>;
  end(product: Product): Promise<unknown>;
  /** What the server's log must name. */
  cause: RegExp;
}

/** With a file size limit of 0, the kernel refuses each of the process's writes. */
export async function fullSqlite(): Promise<Outage> {
  const limit = (bytes: string) => async (product: Product) =>
    execFileSync("prlimit", [`--pid=${product.child.pid}`, `--fsize=${bytes}:`]);
  return {
    database: await newDatabase("SQLite"),
    begin: limit("0"),
    end: limit("unlimited"),
    cause: /disk I\/O error/,
  };
}

/** Every write raises the error that PostgreSQL gives when it cannot extend a file. */
export async function fullPostgres(): Promise<Outage> {
  const database = await newDatabase("PostgreSQL");
  async function run(statement: string) {
    const client = new pg.Client(database);
    await client.connect();
    await client.query(statement).finally(() => client.end());
  }
  const define = `create function refuse() returns trigger language plpgsql as $$ begin
      raise disk_full using message = 'could not extend file: No space left on device';
    end $$`;
  const attach = `do $$ declare name text; begin
      for name in select tablename from pg_tables where schemaname = current_schema() loop
        execute format('create trigger refuse before insert or update on %I execute function refuse()', name);
        commit;
      end loop;
    end $$`;
  return {
    database,
    begin: () => run(define).then(() => run(attach)),
    end: () => run("drop function refuse cascade"),
    cause: /No space left on device/,
  };
}

/** A cluster of its own, which is shut down and made to crash by turns. */
export async function restartingPostgres(): Promise<Outage> {
  const cluster = await startPostgres();
  onTestFinished(cluster.remove);
  let stops = 0;
  return {
    database: cluster.url,
    begin: () => cluster.stop(stops++ % 2 === 0 ? "fast" : "immediate"),
    end: cluster.start,
    cause: /ECONNREFUSED/,
  };
}
