import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { filterOfValue } from "../../src/model/marks.ts";
import type { Filter } from "../../src/model/query.ts";
import type { DatasetConfig } from "../../src/server/data/index.ts";
import { COLUMNS, dimension, filter, request, row, selectOf } from "./arbitraries.ts";
import { evaluate, where } from "./reference.ts";
import { BACKENDS, COUNT, fulfilled, type Opened, open } from "./support.ts";

const seed = Number(process.env.ORIEL_TEST_SEED ?? 1);
const numRuns = Number(process.env.ORIEL_TEST_RUNS ?? 100);
const ROWS = fc.sample(row, { seed, numRuns: 150 });
const columns = Object.entries(COLUMNS);

const SELECT = selectOf(ROWS);

const SOURCES = [
  ...BACKENDS,
  {
    backend: "a function",
    skip: false,
    sourceOf: async (): Promise<DatasetConfig> => ({
      rows: () => ROWS,
      columns: Object.fromEntries(columns.map(([name, { type }]) => [name, { type }])),
    }),
  },
];

for (const { backend, skip, sourceOf } of SOURCES) {
  describe.skipIf(skip)(`random queries on ${backend}`, () => {
    let data: Opened;

    beforeAll(async () => {
      const scope = ({ user }: any): Filter[] | "all" => user.scope ?? "all";
      data = await open({ ...(await sourceOf(SELECT)), scope });
    });

    it("give what a plain evaluation in memory gives, alone and when they share a scan", async () => {
      const batch = fc.array(request, { minLength: 1, maxLength: 6 });
      const scopes = fc.option(fc.constantFrom(...fc.sample(filter, { seed, numRuns: 4 })), { freq: 2 });
      await fc.assert(
        fc.asyncProperty(batch, fc.array(filter, { maxLength: 1 }), scopes, async (asked, context, scope) => {
          const requests = asked.map((one) => ({ ...one, context }));
          const user = { id: "ana", scope: scope && [scope] };
          const outcomes = await data.engine.run(user, requests, new AbortController().signal);
          expect(data.logs.splice(0)).toEqual([]);
          for (const [index, { rows, truncated, totalRows }] of outcomes.map(fulfilled).entries()) {
            const expected = evaluate(where(ROWS, user.scope ?? []), requests[index]!);
            const near = expected.rows.map((values) =>
              values.map((value) => (typeof value === "number" ? expect.closeTo(value, 9) : value)),
            );
            expect({ rows, truncated, totalRows }, JSON.stringify([requests[index], scope])).toEqual({
              ...expected,
              rows: near,
            });
          }
        }),
        // Shrinking a whole batch takes minutes, so the failing request is named instead.
        { seed, numRuns, endOnFailure: true },
      );
      const shared = data.statements.filter(({ path, answers }) => path === "shared" && answers > 1);
      expect(shared.length).toBeGreaterThan(numRuns / 10);
      expect(data.statements.filter(({ path }) => path === "fallback")).toEqual([]);
    });

    it("give marks whose filters select exactly the rows that they count", async () => {
      await fc.assert(
        fc.asyncProperty(dimension, async (one) => {
          const { columns: found, rows } = await data.table({ dimensions: [one], measures: [COUNT], limit: 20 });
          const measures = rows.map(([value], at) => ({
            ...COUNT,
            as: `n${at}`,
            where: [filterOfValue(found[0]!, value!)],
          }));
          expect(await data.rows({ measures })).toEqual([rows.map(([, count]) => count)]);
        }),
        { seed, numRuns: Math.ceil(numRuns / 4) },
      );
    });
  });
}
