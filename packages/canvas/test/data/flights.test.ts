import { createRequire } from "node:module";
import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import { beforeAll, describe, expect, it } from "vitest";
import type { Filter } from "../../src/model/query.ts";
import { type Ask, COUNT, fulfilled, type Opened, open } from "./support.ts";

const FLIGHTS = join(createRequire(import.meta.url).resolve("vega-datasets"), "../../data/flights-3m.parquet");
const DELAY = { op: "avg", column: "delay" } as const;
const BUSIEST = [{ by: "count", descending: true }];

const WIDGETS: Array<[Ask, string]> = [
  [
    { measures: [DELAY, { ...COUNT, where: [{ column: "delay", gt: 15 }], per: COUNT }] },
    "SELECT avg(delay), avg(CASE WHEN delay > 15 THEN 1 ELSE 0 END) FROM f",
  ],
  [
    { dimensions: [{ column: "date", grain: "week" }], measures: [{ op: "sum", column: "distance" }] },
    "SELECT strftime(date::DATE - (isodow(date) - 1)::INT, '%Y-%m-%d'), sum(distance) FROM f GROUP BY 1 ORDER BY 1",
  ],
  [
    { dimensions: [{ column: "origin" }], measures: [COUNT], sort: BUSIEST, limit: 10 },
    "SELECT origin, count(*) FROM f GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10",
  ],
  [
    { dimensions: [{ column: "delay", bin: 15 }], measures: [COUNT] },
    "SELECT delay - ((delay % 15) + 15) % 15, count(*) FROM f GROUP BY 1 ORDER BY 1",
  ],
  [
    { dimensions: (["weekday", "hour"] as const).map((part) => ({ column: "date", part })), measures: [DELAY] },
    "SELECT (dayofweek(date) + 6) % 7 + 1, hour(date), avg(delay) FROM f GROUP BY 1, 2 ORDER BY 1, 2",
  ],
  [
    {
      dimensions: [{ column: "destination" }],
      measures: [
        { op: "median", column: "delay" },
        { op: "countDistinct", column: "origin" },
      ],
    },
    "SELECT destination, median(delay), count(DISTINCT origin) FROM f GROUP BY 1 ORDER BY 1",
  ],
];

const FILTERS: Array<[Filter, string]> = [
  [{ column: "origin", in: ["ORD", "SFO"] }, "origin IN ('ORD', 'SFO')"],
  [{ column: "date", gte: "2001-02-10", lte: "2001-03-05" }, "date::DATE BETWEEN '2001-02-10' AND '2001-03-05'"],
  [{ column: "distance", gt: 150 }, "distance > 150"],
];

describe("three million flights", () => {
  let data: Opened;
  const queries = WIDGETS.map(([query]) => query);

  beforeAll(async () => {
    data = await open({ file: FLIGHTS });
  }, 60_000);

  it.each(FILTERS)("agree with SQL that was written apart, under %j", async (filter, condition) => {
    const instance = await DuckDBInstance.create();
    const connection = await instance.connect();
    await connection.run(`CREATE TABLE f AS FROM read_parquet($1) WHERE ${condition}`, [FLIGHTS]);
    const tables = (await data.settle(queries, { context: [filter] })).map(fulfilled);
    for (const [index, [, sql]] of WIDGETS.entries()) {
      const expected = (await connection.runAndReadAll(sql))
        .getRows()
        .map((row) => row.map((value) => (typeof value === "string" ? value : expect.closeTo(Number(value), 9))));
      expect(tables[index]!.rows).toEqual(expected);
    }
    connection.closeSync();
    instance.closeSync();
  });

  it("share one scan among the widgets, and read again only for a widget whose filters changed", async () => {
    const context = [{ column: "destination", in: ["SEA"] }];
    data.statements.length = 0;
    await data.settle(queries, { context });
    const paths = data.statements.splice(0).map(({ path, answers }) => `${path} ${answers}`);
    expect(paths.sort()).toEqual(["plain 1", "shared 5"]);

    await data.settle(queries.with(2, { ...queries[2], filters: [{ column: "delay", gt: 0 }] }), { context });
    expect(data.statements).toHaveLength(1);
  });

  it("keep the same automatic bins under a dashboard's filters", async () => {
    const query: Ask = { dimensions: [{ column: "distance", bin: "auto" }], measures: [COUNT] };
    const filters = [{ column: "distance", lt: 400 }];
    expect((await data.table(query)).columns[0]!.bin).toBe(100);
    expect((await data.table(query, { context: filters })).columns[0]!.bin).toBe(100);
    expect((await data.table({ ...query, filters })).columns[0]!.bin).toBe(10);
  });

  it("page plain rows, and count them all", async () => {
    const query = { columns: ["delay", "origin"], sort: [{ by: "delay", descending: true }] };
    const page = await data.table(query, { maxRows: 2, offset: 0 });
    expect(page).toMatchObject({ rows: [[1688, "HNL"], expect.anything()], totalRows: 3_000_000, truncated: false });
    expect(data.statements.findLast(({ text }) => text.includes("ORDER BY r0 DESC"))?.text).toContain(
      "CAST(r1 AS TEXT)",
    );
  });
});
