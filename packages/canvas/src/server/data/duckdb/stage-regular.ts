import { quoted } from "../errors.ts";
import { isCode } from "../reading/cells.ts";
import type { Reading } from "../reading/context.ts";
import { Grid, type GridColumn } from "../reading/grid.ts";
import type { Layout } from "../reading/layout.ts";
import { type TypedColumn, typedColumns } from "../reading/typed-columns.ts";
import { literal } from "../sql/statement.ts";
import { listedPlan, type Plan, planFor } from "./checked-cast.ts";
import type { Session } from "./duckdb.ts";
import { judge, Refusal, refuse } from "./judge-rows.ts";
import type { StagedColumn } from "./load-table.ts";
import { isMisread, mendValues } from "./odd-values.ts";
import { stagedAs } from "./stage-grid.ts";

/**
 * The fast path. The first rows say how each column is written, and DuckDB reads the file in one pass that checks every
 * value against that. Values that differ are listed once each, and rows in doubt are parsed again. The code that reads a
 * small file judges those, beside the first and last rows. A column that is not what it first seemed gets another pass,
 * in which all of its values are listed. If that fails, the whole file is read cell by cell.
 */

const SAMPLED_ROWS = 1000;
const SPACE = String.raw`[\s\v\p{Z}\x{feff}]+`;

export interface Regular {
  /** Has a text column `field<N>` for each column of `head`. */
  from: string;
  head: Grid;
  /** Those of `head` to stage. */
  columns: GridColumn[];
  /** Of a CSV file. `from` then also has `is_short`, for a row with too few values. */
  csv?: { path: string; layout: Layout; notes: string[]; choose(columns: GridColumn[]): GridColumn[] };
}

/** Lists the values of a column that began with few, so that one pass serves every question about them. */
async function wordsOf({ query }: Session, table: string, field: string, { words, codes }: GridColumn) {
  if (words.length > codes.length * 0.9) return undefined;
  await query(`CREATE OR REPLACE TEMP TABLE ${field}_words AS SELECT DISTINCT ${field} FROM ${table}`);
  return `${field}_words`;
}

/** Trims a text column as the slow path does, if it needs it. It throws where the two parsers may differ. */
async function tidyText(
  session: Session,
  table: string,
  field: string,
  column: GridColumn,
): Promise<string | undefined> {
  const { query } = session;
  const tidy = `nullif(nfc_normalize(regexp_replace(${field}, ${literal(`^${SPACE}|${SPACE}$`)}, '', 'g')), '')`;
  const unsure = `contains(${field}, chr(13)) OR regexp_matches(${field}, ${literal(`^${SPACE}"`)})`;
  const signs = [`strlen(${field}) <> length(${field})`, `${field} < '!'`, `suffix(${field}, ' ')`];
  const mayChange = [...signs, ...[9, 10, 13].map((code) => `contains(${field}, chr(${code}))`)].join(" OR ");
  const changes = `CASE WHEN ${mayChange} THEN ${unsure} OR ${tidy} IS DISTINCT FROM ${field} END`;
  const words = await wordsOf(session, table, field, column);
  const [[isUntidy] = []] = await query(`SELECT bool_or(${changes}) FROM ${words ?? table}`);
  if (!isUntidy) return words;
  await query(
    `UPDATE ${table} SET ${field} = CASE WHEN ${unsure} THEN error('irregular') ELSE ${tidy} END WHERE ${mayChange}`,
  );
  return wordsOf(session, table, field, column);
}

/** Whether a column that began as text is text further on too, by an even sample. */
async function staysText({ query }: Session, table: string, { odd, source, field }: Plan, reading: Reading) {
  if (odd || source.hidden || source.isUnused || source.type || source.words.some(isCode)) return true;
  const [[count] = []] = await query(`SELECT count(${field}) FROM ${table}`);
  const step = Math.ceil(Number(count) / SAMPLED_ROWS) || 1;
  const sample = new Grid([{ name: source.name }], "record");
  const rows = await query(`SELECT ${field} FROM ${table} WHERE ${field} IS NOT NULL AND hash(rowid) % ${step} = 0`);
  for (const [cell] of rows) sample.add([String(cell)], 0);
  const notes: string[] = [];
  try {
    const [found] = typedColumns(sample, sample.columns, { ...reading, note: (text) => notes.push(text) });
    return notes.length === 0 && found?.type === "string";
  } catch {
    // All of its values will show whether it is at fault.
    return false;
  }
}

