import { writeFileSync } from "node:fs";
import fc from "fast-check";
import { afterEach, beforeEach, expect, test } from "vitest";
import { z } from "zod";
import { withDatabase } from "../../runtime/test/support/database.ts";
import { SALES, SALES_BOARD, startSales } from "./support/sales.ts";

let sales: Awaited<ReturnType<typeof startSales>>;
const as = (id = "ada") => sales.canvas.as({ id });
const read = async (dashboardId, id?) => (await as(id).canvas_get({ dashboardId })).dashboard;
const figures = async (dashboardId, input = {}, id?) => {
  const { widgets } = await as(id).canvas_query_data({ dashboardId, ...input });
  return Object.fromEntries(widgets.map((widget) => [widget.id, widget.data ?? widget.error]));
};
const inNorth = { source: "regions", where: [{ column: "region", in: ["North"] }] };

beforeEach(async () => {
  const gauge = { description: "One measure against a target.", options: z.strictObject({ target: z.number() }) };
  sales = await startSales({ widgets: { gauge } });
});
afterEach(() => sales.close());

test("an agent finishes a dashboard in one call: a heading, four KPIs in a row, a trend and a shared date filter", async () => {
  const kpi = (op) => ({ id: op, type: "kpi", query: { dataset: "sales", measures: [{ op, column: "amount" }] } });
  const { dashboardId } = await as().canvas_create({
    title: "Overview",
    widgets: [
      { id: "heading", type: "text", text: "# Sales" },
      ...["sum", "avg", "min", "max"].map(kpi),
      { id: "trend", type: "line", query: SALES_BOARD.widgets[0].query, layout: { w: 12 } },
    ],
    variables: [{ id: "period", type: "dateRange", dataset: "sales", column: "day" }],
    filters: [{ source: "period", where: [{ column: "day", gte: "2024-02-01", lte: "2024-04-05" }] }],
  });
  const places = (await read(dashboardId)).widgets.map(({ id, layout }) => `${id} ${layout.x},${layout.y}`);
  expect(places).toEqual(["heading 0,0", "sum 0,1", "avg 3,1", "min 6,1", "max 9,1", "trend 0,4"]);
  const { sum, avg, min, max, trend } = await figures(dashboardId);
  expect([sum.total, avg.total, min.total, max.total]).toEqual([120, 40, 30, 50]);
  expect(trend.rows).toEqual([
    ["2024-02-01", 70],
    ["2024-03-01", 0],
    ["2024-04-01", 50],
  ]);
});

test("among 50 tiles that the person has reordered, the agent renames one by id, and that can be undone", async () => {
  const tile = (n) => ({
    id: `t${n}`,
    type: "kpi",
    title: `Tile ${n}`,
    query: { dataset: "sales", measures: [{ op: "count" }] },
  });
  const { dashboardId, text } = await as().canvas_create({
    title: "Wall",
    widgets: Array.from({ length: 50 }, (_, n) => tile(n)),
  });
  expect(text.length).toBeLessThan(4000);
  await as().canvas_edit({ dashboardId, revision: 1, update: [{ id: "t49", layout: { x: 0, y: 0 } }] });
  const moved = await read(dashboardId);
  expect(moved.widgets[0].id).toBe("t49");

  const update = [{ id: "t7", title: "Renamed" }];
  const refusal = await as()
    .canvas_edit({ dashboardId, revision: 1, update })
    .catch((error) => error);
  expect(refusal).toMatchObject({ code: "stale_revision", status: 409 });
  expect(refusal.message).toMatch(/revision 2\)\.\n.*\n- t49: kpi "Tile 49"/);

  await as().canvas_edit({ dashboardId, revision: 2, update });
  const renamed = moved.widgets.map((widget) => (widget.id === "t7" ? { ...widget, title: "Renamed" } : widget));
  expect((await read(dashboardId)).widgets).toEqual(renamed);
  await as().canvas_edit({ dashboardId, revision: 3, history: "undo" });
  expect(await read(dashboardId)).toMatchObject({ revision: 4, widgets: moved.widgets, canRedo: true });
});

