import { writeFile } from "node:fs/promises";
import { setImmediate as tick } from "node:timers/promises";
import { OrielError } from "@oriel/app-kit";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Cubes } from "../server/data/duckdb/cubes.ts";
import {
  createDashboard,
  type Network,
  openSession,
  regionIs,
  SALES,
  startSession,
  useServer,
  WIDGETS,
} from "./rig.test.support.ts";

const rig = useServer();

const working: Network = (_, send) => send();
const failing =
  (...names: string[]): Network =>
  (call, send) =>
    names.includes(call.name) ? Promise.reject(new OrielError("unreachable", "No connection.")) : send();
const askedFor = (calls: Array<{ input: any }>) => calls.map(({ input }) => input.widgets.map(({ id }: any) => id));

describe("opening", () => {
  test("the dashboard, its rows and the datasets are asked for at once, and only once", async () => {
    const opened = startSession(rig.api, await createDashboard(rig.api), async (_, send) => {
      await tick();
      return send();
    });
    await tick();
    const names = () => opened.calls.map(({ name }) => name).sort();
    expect(names()).toEqual(["canvas_describe_data", "canvas_get", "canvas_query_data"]);
    await opened.ready();
    expect(names()).toHaveLength(3);
    expect(opened.rowsOf("total").data?.total).toBe(150);
  });

  test("first rows that saw other filters than the dashboard has are not shown", async () => {
    const dashboardId = await createDashboard(rig.api);
    const filters = [{ source: "regions", where: regionIs("east") }];
    let early: Promise<unknown> | undefined;
    const opened = startSession(rig.api, dashboardId, async ({ name }, send) => {
      if (name === "canvas_query_data" && !early) {
        early = send();
        return early;
      }
      if (name === "canvas_get") await early?.then(() => rig.api.canvas_set_variables({ dashboardId, filters }));
      return send();
    });
    await opened.ready();
    expect(opened.rowsOf("total").data?.total).toBe(50);
  });

  test("a dashboard that does not exist fails with its code", async () => {
    const { session, until } = startSession(rig.api, "missing");
    await until(({ status }) => status === "failed");
    expect(session.getState().failure?.code).toBe("dashboard_not_found");
  });

  test("a session that is stopped and started again loads", async () => {
    const { session, stop, ready, rowsOf } = startSession(rig.api, await createDashboard(rig.api));
    stop();
    onTestFinished(session.start());
    await ready();
    expect(rowsOf("total").data?.total).toBe(150);
  });
});

