import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import type { NewWidget } from "@oriel/canvas/server";
import express from "express";
import { postTo } from "../../clients/post.ts";
import { ORIEL } from "../../oriel-command.ts";
import type { Scope } from "../../row.ts";
import { listen } from "../../services/listen.ts";
import { withDuckDb } from "../../with-duckdb.ts";
import { ANALYST, canvasOver } from "../canvas-filter.ts";
import { tenfold } from "./tenfold.ts";

const KINDS = ["hash(i, #) % 1000", "'Label ' || hash(i, #) % 50", "DATE '2024-01-01' + (hash(i, #) % 400)::INTEGER"];
const WIDE_ROWS = 10_000;
const ORDERS_EACH = 4;

async function csvOf({ directory }: Scope, name: string, columns: string[], rows: number): Promise<string> {
  const file = join(directory, `${name}.csv`);
  await withDuckDb((ask) => ask(`COPY (SELECT ${columns} FROM range(${rows}) AS numbers(i)) TO '${file}'`));
  return file;
}

const wideFile = tenfold({
  id: "columns",
  title: (size) => `\`oriel serve --check\` on 10,000 rows of ${size} columns`,
  usual: 30,
  samples: 2,
  warmUps: 0,
  setUp: async (scope) => async (count) => {
    const columns = Array.from({ length: count }, (_, at) => `${KINDS[at % 3]?.replace("#", `${at}`)} AS field${at}`);
    const file = await csvOf(scope, `wide-${count}`, columns, WIDE_ROWS);
    return async () => {
      const started = performance.now();
      const { stdout } = await promisify(execFile)(process.execPath, [ORIEL, "serve", "--data", file, "--check"]);
      const elapsed = performance.now() - started;
      assert.equal(stdout.match(/field\d+: /g)?.length, count);
      return elapsed;
    };
  },
});

type Call = (input: Record<string, unknown>) => Promise<unknown>;
const TOOL = "canvas_query_data";

const CALLERS: Record<"REST" | "MCP", (url: string, scope: Scope) => Promise<Call>> = {
  REST: async (url) => async (input) => json(await postTo(`${url}/actions/${TOOL}`, input, {})),
  async MCP(url, scope) {
    const client = new Client({ name: "bench", version: "1.0.0" }, { versionNegotiation: { mode: "auto" } });
    await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp`)));
    scope.defer(() => client.close());
    return async (input) => (await client.callTool({ name: TOOL, arguments: input })).structuredContent;
  },
};

const byCustomer = { dataset: "orders", dimensions: [{ column: "customer" }], measures: [{ op: "count" as const }] };
const WIDGETS = [
  { id: "kpi", type: "kpi", query: { dataset: "orders", measures: [{ op: "countDistinct", column: "customer" }] } },
  { id: "bar", type: "bar", query: { ...byCustomer, sort: [{ by: "count", descending: true }], limit: 10 } },
  { id: "groups", type: "table", query: byCustomer },
  { id: "rows", type: "table", query: { dataset: "orders", columns: ["customer", "place"] } },
] satisfies NewWidget[];

const manyLabels = (over: keyof typeof CALLERS) =>
  tenfold({
    id: `labels-${over.toLowerCase()}`,
    title: (size) => `A new filter over ${over} on four widgets by customer, with ${size} customers`,
    usual: 25_000,
    samples: 10,
    warmUps: 3,
    setUp: async (scope) => async (count) => {
      const columns = [`'Customer ' || md5((i // ${ORDERS_EACH})::TEXT) AS customer`, `i // ${ORDERS_EACH} AS place`];
      const file = await csvOf(scope, `orders-${count}`, columns, ORDERS_EACH * count);
      const canvas = await canvasOver({ orders: { file } }, scope);
      const { url, close } = await listen(express().use(canvas.express()));
      scope.defer(close);
      const call = await CALLERS[over](`${url}/api/canvas`, scope);
      const variables = [{ id: "from", type: "numberRange" as const, dataset: "orders", column: "place" }];
      const { dashboardId } = await canvas.as(ANALYST).canvas_create({ title: "Orders", widgets: WIDGETS, variables });
      let gte = 0;
      return async () => {
        const filters = [{ source: "from", where: [{ column: "place", gte: ++gte }] }];
        const started = performance.now();
        const { widgets } = (await call({ dashboardId, filters })) as { widgets: Array<{ data?: { rows: unknown } }> };
        const elapsed = performance.now() - started;
        assert.deepEqual(widgets[0]?.data?.rows, [[count - gte]]);
        assert(widgets.every(({ data }) => data));
        return elapsed;
      };
    },
  });

export const dataRows = [wideFile, manyLabels("REST"), manyLabels("MCP")];