test("any run of edits, undos and redos behaves like a plain list of states", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom("edit", "undo", "redo"), { maxLength: 20 }), async (steps) => {
      let { dashboardId, revision } = await as().canvas_create({ title: "0" });
      const titles = ["0"];
      let at = 0;
      for (const step of steps) {
        const possible = step === "edit" || titles[at + (step === "undo" ? -1 : 1)] !== undefined;
        const change = step === "edit" ? { title: `${revision}` } : { history: step };
        const editing = as().canvas_edit({ dashboardId, revision, ...change });
        if (!possible) {
          await expect(editing).rejects.toThrow(`nothing to ${step}`);
          continue;
        }
        if (step === "edit") titles.splice(at + 1, titles.length, `${revision}`);
        at += step === "undo" ? -1 : 1;
        ({ revision } = await editing);
        expect(await read(dashboardId)).toMatchObject({
          title: titles[at],
          canUndo: at > 0,
          canRedo: at < titles.length - 1,
        });
      }
    }),
    { seed: 1, numRuns: 25 },
  );
});

test("of two edits of one revision exactly one is kept, and a click beside them is not lost", async () => {
  const { dashboardId } = await as().canvas_create(SALES_BOARD);
  const [first, second, click] = await Promise.allSettled([
    as().canvas_edit({ dashboardId, revision: 1, title: "One" }),
    as().canvas_edit({ dashboardId, revision: 1, title: "Two" }),
    as().canvas_set_variables({ dashboardId, filters: [inNorth] }),
  ]);
  expect([first.status, second.status].sort()).toEqual(["fulfilled", "rejected"]);
  expect(click.status).toBe("fulfilled");
  const title = first.status === "fulfilled" ? "One" : "Two";
  expect(await read(dashboardId)).toMatchObject({ title, revision: 2, filters: [inNorth] });
});

test("a click filters the other widgets, makes no revision, and goes when its widget is regrouped", async () => {
  const { dashboardId } = await as().canvas_create(SALES_BOARD);
  await as().canvas_set_variables({ dashboardId, filters: [inNorth] });
  const { revenue, regions } = await figures(dashboardId);
  expect(revenue.total).toBe(90);
  expect(regions.rows).toHaveLength(3);

  await as().canvas_edit({ dashboardId, revision: 1, update: [{ id: "regions", title: "Regions" }] });
  expect((await read(dashboardId)).filters).toEqual([inNorth]);
  await as().canvas_edit({
    dashboardId,
    revision: 2,
    update: [{ id: "regions", query: SALES_BOARD.widgets[2].query }],
  });
  expect((await read(dashboardId)).filters).toEqual([]);
});

test("a variable's options follow the other filters and the search, but not its own choice", async () => {
  const { dashboardId } = await as().canvas_create(SALES_BOARD);
  const filters = [inNorth, { source: "product", where: [{ column: "product", in: ["Tea"] }] }];
  const ask = { dataset: "sales", column: "product", kind: "values" };
  const { values } = await as().canvas_options({ ...ask, within: { dashboardId, variableId: "product", filters } });
  expect(values).toEqual([
    { value: "Tea", count: 2 },
    { value: "Coffee", count: 1 },
  ]);
  expect((await as().canvas_options({ ...ask, search: "COC" })).values).toEqual([{ value: "Cocoa", count: 1 }]);
});

test.each([
  [{ add: [{ id: "x", type: "pie" }] }, /Widget "x".*no widget type "pie".*kpi, line.*gauge/],
  [{ add: [{ ...SALES_BOARD.widgets[1], id: "x", type: "heatmap" }] }, /needs two dimensions/],
  [
    { add: [{ id: "x", type: "table", query: { dataset: "sales", columns: ["price"] } }] },
    /Widget "x".*price.*amount/s,
  ],
  [{ add: [{ id: "x", type: "table", query: { dataset: "orders", columns: ["a"] } }] }, /orders.*sales/s],
  [{ add: [{ id: "x", type: "gauge", options: { target: "high" } }] }, /Widget "x".*target/],
  [{ add: [{ ...SALES_BOARD.widgets[1], id: "x", options: { stack: true } }] }, /stack.*stacked/],
  [{ add: [SALES_BOARD.widgets[0]] }, /"revenue" is taken/],
  [{ update: [{ id: "constructor", title: "x" }] }, /no widget "constructor".*revenue, regions, products/],
  [
    { variables: [{ id: "v", type: "dateRange", dataset: "sales", column: "amount" }] },
    /Variable "v".*it can use: day/,
  ],
  [{ filters: [{ source: "product", where: [{ column: "region", in: ["North"] }] }] }, /on the column "product"/],
  [{ restore: 7 }, /no revision 7/],
])("a bad batch changes nothing and says what would work: %j", async (bad, message) => {
  const { dashboardId } = await as().canvas_create(SALES_BOARD);
  await expect(as().canvas_edit({ dashboardId, revision: 1, title: "Changed", ...bad })).rejects.toThrow(message);
  expect(await read(dashboardId)).toMatchObject({ title: "Sales", revision: 1 });
});

