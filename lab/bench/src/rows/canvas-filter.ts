import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import { type CanvasServer, createCanvasServer, type DatasetConfig, type Filter } from "@oriel/canvas/server";
import { FLIGHTS, flightWidgets, WIDGETS } from "../flights.ts";
import type { Row, Scope } from "../row.ts";
import { shared } from "../shared.ts";

/** Millions of rows. */
export type Size = 3 | 30;

const quoted = (path: string) => `'${path.replaceAll("'", "''")}'`;

export interface Choice {
  variable: { type: "select" | "numberRange" | "dateRange"; column: string };
  /** The widget on which a drag sets the filter, in place of the variable. */
  brush?: string;
  /** A filter that no other sample has, so that no answer can come from a cache. */
  filterOf(sample: number, origins: string[]): [Omit<Filter, "column">, string];
}

/** Rows as text that is equal when the numbers are, without the empty days that only the canvas adds. */
function digest(tables: unknown[][][]): string {
  const cell = (value: unknown) => (Number.isNaN(Number(value)) ? String(value) : Number(value).toPrecision(10));
  const isGap = (row: unknown[]) => row.length === 2 && row[1] === 0;
  return JSON.stringify(tables.map((rows) => rows.filter((row) => !isGap(row)).map((row) => row.map(cell))));
}

async function timed<T>(work: () => Promise<T>): Promise<[number, T]> {
  const start = performance.now();
  const result = await work();
  return [performance.now() - start, result];
}

interface PlainQuery {
  sql: string;
  read(sql: string): Promise<unknown[][]>;
}

/** Where the flights are: for the canvas, and for the plain queries, each of which has a connection of its own. */
export interface Store {
  canvas: CanvasServer;
  queries: PlainQuery[];
}

export const ANALYST = { id: "analyst" };

export async function canvasOver(datasets: Record<string, DatasetConfig>, { directory, defer }: Scope) {
  const database = join(directory, `canvas-${randomUUID()}.db`);
  const canvas = await createCanvasServer({ identify: () => ANALYST, datasets, database });
  defer(() => canvas.close());
  return canvas;
}

/** Each copy has other times and delays, so the larger table also has more combinations of them. */
const TEN_COPIES = Array.from(
  { length: 10 },
  (_, copy) =>
    `SELECT * REPLACE (date + INTERVAL ${7 * copy} MINUTE AS date, delay + ${copy} AS delay) FROM ${quoted(FLIGHTS)}`,
).join(" UNION ALL ");

async function load(size: Size, scope: Scope): Promise<Store> {
  const plain = await DuckDBInstance.create(":memory:");
  scope.defer(() => plain.closeSync());
  const queries = await Promise.all(
    WIDGETS.map(async ([, , sql]) => {
      const connection = await plain.connect();
      scope.defer(() => connection.closeSync());
      return { sql, read: async (text: string) => (await connection.runAndReadAll(text)).getRows() };
    }),
  );
  const file = size === 3 ? FLIGHTS : join(scope.directory, "flights-30m.parquet");
  if (size === 30) await queries[0]?.read(`COPY (${TEN_COPIES}) TO ${quoted(file)}`);
  await queries[0]?.read(`CREATE TABLE flights AS FROM read_parquet(${quoted(file)})`);
  return { canvas: await canvasOver({ flights: { file } }, scope), queries };
}

export const IN_DUCKDB = { 3: shared((scope) => load(3, scope)), 30: shared((scope) => load(30, scope)) };

