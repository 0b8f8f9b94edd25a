import type { ActiveFilter, Dashboard, Variable, Widget } from "./dashboard.ts";
import type { Table, Value, WidgetData } from "./data.ts";
import type { Aggregate, Dimension, Filter, Measure, Query } from "./query.ts";

/** Dashboards and results in words for a model: short, the same in every locale, and with free text in quotes. */

const SHOWN_VALUES = 10;
const SHOWN_CHARACTERS = 120;
const OPERATORS = { gte: ">=", gt: ">", lte: "<=", lt: "<", contains: "contains" } as const;

export function describeValue(value: Value | undefined): string {
  // Fractions are cut to what a reader needs, and whole numbers are left whole.
  if (typeof value === "number" && Math.abs(value) >= 1) return String(Number(value.toFixed(4)));
  if (typeof value === "number") return String(Number(value.toPrecision(4)));
  if (typeof value !== "string") return String(value ?? null);
  return JSON.stringify(value.length > SHOWN_CHARACTERS ? `${value.slice(0, SHOWN_CHARACTERS)}…` : value);
}

function list(values: readonly Value[]): string {
  const more = values.length > SHOWN_VALUES ? `, and ${values.length - SHOWN_VALUES} more` : "";
  return `(${values.slice(0, SHOWN_VALUES).map(describeValue).join(", ")}${more})`;
}

function describeFilter(filter: Filter): string[] {
  const subject = filter.part ? `${filter.part}(${filter.column})` : filter.column;
  const comparisons = Object.entries(OPERATORS).map(([key, operator]) => {
    const bound = filter[key as keyof typeof OPERATORS];
    return bound !== undefined && `${operator} ${describeValue(bound)}`;
  });
  const conditions = [filter.in && `in ${list(filter.in)}`, filter.notIn && `not in ${list(filter.notIn)}`];
  return [...conditions, ...comparisons].filter(Boolean).map((condition) => `${subject} ${condition}`);
}

const describeFilters = (filters: readonly Filter[]) => filters.flatMap(describeFilter).join(" and ");

function describeAggregate({ op, column = "", where }: Aggregate): string {
  return `${op}(${[column, where?.length && `where ${describeFilters(where)}`].filter(Boolean).join(" ")})`;
}

function describeMeasure(measure: Measure): string {
  return [measure, measure.per].flatMap((side) => (side ? describeAggregate(side) : [])).join(" / ");
}

function describeDimension({ column, grain, part, bin }: Dimension): string {
  if (grain) return `${column} by ${grain}`;
  return part ? `${part}(${column})` : bin ? `${column} in bins of ${bin}` : column;
}

function describeQuery({ dataset, columns, dimensions, measures, filters, sort, limit }: Query): string {
  return [
    (columns?.length ? columns : measures?.map(describeMeasure))?.join(", "),
    dimensions?.length && `for each ${dimensions.map(describeDimension).join(", ")}`,
    `from ${dataset}`,
    filters?.length && `where ${describeFilters(filters)}`,
    sort?.length && `sorted by ${sort.map(({ by, descending }) => (descending ? `${by} descending` : by)).join(", ")}`,
    limit && `limit ${limit}`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function describeWidget({ id, type, title, query, text }: Widget): string {
  const body = query ? describeQuery(query) : describeValue(text ?? "");
  return `${id}: ${type}${title ? ` ${JSON.stringify(title)}` : ""}, ${body}`;
}

function describeVariable({ id, type, label, also = [], ...own }: Variable): string {
  const targets = [own, ...also].map(({ dataset, column }) => `${dataset}.${column}`);
  return `${id}: ${type}${label ? ` ${JSON.stringify(label)}` : ""} on ${targets.join(", also ")}`;
}

export function describeActiveFilters(filters: readonly ActiveFilter[]): string {
  const each = filters.map(({ source, where }) => `${describeFilters(where)} (from ${source})`);
  return `Filtered by: ${each.join("; ") || "nothing"}.`;
}

export function describeHeading({ id, title, revision, archived }: Dashboard): string {
  return `Dashboard ${JSON.stringify(title)} (dashboardId ${id}, revision ${revision}${archived ? ", archived" : ""}).`;
}

/** One line for each widget, so that a model can edit any of them by id without reading the whole document. */
export function outline(dashboard: Dashboard): string {
  const { widgets, variables, filters } = dashboard;
  const place = ({ layout: { x, y, w, h } }: Widget) => `[${x},${y},${w},${h}]`;
  return [
    describeHeading(dashboard),
    widgets.length > 0 ? "Widgets, with [x,y,w,h]:" : "It has no widgets.",
    ...widgets.map((widget) => `- ${describeWidget(widget)} ${place(widget)}`),
    ...(variables.length > 0 ? ["Variables:", ...variables.map((variable) => `- ${describeVariable(variable)}`)] : []),
    describeActiveFilters(filters),
  ].join("\n");
}

/** A header and at most `maxRows` rows, with a note on any that are left out. */
export function describeTable({ columns, rows, truncated, totalRows = rows.length }: Table, maxRows: number): string {
  if (rows.length === 0) return "No rows match.";
  const shown = rows.slice(0, maxRows);
  const lines = [columns.map(({ name }) => name), ...shown.map((row) => row.map(describeValue))];
  const isCut = truncated || shown.length < totalRows;
  const note = isCut ? [`(Cut: ${shown.length} of ${truncated ? "more than " : ""}${totalRows} rows.)`] : [];
  return [...lines.map((cells) => cells.join(" | ")), ...note].join("\n");
}

/** What a widget shows. A KPI is its figure, and not the rows of its sparkline. */
export function describeData(data: WidgetData, maxRows: number): string {
  const partial = data.partial?.length ? `\n(Incomplete periods: ${data.partial.map(describeValue).join(", ")}.)` : "";
  if (data.total === undefined) return describeTable(data, maxRows) + partial;
  const bucket = (index: number) => data.rows[index]?.map(describeValue).join(": ");
  const change = data.comparison && ` (${bucket(data.comparison.current)}, after ${bucket(data.comparison.previous)})`;
  return `${data.columns.at(-1)?.name} = ${describeValue(data.total)}${change ?? ""}${change ? partial : ""}`;
}
