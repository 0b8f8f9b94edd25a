import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import { createCanvasServer } from "@oriel/canvas/server";
import type { Row, Scope } from "../row.ts";
import { withDuckDb } from "../with-duckdb.ts";

/** Each column of a table of sales: as a program writes it, and as a German spreadsheet does where that differs. */
const COLUMNS: Array<[name: string, plain: string, german?: string]> = [
  ["order_id", "100000 + i"],
  ["placed_at", "TIMESTAMP '2024-01-01' + to_seconds(i * 31)"],
  ["due", "DATE '2024-01-01' + (hash(i, 1) % 400)::INTEGER", "strftime(#, '%d.%m.%Y')"],
  ["region", "['North', 'South', 'East', 'West'][1 + (hash(i, 2) % 4)::INTEGER]"],
  ["product", "'Product ' || chr(65 + (hash(i, 3) % 26)::INTEGER) || hash(i, 4) % 20"],
  ["quantity", "1 + hash(i, 5) % 20"],
  [
    "amount",
    "((hash(i, 6) % 500000)::DECIMAL(9, 0) * 0.01)",
    "format('{:t.}', floor(#)::INTEGER) || ',' || right(#::TEXT, 2) || ' €'",
  ],
  ["paid", "hash(i, 7) % 5 > 0"],
];

async function setUp(id: string, rows: number, isMessy: boolean, { directory }: Scope) {
  const plain = join(directory, `${id}.csv`);
  const file = isMessy ? join(directory, `${id}-saved.csv`) : plain;
  const select = (messy: boolean) =>
    `SELECT ${COLUMNS.map(([name, value, german = "#"]) => `${(messy ? german : "#").replaceAll("#", value)} AS ${name}`)} FROM range(${rows}) AS numbers(i)`;
  const expected = await withDuckDb(async (ask) => {
    await ask(`COPY (${select(false)}) TO '${plain}'`);
    if (isMessy) await ask(`COPY (${select(true)}) TO '${file}' (DELIMITER ';')`);
    return ask(`SELECT count(*), sum(amount), sum(quantity) FROM (${select(false)})`);
  });
  if (isMessy) await appendFile(file, `Total;;;;;${expected[2]};;\n\nSource: the shop's export\n`);

  function since(start: number, answer: unknown[] = []): number {
    const ms = performance.now() - start;
    if (
      answer.length === 2 &&
      answer.every((value, index) => Math.abs(Number(value) - Number(String(expected[index]))) < 0.01)
    )
      return ms;
    throw new Error(`The file was read as ${answer}, and not as ${expected.slice(0, 2)}.`);
  }

  return {
    async subject() {
      const start = performance.now();
      const logger = { info() {}, warn() {}, error: console.error };
      const canvas = await createCanvasServer({
        identify: () => null,
        datasets: { sales: { file } },
        database: ":memory:",
        logger,
      });
      try {
        const measures = [{ op: "count" as const }, { op: "sum" as const, column: "amount" }];
        const api = canvas.as({ id: "analyst" });
        const widgets = [{ id: "sums", type: "table", query: { dataset: "sales", measures } }];
        const { dashboardId } = await api.canvas_create({ title: "Sales", widgets });
        return since(start, (await api.canvas_query_data({ dashboardId })).widgets[0]?.data?.rows[0]);
      } finally {
        await canvas.close();
      }
    },
    baseline() {
      const start = performance.now();
      return withDuckDb(async (ask) => {
        await ask(`CREATE TABLE sales AS FROM read_csv('${plain}')`);
        return since(start, (await ask("SELECT count(*), sum(amount) FROM sales")).map(String));
      });
    },
  };
}

function rowFor(id: string, what: string, rows: number, extra: Partial<Row>, isMessy = false): Row {
  return {
    id,
    title: `From start to the first answer: ${what}`,
    unit: "ms",
    against: `DuckDB loading the ${isMessy ? "clean" : "same"} file`,
    samples: 5,
    warmUps: 1,
    setUp: (scope) => setUp(id, rows, isMessy, scope),
    ...extra,
  };
}

export const csvReadyRows = [
  rowFor("csv-ready", "a CSV file of a million rows", 1_000_000, { goal: { ratio: 0.5 } }),
  rowFor("csv-ready-small", "a CSV file of 500 rows", 500, { samples: 15 }),
  rowFor(
    "csv-ready-messy",
    "a million rows with currency signs, a total and a footnote",
    1_000_000,
    { samples: 3, warmUps: 0, isOptIn: true },
    true,
  ),
];
