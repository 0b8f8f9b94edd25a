import { randomUUID } from "node:crypto";
import { join } from "node:path";
import pg from "pg";
import type { Scope } from "../row.ts";
import { shared } from "../shared.ts";

export interface DatabaseKind {
  id: string;
  name: string;
  /** Why this machine has none. */
  skip?: string;
  /** Returns the `database` option for a new, empty one. */
  create(scope: Scope): Promise<string>;
}

interface ClusterScript {
  findPrograms(): string;
  startPostgres(): Promise<{ url: string; remove(): Promise<void> }>;
}

const script: ClusterScript = await import(new URL("../../../../scripts/postgres.js", import.meta.url).href);

const cluster = shared(async (scope) => {
  const { url, remove } = await script.startPostgres();
  scope.defer(remove);
  return url;
});

function whyNoPostgres(): string | undefined {
  try {
    script.findPrograms();
    return undefined;
  } catch {
    return "PostgreSQL is not installed, or its initdb is not on PATH.";
  }
}

export const SQLITE: DatabaseKind = {
  id: "sqlite",
  name: "SQLite",
  create: async ({ directory }) => join(directory, `${randomUUID()}.db`),
};

export const POSTGRES: DatabaseKind = {
  id: "postgres",
  name: "PostgreSQL",
  skip: whyNoPostgres(),
  async create(scope) {
    const url = new URL(await cluster(scope));
    const name = `bench_${randomUUID().replaceAll("-", "")}`;
    const client = new pg.Client(url.href);
    await client.connect();
    await client.query(`create database ${name}`).finally(() => client.end());
    return new URL(`/${name}`, url).href;
  },
};

export const DATABASES = [SQLITE, POSTGRES];