async function attempt(
  session: Session,
  table: string,
  regular: Regular,
  reading: Reading,
  notes: string[],
  plans = regular.columns.map((source, index) => planFor(regular.head, source, `f${index}`, reading)),
): Promise<StagedColumn[]> {
  const { from, csv } = regular;
  function again(misread: readonly Plan[]) {
    notes.length = 0;
    const next = plans.map((plan) => (misread.includes(plan) ? listedPlan(plan) : plan));
    return attempt(session, table, regular, reading, notes, next);
  }
  const values = plans.map(({ value, field }) => `${value} AS ${field}`);
  const outputs = plans.map(({ field, odd, test, raw }) =>
    odd ? `${field}, CASE WHEN ${test} THEN NULL ELSE ${raw} END AS ${odd}` : field,
  );
  await session.query(`CREATE OR REPLACE TEMP TABLE ${table} AS
    SELECT ${outputs.join(", ")}${csv ? ", is_short" : ""} FROM (SELECT *, ${values.join(", ")} FROM ${from})`);
  const words: Array<string | undefined> = [];
  for (const { odd, field, source } of plans)
    words.push(odd ? undefined : await tidyText(session, table, field, source));

  const quiet = { ...reading, note: (text: string) => notes.push(text) };
  const { grid, columns, groups, leftOut } = await judge(session, table, regular, plans, quiet);
  let typed: TypedColumn[];
  try {
    typed = typedColumns(
      grid,
      columns.filter(({ isUnused }) => !isUnused),
      quiet,
    );
  } catch (error) {
    // The rows in doubt are no fair sample of a column of words, but every odd value of the others is here.
    const isFair = plans.every(
      ({ odd, source }) => odd || !String(error).includes(`The column ${quoted(source.name)}`),
    );
    if (isFair) refuse(error);
    throw error;
  }
  const used = typed.map((column) => {
    const index = columns.indexOf(column.source);
    return { column, index, plan: plans[index] as Plan };
  });
  const misread = used.flatMap(({ plan, column }) => (isMisread(plan, column) ? plan : []));
  if (misread.length > 0) return again(misread);
  const staged: StagedColumn[] = [];
  for (const { column, index, plan } of used) {
    const stored = await mendValues(session, table, plan, column, groups[index] ?? []);
    staged.push({ ...stagedAs(column, index, stored), words: words[index] });
  }
  if (leftOut.length > 0) {
    // Mending may have emptied a row of markers, but its odd text is still there.
    await session.query(`DELETE FROM ${table} WHERE ${leftOut.join(" OR ")}`);
    for (const [index, { field, source }] of plans.entries())
      if (words[index]) await wordsOf(session, table, field, source);
  }
  for (const plan of plans) if (!(await staysText(session, table, plan, reading))) misread.push(plan);
  return misread.length > 0 ? again(misread) : staged;
}

export const isLineBreakError = (error: unknown) => /null_padding.*quoted new lines/s.test(String(error));

export function unlessLineBreak(error: unknown): undefined {
  if (isLineBreakError(error)) throw error;
}

/** Undefined, with nothing staged, if the file needs more than that. The slow path names what is wrong with it. */
export async function stageRegular(
  session: Session,
  table: string,
  regular: Regular,
  reading: Reading,
): Promise<StagedColumn[] | undefined> {
  const notes: string[] = [];
  const tell = () => notes.forEach((text) => void reading.note(text));
  const staged = await attempt(session, table, regular, reading, notes).catch((error) => {
    if (!(error instanceof Refusal)) return unlessLineBreak(error);
    tell();
    throw error.cause;
  });
  if (staged) tell();
  else await session.query(`DROP TABLE IF EXISTS ${table}`);
  return staged;
}
