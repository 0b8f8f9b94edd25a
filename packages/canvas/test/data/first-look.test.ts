import { describe, expect, it, onTestFinished } from "vitest";
import { checkDatasets, datasetsAt } from "../../src/server/data/first-look/index.ts";
import { createCanvasServer } from "../../src/server/index.ts";
import { ANA, BACKENDS, fileWith, POSTGRES, postgresSchema } from "./support.ts";

describe("datasets from what a person types", () => {
  it("have valid and distinct names", async () => {
    const datasets = await datasetsAt([
      "a/Sales 2024.CSV",
      "b/sales-2024.json",
      "sales_2024_2.csv",
      "Köln.csv",
      "$.csv",
    ]);
    expect(Object.keys(datasets)).toEqual(["sales_2024", "sales_2024_3", "sales_2024_2", "köln", "data"]);
  });

  it.each([
    "postgres://me:hunter2#1@127.0.0.1/db#t",
    "postgres://me:1/hunter2@127.0.0.1/db#t",
    "mysql://me:hunter2@127.0.0.1/db",
    "password=hunter2",
  ])("refuse %s without quoting it", async (place) => {
    await expect(datasetsAt([place])).rejects.toThrow(/^(?!.*hunter2).*host\/database#orders/);
  });

  it.skipIf(!POSTGRES)("may be tables, which are listed when none is named", async () => {
    const { schema, pool } = await postgresSchema();
    await pool.query('CREATE TABLE "Some rows" AS SELECT 1 AS n');
    const address = new URL(POSTGRES);
    address.searchParams.set("options", `-csearch_path=${schema}`);
    const message = await datasetsAt([address.href]).catch((error) => error.message);
    expect(message).toMatch(/It has: .*Some rows/);
    expect(message).not.toContain(address.password || "@");
    const datasets = await datasetsAt([`${address}#Some rows`]);
    expect([Object.keys(datasets), await checkDatasets(datasets)]).toEqual([
      ["some_rows"],
      ["1 row\n  n: number, 1 to 1, sum 1"],
    ]);
  });
});

describe.each(BACKENDS)("a report from $backend", ({ skip, sourceOf }) => {
  it.skipIf(skip)("adds floats exactly, so their order does not matter", async () => {
    const data =
      await sourceOf(`SELECT CAST(x AS DOUBLE PRECISION) AS x, CAST(x AS DOUBLE PRECISION) * 1e200 AS huge, word, ok
      FROM (VALUES ('1e16', 'b', TRUE), ('0.1', 'B', FALSE), ('-1e16', NULL, TRUE), ('0.2', 'a', NULL)) AS t(x, word, ok)`);
    const [report = ""] = await checkDatasets({ data });
    expect(report.split("\n")).toEqual([
      "4 rows",
      expect.stringMatching(/^ {2}huge: number, .* sum 3\.0+e\+199$/),
      "  ok: boolean, 2 true, 1 false, 1 missing",
      '  word: string, "B" to "b", 3 distinct, 1 missing',
      "  x: number, -10000000000000000 to 10000000000000000, sum 0.3",
    ]);
  });
});

it("drafts a dashboard that works, and adds up no ids or years", async () => {
  const lines = Array.from(
    { length: 28 },
    (_, i) => `${i * 7},${2020 + (i % 3)},2024-02-${i + 1},${"NS"[i % 2]},${i}.5,${i % 5}`,
  );
  const datasets = {
    sales: { file: fileWith("a.csv", ["orderId,year,day,region,amount,rating", ...lines].join("\n")) },
    empty: { file: fileWith("a.csv", "a,b\n") },
    counts: { file: fileWith("a.csv", ["count", ...lines.map((_, i) => i * i)].join("\n")) },
  };
  const canvas = await createCanvasServer({ identify: () => ANA, datasets, database: ":memory:" });
  onTestFinished(() => canvas.close());
  const drafts = await Promise.all([undefined, "empty", "counts"].map((name) => canvas.starterDashboard(ANA, name)));
  const outline = drafts[0]?.widgets.map(({ type, query }) =>
    [type, query?.dimensions?.[0]?.column, query?.measures?.[0]?.op, query?.measures?.[0]?.column]
      .filter(Boolean)
      .join(" "),
  );
  expect(outline).toEqual([
    "kpi count",
    "kpi sum amount",
    "kpi avg rating",
    "line day sum amount",
    "bar region sum amount",
    "histogram amount count",
    "table",
  ]);
  for (const draft of drafts) {
    const { dashboardId } = await canvas.as(ANA).canvas_create(draft);
    const { widgets } = await canvas.as(ANA).canvas_query_data({ dashboardId });
    expect(widgets.map(({ id, error }) => error ?? id)).toEqual(draft.widgets.map(({ id }) => id));
  }
});
