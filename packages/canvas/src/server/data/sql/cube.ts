import { type Grain, isDateOnly, toDate } from "../../../model/time.ts";
import type { Condition } from "../query/conditions.ts";
import type { Figure, Key, Plan } from "../query/plan.ts";
import { splitDecimal, toUnits } from "../values/decimals.ts";
import { type Field, fieldOf } from "./fields.ts";
import { figureSql, keySql, type Relation, selectOutputs } from "./select.ts";
import { combines, Subtotals } from "./shared-scan.ts";
import { Parameters, type Statement } from "./statement.ts";
import { whereSql } from "./where.ts";

/**
 * A cube has one plan's subtotals by its own keys and by the marks of the chart that is being brushed. A brush takes
 * marks whole, so each of its steps adds up some of those subtotals, and reads none of the dataset's rows.
 */
export interface Cube {
  /** Names the table of rows and holds every other condition, the scope too, so equal statements give equal cubes. */
  subtotals: Statement;
  columns: number;
  /** The plan's rows under the brush, from a table of the subtotals. */
  step(table: string): Statement;
}

/** A column with more values than this makes a cube nearly as large as the rows. */
const MOST_VALUES = 20_001;
/** A double tells apart all numbers of this many digits. */
const DOUBLE_DIGITS = 15;

const STARTS: Record<Grain, (time: string) => boolean> = {
  minute: (time) => isDateOnly(time) || /T\d\d:\d\d:00$/.test(time),
  hour: (time) => isDateOnly(time) || time.endsWith(":00:00"),
  day: isDateOnly,
  week: (time) => isDateOnly(time) && toDate(time).getUTCDay() === 1,
  month: (time) => /^\d+-\d\d-01$/.test(time),
  quarter: (time) => /^\d+-(01|04|07|10)-01$/.test(time),
  year: (time) => /^\d+-01-01$/.test(time),
};

/** Bins are worked out in doubles, so an edge also has to be one that no neighbouring value rounds to. */
function isEdge(value: string, width: number, { scale }: Field): boolean {
  const places = Math.max(0, -splitDecimal(width).exponent, typeof scale === "number" ? scale : 0);
  const { units, exact } = toUnits(value, places);
  const isShort = places <= DOUBLE_DIGITS && String(units < 0n ? -units : units).length <= DOUBLE_DIGITS;
  return exact && isShort && units % toUnits(width, places).units === 0n;
}

/** Whether all the rows of a mark pass the condition, or none of them. */
function takesWhole(relation: Relation, { column, part, grain, bin }: Key, condition: Condition): boolean {
  if (condition.column !== column || condition.part !== part) return false;
  if (!grain && !bin) return true;
  if ("values" in condition) return condition.values.every((value) => value === null);
  if (condition.op !== "gte" && condition.op !== "lt") return false;
  const value = String(condition.value);
  return grain ? STARTS[grain](value) : typeof bin === "number" && isEdge(value, bin, fieldOf(relation, column));
}

/** How a key's values are stored in a cube. */
function markField(relation: Relation, { column, part, grain, bin }: Key, sql: string): Field {
  if (part) return { type: "number", scale: 0, sql };
  if (bin) return { type: "number", scale: "float", sql };
  if (grain) return { type: grain === "minute" || grain === "hour" ? "timestamp" : "date", sql };
  const { type, scale, dictionary } = fieldOf(relation, column);
  return { type, scale, dictionary, sql };
}

const isCoarse = (relation: Relation, { column, part, grain, bin }: Key) =>
  Boolean(part || grain || bin) || (fieldOf(relation, column).size ?? Number.POSITIVE_INFINITY) <= MOST_VALUES;

/** The last digits of a sum of floats depend on the order in which they are added. */
function isExact(relation: Relation, { op, column, per }: Figure): boolean {
  const addsFloats = (op === "sum" || op === "avg") && fieldOf(relation, column ?? "").scale === "float";
  return !addsFloats && (!per || isExact(relation, per));
}

/** Nothing, unless a cube gives exactly the rows that the plain statement would. */
export function cubeOf(relation: Relation, where: readonly Condition[], plan: Plan): Cube | undefined {
  const { brush, grouped, keys, figures } = plan;
  if (!brush || !grouped || !figures.every((figure) => combines(figure) && isExact(relation, figure))) return undefined;
  const marks = new Map<string, Key>();
  const moving: Condition[] = [];
  for (const condition of brush.conditions) {
    const at = brush.keys.findIndex((key) => takesWhole(relation, key, condition));
    const key = brush.keys[at];
    if (!key) return undefined;
    marks.set(`b${at}`, key);
    moving.push({ ...condition, column: `b${at}`, part: undefined });
  }
  const by = [...marks, ...keys.map((key, at) => [`k${at}`, key] as const)];
  if (!by.every(([, key]) => isCoarse(relation, key))) return undefined;

  const writer = { ...relation, parameters: new Parameters() };
  const totals = new Subtotals();
  const outputs = [...keys.map((_, at) => `k${at}`), ...figures.map((one) => figureSql(writer, totals, one))];
  const stored = [...by.map(([name, key]) => `${keySql(writer, key)} AS ${name}`), ...totals.outputs];
  const still = where.filter((condition) => !brush.conditions.includes(condition));
  const groups = by.map((_, at) => at + 1).join(", ");
  const text = `SELECT ${stored.join(", ")} FROM ${relation.table}${whereSql(writer, still)} GROUP BY ${groups}`;
  return {
    subtotals: { text, values: writer.parameters.values },
    columns: stored.length,
    step(table) {
      const fields = new Map([...marks].map(([name, key]) => [name, markField(relation, key, name)]));
      const reader = { ...relation, parameters: new Parameters() };
      const from = table + whereSql({ ...reader, fields }, moving);
      return { text: selectOutputs(reader, from, outputs, plan), values: reader.parameters.values };
    },
  };
}