describe("filters", () => {
  test("a click shows at once, and one request asks for only the other widgets", async () => {
    const { session, dashboard, rowsOf, ready, sent } = await openSession(rig.api);
    const before = { own: rowsOf("regions"), widgets: dashboard().widgets };
    session.setFilter("regions", regionIs("north"));
    expect(session.getState()).toMatchObject({ status: "updating", selectedId: "regions" });
    expect(dashboard().filters).toEqual([{ source: "regions", where: regionIs("north") }]);
    expect(rowsOf("total")).toMatchObject({ isPending: true, data: { total: 150 } });

    await ready();
    await session.refresh();
    expect(askedFor(sent("canvas_query_data"))).toEqual([["total", "rows"]]);
    expect(rowsOf("total").data?.total).toBe(30);
    expect(rowsOf("regions")).toBe(before.own);
    expect(dashboard().widgets).toBe(before.widgets);
  });

  test("rows do not wait for the store, and a refresh does not take the filter back", async () => {
    const { session, hold, until, ready, dashboard } = await openSession(rig.api);
    const read = hold("canvas_get");
    const refreshed = session.refresh();
    await read.reached;
    const store = hold("canvas_set_variables", { before: true });
    session.setFilter("regions", regionIs("east"));
    read.release();
    await until(({ rows }) => rows.get("total")?.data?.total === 50);
    expect(session.getState().status).toBe("updating");
    expect(dashboard().filters).toHaveLength(1);
    store.release();
    await Promise.all([refreshed, ready()]);
    expect(dashboard().filters).toHaveLength(1);
  });

  test("a slow answer is aborted, and never overwrites a newer one", async () => {
    const { session, hold, ready, rowsOf, sent } = await openSession(rig.api);
    const slow = hold("canvas_query_data");
    session.setFilter("regions", regionIs("north"));
    await slow.reached;
    session.setFilter("regions", regionIs("south"));
    await ready();
    slow.release();
    await tick();
    expect(sent("canvas_query_data").map(({ signal }) => signal?.aborted)).toEqual([true, false]);
    expect(rowsOf("total").data?.total).toBe(70);
  });

  test("a filter that cannot be stored is taken back, and reported", async () => {
    const { session, link, until, ready, dashboard, rowsOf } = await openSession(rig.api);
    link.network = failing("canvas_set_variables");
    session.setFilter("regions", regionIs("north"));
    await until(({ notice }) => notice);
    await ready();
    expect(session.getState().notice).toMatchObject({
      text: "The filter was not kept. No connection.",
      isError: true,
      action: { label: "Try again" },
    });
    expect(dashboard().filters).toEqual([]);
    expect(rowsOf("total").data?.total).toBe(150);
  });

  test("a table goes back to its first page, and keeps its order", async () => {
    const { session, ready, rowsOf } = await openSession(rig.api);
    const sort = [{ by: "amount", descending: true }];
    session.setView("rows", { page: 1, sort });
    await ready();
    expect(rowsOf("rows").data?.rows).toEqual([[30], [20]]);
    session.setFilter("product", [{ column: "product", in: ["tea"] }]);
    await ready();
    expect(rowsOf("rows")).toMatchObject({ view: { sort }, data: { rows: [[50], [30]], page: { index: 0 } } });
  });
});

describe("refreshing", () => {
  test("a move needs no rows, a new query needs its own, and new data needs all", async () => {
    const { session, dashboardId, sent, ready, rowsOf } = await openSession(rig.api);
    await rig.api.canvas_edit({ dashboardId, revision: 1, update: [{ id: "total", layout: { h: 4 } }] });
    await session.refresh();
    expect(sent("canvas_get")[0]?.input.known).toMatchObject({ revision: 1 });
    expect(sent("canvas_query_data")).toEqual([]);

    const query = { dataset: "sales", measures: [{ op: "count" as const }] };
    await rig.api.canvas_edit({ dashboardId, revision: 2, update: [{ id: "total", query }] });
    await session.refresh();
    await ready();
    onTestFinished(() => writeFile(rig.file, SALES).then(() => rig.server.dataChanged()));
    await writeFile(rig.file, `${SALES}west,tea,60,2024-03-02\n`);
    await rig.server.dataChanged();
    await session.refresh();
    await ready();
    expect(askedFor(sent("canvas_query_data"))).toEqual([["total"], ["total", "regions", "rows"]]);
    expect(rowsOf("total").data?.total).toBe(6);
  });

  test("a lost connection keeps the dashboard, and what failed with it heals by itself", async () => {
    const { session, link, until, rowsOf } = await openSession(rig.api);
    link.network = failing("canvas_get", "canvas_query_data");
    session.setView("rows", { page: 1 });
    await session.refresh();
    expect(session.getState()).toMatchObject({ status: "ready", failure: { code: "unreachable" } });
    expect([rowsOf("rows").error?.message, rowsOf("total").data?.total]).toEqual(["No connection.", 150]);

    link.network = working;
    await until(({ failure, rows }) => !failure && rows.get("rows")?.data);
    expect(rowsOf("rows").data?.rows).toEqual([[30], [40]]);
  });
});

