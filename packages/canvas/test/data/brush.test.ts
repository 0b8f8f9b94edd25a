import { copyFileSync } from "node:fs";
import fc from "fast-check";
import { beforeAll, beforeEach, describe, expect, it, vi } from "vitest";
import type { Table } from "../../src/model/data.ts";
import { filterOfValues } from "../../src/model/marks.ts";
import type { Dimension, Filter } from "../../src/model/query.ts";
import { Cubes } from "../../src/server/data/duckdb/cubes.ts";
import { DuckDb } from "../../src/server/data/duckdb/duckdb.ts";
import type { QueryRequest } from "../../src/server/data/engine.ts";
import { dimension, filter, request, row, selectOf } from "./arbitraries.ts";
import { type Ask, COUNT, type Extras, fulfilled, type Opened, open, parquetOf } from "./support.ts";

const seed = Number(process.env.ORIEL_TEST_SEED ?? 1);
const numRuns = Number(process.env.ORIEL_TEST_RUNS ?? 20);
const scope = ({ user }: any): Filter[] | "all" => user.scope ?? "all";

beforeEach(() => void vi.spyOn(Cubes.prototype, "build"));
const built = () => Promise.all(vi.mocked(Cubes.prototype.build).mock.results.map(({ value }) => value));

function brushing(dimensions: Dimension[], where: Filter[], others: Filter[] = []) {
  const query = { dataset: "data", dimensions, measures: [COUNT] };
  return { context: [...others, ...where], brush: { query, where } };
}

/** One step of a brush, once the cubes that earlier steps began are ready. */
async function step(data: Opened, query: Ask, by: Dimension, where: Omit<Filter, "column">, extras?: Extras) {
  await built();
  const rows = await data.rows(query, { ...brushing([by], [{ column: by.column, ...where }]), ...extras });
  return { rows, path: data.statements.at(-1)?.path };
}

describe("a brush", () => {
  let data: Opened;
  let plain: Opened;

  beforeAll(async () => {
    // Read as instants in a zone that is not a whole number of hours from UTC, and has summer time.
    const rows = selectOf(fc.sample(row, { seed, numRuns: 150 }));
    const file = await parquetOf(`SELECT * REPLACE (timezone('UTC', "time") AS "time") FROM (${rows})`);
    const config = { file, scope, timeZone: "Australia/Adelaide" };
    [data, plain] = await Promise.all([open(config), open(config)]);
  });

  it("gives exactly the plain answer at every step, whatever is brushed and asked", async () => {
    const maybe = fc.array(filter, { maxLength: 1 });
    const marks = fc.array(fc.array(fc.nat(), { minLength: 1, maxLength: 3 }), { minLength: 3, maxLength: 3 });
    const charts = fc.array(dimension, { minLength: 1, maxLength: 2 });
    const asked = fc.array(request, { minLength: 2, maxLength: 2 });
    await fc.assert(
      fc.asyncProperty(charts, marks, asked, maybe, maybe, async (keys, steps, requests, others, own) => {
        const dimensions = keys.map((key, at) => ({ ...key, as: `d${at}` }));
        const chart = await plain.table({ dimensions, measures: [COUNT] });
        const user = { id: "ana", scope: own.length > 0 ? own : undefined };
        const run = async ({ engine }: Opened, all: QueryRequest[]): Promise<Table[]> =>
          (await engine.run(user, all, new AbortController().signal)).map(fulfilled);
        for (const picks of steps) {
          const valuesAt = (at: number) => picks.map((pick) => chart.rows[pick % chart.rows.length]![at]!);
          const where = dimensions.map((_, at) => filterOfValues(chart.columns[at]!, valuesAt(at)));
          const all = requests.map((one) => ({ ...one, ...brushing(dimensions, where, others) }));
          const unbrushed = all.map(({ brush, ...rest }) => rest);
          expect(await run(data, all)).toEqual(await run(plain, unbrushed));
          await built();
        }
      }),
      { seed, numRuns, endOnFailure: true },
    );
    expect(data.statements.filter(({ path }) => path === "cube").length).toBeGreaterThan(numRuns / 2);
    expect(data.statements.filter(({ path }) => path === "fallback")).toEqual([]);
    expect(plain.statements.filter(({ path }) => path === "cube")).toEqual([]);
  });

  const sumOf = (column: string): Ask => ({ measures: [{ op: "sum", column }] });
  const [tenths, months] = [
    { column: "price", bin: 0.1 },
    { column: "time", grain: "month" },
  ] as const;

  it.each([
    ["cube", sumOf("whole"), tenths, { gte: 0.3, lt: 0.7 }],
    ["cube", sumOf("whole"), { column: "price", bin: "auto" }, { gte: -0.5, lt: 1 }],
    ["cube", sumOf("price"), months, { gte: "2021-02-01" }],
    ["plain", sumOf("whole"), tenths, { gte: 0.35 }],
    ["plain", sumOf("whole"), tenths, { lte: 0.3 }],
    ["plain", sumOf("whole"), tenths, { lt: 1e15 }],
    ["plain", sumOf("price"), months, { gte: "2021-01-04" }],
    ["plain", sumOf("price"), { column: "time", grain: "week" }, { gte: "2021-01-03" }],
    ["plain", sumOf("float"), tenths, { gte: 0.3 }],
    ["plain", { measures: [{ op: "median", column: "whole" }] }, tenths, { gte: 0.3 }],
  ] as Array<[string, Ask, Dimension, Omit<Filter, "column">]>)(
    "takes the %s path for %j by %j with %j",
    async (path, query, by, where) => {
      await step(data, query, by, { in: [null] });
      const rows = await plain.rows(query, { context: [{ column: by.column, ...where }] });
      expect(await step(data, query, by, where)).toEqual({ rows, path });
    },
  );
});

