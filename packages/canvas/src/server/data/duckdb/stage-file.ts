import { randomUUID } from "node:crypto";
import { extname } from "node:path";
import type { FileConfig } from "../config.ts";
import { listOf, quoted } from "../errors.ts";
import { clean } from "../reading/cells.ts";
import type { Reading } from "../reading/context.ts";
import { csvGrid } from "../reading/csv-grid.ts";
import { Grid, type GridColumn, type Heading } from "../reading/grid.ts";
import { type Layout, layoutOf } from "../reading/layout.ts";
import { withPlainCopy } from "../reading/plain-copy.ts";
import { typedColumns } from "../reading/typed-columns.ts";
import { configOf, requireDeclared } from "../sources/source.ts";
import type { Storage } from "../sql/fields.ts";
import { identifier, literal } from "../sql/statement.ts";
import type { Session } from "./duckdb.ts";
import type { Stage, StagedColumn } from "./load-table.ts";
import { stageGrid } from "./stage-grid.ts";
import { isLineBreakError, type Regular, stageRegular, unlessLineBreak } from "./stage-regular.ts";

interface Job {
  session: Session;
  table: string;
  path: string;
  config: FileConfig;
  reading: Reading;
  isCellByCell: boolean;
}

/** These many rows say how the rest is written. A file with fewer is read cell by cell. */
const HEAD_ROWS = 1000;
const PROGRESS_EVERY_MS = 100;
const WORKBOOKS = /^(xls[xmb]?|ods|numbers)$/;

const KINDS: Array<[RegExp, Exclude<Storage["kind"], "exact">]> = [
  [/^VARCHAR$/, "text"],
  [/^BOOLEAN$/, "boolean"],
  [/^DOUBLE$/, "float"],
  [/^FLOAT$/, "real"],
  [/^DATE$/, "date"],
  [/^TIMESTAMP(_S|_MS|_NS)?$/, "timestamp"],
  [/^TIMESTAMP( WITH TIME ZONE|TZ_NS)$/, "instant"],
];

function storageOf(type: string): Storage {
  const exact = /^(?:U?(?:TINYINT|SMALLINT|INTEGER|BIGINT)|HUGEINT|DECIMAL\(\d+, ?(\d+)\))$/.exec(type);
  if (exact) return { kind: "exact", scale: Number(exact[1] ?? 0) };
  return { kind: KINDS.find(([pattern]) => pattern.test(type))?.[1] ?? "other" };
}

/** One file, whatever its path looks like: DuckDB would expand `*` and take a folder `a=b` for a column. */
const fileArguments = (path: string) => `${literal(path.replace(/[*?[]/g, "[$&]"))}, hive_partitioning = false`;
const asText = (names: readonly string[]) => `{${names.map((name) => `${literal(name)}: 'VARCHAR'`).join(", ")}}`;
const fieldsFor = (columns: readonly unknown[]) => columns.map((_, index) => `field${index}`);

async function describe({ query }: Session, from: string) {
  return (await query(`DESCRIBE FROM ${from}`)).map(([name, type]) => ({ name: String(name), sqlType: String(type) }));
}

/** The columns to stage, marked with what the dataset says of them. */
function chosen<Column extends Heading>(all: readonly Column[], { columns, scope, types = {} }: FileConfig): Column[] {
  const named = all.filter(({ name }) => name !== "");
  requireDeclared(
    columns,
    named.map(({ name }) => name),
  );
  // Only a scope can use a hidden column.
  const kept = named.filter(({ name }) => scope || configOf(columns, name));
  for (const column of kept) {
    const declared = configOf(columns, column.name);
    column.type = declared?.type ?? (Object.hasOwn(types, column.name) ? types[column.name] : undefined);
    column.hidden = !declared;
  }
  return kept;
}

/** Those, and the columns that the dataset leaves out: a row of totals shows only beside all of its values. */
function withUnused(all: readonly GridColumn[], config: FileConfig): GridColumn[] {
  const kept = new Set(chosen(all, config));
  const named = all.filter(({ name }) => name !== "");
  for (const column of named) column.isUnused = !kept.has(column);
  return named;
}

/** Reports how far DuckDB has come with the statement that reads the file. */
async function watched<T>({ session, reading }: Job, work: () => Promise<T>): Promise<T> {
  await session.query("SET enable_progress_bar_print = false; SET enable_progress_bar = true");
  let share = 0;
  const timer = setInterval(() => {
    share = Math.max(share, (0.9 * session.connection.progress.percentage) / 100);
    reading.progress(share);
  }, PROGRESS_EVERY_MS);
  return work().finally(() => clearInterval(timer));
}

const stageWhole = ({ session, table, config, reading }: Job, grid: Grid) =>
  stageGrid(session, table, typedColumns(grid, chosen(grid.columns, config), reading), reading);

const stageQuickly = (job: Job, from: string, head: Grid, csv?: Regular["csv"]) =>
  watched(job, () =>
    stageRegular(
      job.session,
      job.table,
      { from, head, csv, columns: (csv ? withUnused : chosen)(head.columns, job.config) },
      job.reading,
    ),
  );

async function parquet(job: Job): Promise<StagedColumn[]> {
  const { session, table, path, config } = job;
  const from = `read_parquet(${fileArguments(path)})`;
  const columns = chosen(await describe(session, from), config);
  const outputs = columns.map(({ name }, index) => `${identifier(name)} AS f${index}`);
  await watched(job, () => session.query(`CREATE TEMP TABLE ${table} AS SELECT ${outputs.join(", ")} FROM ${from}`));
  return columns.map(({ sqlType, ...column }, index) => ({ ...column, sql: `f${index}`, storage: storageOf(sqlType) }));
}