describe("edits", () => {
  test("edits show at once, and go one at a time with the revision that the last one made", async () => {
    const { session, dashboard, sent, ready, rowsOf } = await openSession(rig.api);
    session.setFilter("regions", regionIs("north"));
    void session.edit({ title: "Renamed" });
    void session.edit({ remove: ["regions"] });
    expect(dashboard()).toMatchObject({ title: "Renamed", filters: [], canUndo: true });
    session.travel("undo");
    await ready();
    expect(sent("canvas_edit").map(({ input }) => input.revision)).toEqual([1, 2, 3]);
    expect(dashboard()).toMatchObject({ title: "Renamed", revision: 4, canRedo: true });
    expect(rowsOf("regions").data?.rows).toHaveLength(3);
  });

  test("more quick undos than there are steps stop at the first revision, with no complaint", async () => {
    const { session, dashboard, ready } = await openSession(rig.api);
    await session.edit({ title: "Renamed" });
    for (const history of ["undo", "undo", "undo", "redo"] as const) session.travel(history);
    await ready();
    expect([dashboard().title, dashboard().revision, session.getState().notice]).toEqual(["Renamed", 4, undefined]);
  });

  test("a stale edit, and those behind it, leave the other person's work alone and say so", async () => {
    const { session, dashboardId, dashboard } = await openSession(rig.api);
    await rig.api.canvas_edit({ dashboardId, revision: 1, title: "Theirs" });
    await Promise.all([session.edit({ remove: ["note"] }), session.edit({ title: "Mine" })]);
    expect(dashboard()).toMatchObject({ title: "Theirs", revision: 2 });
    expect(dashboard().widgets).toHaveLength(4);
    expect(session.getState().notice?.text).toMatch(/^Someone else changed this dashboard/);
  });

  test("a form's edit rejects with the server's reason, and shows nothing", async () => {
    const { session, dashboard } = await openSession(rig.api);
    const saving = session.save({
      add: [{ id: "bad", type: "table", query: { dataset: "sales", columns: ["nope"] } }],
    });
    expect(dashboard().widgets).toHaveLength(4);
    await expect(saving).rejects.toThrow(/nope/);
  });

  test("an edit that was stored stays when it cannot be read back", async () => {
    const { session, link, dashboard } = await openSession(rig.api);
    link.network = failing("canvas_get");
    await session.edit({ title: "One" });
    await session.edit({ title: "Two" });
    expect(dashboard()).toMatchObject({ title: "Two", revision: 3 });
  });
});

test("a brush asks for one step at a time, skips to the newest, and is stored only where it ends", async () => {
  // Another test's answers must not be in the cache.
  const query = { dataset: "sales", measures: [{ op: "sum" as const, column: "amount", as: "dragged" }] };
  const widgets = WIDGETS.map((widget) => (widget.id === "total" ? { ...widget, query } : widget));
  const { session, sent, hold, ready, until, rowsOf, dashboard } = await openSession(rig.api, widgets);
  const build = vi.spyOn(Cubes.prototype, "build");
  const first = hold("canvas_query_data");
  for (const region of ["north", "east", "south"]) session.brush("regions", regionIs(region));
  await first.reached;
  expect(build).toHaveBeenCalledOnce();
  expect(sent("canvas_query_data").map(({ signal }) => signal?.aborted)).toEqual([false]);
  first.release();
  await until(() => rowsOf("total").data?.total === 70);
  expect(dashboard().filters).toEqual([]);

  session.brush("regions", undefined);
  await until(() => rowsOf("total").data?.total === 150);
  session.brush("regions", regionIs("east"));
  session.setFilter("regions", regionIs("east"));
  await ready();
  const steps = sent("canvas_query_data").map(({ input }) => [input.brush, input.filters[0]?.where[0].in[0]]);
  expect(steps).toEqual([
    ["regions", "north"],
    ["regions", "south"],
    [undefined, undefined],
    ["regions", "east"],
  ]);
  expect(sent("canvas_set_variables")).toHaveLength(1);
});
