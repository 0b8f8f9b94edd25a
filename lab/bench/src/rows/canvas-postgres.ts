import { randomUUID } from "node:crypto";
import { chmod, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import pg from "pg";
import { FLIGHTS, WIDGETS } from "../flights.ts";
import type { Row, Scope } from "../row.ts";
import { POSTGRES } from "../services/databases.ts";
import { shared } from "../shared.ts";
import { CHOICES, canvasOver, filterSides, type Store } from "./canvas-filter.ts";

/** PostgreSQL's quickest way to say the same: `date_part` and a float avoid its slow `numeric`. */
const inPostgresSql = (sql: string) =>
  sql.replace(/(isodow|hour)\(date\)/g, "date_part('$1', date)").replace("delay / 10", "delay::FLOAT8 / 10");

const flights = shared(async (scope) => {
  const url = await POSTGRES.create(scope);
  // The server may run as another user, who cannot enter the scratch directory.
  const file = join(tmpdir(), `oriel-flights-${randomUUID()}.csv`);
  const duckDb = await DuckDBInstance.create(":memory:");
  const [connection, client] = [await duckDb.connect(), new pg.Client(url)];
  try {
    await connection.run(`COPY (FROM read_parquet($1)) TO '${file}'`, [FLIGHTS]);
    await chmod(file, 0o644);
    await client.connect();
    await client.query(`CREATE TABLE flights (date TIMESTAMP, delay INT, distance INT, origin TEXT, destination TEXT);
      COPY flights FROM '${file}' (FORMAT csv, HEADER, FREEZE);
      CREATE INDEX ON flights (date); CREATE INDEX ON flights (origin); ANALYZE flights`);
  } finally {
    connection.closeSync();
    duckDb.closeSync();
    await Promise.all([client.end(), rm(file, { force: true })]);
  }
  return url;
});

async function inPostgres(scope: Scope): Promise<Store> {
  const url = await flights(scope);
  const types = { getTypeParser: () => String };
  const queries = await Promise.all(
    WIDGETS.map(async ([, , sql]) => {
      const client = new pg.Client(url);
      await client.connect();
      scope.defer(() => client.end());
      const read = async (text: string) => (await client.query({ text, rowMode: "array", types })).rows;
      return { sql: inPostgresSql(sql), read };
    }),
  );
  return { canvas: await canvasOver({ flights: { postgres: url, table: "flights" } }, scope), queries };
}

export const canvasPostgresRows = CHOICES.map(
  ({ id, filter, ...choice }): Row => ({
    id: `canvas-postgres-${id}`,
    title: `A new filter on six widgets, 3 million rows in PostgreSQL: ${filter}`,
    unit: "ms",
    against: "six plain PostgreSQL queries",
    goal: { ratio: 2 },
    skip: POSTGRES.skip,
    // The filters that no index serves take seconds.
    samples: choice.variable.column === "distance" ? 3 : 5,
    warmUps: 1,
    setUp: async (scope) => filterSides(choice, await inPostgres(scope)),
  }),
);
