import type { ColumnType, ResultColumn } from "../../../model/data.ts";
import { dimensionName, measureName } from "../../../model/names.ts";
import type { Aggregate, Dimension, Measure, Sort } from "../../../model/query.ts";
import { PART_LABELS } from "../../../model/time.ts";
import type { QueryRequest } from "../engine.ts";
import { invalidQuery, listOf, quoted } from "../errors.ts";
import { checkWidth } from "./bins.ts";
import { columnOf, requireTime, requireType, type Schema } from "./columns.ts";
import { type Condition, conditionsOf } from "./conditions.ts";
import { isCount, measureFormat, measureLabel } from "./labels.ts";

export type Key = Pick<Dimension, "column" | "grain" | "part" | "bin">;

export interface Figure extends Pick<Aggregate, "op" | "column"> {
  where: Condition[];
  per?: Figure;
}

/** By index into the result's columns. */
export type Order = Array<{ index: number; descending: boolean }>;

/** A request that is known to be valid. It says nothing of where or how the rows are stored. */
export interface Plan extends Pick<QueryRequest, "maxRows" | "offset" | "fillGaps"> {
  columns: ResultColumn[];
  /** The dimensions, or the columns of plain rows. */
  keys: Key[];
  figures: Figure[];
  grouped: boolean;
  filters: Condition[];
  context: Condition[];
  /** The conditions of `context` that the next request is likely to change, and the marks that they select. */
  brush?: Pick<Plan, "keys" | "filters"> & { conditions: Condition[] };
  /** Chooses the rows within `limit`. */
  sort: Order;
  limit?: number;
  /** An even sample takes the place of `sort`. */
  sample: boolean;
  /** The order of the result. */
  order: Order;
}

function dimensionColumn(schema: Schema, dimension: Dimension): ResultColumn {
  const { grain, part, bin } = dimension;
  const column = columnOf(schema, dimension.column);
  if ([grain, part, bin].filter(Boolean).length > 1) {
    throw invalidQuery(`The dimension ${quoted(column.name)} can have only one of grain, part and bin.`);
  }
  const label = dimension.label ?? (part ? PART_LABELS[part] : column.label);
  const named = { name: dimensionName(dimension), label, role: "dimension", source: column.name } as const;
  if (part) {
    requireTime(schema, column, "part", part);
    return { ...named, type: "number", part, format: { style: "plain" } };
  }
  if (grain) {
    requireTime(schema, column, "grain", grain);
    return { ...column, ...named, type: grain === "minute" || grain === "hour" ? "timestamp" : "date", grain };
  }
  if (bin) requireType(schema, column, ["number"], "A bin");
  if (typeof bin !== "number") return { ...column, ...named };
  checkWidth(bin);
  return { ...column, ...named, bin };
}

function figureOf(schema: Schema, { op, column, where, per }: Measure, inRatio = !!per): Figure {
  if (column === undefined && op !== "count") {
    throw invalidQuery(`The op ${op} needs a column. Only count works without one.`);
  }
  if (column !== undefined) {
    const found = columnOf(schema, column);
    const isExtreme = (op === "min" || op === "max") && !inRatio;
    const types: ColumnType[] = isExtreme ? ["number", "date", "timestamp", "string"] : ["number"];
    if (!isCount({ op })) requireType(schema, found, types, `The op ${op}${inRatio ? " in a ratio" : ""}`);
  }
  return { op, column, where: conditionsOf(schema, where), per: per && figureOf(schema, per, true) };
}

function measureColumn(schema: Schema, measure: Measure): ResultColumn {
  const column = measure.column === undefined ? undefined : columnOf(schema, measure.column);
  const format = measureFormat(measure, column);
  return {
    name: measureName(measure),
    type: column && !isCount(measure) ? column.type : "number",
    label: measureLabel(schema, measure),
    role: "measure",
    ...(format && { format }),
  };
}

/** `sort`, and then `ties` for the columns that it leaves out. */
function orderOf(columns: readonly ResultColumn[], sort: Sort = [], ties: Order): Order {
  const chosen = sort.map(({ by, descending = false }) => {
    const index = columns.findIndex(({ name }) => name === by);
    if (index >= 0) return { index, descending };
    const names = listOf(columns.map(({ name }) => name));
    throw invalidQuery(`There is no ${quoted(by)} in the result to sort by. It has: ${names}.`);
  });
  return [...chosen, ...ties].filter(({ index }, at, all) => all.findIndex((other) => other.index === index) === at);
}

const keyOf = ({ column, grain, part, bin }: Dimension): Key => ({ column, grain, part, bin });

function contextOf(schema: Schema, { context = [], brush }: QueryRequest): Pick<Plan, "context" | "brush"> {
  const each = context.map((filter) => ({ filter, conditions: conditionsOf(schema, [filter]) }));
  const conditions = each.flatMap((one) => (brush?.where.includes(one.filter) ? one.conditions : []));
  const all = each.flatMap((one) => one.conditions);
  if (!brush || conditions.length === 0) return { context: all };
  const { dimensions = [], filters } = brush.query;
  return { context: all, brush: { keys: dimensions.map(keyOf), filters: conditionsOf(schema, filters), conditions } };
}

export function planOf(schema: Schema, request: QueryRequest): Plan {
  const { query, order, maxRows, offset, fillGaps, sample = false } = request;
  const { dimensions = [], measures = [], limit } = query;
  const grouped = dimensions.length + measures.length > 0;
  if (grouped && query.columns?.length) {
    throw invalidQuery("A query has either columns, for plain rows, or dimensions and measures. Leave one out.");
  }
  const plain = query.columns?.length ? query.columns : schema.columns.map(({ name }) => name);
  const figures = measures.map((measure) => figureOf(schema, measure));
  const keys: Key[] = grouped ? dimensions.map(keyOf) : plain.map((column) => ({ column }));
  const columns: ResultColumn[] = grouped
    ? [...dimensions.map((one) => dimensionColumn(schema, one)), ...measures.map((one) => measureColumn(schema, one))]
    : plain.map((name) => ({ ...columnOf(schema, name), role: "plain", source: name }));

  const twice = columns.find(({ name }, at) => columns.findIndex((other) => other.name === name) < at);
  if (twice) {
    const fix = grouped ? 'Give one of them another name with "as".' : "List it once.";
    throw invalidQuery(`The result would have two columns named ${quoted(twice.name)}. ${fix}`);
  }

  const byKeys = keys.map((_, index) => ({ index, descending: false }));
  const sort = orderOf(columns, query.sort, byKeys);
  return {
    columns,
    keys,
    figures,
    grouped,
    filters: conditionsOf(schema, query.filters),
    ...contextOf(schema, request),
    sort,
    sample: sample && !grouped && !query.sort?.length && offset === undefined,
    limit,
    order: orderOf(columns, order, sort),
    maxRows,
    offset,
    fillGaps,
  };
}
