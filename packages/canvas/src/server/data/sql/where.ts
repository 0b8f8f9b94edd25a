import type { Value } from "../../../model/data.ts";
import { isDateOnly } from "../../../model/time.ts";
import type { Bound, Condition, Operand } from "../query/conditions.ts";
import { fromUnits, toUnits } from "../values/decimals.ts";
import { DOUBLE, type Field, fieldOf, inByteOrder, partField, type Writer } from "./fields.ts";

const SIGNS: Record<Bound, string> = { gte: ">=", gt: ">", lte: "<=", lt: "<" };
const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
/** DuckDB's widest decimal. */
const MOST_UNITS = 10n ** 38n - 1n;

/** A longer list travels as one value. Each parameter adds to the planning, and by a dictionary's size if it has one. */
const MOST_PARAMETERS = 4;

type Typed = [value: Operand, type: string];

const within = (units: bigint, most: bigint) => -most <= units && units <= most;

/** The narrowest type that holds it, because a wider one makes the database convert every row. */
function typedUnits({ dialect }: Writer, units: bigint, scale: number): Typed {
  const isNarrow = scale <= 18 && within(units, 10n ** 18n - 1n);
  const integer = within(units, 2n ** 63n - 1n) ? "BIGINT" : dialect === "duckdb" ? "HUGEINT" : "NUMERIC";
  return [fromUnits(units, scale), scale > 0 ? `DECIMAL(${isNarrow ? 18 : 38}, ${scale})` : integer];
}

function typed({ type, scale }: Field, value: Operand): Typed {
  if (type === "string") return [value, "TEXT"];
  if (type === "boolean") return [value, "BOOLEAN"];
  if (type === "number") return [value, scale === "float" ? DOUBLE : "NUMERIC"];
  return [value, type === "date" && isDateOnly(String(value)) ? "DATE" : "TIMESTAMP"];
}

/** Nothing, for a value that the column cannot hold. */
function member(writer: Writer, field: Field, value: Operand): Typed[] {
  const { scale, dictionary, bare, bits } = field;
  if (dictionary) return dictionary.values.has(String(value)) ? [[value, dictionary.type]] : [];
  if (bare?.kind === "uuid") return UUID.test(String(value)) ? [[value, "UUID"]] : [];
  if (typeof scale !== "number") return [typed(field, value)];
  const { units, exact } = toUnits(String(value), scale);
  if (bits) return exact && BigInt.asIntN(bits, units) === units ? [[String(units), `INT${bits / 8}`]] : [];
  return exact && within(units, MOST_UNITS) ? [typedUnits(writer, units, scale)] : [];
}

/** Tests of which one passes if `subject` is among the members. */
function memberTests({ parameters, dialect }: Writer, subject: string, members: readonly Typed[]): string[] {
  return [...new Set(members.map(([, type]) => type))].map((type) => {
    const values = members.flatMap(([value, own]) => (own === type ? String(value) : []));
    if (values.length <= MOST_PARAMETERS) return `${subject} IN (${values.map((one) => parameters.add(one, type))})`;
    if (dialect === "postgres") {
      const list = `{${values.map((value) => `"${value.replace(/["\\]/g, "\\$&")}"`)}}`;
      return `${subject} = ANY (${parameters.add(list, `${type}[]`)})`;
    }
    // Half of a surrogate pair is no valid JSON, so it is replaced as it would be in a parameter.
    const list = parameters.add(JSON.stringify(values.map((value) => Buffer.from(value).toString())), "TEXT");
    return `${subject} IN (SELECT CAST(unnest(from_json(${list}, '["TEXT"]')) AS ${type}))`;
  });
}

function listSql(writer: Writer, field: Field, op: "in" | "notIn", values: readonly Value[]): string {
  const given = values.filter((value) => value !== null);
  const isDay = (value: Operand) => field.type === "timestamp" && isDateOnly(String(value));
  const days = given.filter(isDay).map((day): Typed => [day, "DATE"]);
  const members = given.filter((value) => !isDay(value)).flatMap((value) => member(writer, field, value));
  const subject = field.bare && field.bare.kind !== "instant" ? field.bare.sql : field.sql;
  const tests = [
    ...memberTests(writer, subject, members),
    ...memberTests(writer, field.day?.sql ?? `CAST(${field.sql} AS DATE)`, days),
    values.includes(null) && `${field.sql} IS NULL`,
  ];
  const listed = `(${tests.filter(Boolean).join(" OR ") || "FALSE"})`;
  return op === "in" ? listed : `${listed} IS NOT TRUE`;
}

function boundSql(writer: Writer, field: Field, op: Bound, value: Operand): string {
  const { sql, scale, type, dictionary, bare } = field;
  const isLower = op === "gte" || op === "gt";
  if (typeof scale === "number") {
    const { units, exact } = toUnits(String(value), scale);
    if (!within(units, MOST_UNITS)) return isLower === units < 0n ? `${sql} IS NOT NULL` : "FALSE";
    return `${sql} ${exact ? SIGNS[op] : isLower ? ">" : "<="} ${writer.parameters.add(...typedUnits(writer, units, scale))}`;
  }
  const bound = writer.parameters.add(...typed(field, value));
  const subject = dictionary ? `CAST(${sql} AS TEXT)` : inByteOrder(sql, type, writer.dialect);
  const test = `${subject} ${SIGNS[op]} ${bound}`;
  // An index can check this end too. NaN sorts above infinity.
  const otherEnd = isLower ? "< 'infinity'" : "> '-infinity'";
  if (bare?.kind === "same") return `${bare.sql} ${SIGNS[op]} ${bound} AND ${bare.sql} ${otherEnd}`;
  if (bare?.kind !== "instant") return test;
  // No zone is a whole day from UTC.
  return `${test} AND ${bare.sql} ${SIGNS[op]} timezone('UTC', ${bound} ${isLower ? "-" : "+"} INTERVAL '1 day')`;
}

/** The text that the value has in a result. */
function textSql({ sql, type, scale }: Field): string {
  const text = `CAST(${sql} AS TEXT)`;
  if (type === "timestamp") return `replace(${text}, ' ', 'T')`;
  if (type !== "number" || scale === 0) return text;
  return `CASE WHEN ${text} LIKE '%.%' AND ${text} NOT LIKE '%e%' THEN rtrim(rtrim(${text}, '0'), '.') ELSE ${text} END`;
}

function containsSql({ parameters }: Writer, field: Field, text: string): string {
  const test = (of: Field) => `strpos(lower(${textSql(of)}), lower(${parameters.add(text, "TEXT")})) > 0`;
  if (!field.dictionary) return test(field);
  const words = `unnest(enum_range(NULL::${field.dictionary.type})) AS words(word)`;
  const matches = `SELECT CAST(word AS ${field.dictionary.type}) FROM ${words} WHERE ${test({ type: "string", sql: "word" })}`;
  return `${field.sql} IN (${matches})`;
}

function conditionSql(writer: Writer, condition: Condition): string {
  const whole = fieldOf(writer, condition.column);
  const field = condition.part ? partField(whole, condition.part) : whole;
  if ("values" in condition) return listSql(writer, field, condition.op, condition.values);
  if (condition.op === "contains") return containsSql(writer, field, condition.value);
  return boundSql(writer, field, condition.op, condition.value);
}

/** A WHERE clause, or nothing. */
export function whereSql(writer: Writer, conditions: readonly Condition[]): string {
  const tests = conditions.map((condition) => `(${conditionSql(writer, condition)})`);
  return tests.length > 0 ? ` WHERE ${tests.join(" AND ")}` : "";
}
