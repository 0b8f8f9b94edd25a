import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import type { User } from "@oriel/app-kit";
import pg from "pg";
import { afterAll } from "vitest";
import type { Table } from "../../src/model/data.ts";
import type { Query } from "../../src/model/query.ts";
import type { QueryRequest } from "../../src/server/data/engine.ts";
import { type DatasetConfig, datasetsSchema, openDataEngine } from "../../src/server/data/index.ts";
import type { OnStatement } from "../../src/server/data/statement-batch.ts";

export const POSTGRES = process.env.ORIEL_TEST_POSTGRES ?? "";
export const ANA: User = { id: "ana" };
export const COUNT = { op: "count" } as const;

const directory = mkdtempSync(join(tmpdir(), "oriel-data-"));
const cleanUps: Array<() => unknown> = [() => rmSync(directory, { recursive: true })];

afterAll(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
});

export function fileWith(name: string, content: string | Buffer): string {
  const path = join(mkdtempSync(join(directory, "file-")), name);
  writeFileSync(path, content);
  return path;
}

export async function parquetOf(select: string): Promise<string> {
  const path = fileWith("rows.parquet", "");
  const instance = await DuckDBInstance.create();
  const connection = await instance.connect();
  await connection.run(`COPY (${select}) TO '${path}'`);
  connection.closeSync();
  instance.closeSync();
  return path;
}

/** A schema of its own, and a pool whose settings are as unhelpful as a product's might be. */
export async function postgresSchema(max = 10) {
  const schema = `test_${randomUUID().replaceAll("-", "")}`;
  const options = `-c search_path=${schema} -c TimeZone=Pacific/Apia -c DateStyle=German -c extra_float_digits=-3`;
  const pool = new pg.Pool({ connectionString: POSTGRES, options, max });
  await pool.query(`CREATE SCHEMA ${schema}`);
  cleanUps.push(async () => {
    await pool.query(`DROP SCHEMA ${schema} CASCADE`);
    await pool.end();
  });
  return { schema, pool };
}

/** The same rows on either database, from a SELECT that both understand. */
export const BACKENDS = [
  { backend: "DuckDB", skip: false, sourceOf: async (select: string) => ({ file: await parquetOf(select) }) },
  {
    backend: "PostgreSQL",
    skip: !POSTGRES,
    async sourceOf(select: string) {
      const { schema, pool } = await postgresSchema();
      await pool.query(`CREATE TABLE "Some rows" AS ${select}; ANALYZE "Some rows"`);
      return { postgres: pool, table: `${schema}.Some rows` };
    },
  },
];

export type Ask = Omit<Query, "dataset">;
export type Extras = Partial<Omit<QueryRequest, "query">> & { user?: User; signal?: AbortSignal };

/** An engine with one dataset, "data", and a record of what it does. */
export async function open(config: DatasetConfig, timeoutMs = 15_000) {
  const logs: string[] = [];
  const changes: string[] = [];
  const statements: Parameters<OnStatement>[0][] = [];
  const log = (message: string) => logs.push(message);
  const engine = await openDataEngine({
    datasets: datasetsSchema.parse({ data: config }),
    timeoutMs,
    logger: { info: log, warn: log, error: log },
    onChange: (dataset) => changes.push(dataset),
    onStatement: (statement) => statements.push(statement),
  });
  cleanUps.push(() => engine.close());

  function settle(queries: Ask[], { user = ANA, signal = new AbortController().signal, ...rest }: Extras = {}) {
    const requests = queries.map((query) => ({ query: { dataset: "data", ...query }, maxRows: 1000, ...rest }));
    return engine.run(user, requests, signal);
  }

  async function table(query: Ask, extras?: Extras): Promise<Table> {
    return fulfilled((await settle([query], extras))[0]!);
  }

  const rows = async (query: Ask, extras?: Extras) => (await table(query, extras)).rows;
  const count = async (filters?: Query["filters"], extras?: Extras) =>
    (await rows({ measures: [COUNT], filters }, extras))[0]![0];
  return { engine, logs, changes, statements, settle, table, rows, count };
}

export function fulfilled<T>(outcome: PromiseSettledResult<T>): T {
  if (outcome.status === "rejected") throw outcome.reason;
  return outcome.value;
}

export type Opened = Awaited<ReturnType<typeof open>>;
