import type { User } from "@oriel/app-kit";
import type { Variable } from "../../../model/dashboard.ts";
import type { Column, Dataset, Value } from "../../../model/data.ts";
import type { NewWidget } from "../../../model/edit.ts";
import { GRID_COLUMNS } from "../../../model/layout.ts";
import type { Measure, Query } from "../../../model/query.ts";
import { type Grain, toDate } from "../../../model/time.ts";
import type { DataEngine } from "../engine.ts";
import { invalidQuery, listOf, quoted } from "../errors.ts";
import { humanise } from "../query/labels.ts";
import { runAll } from "../run-all.ts";

/** The input of `canvas_create`. */
export interface StarterDashboard {
  title: string;
  widgets: NewWidget[];
  variables: Variable[];
}

interface Profile extends Column {
  filled: number;
  distinct: number;
  min: Value;
  max: Value;
}

const PROFILED_COLUMNS = 40;
const MOST_BARS = 12;
const MOST_CATEGORIES = 500;
/** Each grain, and the most days that it shows well. */
const GRAINS: Array<[Grain, number]> = [
  ["hour", 3],
  ["day", 120],
  ["week", 730],
  ["month", 3650],
];

const words = (list: string) => new RegExp(`(^|[^\\p{L}])(${list})s?($|[^\\p{L}])`, "iu");
const LABEL = words(
  "id|uuid|key|code|zip|postcode|plz|phone|sku|ean|isbn|no|nr|number|index|rank|column|cluster|group|class|type|category|status|lat|latitude|lon|lng|longitude",
);
const CALENDAR = /(^|\s)(year|yr|jahr|quarter|month|week|weekday|day|hour|date|timestamp|at)$/i;
/** A sum means something only for these. An average is never absurd, so every other quantity gets one. */
const ADDITIVE = words(
  "amount|revenue|sale|total|cost|profit|spend|quantity|qty|unit|count|volume|click|view|visit|order|umsatz|betrag|menge",
);
const RELATIVE = words("price|rate|ratio|percent|pct|share|avg|average|mean|per|unit cost");

const named = (pattern: RegExp, { name }: Column) => pattern.test(humanise(name));
const isWhole = ({ min, max }: Profile) => [min, max].every((end) => Number.isInteger(Number(end)));
const isYear = (column: Profile) =>
  isWhole(column) && Number(column.min) >= 1800 && Number(column.max) <= 2100 && !named(ADDITIVE, column);

function isQuantity(column: Profile): boolean {
  const { type, filled, distinct, min, max, format } = column;
  if (type !== "number" || distinct === 0) return false;
  if (format) return true;
  if (
    named(LABEL, column) ||
    named(CALENDAR, column) ||
    /[a-z]I[dD]$|(user|customer|order|product)id$/.test(column.name)
  )
    return false;
  const countsUp = filled > 5 && distinct === filled && Number(max) - Number(min) === filled - 1;
  return !isYear(column) && !(isWhole(column) && (countsUp || (Number(min) >= 1e9 && !named(ADDITIVE, column))));
}

function measureOf(column: Profile): Measure {
  const isAdditive = named(ADDITIVE, column) && !named(RELATIVE, column) && column.format?.style !== "percent";
  return { op: isAdditive ? "sum" : "avg", column: column.name };
}

function grainOf({ type, min, max }: Profile): Grain {
  const days = (toDate(String(max)).getTime() - toDate(String(min)).getTime()) / 86_400_000;
  return GRAINS.find(([grain, most]) => days <= most && (grain !== "hour" || type === "timestamp"))?.[0] ?? "year";
}

/** The usual height has room for a sparkline, which these lack. */
const KPI_HEIGHT = 2;

/** Fills whole lines of the grid, with at most `across` widgets in each. */
function spread(widgets: NewWidget[], across: number): NewWidget[] {
  return widgets.map((widget, index) => {
    const inLine = Math.min(across, widgets.length - (index - (index % across)));
    return { ...widget, layout: { w: GRID_COLUMNS / inLine, ...(widget.type === "kpi" && { h: KPI_HEIGHT }) } };
  });
}

