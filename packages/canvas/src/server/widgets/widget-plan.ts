import type { Widget } from "../../model/dashboard.ts";
import type { Table, TableView, WidgetData } from "../../model/data.ts";
import type { Filter, Query } from "../../model/query.ts";
import type { QueryRequest } from "../data/engine.ts";
import { emptyFigure } from "../data/query/fill-gaps.ts";
import { Coverage, lastTwoBuckets, partialBuckets } from "./periods.ts";
import type { ChartRequest } from "./top-groups.ts";

const PAGE_SIZE = 25;
const NOTHING: Table = { columns: [], rows: [], truncated: false };

/** The queries behind one widget, and how their answers become its data. */
export interface WidgetPlan {
  requests: ChartRequest[];
  assemble(tables: Table[]): WidgetData;
}

type Subject = Pick<Widget, "type" | "query" | "options">;
type Scope = Pick<QueryRequest, "maxRows" | "brush"> & { context: Filter[] };

const only = ([table = NOTHING]: Table[]) => table;

/** How a chart asks for its rows, on screen and in a file. */
export const AS_CHART = { fillGaps: true, sample: true, limitsGroups: true };

/** What it takes to tell which of a query's periods are whole, if its first dimension is a time. */
function periodsOf({ dataset, dimensions, filters = [] }: Query, { context }: Scope) {
  const { column, grain } = dimensions?.[0] ?? {};
  if (!column || !grain) return undefined;
  const own = [...filters, ...context].filter((filter) => filter.column === column);
  const ranges = own.filter((filter) => !filter.part && !filter.in && !filter.notIn);
  return {
    grain,
    request: { query: { dataset, measures: (["min", "max"] as const).map((op) => ({ op, column })) }, maxRows: 1 },
    coverage: ({ rows }: Table) => new Coverage(grain, rows[0] ?? [], ranges),
    /** No filter picks out single times or parts of them, so a period with no rows is truly empty. */
    isUnbroken: ranges.length === own.length,
  };
}

function planChart(query: Query, scope: Scope): WidgetPlan {
  const rows = { ...scope, query, ...AS_CHART };
  const periods = periodsOf(query, scope);
  if (!periods) return { requests: [rows], assemble: only };
  return {
    requests: [rows, periods.request],
    assemble: ([table = NOTHING, ends = NOTHING]) => ({
      ...table,
      partial: partialBuckets(table.rows, periods.coverage(ends)),
    }),
  };
}

function planKpi(query: Query, { compare = "complete" }: Widget["options"] = {}, scope: Scope): WidgetPlan {
  const { dataset, measures, filters, dimensions } = query;
  const whole = { ...scope, query: { dataset, measures, filters } };
  const totalOf = ({ rows }: Table) => rows[0]?.[0] ?? null;
  const periods = periodsOf(query, scope);
  if (!periods) return { requests: [whole], assemble: ([table = NOTHING]) => ({ ...table, total: totalOf(table) }) };

  // A sparkline is in the order of time, whatever the query says.
  const sparkline = { ...scope, query: { dataset, dimensions, measures, filters }, fillGaps: true };
  return {
    requests: [whole, sparkline, periods.request],
    assemble([table = NOTHING, series = NOTHING, ends = NOTHING]) {
      const coverage = periods.coverage(ends);
      const dated = series.rows.filter(([start]) => start !== null);
      const last = periods.isUnbroken && !series.truncated && dated.at(-1)?.[0];
      // What has stopped must not go on showing the growth of its last period.
      const since = last ? coverage.bucketsAfter(String(last), scope.maxRows - dated.length) : [];
      const rows = [...dated, ...since.map((start) => [start, ...(measures ?? []).map(emptyFigure)])];
      const partial = partialBuckets(rows, coverage);
      const data = { ...series, rows, partial, total: totalOf(table) };
      if (compare === "none" || series.truncated) return data;
      return { ...data, comparison: lastTwoBuckets(rows, periods.grain, compare === "latest" ? [] : partial) };
    },
  };
}

function planTable(query: Query, size: number, { page: index = 0, sort }: TableView, scope: Scope): WidgetPlan {
  return {
    requests: [{ ...scope, query, order: sort, maxRows: size, offset: index * size }],
    assemble: (tables) => ({ ...only(tables), page: { index, size } }),
  };
}

export function planWidget({ type, query, options }: Subject, view: TableView, scope: Scope): WidgetPlan {
  if (!query) return { requests: [], assemble: only };
  if (type === "kpi") return planKpi(query, options, scope);
  if (type === "table") return planTable(query, Math.min(options?.pageSize ?? PAGE_SIZE, scope.maxRows), view, scope);
  return planChart(query, scope);
}
