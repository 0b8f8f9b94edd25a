import type { Reading } from "../reading/context.ts";
import { csvGrid, MOST_FOOTNOTES } from "../reading/csv-grid.ts";
import { rowIndex } from "../reading/row-index.ts";
import type { Plan } from "./checked-cast.ts";
import type { Session } from "./duckdb.ts";
import { doubtfulRows, isBlank, NO_ODD, nextOf } from "./odd-rows.ts";
import { addOddValues, type Group, groupsOf, skippedIn } from "./odd-values.ts";
import type { Regular } from "./stage-regular.ts";

/** Its cause is what reading every cell would find, so there is no need to. */
export class Refusal extends Error {}

export function refuse(cause: unknown): never {
  throw new Refusal("The file is refused.", { cause });
}

/** The rows that need judgement as a grid, and the odd values of all rows. Rows that are not data are in `leftOut`. */
export async function judge(session: Session, table: string, regular: Regular, all: Plan[], reading: Reading) {
  const { head, csv } = regular;
  const counts = all.map(({ odd }) => `count(${odd ?? "NULL"})`);
  const [rows = 0, ...odds] = ((await session.query(`SELECT count(*), ${counts} FROM ${table}`))[0] ?? []).map(Number);
  const plans = all.map((plan, index) => (plan.odd && !odds[index] ? { ...plan, odd: NO_ODD } : plan));
  const hasBlanks = !!csv && (await session.query(`SELECT 1 FROM ${table} WHERE ${isBlank(plans)} LIMIT 1`)).length > 0;
  const doubts = csv ? await doubtfulRows(session, table, plans, hasBlanks, reading.options.totals === "drop") : [];
  const leftOut = hasBlanks ? [isBlank(plans)] : [];
  const groups: Group[][] = [];
  if (!odds.some(Boolean) && doubts.length === 0) {
    csv?.notes.forEach((text) => void reading.note(text));
    return { grid: head, columns: regular.columns, groups, leftOut };
  }

  async function filledRows(order: "ASC" | "DESC", most: number): Promise<number[]> {
    if (!hasBlanks) return Array.from({ length: most }, (_, row) => (order === "ASC" ? row : rows - 1 - row));
    const found = await session.query(
      `SELECT rowid FROM ${table} WHERE NOT ${isBlank(plans)} ORDER BY 1 ${order} LIMIT ${most}`,
    );
    return found.map(Number);
  }
  const judged = csv
    ? [
        ...new Set([
          ...(await filledRows("ASC", head.lines.length)),
          ...doubts,
          ...(await filledRows("DESC", MOST_FOOTNOTES + 1)),
        ]),
      ].sort((a, b) => a - b)
    : head.lines.map((_, row) => row);
  const next = nextOf(judged, rows);
  for (const plan of plans) groups.push(await groupsOf(session, table, plan, next));
  let [grid, columns, lineOf] = [head, regular.columns, (row: number) => row + 1];
  if (csv) {
    const { lines, records } = await rowIndex(csv.path, csv.layout, reading);
    if (lines.length !== rows) throw new Error("irregular");
    lineOf = (row) => lines[row] ?? 0;
    const groupsAt = (index: number) => groups[plans.findIndex(({ source }) => source === head.columns[index])] ?? [];
    grid = await csvGrid(csv.path, csv.layout, reading, {
      records: await records(judged),
      skippedIn: (index, mark) => skippedIn(groupsAt(index), mark, lineOf),
    }).catch(refuse);
    columns = csv.choose(grid.columns);
    const kept = new Set(grid.lines);
    const gone = judged.filter((row) => !kept.has(lineOf(row)));
    if (gone.length > 0) leftOut.push(`rowid IN (${gone.join(", ")})`);
  }
  columns.forEach((column, index) => void addOddValues(column, groups[index] ?? [], lineOf));
  return { grid, columns, groups, leftOut };
}