async function json(job: Job): Promise<StagedColumn[]> {
  const { session, path } = job;
  const read = `read_json(${fileArguments(path)}, records = true`;
  const everyKey = "sample_size = -1, field_appearance_threshold = 0, map_inference_threshold = -1";
  const noTimes = "dateformat = 'none%Y', timestampformat = 'none%Y'";
  const found = await describe(session, `${read}, ${everyKey}, ${noTimes})`);
  const names = found.map(({ name }) => name);
  const from = `${read}, format = 'auto', columns = ${asText(names)}) AS records(${fieldsFor(names).join(", ")})`;

  async function gridOf(limit = ""): Promise<Grid> {
    const grid = new Grid(
      found.map(({ name, sqlType }) => ({ name, isQuoted: sqlType === "VARCHAR" })),
      "record",
    );
    for await (const chunk of await session.connection.stream(`FROM ${from} ${limit}`)) {
      for (const row of chunk.getRows())
        grid.add(
          row.map((cell) => String(cell ?? "")),
          grid.lines.length + 1,
        );
    }
    return grid;
  }

  const head = await gridOf(`LIMIT ${HEAD_ROWS}`);
  const list = head.lines.length === 1 && found.find(({ sqlType }) => /^STRUCT.*\[\]$/s.test(sqlType));
  if (list && !job.config.columns) {
    throw new Error(
      `It is one object, with a list under ${quoted(list.name)}. Save that list alone, as an array of objects.`,
    );
  }
  if (head.lines.length < HEAD_ROWS) return stageWhole(job, head);
  return (await stageQuickly(job, from, head)) ?? stageWhole(job, await gridOf());
}

/** Nothing for a file that is short, or whose first rows are at fault. */
async function headOf({ path, reading }: Job, layout: Layout) {
  const notes: string[] = [];
  const quiet = { ...reading, note: (text: string) => notes.push(text) };
  const head = await csvGrid(path, layout, quiet, { most: layout.firstLine + HEAD_ROWS }).catch(() => undefined);
  return head && head.lines.length >= HEAD_ROWS / 2 ? { head, notes } : undefined;
}

type Start = NonNullable<Awaited<ReturnType<typeof headOf>>>;

function csvQuickly(job: Job, layout: Layout, { head, notes }: Start): Promise<StagedColumn[] | undefined> {
  const { path, session, config } = job;
  const { delimiter, names, firstLine } = layout;

  async function quickly(isParallel: boolean): Promise<StagedColumn[] | undefined> {
    const fields = fieldsFor(names);
    const dialect = `delim = ${literal(delimiter)}, quote = '"', escape = '"', header = false, strict_mode = true`;
    // With no text that stands for null, a null is a value that its row lacks.
    const padding = `null_padding = true, nullstr = ${literal(randomUUID())}, parallel = ${isParallel}`;
    const read = `read_csv(${fileArguments(path)}, auto_detect = false, ${dialect}, ${padding}, skip = ${firstLine - 1}, columns = ${asText(fields)})`;
    const strays = fields
      .filter((_, index) => head.columns[index]?.name === "")
      .map((field) => ` AND (coalesce(trim(${field}), '') = '' OR error('unnamed'))`);
    const cells = fields.map((field) => `nullif(${field}, '') AS ${field}`);
    const last = fields[Math.max(0, names.findLastIndex(Boolean))];
    const from = `(SELECT ${cells.join(", ")}, records.${last} IS NULL AS is_short FROM ${read} AS records WHERE TRUE${strays.join("")})`;
    if (firstLine > 2) {
      // DuckDB counts the lines that it skips in its own way.
      const [first = []] =
        (await session
          .query(`FROM ${from} WHERE coalesce(${fields.join(", ")}) IS NOT NULL LIMIT 1`)
          .catch(unlessLineBreak)) ?? [];
      if (head.row(0).some((cell, index) => cell !== clean(String(first[index] ?? "")))) return undefined;
    }
    return stageQuickly(job, from, head, { path, layout, notes, choose: (columns) => withUnused(columns, config) });
  }

  // DuckDB pads rows in parallel only if no value has a line break.
  return quickly(true).catch((error) => (isLineBreakError(error) ? quickly(false) : Promise.reject(error)));
}

async function csv(job: Job): Promise<StagedColumn[]> {
  const { path, reading, config } = job;
  const layout = await layoutOf(path, reading);
  const start = job.isCellByCell ? undefined : await headOf(job, layout);
  const staged =
    start &&
    ((!config.encoding && (await csvQuickly(job, layout, start))) ||
      (await withPlainCopy(path, reading, (copy, plain) =>
        csvQuickly({ ...job, path: copy, reading: plain }, layout, start),
      )));
  return staged ?? stageWhole(job, await csvGrid(path, layout, reading));
}

const FORMATS = new Map(Object.entries({ parquet, csv, tsv: csv, txt: csv, json, jsonl: json, ndjson: json }));

/** `isCellByCell` keeps a CSV file off the fast path, so that the two can be compared. */
export function stageFile(path: string, config: FileConfig, reading: Reading, isCellByCell = false): Stage {
  return async (session, table) => {
    const extension = extname(path).slice(1).toLowerCase();
    const format = FORMATS.get(extension);
    if (WORKBOOKS.test(extension)) throw new Error("It is a workbook. Save the sheet as CSV in UTF-8.");
    if (!format) throw new Error(`Its name must end in one of: .${[...FORMATS.keys()].join(", .")}.`);
    const columns = await format({ session, table, path, config, reading, isCellByCell });
    const names = columns.map(({ name }) => name);
    for (const name of Object.keys(config.types ?? {}).filter((name) => !names.includes(name))) {
      reading.note(`A type is set for ${quoted(name)}, which is not among its columns: ${listOf(names)}.`);
    }
    return columns;
  };
}
