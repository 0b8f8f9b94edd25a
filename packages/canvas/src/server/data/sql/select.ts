import { isDeepStrictEqual } from "node:util";
import type { Condition } from "../query/conditions.ts";
import type { Figure, Key, Order, Plan } from "../query/plan.ts";
import { splitDecimal } from "../values/decimals.ts";
import { type Compact, DOUBLE, type Field, fieldOf, inByteOrder, partField, type Writer } from "./fields.ts";
import { Parameters, type Statement } from "./statement.ts";
import { whereSql } from "./where.ts";

export const FRACTIONS: Partial<Record<Figure["op"], number>> = { median: 0.5, p90: 0.9, p95: 0.95, p99: 0.99 };

/** An order that is unrelated to any column, and the same each time. A view in PostgreSQL has no row ids. */
const SHUFFLES = { duckdb: "hash(rowid)", postgres: "md5(CAST(ROW(source.*) AS TEXT))" };

/** One stored code for two columns. `table` gives the two values of each code. */
export interface Pair {
  code: Compact;
  members: readonly string[];
  table: string;
}

/** What PostgreSQL knew of a table when it last analysed it. */
export interface Statistics {
  rows: number;
  /** How many values each column has, and how far apart its ends are, in days for a time. */
  columns: ReadonlyMap<string, { size: number; span: number }>;
  indexes: ReadonlyArray<readonly string[]>;
}

/** Rows that a statement can be written against. */
export interface Relation extends Omit<Writer, "parameters"> {
  table: string;
  pairs?: readonly Pair[];
  statistics?: Statistics;
}

/** What a SELECT reads: a dataset's rows, or subtotals of them. */
export interface Input {
  from: string;
  /** The SQL for an aggregate over the dataset's rows, given how its subtotals would combine. */
  total(aggregate: string, combine: "sum" | "min" | "max"): string;
}

/**
 * Dividing by the width can land on the wrong side of an edge: 0.3 / 0.1 is just under 3. So the nearest edge is
 * built from whole numbers, which gives the double that its digits would, and the value is compared with that.
 */
function binSql({ parameters }: Writer, field: Field, width: number): string {
  const { digits, exponent } = splitDecimal(width);
  const number = (value: number | string) => parameters.add(value, DOUBLE);
  const value = `CAST(${field.sql} AS ${DOUBLE})`;
  const edge = (index: string) =>
    `${index} * ${number(String(digits))} ${exponent < 0 ? "/" : "*"} ${number(`1e${Math.abs(exponent)}`)}`;
  const nearest = `floor(${value} / ${number(width)} + 0.5)`;
  return edge(`(${nearest} - CASE WHEN ${value} < ${edge(nearest)} THEN 1 ELSE 0 END)`);
}

export function keySql(writer: Writer, { column, grain, part, bin }: Key): string {
  const field = fieldOf(writer, column);
  if (part) return partField(field, part).sql;
  if (typeof bin === "number") return binSql(writer, field, bin);
  if (!grain) return inByteOrder(field.sql, field.type, writer.dialect);
  if (grain === "minute" || grain === "hour") return `date_trunc('${grain}', ${field.sql})`;
  const day = field.day?.sql ?? `CAST(${field.sql} AS DATE)`;
  // PostgreSQL would cast a date to an instant in the session's zone.
  return grain === "day" ? day : `CAST(date_trunc('${grain}', CAST(${day} AS TIMESTAMP)) AS DATE)`;
}

const divide = (top: string, bottom: string) => `CAST(${top} AS ${DOUBLE}) / NULLIF(CAST(${bottom} AS ${DOUBLE}), 0)`;

export function figureSql(writer: Writer, input: Pick<Input, "total">, { op, column, where, per }: Figure): string {
  if (per) return divide(figureSql(writer, input, { op, column, where }), figureSql(writer, input, per));
  const only = where.length > 0 ? ` FILTER (${whereSql(writer, where)})` : "";
  const counted = (of: string) => input.total(`count(${of})${only}`, "sum");
  const count = (of: string) => `CAST(coalesce(${counted(of)}, 0) AS BIGINT)`;
  if (column === undefined) return count("*");
  const { sql, type, isFull } = fieldOf(writer, column);
  const known = isFull ? "*" : sql;
  const sum = () => input.total(`sum(${sql})${only}`, "sum");
  switch (op) {
    case "count":
      return count(known);
    case "countDistinct":
      return `count(DISTINCT ${sql})${only}`;
    case "sum":
      // No rows add up to 0, while rows whose values are all unknown have an unknown sum.
      return `CASE WHEN ${counted("*")} > 0 THEN ${sum()} ELSE 0 END`;
    case "avg":
      // Where the count is 0, the sum is null.
      return `CAST(${sum()} AS ${DOUBLE}) / CAST(${counted(known)} AS ${DOUBLE})`;
    case "min":
    case "max":
      return input.total(`${op}(${inByteOrder(sql, type, writer.dialect)})${only}`, op);
    default:
      return `percentile_cont(${FRACTIONS[op]}) WITHIN GROUP (ORDER BY CAST(${sql} AS ${DOUBLE}))${only}`;
  }
}