describe("a cube", () => {
  const numbers = (count: number) => parquetOf(`SELECT range % 10 AS n, range AS id FROM range(${count})`);
  const [all, n] = [{ measures: [COUNT] }, { column: "n" }];

  it("serves neither another scope nor changed rows", async () => {
    const file = await numbers(100);
    const data = await open({ file, scope });
    const user = { id: "bo", scope: [{ column: "n", in: [1, 2] }] };
    await step(data, all, n, { lt: 1 });
    expect(await step(data, all, n, { lt: 2 })).toEqual({ rows: [[20]], path: "cube" });
    expect(await step(data, all, n, { lt: 2 }, { user })).toEqual({ rows: [[10]], path: "plain" });
    expect(await step(data, all, n, { lt: 9 }, { user })).toEqual({ rows: [[20]], path: "cube" });

    copyFileSync(await numbers(200), file);
    await data.engine.refresh();
    expect(await step(data, all, n, { lt: 3 })).toEqual({ rows: [[60]], path: "plain" });
    expect(await step(data, all, n, { lt: 4 })).toEqual({ rows: [[80]], path: "cube" });
  });

  it("goes with the rows whose dictionary it uses", async () => {
    const data = await open({ file: await parquetOf("SELECT 'w' || range % 10 AS word FROM range(100)") });
    const word = { column: "word" };
    const read = vi.spyOn(DuckDb.prototype, "read");
    await step(data, { ...all, dimensions: [word] }, word, { in: ["w1"] });
    expect(await step(data, { ...all, dimensions: [word] }, word, { in: ["w2"] })).toEqual({
      rows: [["w2", 10]],
      path: "cube",
    });
    await data.engine.refresh();
    const tables = { text: "SELECT table_name FROM duckdb_tables()", values: [] };
    const budget = { signal: new AbortController().signal, deadline: Number.POSITIVE_INFINITY };
    const database = read.mock.contexts.at(-1) as DuckDb;
    await vi.waitFor(async () => expect(await database.read(tables, budget)).toEqual([["data"]]), { timeout: 15_000 });
    expect(data.logs).toEqual([]);
  });

  it("is not kept if it is too large", async () => {
    const data = await open({ file: await numbers(100_000) });
    const measures = Array.from({ length: 12 }, (_, at) => ({ ...COUNT, as: `m${at}`, where: [{ ...n, gte: at }] }));
    const by = { column: "id", bin: 1 };
    await step(data, { measures }, by, { lt: 10 });
    const { rows, path } = await step(data, { measures }, by, { lt: 99_990 });
    expect([rows[0]?.[0], path]).toEqual([99_990, "plain"]);
  });
});
