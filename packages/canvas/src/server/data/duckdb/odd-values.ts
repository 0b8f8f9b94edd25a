import { clean } from "../reading/cells.ts";
import type { GridColumn } from "../reading/grid.ts";
import { parseNumber } from "../reading/numbers.ts";
import type { Skipped } from "../reading/totals.ts";
import type { TypedColumn } from "../reading/typed-columns.ts";
import type { Plan } from "./checked-cast.ts";
import type { Session } from "./duckdb.ts";
import { storageFor } from "./stage-grid.ts";
import type { SqlStorage } from "./text-columns.ts";

const MOST_VALUES = 1_500_000;
const SEPARATOR = "\x1f";

/** The rows of one column that have the same odd text, or none, and lie above the same judged row. */
export interface Group {
  raw?: string;
  /** The judged row below them, or -1 if they are judged rows themselves. */
  next: number;
  first: number;
  count: number;
  sum: number;
}

export async function groupsOf({ query }: Session, table: string, plan: Plan, next: string): Promise<Group[]> {
  const { field, odd, column } = plan;
  if (!odd) return [];
  const isNumber = column?.type === "number";
  const rows = await query(`SELECT ${odd}, ${next}, min(rowid), count(*), ${isNumber ? `sum(${field})::DOUBLE` : 0}
    FROM ${table} WHERE ${odd} IS NOT NULL ${isNumber ? `OR ${field} IS NOT NULL` : ""}
    GROUP BY 1, 2 ORDER BY 3 LIMIT ${MOST_VALUES}`);
  if (rows.length === MOST_VALUES) throw new Error("irregular");
  return rows.map(([text, next, first, count, sum]) => {
    const raw = text === null ? undefined : String(text);
    // The two parsers differ on a quote after a space.
    if (raw && (/^\s+"/.test(raw) || raw.includes(SEPARATOR))) throw new Error("irregular");
    return { raw, next: Number(next), first: Number(first), count: Number(count), sum: Number(sum) };
  });
}

/** What the rows that stay in DuckDB add up to under a decimal mark. */
export function skippedIn(groups: Group[], mark: number, lineOf: (row: number) => number): Skipped {
  const runs = groups.flatMap(({ raw, next, count, sum }) => {
    const total = raw === undefined ? sum : Number(parseNumber(clean(raw))?.by[mark]) * count;
    return next < 0 || Number.isNaN(total) ? [] : { line: lineOf(next), sum: total, count };
  });
  return runs.reverse();
}

/** Shows a column the odd values of the rows that its grid lacks. */
export function addOddValues(column: GridColumn, groups: Group[], lineOf: (row: number) => number): void {
  column.elsewhere = groups.flatMap(({ raw = "", next, first, count }) => {
    const text = clean(raw);
    return next < 0 || text === "" ? [] : { code: column.words.push(text) - 1, count, line: lineOf(first) };
  });
}

/** Whether the odd values show that DuckDB has misread the others. */
export function isMisread(plan: Plan, column: TypedColumn): boolean {
  if (plan.isListed) return false;
  const { storage } = plan;
  const isPlain = storage.kind === "exact" && storage.scale === 0 && !plan.isDressed;
  const isSameUnit = JSON.stringify(column.format) === JSON.stringify(plan.column?.format);
  const isSame = column.type === plan.column?.type && (isPlain || column.convention === plan.column.convention);
  return !isSame || !isSameUnit || storageFor(column).storage.kind !== storage.kind;
}

/** The storage for both kinds of value. */
function storageOfAll(plan: Plan, column: TypedColumn): SqlStorage {
  const needed = storageFor(column);
  if (plan.isListed) return needed;
  const { storage } = plan;
  const isFiner = storage.kind === "exact" && needed.storage.kind === "exact" && needed.storage.scale > storage.scale;
  return isFiner ? needed : plan;
}

/** Writes what the odd values turned out to mean. */
export async function mendValues(session: Session, table: string, plan: Plan, column: TypedColumn, groups: Group[]) {
  const { field, odd } = plan;
  const stored = storageOfAll(plan, column);
  const { sqlType } = stored;
  if (sqlType !== plan.sqlType) await session.query(`ALTER TABLE ${table} ALTER ${field} TYPE ${sqlType}`);
  const raws = [...new Set(groups.flatMap(({ raw }) => raw ?? []))];
  if (raws.length === 0) return stored;
  const meanings = new Map<string | undefined, string>();
  column.values.forEach((value, code) => void (value !== undefined && meanings.set(column.source.words[code], value)));
  const list = (index: number) => `unnest(string_split($${index}, '${SEPARATOR}'))`;
  await session.connection.run(
    `CREATE OR REPLACE TEMP TABLE meanings AS SELECT ${list(1)} AS raw, CAST(nullif(${list(2)}, '') AS ${sqlType}) AS meaning`,
    [raws.join(SEPARATOR), raws.map((raw) => meanings.get(clean(raw))).join(SEPARATOR)],
  );
  await session.query(
    `UPDATE ${table} SET ${field} = meaning FROM meanings WHERE ${odd} = raw AND ${field} IS DISTINCT FROM meaning`,
  );
  return stored;
}