function draft({ name: dataset, title }: Dataset, columns: Profile[]): StarterDashboard {
  const widget = (id: string, type: string, query: Omit<Query, "dataset">): NewWidget => ({
    id,
    type,
    query: { dataset, ...query },
  });
  const count: Measure = { op: "count", label: "Rows" };
  const weight = (column: Profile) =>
    measureOf(column).op === "sum" ? 2 + Number(!isWhole(column) || !!column.format) : 0;
  const quantities = columns.filter(isQuantity).sort((a, b) => weight(b) - weight(a));
  const measures = quantities.slice(0, 3).map(measureOf);
  const [main = count] = measures;
  const time = columns.find(({ type, distinct }) => (type === "date" || type === "timestamp") && distinct > 1);
  const year = columns.find(
    (column) => column.type === "number" && column.distinct > 1 && isYear(column) && named(CALENDAR, column),
  );
  const axis = time ? { column: time.name, grain: grainOf(time) } : year && { column: year.name };
  const categories = columns
    .filter(
      ({ type, distinct }) => (type === "string" || type === "boolean") && distinct > 1 && distinct <= MOST_CATEGORIES,
    )
    .filter(({ distinct, filled }) => distinct <= MOST_BARS || distinct <= filled / 2)
    .sort((a, b) => Number(a.distinct > MOST_BARS) - Number(b.distinct > MOST_BARS))
    .slice(0, 3);
  const spreadOut = quantities.find(({ distinct }) => distinct > MOST_BARS);

  const kpis = [count, ...measures].map((measure, index) => widget(`kpi-${index + 1}`, "kpi", { measures: [measure] }));
  const trend = axis ? [widget("trend", "line", { dimensions: [axis], measures: [main] })] : [];
  const charts = categories.map(({ name: column }, index) => {
    const by = column === "figure" ? "value" : "figure";
    const measure = main.op === "sum" ? main : count;
    const label =
      measure.label ??
      `Total ${humanise(measure.column ?? "")
        .toLowerCase()
        .replace(/^total /, "")}`;
    const query = {
      dimensions: [{ column }],
      measures: [{ ...measure, as: by, label: label.slice(0, 200) }],
      sort: [{ by, descending: true }],
      limit: MOST_BARS,
    };
    return { ...widget(`bars-${index + 1}`, "bar", query), options: { horizontal: true } } as NewWidget;
  });
  if (spreadOut) {
    const column = spreadOut.name;
    const rows = column === "count" ? { ...count, as: "rows" } : count;
    charts.push(widget("histogram", "histogram", { dimensions: [{ column, bin: "auto" }], measures: [rows] }));
  }
  const table = { ...widget("rows", "table", { columns: columns.map(({ name }) => name) }), title: "Rows" };

  const variables = categories
    .slice(0, 2)
    .map(({ name: column }, index): Variable => ({ id: `filter-${index + 1}`, type: "multiSelect", dataset, column }));
  if (time) variables.unshift({ id: "period", type: "dateRange", dataset, column: time.name });
  return { title, widgets: [...spread(kpis, 4), ...spread(trend, 1), ...spread(charts, 2), table], variables };
}

/** A first dashboard for a dataset, from the rows that this user may see. It needs no model. */
export async function starterDashboard(engine: DataEngine, user: User, name?: string): Promise<StarterDashboard> {
  const dataset = engine.datasets.find((each) => name === undefined || each.name === name);
  if (!dataset) {
    throw invalidQuery(
      `There is no dataset ${quoted(name)}. The datasets are: ${listOf(engine.datasets.map((each) => each.name))}.`,
    );
  }
  const columns = dataset.columns.slice(0, PROFILED_COLUMNS);
  const requests = columns.map(({ name: column, type }) => {
    const ops = (["count", "countDistinct", "min", "max"] as const).slice(
      0,
      type === "string" || type === "boolean" ? 2 : 4,
    );
    return { query: { dataset: dataset.name, measures: ops.map((op) => ({ op, column, as: op })) }, maxRows: 1 };
  });
  const tables = await runAll(engine, requests, { user, signal: new AbortController().signal });
  const profiles = columns.map((column, index) => {
    const [filled, distinct, min = null, max = null] = tables[index]?.rows[0] ?? [];
    return { ...column, filled: Number(filled), distinct: Number(distinct), min, max };
  });
  return draft(dataset, profiles);
}
