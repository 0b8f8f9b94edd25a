import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { actionClient } from "@oriel/app-kit/client";
import { afterAll, beforeAll, onTestFinished, vi } from "vitest";
import type { CanvasApi, CanvasHost, CanvasIntent } from "../hosts/canvas-host.ts";
import type { NewWidget } from "../model/edit.ts";
import { type CanvasServer, createCanvasServer } from "../server/index.ts";
import { CanvasSession } from "./canvas-session.ts";
import type { CanvasState } from "./state.ts";

export const SALES = `region,product,amount,day
north,tea,10,2024-01-01
north,coffee,20,2024-01-02
south,tea,30,2024-02-01
south,coffee,40,2024-02-02
east,tea,50,2024-03-01
`;

const total = { dataset: "sales", measures: [{ op: "sum" as const, column: "amount" }] };

export const WIDGETS: NewWidget[] = [
  { id: "total", type: "kpi", query: total },
  { id: "regions", type: "bar", title: "Regions", query: { ...total, dimensions: [{ column: "region" }] } },
  {
    id: "rows",
    type: "table",
    options: { pageSize: 2 },
    query: { dataset: "sales", columns: ["amount"], sort: [{ by: "amount" }] },
  },
  { id: "note", type: "text", text: "Sales" },
];

export const regionIs = (...regions: string[]) => [{ column: "region", in: regions }];

interface Call {
  name: string;
  input: any;
  signal?: AbortSignal;
}

/** Stands between the session and the server. `send` makes the real call. */
export type Network = (call: Call, send: () => Promise<unknown>) => Promise<unknown>;

/** A real server over a small file, for all the tests of a file. */
export function useServer() {
  const rig = {} as { server: CanvasServer; api: CanvasApi; file: string };
  beforeAll(async () => {
    rig.file = join(await mkdtemp(join(tmpdir(), "oriel-session-")), "sales.csv");
    await writeFile(rig.file, SALES);
    rig.server = await createCanvasServer({
      identify: () => null,
      database: ":memory:",
      datasets: { sales: { file: rig.file } },
    });
    rig.api = rig.server.as({ id: "analyst", name: "Analyst" });
  });
  afterAll(async () => {
    await rig.server.close();
    await rm(join(rig.file, ".."), { recursive: true });
  });
  return rig;
}

export async function createDashboard(api: CanvasApi, widgets = WIDGETS): Promise<string> {
  const variables = [{ id: "product", type: "multiSelect" as const, dataset: "sales", column: "product" }];
  return (await api.canvas_create({ title: "Sales", widgets, variables })).dashboardId;
}

/** A started session, on a host that records all that reaches it. */
export function startSession(api: CanvasApi, dashboardId: string, first: Network = (_, send) => send()) {
  const calls: Call[] = [];
  const contexts: string[] = [];
  const intents: CanvasIntent[] = [];
  const link = { network: first };
  const host: CanvasHost = {
    api: actionClient((name, given, options) => {
      const call = { name, input: JSON.parse(JSON.stringify(given)), signal: options?.signal };
      calls.push(call);
      // The signal is not passed on, as some hosts deliver an answer that was cancelled.
      return link.network(call, async () => JSON.parse(JSON.stringify(await (api as any)[name](call.input))));
    }) as CanvasApi,
    watch: () => () => {},
    setContext: (text) => contexts.push(text),
    sendIntent: async (intent) => void intents.push(intent),
    openLink: async () => {},
  };
  const session = new CanvasSession(host, dashboardId);
  const stop = session.start();
  onTestFinished(stop);

  const until = (holds: (state: CanvasState) => unknown) =>
    vi.waitUntil(() => holds(session.getState()), { interval: 1, timeout: 10_000 });

  return {
    session,
    host,
    calls,
    contexts,
    intents,
    link,
    stop,
    until,
    ready: () => until(({ status }) => status === "ready"),
    dashboard: () => session.getState().dashboard!,
    rowsOf: (id: string) => session.getState().rows.get(id)!,
    sent: (name: string) => calls.filter((call) => call.name === name),

    /** Holds the next call of this name: its answer, or with `before` the call itself. */
    hold(name: string, { before = false } = {}) {
      const inner = link.network;
      let release = () => {};
      let arrive = () => {};
      const gate = new Promise<void>((resolve) => (release = resolve));
      const reached = new Promise<void>((resolve) => (arrive = resolve));
      let isSpent = false;
      link.network = async (call, send) => {
        if (isSpent || call.name !== name) return inner(call, send);
        isSpent = true;
        const answer = before ? undefined : await send();
        arrive();
        await gate;
        return answer ?? send();
      };
      return { release, reached };
    },
  };
}

export async function openSession(api: CanvasApi, widgets = WIDGETS) {
  const dashboardId = await createDashboard(api, widgets);
  const opened = startSession(api, dashboardId);
  await opened.ready();
  opened.calls.length = 0;
  return { ...opened, dashboardId };
}
