import { TOTAL_LABEL } from "../reading/totals.ts";
import { literal } from "../sql/statement.ts";
import type { Plan } from "./checked-cast.ts";
import type { Session } from "./duckdb.ts";
import { matches } from "./text-columns.ts";

const MOST_DOUBTS = 10_000;
/** Stands for the odd values of a column that has none, so that DuckDB drops every test of them. */
export const NO_ODD = "CAST(NULL AS TEXT)";

const cellOf = ({ field, odd }: Plan) =>
  odd ? `(${field} IS NOT NULL OR ${odd} IS NOT NULL)` : `${field} IS NOT NULL`;
// Lists, since the time to plan a chain of terms grows with the square of the number of columns.
const filled = (plans: Plan[]) => `list_count([${plans.map((plan) => `nullif(${cellOf(plan)}, FALSE)`)}])`;
const textOf = ({ field, odd }: Plan) => (odd ? `trim(${odd})` : field);

export const isBlank = (plans: Plan[]) => `(${plans.map((plan) => `NOT ${cellOf(plan)}`).join(" AND ")})`;

/** The rows of a CSV file that may be spaces alone, short, a total, a footnote or a repeat of the names. */
export async function doubtfulRows(
  { query }: Session,
  table: string,
  plans: Plan[],
  hasBlanks: boolean,
  dropsTotals: boolean,
) {
  const [[rows] = []] = await query(`SELECT count(*) FROM ${table}`);
  const texts = plans.filter(({ odd }) => odd !== NO_ODD).map(textOf);
  const someText = (test: string) =>
    `list_contains(list_transform(CAST([${texts}] AS TEXT[]), lambda cell: ${test}), TRUE)`;
  const isLabelled = someText(`regexp_matches(cell, ${literal(TOTAL_LABEL)}, 'i')`);
  const describing = plans.filter(({ column }) => column?.type !== "number");
  // Beside a date or a boolean, a label is data. Beside words, they may all be markers such as "-".
  const undated = describing.flatMap(({ column, field, odd }) =>
    column && odd && !dropsTotals
      ? `CASE WHEN ${odd} IS NULL THEN ${field} IS NULL ELSE NOT ${matches(odd, String.raw`\d[\d./: -]{5,}`)} END`
      : [],
  );
  const repeats = plans.slice(0, 1).map((plan) => `${textOf(plan)} = ${literal(plan.source.name)}`);
  const isBare = `${describing.length} > 0 AND ${filled(describing)} = 0`;
  const isPadding = `NOT ${someText("cell <> ''")}`;
  const isUndated = plans.flatMap(({ column, field }) =>
    column?.type === "date" || column?.type === "timestamp" ? ` OR ${field} IS NULL` : [],
  );
  const last = hasBlanks ? `(SELECT max(rowid) FROM ${table} WHERE NOT ${isBlank(plans)})` : `${rows} - 1`;
  const doubts = [
    [
      `rowid = ${last}`,
      `${isLabelled} OR ${filled(plans)} <= ${Math.floor(plans.length / 2)} OR (${isBare})${isUndated.join("")}`,
    ],
    [
      undated.join(" AND ") || "TRUE",
      `${isLabelled} OR ${repeats} OR (${isPadding} AND ${filled(plans.filter(({ odd }) => odd))} > 0)`,
    ],
    ["is_short", "TRUE"],
  ];
  const found = new Set<number>();
  for (const [among, test] of doubts) {
    // The limit keeps DuckDB from trying the pattern on every row first.
    const some = `SELECT rowid AS place, * FROM ${table} WHERE ${among} LIMIT ${rows}`;
    const doubted = `SELECT place FROM (${some}) WHERE (${test}) AND NOT ${isBlank(plans)} LIMIT ${MOST_DOUBTS + 1}`;
    for (const [row] of await query(doubted)) found.add(Number(row));
  }
  if (found.size > MOST_DOUBTS) throw new Error("irregular");
  return [...found];
}

/** SQL for the first of `rows` that is below a row, or -1 for one of them. They are in order. */
export function nextOf(rows: readonly number[], end: number): string {
  const spans: Array<[start: number, next: number]> = [[0, -1]];
  [...rows, end].forEach((row, index) => {
    const start = (rows[index - 1] ?? -1) + 1;
    if (start < row) spans.push([start, row], [row, -1]);
  });
  function search(some: typeof spans): string {
    const half = some.length >> 1;
    if (half === 0) return String(some[0]?.[1]);
    return `CASE WHEN rowid < ${some[half]?.[0]} THEN ${search(some.slice(0, half))} ELSE ${search(some.slice(half))} END`;
  }
  return search(spans);
}