/** A page of groups has their number in one more column. Plain rows are far cheaper to count apart. */
export const countsItself = ({ grouped, offset }: Plan) => grouped && offset !== undefined;

function orderSql(order: Order, prefix: string): string {
  const terms = order.map(({ index, descending }) => `${prefix}${index} ${descending ? "DESC" : "ASC"} NULLS LAST`);
  return terms.length > 0 ? ` ORDER BY ${terms.join(", ")}` : "";
}

/**
 * Gives one row more than `maxRows` if there is one. Its columns are `<prefix>0`, `<prefix>1` and so on, and end
 * with `extra`. It nests only when it must, because each level adds to the time that planning takes.
 */
export function selectSql(writer: Writer, input: Input, plan: Plan, prefix = "r", extra = ""): string {
  const { keys, figures } = plan;
  const outputs = [...keys.map((key) => keySql(writer, key)), ...figures.map((one) => figureSql(writer, input, one))];
  return selectOutputs(writer, input.from, outputs, plan, prefix, extra);
}

/** The same, given the SQL for each of the plan's keys and figures. */
export function selectOutputs(writer: Writer, rows: string, outputs: string[], plan: Plan, prefix = "r", extra = "") {
  const { keys, grouped, sort, limit, order, maxRows, offset = 0 } = plan;
  const count = (value: number) => writer.parameters.add(value, "BIGINT");
  // Groups go by dictionary codes but come back as text, or the driver would read the dictionary for each chunk.
  const isCoded = keys.map(({ column }) => grouped && !!writer.fields.get(column)?.dictionary);
  const own = outputs.map((sql, at) => `${isCoded[at] ? `CAST(${sql} AS TEXT)` : sql} AS ${prefix}${at}`).join(", ");
  const by = keys.map((_, at) => (isCoded[at] ? outputs[at] : at + 1));
  const more = (countsItself(plan) ? `, count(*) OVER () AS ${prefix}total` : "") + extra;
  const groups = grouped && keys.length > 0 ? ` GROUP BY ${by.join(", ")}` : "";
  const from = `FROM ${rows}${groups}`;
  const size = Math.max(0, Math.min(maxRows + 1, (limit ?? Number.POSITIVE_INFINITY) - offset));
  const page = `${orderSql(order, prefix)} LIMIT ${count(size)}${offset > 0 ? ` OFFSET ${count(offset)}` : ""}`;
  const chosen = (ranking: string, most: number) =>
    `SELECT *${more} FROM (SELECT ${own} ${from}${ranking} LIMIT ${count(most)}) AS chosen${page}`;
  if (plan.sample) return chosen(` ORDER BY ${SHUFFLES[writer.dialect]}`, size);
  if (limit === undefined || isDeepStrictEqual(order, sort)) return `SELECT ${own}${more} ${from}${page}`;
  return chosen(orderSql(sort, prefix), limit);
}

/** One plan by itself. It works on any relation, so every faster way can fall back on it. */
export function plainStatement(relation: Relation, where: readonly Condition[], plan: Plan): Statement {
  const writer = { ...relation, parameters: new Parameters() };
  const input: Input = { from: relation.table + whereSql(writer, where), total: (aggregate) => aggregate };
  const rows = selectSql(writer, input, plan);
  // Like groups, plain rows come back as text. They are sorted first, which is faster by their codes.
  const texts = plan.keys.flatMap(({ column }, at) =>
    !plan.grouped && fieldOf(relation, column).dictionary ? `CAST(r${at} AS TEXT) AS r${at}` : [],
  );
  const text = texts.length > 0 ? `SELECT * REPLACE (${texts}) FROM (${rows})` : rows;
  return { text, values: writer.parameters.values };
}
