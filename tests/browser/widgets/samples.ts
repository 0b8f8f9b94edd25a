import type { ResultColumn, Value, WidgetData } from "../../../packages/canvas/src/model/data.ts";
import { addBuckets } from "../../../packages/canvas/src/model/time.ts";
import type { Card } from "./harness.ts";

const labelOf = (name: string) => name[0]!.toUpperCase() + name.slice(1);

export function dimension(name: string, more: Partial<ResultColumn> = {}): ResultColumn {
  const type = more.grain ? "timestamp" : more.bin || more.part ? "number" : "string";
  return { name, source: name, label: labelOf(name), role: "dimension", type, ...more };
}

export const plain = (name: string, more: Partial<ResultColumn> = {}) =>
  dimension(name, { role: "plain", type: "number", ...more });

function measure(name: string, format?: ResultColumn["format"]): ResultColumn {
  return { name, label: labelOf(name), role: "measure", type: "number", format };
}

export function table(columns: ResultColumn[], rows: Value[][], more: Partial<WidgetData> = {}): WidgetData {
  return { columns, rows, truncated: false, ...more };
}

export const times = <Item>(count: number, make: (index: number) => Item) =>
  Array.from({ length: count }, (_, at) => make(at));

/** From 0 to 1, uneven, and the same in every run. */
const noise = (index: number) => Math.abs(Math.sin(index * 12.9898) * 43_758.5453) % 1;

export const origin = dimension("origin");
export const carrier = dimension("carrier");
export const month = dimension("date", { grain: "month" });
export const flights = measure("flights");
export const delay = measure("delay", { unit: "min" });

export const byOrigin = table(
  [origin, flights],
  [
    ["SEA", 300],
    ["LAX", 500],
    ["ORD", -100],
    [null, 200],
  ],
);

export const byMonth = table(
  [month, flights],
  times(6, (at) => [addBuckets("2001-01-01", "month", at), 100 + at * 10]),
);

export const byMonthAndCarrier = table(
  [month, carrier, flights],
  byMonth.rows.flatMap(([start]) => [
    [start!, "AA", 30],
    [start!, "DL", 20],
    [start!, "UA", 10],
  ]),
);

export const HOSTILE = '<img src=x onerror="document.title=1">';

const NAMES = [
  HOSTILE,
  "__proto__",
  "",
  null,
  "(empty)",
  "東京国際空港",
  "مطار دبي الدولي",
  "two\nlines",
  "W".repeat(300),
];
const names = table(
  [origin, flights],
  NAMES.map((name, at) => [name, (at - 2) * 1_234_567]),
);
const day = dimension("date", { grain: "day" });
const dayAt = (index: number) => addBuckets("2000-11-20", "day", index);

/** Rows that tend to break a chart. */
export const AWKWARD: Card[] = (
  [
    { title: "Hostile names", type: "bar", data: names },
    { title: "Hostile names, lying", type: "bar", data: names, options: { horizontal: true } },
    {
      title: "Hostile series",
      type: "line",
      data: table(
        [day, carrier, delay],
        times(45, (at) => [dayAt(at % 5), NAMES[Math.floor(at / 5)]!, noise(at) * 50]),
      ),
    },
    {
      title: "300 categories",
      type: "bar",
      data: table(
        [origin, flights],
        times(300, (at) => [`Airport ${at}`, 9000 / (at + 9)]),
      ),
    },
    {
      title: "100 series",
      type: "line",
      data: table(
        [day, carrier, flights],
        times(5000, (at) => [dayAt(at % 50), `C${Math.floor(at / 50)}`, (at + noise(at) * 400) ** 2]),
      ),
    },
    { title: "One point", type: "line", data: table([month, flights], [["2001-03-01", 5]]) },
    {
      title: "Gaps and no date",
      type: "area",
      data: table(
        [day, delay],
        [...times(14, (at): Value[] => [dayAt(at), [3, 5, 9].includes(at) ? null : noise(at) * 9 - 2]), [null, 4]],
      ),
    },
    {
      title: "All zero",
      type: "bar",
      data: table(
        [origin, flights],
        [
          ["SEA", 0],
          ["LAX", 0],
          ["ORD", null],
        ],
      ),
    },
    {
      title: "Big integers",
      type: "bar",
      data: table(
        [origin, flights],
        [
          ["SEA", "9007199254740993"],
          ["LAX", "18446744073709551615"],
        ],
      ),
    },
    {
      title: "Tiny bins",
      type: "histogram",
      data: table(
        [dimension("ratio", { bin: 0.001 }), flights],
        [...times(30, (at): Value[] => [(at - 10) / 1000, 1 + (at % 7)]), [null, 3]],
      ),
    },
    {
      title: "Hours",
      type: "line",
      data: table(
        [dimension("date", { grain: "hour" }), measure("share", { style: "percent" })],
        times(60, (at) => [addBuckets("2001-03-04T07:00:00", "hour", at), 0.9 + noise(at) / 50]),
      ),
    },
    {
      title: "A stack with both signs",
      type: "bar",
      options: { stacked: true },
      data: table(
        [month, carrier, measure("profit", { style: "currency", currency: "EUR" })],
        byMonthAndCarrier.rows.map(([start, name], at) => [start!, name!, noise(at) * 9e4 - 3e4]),
      ),
    },
    {
      title: "Three units",
      type: "bar",
      options: { horizontal: true },
      data: table(
        [origin, flights, delay, measure("late", { style: "percent" })],
        times(6, (at) => [`A${at}`, 9e4 / (at + 1), noise(at) * 20 - 4, noise(at + 9)]),
      ),
    },
    {
      title: "5,000 points",
      type: "scatter",
      data: table(
        [plain("x"), plain("y"), plain("z")],
        times(5000, (at) => [noise(at) * 1e6, noise(at) * noise(at + 0.5) - 0.2, at]),
      ),
    },
    {
      title: "Names on both sides",
      type: "heatmap",
      data: table(
        [origin, carrier, delay],
        times(81, (at) => [NAMES[at % 9]!, NAMES[Math.floor(at / 9)]!, at % 11 ? noise(at) * 40 - 15 : null]),
      ),
    },
  ] satisfies Card[]
).map((card, index) => ({ ...card, id: `awkward-${index}` }));