export async function filterSides({ variable, brush, filterOf }: Choice, { canvas, queries: all }: Store) {
  const ranked = await all[0]?.read("SELECT origin FROM flights GROUP BY 1 ORDER BY count(*) DESC, 1");
  const origins = ranked?.map(String) ?? [];
  // A widget is not filtered by its own brush.
  const ids = WIDGETS.map(([type]) => type).filter((id) => id !== brush);
  const queries = all.filter((_, at) => WIDGETS[at]?.[0] !== brush);
  const dragged = brush && { brush, widgets: ids.map((id) => ({ id })) };
  const api = canvas.as(ANALYST);
  const { dashboardId } = await api.canvas_create({
    title: "Flights",
    widgets: flightWidgets(),
    variables: [{ id: "choice", dataset: "flights", ...variable }],
  });

  const answers = new Map<number, string>();
  function compare(sample: number, tables: unknown[][][]): void {
    const answer = digest(tables);
    if ((answers.get(sample) ?? answer) !== answer) throw new Error(`The two sides disagree on filter ${sample}.`);
    answers.set(sample, answer);
  }

  // The baseline repeats the subject's latest filter, so the two stay in step however long each warms up.
  let sample = 0;
  const read = (query: PlainQuery) =>
    query.read(query.sql.replace("FROM", `FROM flights WHERE ${filterOf(sample, origins)[1]}`));
  return {
    async subject() {
      const [conditions] = filterOf(++sample, origins);
      const filters = [{ source: brush ?? "choice", where: [{ column: variable.column, ...conditions }] }];
      const [ms, { widgets }] = await timed(() => api.canvas_query_data({ dashboardId, filters, ...dragged }));
      const rowsOf = (type: string) => widgets.find(({ id }) => id === type)?.data?.rows ?? [];
      compare(sample, ids.map(rowsOf));
      return ms;
    },
    async baseline() {
      const [inTurn] = await timed(async () => {
        for (const query of queries) await read(query);
      });
      const [atOnce, tables] = await timed(() => Promise.all(queries.map(read)));
      compare(sample, tables);
      return Math.min(inTurn, atOnce);
    },
    /** The first widget is a KPI, whose query finds the rows and reads one column, with nothing to group. */
    async floor() {
      const [ms] = await timed(() => Promise.all(queries.slice(0, 1).map(read)));
      return ms;
    },
  };
}

export const dayOf2001 = (day: number) => new Date(Date.UTC(2001, 0, day)).toISOString().slice(0, 10);

export const CHOICES: Array<Choice & { id: string; filter: string }> = [
  {
    id: "origin",
    filter: "one airport",
    variable: { type: "select", column: "origin" },
    filterOf: (sample, origins) => [{ in: [origins[sample] ?? ""] }, `origin = '${origins[sample]}'`],
  },
  {
    id: "month",
    filter: "30 days",
    variable: { type: "dateRange", column: "date" },
    filterOf(sample) {
      const [gte, lt] = [dayOf2001(sample), dayOf2001(sample + 30)];
      return [{ gte, lt }, `date >= '${gte}' AND date < '${lt}'`];
    },
  },
  {
    id: "quarter",
    filter: "a quarter of the rows",
    variable: { type: "numberRange", column: "distance" },
    filterOf: (sample) => [
      { gte: 500 + sample, lte: 900 + sample },
      `distance BETWEEN ${500 + sample} AND ${900 + sample}`,
    ],
  },
  {
    id: "most",
    filter: "nine rows in ten",
    variable: { type: "numberRange", column: "distance" },
    filterOf: (sample) => [{ gte: 160 + sample }, `distance >= ${160 + sample}`],
  },
];

export const canvasFilterRows = (size: Size): Row[] =>
  CHOICES.map(({ id, filter, ...choice }) => ({
    id: size === 3 ? `canvas-filter-${id}` : `canvas-30m-filter-${id}`,
    title: `A new filter on six widgets, ${size} million rows: ${filter}`,
    unit: "ms",
    against: "six plain DuckDB queries",
    ...(size === 3 ? { goal: { ratio: 3 }, samples: 30, warmUps: 10 } : { goal: { ratio: 2 }, samples: 5, warmUps: 1 }),
    setUp: async (scope) => filterSides(choice, await IN_DUCKDB[size](scope)),
  }));