test("no action reaches another user's dashboard", async () => {
  const { dashboardId } = await as().canvas_create(SALES_BOARD);
  const calls = {
    show_canvas: {},
    canvas_get: {},
    canvas_outline: { revision: 1 },
    canvas_query_data: {},
    canvas_export: { widgetId: "regions" },
    canvas_edit: { revision: 1, title: "Mine" },
    canvas_set_variables: { filters: [] },
    canvas_query: { dataset: "sales", measures: [{ op: "count" }] },
  };
  for (const [name, input] of Object.entries(calls)) {
    await expect(as("eve")[name]({ dashboardId, ...input })).rejects.toMatchObject({ status: 404 });
  }
  expect((await as("eve").canvas_list({})).dashboards).toEqual([]);
});

test("a row scope binds every way of reading, also straight after another user has read the same", async () => {
  const readAll = async (id) => {
    const { dashboardId } = await as(id).canvas_create(SALES_BOARD);
    const answers = await Promise.all([
      as(id).show_canvas({ dashboardId }),
      as(id).canvas_query_data({ dashboardId }),
      as(id).canvas_export({ dashboardId, widgetId: "regions" }),
      as(id).canvas_describe_data({}),
      as(id).canvas_options({ dataset: "sales", column: "region", kind: "values" }),
      as(id).canvas_query({ dataset: "sales", columns: ["region"] }),
    ]);
    return answers.map((answer) => JSON.stringify(answer).includes("South"));
  };
  expect(await readAll("ada")).not.toContain(false);
  expect(await readAll("north")).not.toContain(true);
});

test("dashboards, their filters and their revisions outlast a restart", async () => {
  const { dashboardId } = await as().canvas_create({ ...SALES_BOARD, filters: [inNorth] });
  await as().canvas_edit({ dashboardId, revision: 1, remove: ["products"], archived: true });
  await sales.restart();
  expect((await as().canvas_list({})).dashboards).toEqual([]);
  expect((await as().canvas_list({ archived: true })).dashboards).toMatchObject([{ id: dashboardId, widgetCount: 2 }]);
  await as().canvas_edit({ dashboardId, revision: 2, restore: 1 });
  expect(Object.keys(await figures(dashboardId))).toEqual(["revenue", "regions", "products"]);
  expect((await read(dashboardId)).filters).toEqual([inNorth]);
});

test("a widget whose column has gone fails alone, and blocks no edit of the others", async () => {
  const { dashboardId } = await as().canvas_create(SALES_BOARD);
  writeFileSync(sales.file, SALES.replace("region", "area"));
  await sales.restart();
  const { revenue, regions } = await figures(dashboardId);
  expect(revenue.total).toBe(210);
  expect(regions.message).toMatch(/region.*area/s);
  await as().canvas_edit({ dashboardId, revision: 1, update: [{ id: "revenue", title: "Takings" }] });
});

test("a table is sorted and paged on the server, within its own top rows, and a cut result says so", async () => {
  await sales.restart({ limits: { rows: 2, exportRows: 2 } });
  const query = { dataset: "sales", columns: ["amount"], sort: [{ by: "amount", descending: true }], limit: 5 };
  const widgets = [{ id: "top", type: "table", query }, SALES_BOARD.widgets[1]];
  const { dashboardId } = await as().canvas_create({ title: "T", widgets });
  const { top } = await figures(dashboardId, { widgets: [{ id: "top", sort: [{ by: "amount" }], page: 1 }] });
  expect(top).toMatchObject({ rows: [[40], [50]], totalRows: 5, page: { index: 1, size: 2 } });
  expect((await figures(dashboardId)).regions.truncated).toBe(true);
  expect(await as().canvas_export({ dashboardId, widgetId: "top" })).toMatchObject({ rows: 2, truncated: true });
  expect((await as().show_canvas({})).text).toContain("(Cut: 2 of more than 2 rows.)");
});

test("of several dashboards created at once, only those within the limit are stored", async () => {
  const database = sales.file.replace("sales.csv", "canvas.db");
  withDatabase(database, (it) =>
    it.exec(`with recursive n(i) as (select 1 union all select i + 1 from n where i < 999)
      insert into oriel_dashboards (id, owner_id, revision, filters_json, history_json, title, archived, widget_count, updated_at)
      select 'd' || i, 'ada', 1, '[]', '{}', '', 0, 0, 0 from n`),
  );
  const create = () => as().canvas_create({ title: "One more" });
  const results = await Promise.allSettled([create(), create(), create()]);
  expect(results.map((result: any) => result.reason?.code).sort()).toEqual(["too_many", "too_many", undefined]);
});
