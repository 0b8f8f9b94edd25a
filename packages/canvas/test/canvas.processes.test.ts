import { once } from "node:events";
import { createServer } from "node:http";
import { setImmediate as tick } from "node:timers/promises";
import { OrielError } from "@oriel/app-kit";
import { createCanvasServer } from "@oriel/canvas/server";
import express from "express";
import fc from "fast-check";
import { io } from "socket.io-client";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { newSchema, POSTGRES } from "../../../tests/postgres.ts";
import { startSession } from "../src/session/rig.test.support.ts";

const ADA = { id: "ada" };
const logger = { info() {}, warn() {}, error() {} };
const TOTAL = { id: "total", type: "kpi", query: { dataset: "sales", measures: [{ op: "sum", column: "amount" }] } };
const soon = (check: () => unknown) => vi.waitFor(check, { timeout: 15_000, interval: 10 });

/** Canvases that start together on one schema. */
async function start(...names: string[]) {
  const schema = await newSchema();
  const rows = [{ amount: 1 }];
  const datasets = { sales: { rows: () => [...rows], columns: { amount: { type: "number" as const } } } };
  const all: any[] = await Promise.all(
    names.map((name) => createCanvasServer({ identify: () => ADA, database: schema.address(name), datasets, logger })),
  );
  onTestFinished(async () => {
    await Promise.all(all.map((canvas) => canvas.close()));
    await schema.drop();
  });
  return { schema, rows, all, apis: all.map((canvas) => canvas.as(ADA)) };
}

async function serve(canvas: any) {
  const server = createServer(express().use(canvas.express())).listen(0, "127.0.0.1");
  canvas.attach(server);
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${(server.address() as any).port}`;
  return {
    async ticket(dashboardId: string) {
      const init = { method: "POST", body: JSON.stringify({ dashboardId }) };
      return (await (await fetch(`${origin}/api/canvas/socket-ticket`, init)).json()).ticket;
    },
    open(ticket: string) {
      const options = { transports: ["websocket"], auth: { ticket }, forceNew: true, reconnection: false };
      const socket = io(origin, { path: "/api/canvas/socket", ...options });
      onTestFinished(() => void socket.close());
      return new Promise<any>((resolve, reject) =>
        socket.on("connect", () => resolve(socket)).on("connect_error", reject),
      );
    },
  };
}

describe.skipIf(!POSTGRES)("canvases on one PostgreSQL", () => {
  test("a ticket admits one socket anywhere, which hears of every process's edits, also after lost connections", async () => {
    const { schema, all, apis } = await start("a", "b", "worker");
    const [a, b] = [await serve(all[0]), await serve(all[1])];
    const { dashboardId } = await apis[0].canvas_create({ title: "Sales" });
    const ticket = await a.ticket(dashboardId);
    const outcomes = await Promise.allSettled([a.open(ticket), b.open(ticket), b.open(ticket)]);
    expect(outcomes.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected", "rejected"]);

    // As a page does, it reads at each notice, and at no other time.
    let title = "";
    (await b.open(await a.ticket(dashboardId))).on("changed", () =>
      apis[0].canvas_get({ dashboardId }).then(
        ({ dashboard }) => (title = dashboard.title),
        () => {},
      ),
    );
    for (const [index, wanted] of ["first", "second", "while B was cut off", "afterwards"].entries()) {
      if (index === 2) await schema.cut("b");
      await apis[2].canvas_edit({ dashboardId, revision: index + 1, title: wanted });
      await soon(() => expect(title).toBe(wanted));
    }
  });

  test("they give one starter, agree on the data's version, and all reload when one is told to", async () => {
    const { rows, all, apis } = await start("a", "b");
    const starters = await Promise.all(all.map((canvas) => canvas.giveStarterDashboards(ADA, ["sales"])));
    expect([starters[0], (await apis[0].canvas_list({})).total]).toEqual([starters[1], 1]);

    const { dashboardId } = await apis[0].canvas_create({ title: "Sales", widgets: [TOTAL] });
    const read = () => Promise.all(apis.map((api) => api.canvas_query_data({ dashboardId })));
    const before = await read();
    expect(before[0]).toEqual(before[1]);
    rows.push({ amount: 2 });
    await all[0].dataChanged();
    await soon(async () => {
      const [a, b] = await read();
      expect([b.widgets[0].data.total, b.dataVersion]).toEqual([3, a.dataVersion]);
      expect(b.dataVersion).not.toBe(before[1].dataVersion);
    });
  });

  test("of two tabs' and an agent's edits, over a bad network, each is stored once or reported", async () => {
    const { apis } = await start("a", "b");
    const step = fc.record({ who: fc.nat(2), waits: fc.boolean() });
    const fate = fc.constantFrom("arrives", "arrives", "is lost", "loses its answer");
    const seen = { stale: 0, retried: 0 };
    const property = fc.asyncProperty(
      fc.array(step, { minLength: 6, maxLength: 10 }),
      fc.array(fate, { minLength: 10, maxLength: 10 }),
      async (steps, givenFates) => {
        const fates = [...givenFates];
        const { dashboardId } = await apis[0].canvas_create({ title: "Notes" });
        let turn = 0;
        const anyProcess = () => apis[turn++ % 2];
        const tabs = [0, 1].map(() =>
          startSession(apis[0], dashboardId, async ({ name, input }) => {
            const next = name === "canvas_edit" ? fates.pop() : undefined;
            const answer = next === "is lost" ? undefined : await anyProcess()[name](input);
            if (next?.includes("los")) throw new OrielError("unreachable", "No connection.");
            return answer;
          }),
        );
        for (const tab of tabs) await tab.ready();

        /** Whether its author was left to believe that the note is stored. */
        async function add(who: number, id: string): Promise<boolean> {
          const edit = { add: [{ id, type: "text", text: id }] };
          const tab = tabs[who];
          if (!tab) {
            const { revision } = await anyProcess().canvas_outline({ dashboardId });
            return anyProcess()
              .canvas_edit({ dashboardId, revision, ...edit })
              .then(Boolean, () => false);
          }
          await tab.session.edit(edit);
          for (let notice = tab.session.getState().notice; notice; notice = tab.session.getState().notice) {
            expect(notice.isError).toBe(true);
            seen[notice.action ? "retried" : "stale"]++;
            if (!notice.action) return false;
            tab.session.notify(undefined);
            notice.action.run();
            await tab.ready();
            await tick();
          }
          return true;
        }

        const believed: string[] = [];
        const busy: Promise<unknown>[] = [];
        for (const [index, { who, waits }] of steps.entries()) {
          await busy[who];
          busy[who] = add(who, `n${index}`).then((isStored) => isStored && believed.push(`n${index}`));
          if (!waits) continue;
          await Promise.all(busy);
          for (const { session } of tabs) await session.refresh();
        }
        await Promise.all(busy);

        const { dashboard } = await apis[1].canvas_get({ dashboardId });
        expect(dashboard.widgets.map(({ id }) => id).sort()).toEqual(believed.sort());
        expect(dashboard.revision).toBe(1 + believed.length);
        for (const tab of tabs) {
          await tab.session.refresh();
          expect(tab.dashboard()).toEqual(dashboard);
          tab.stop();
        }
      },
    );
    await fc.assert(property, { seed: 9, numRuns: 12 });
    expect(Math.min(seen.stale, seen.retried)).toBeGreaterThan(0);
  });
});
