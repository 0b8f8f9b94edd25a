import type { Condition } from "../query/conditions.ts";
import type { Figure, Key, Plan } from "../query/plan.ts";
import { type Compact, fieldOf } from "./fields.ts";
import { countsItself, figureSql, keySql, type Relation, selectOutputs } from "./select.ts";
import { combines, gains, MOST_PLANS, type Scan, Subtotals } from "./shared-scan.ts";
import { Parameters } from "./statement.ts";
import { whereSql } from "./where.ts";

/**
 * Shared scans for PostgreSQL, which has no compact columns and is only read. A scan takes subtotals with one plain
 * GROUP BY, and each of its plans groups those. The planner's statistics say which subtotals are few. GROUPING SETS
 * would need fewer scans, but runs in one process, and so loses to plain queries on a server with cores to spare.
 */

/** A hash table of this size fits in the default `work_mem`. */
const MOST_SUBTOTALS = 32_768;
/** For the product of two scans' sizes. It is only a bound, as columns often go together. */
const MOST_COMBINED = 2 * MOST_SUBTOTALS;
/** With fewer rows than this for each subtotal, grouping by more columns costs more than another scan. */
const LEAST_ROWS_EACH = 32;
/** With default settings no more are sure to get their parallel workers at once. */
const SCANS_AT_ONCE = 2;
/** The most values of a part of a time. */
const FEW = 64;

/** What subtotals are taken by for one key. `sql` only identifies it. */
interface Need extends Compact {
  key: Key;
  /** It is the plan's own key, and not a finer one that the key is worked out from. */
  isFinal: boolean;
}

interface SharedScan<Job> {
  by: Need[];
  jobs: Job[];
}

/** The ways to take a key's subtotals that give few, from the least work for each row to the fewest subtotals. */
function waysOf(relation: Relation, key: Key): Need[] {
  const { column, grain, part, bin } = key;
  const { size = Number.POSITIVE_INFINITY, span = size } = relation.statistics?.columns.get(column) ?? {};
  const way = (of: Key, most: number, isFinal = false): Need[] =>
    most <= MOST_SUBTOTALS ? [{ sql: JSON.stringify(of), size: most, key: of, isFinal }] : [];
  if (!Number.isFinite(size) || grain === "minute") return [];
  if (!grain && !part) {
    return [...way({ column }, size), ...(bin ? way(key, Math.min(size, span / Number(bin) + 2), true) : [])];
  }
  const finer =
    grain === "hour" || part === "hour"
      ? way({ column, grain: "hour" }, Math.min(size, span * 24))
      : way({ column, grain: "day" }, Math.min(size, span));
  return finer.length > 0 || !part ? finer : way(key, FEW, true);
}

const serves = (finer: Need, { sql, key }: Need) =>
  finer.sql === sql || (finer.key.column === key.column && finer.key.grain === "hour" && key.grain === "day");
const sizeOf = (by: readonly Need[]) => by.reduce((product, { size }) => product * size, 1);
const columnsOf = ({ column, where, per }: Figure): string[] => [
  ...(column ? [column] : []),
  ...where.map((condition) => condition.column),
  ...(per ? columnsOf(per) : []),
];

/** Whether an index may answer the plan without the table, or without most of its rows. */
function isIndexed({ statistics }: Relation, where: readonly Condition[], { keys, figures, sort, limit }: Plan) {
  const indexes = statistics?.indexes ?? [];
  const isInIndex = (...columns: Array<string | undefined>) =>
    indexes.some((index) => columns.every((column) => column && index.includes(column)));
  const isEnd = ({ op, column }: Figure) => (op === "min" || op === "max") && isInIndex(column);
  const first = keys[sort[0]?.index ?? -1];
  return (
    isInIndex(...[...where, ...keys].map(({ column }) => column), ...figures.flatMap(columnsOf)) ||
    (keys.length === 0 && figures.every(isEnd)) ||
    (limit !== undefined && isInIndex(first?.column))
  );
}

function union(needs: readonly Need[]): Need[] {
  const finestFirst = needs.toSorted((a, b) => Number(b.key.grain === "hour") - Number(a.key.grain === "hour"));
  return finestFirst.filter((need, at) => finestFirst.findIndex((other) => serves(other, need)) === at);
}

function needsOf(relation: Relation, plan: Plan): Need[] | undefined {
  if (!relation.statistics || !plan.grouped || !plan.figures.every(combines)) return undefined;
  const needs = plan.keys.map((key) => waysOf(relation, key)[0]);
  if (!needs.every((need) => need !== undefined)) return undefined;
  const by = union(needs);
  return sizeOf(by) <= MOST_SUBTOTALS ? by : undefined;
}

/** An hour's start. `date_trunc` is slower, as it works through the calendar. */
const hourSql = (time: string) => `date_bin('1 hour', ${time}, TIMESTAMP '4713-01-01 BC')`;

function statementOf(relation: Relation, where: readonly Condition[], { by, jobs }: SharedScan<{ plan: Plan }>) {
  const writer = { ...relation, parameters: new Parameters() };
  const subtotals = new Subtotals();

  function branchOf({ plan }: { plan: Plan }, at: number): string {
    const keys = plan.keys.map((key) => {
      const index = by.findIndex((one) => waysOf(relation, key).some((way) => serves(one, way)));
      const field = { ...fieldOf(relation, key.column), sql: `k${index}` };
      return by[index]?.isFinal ? field.sql : keySql({ ...writer, fields: new Map([[key.column, field]]) }, key);
    });
    const figures = plan.figures.map((figure) => figureSql(writer, subtotals, figure));
    const rows = selectOutputs(writer, "subtotals", [...keys, ...figures], plan, `r${at}_`, `, TRUE AS is${at}`);
    return `(SELECT *, row_number() OVER () AS place FROM (${rows}) AS own) AS rows${at}`;
  }

  // The plans' rows stand side by side, so that each column keeps its type.
  const joined = jobs.map(branchOf).reduce((all, branch) => `${all} FULL JOIN ${branch} USING (place)`);
  const keys = by.map(({ key }, at) => {
    const sql = key.grain === "hour" ? hourSql(fieldOf(relation, key.column).sql) : keySql(writer, key);
    return `${sql} AS k${at}`;
  });
  // The planner takes a time's hours to be as many as its values, and would sort the rows. A union hides that figure.
  const all = `SELECT * FROM ${relation.table}`;
  const rows = `(${all} UNION ALL ${all} WHERE FALSE) AS source${whereSql(writer, where)}`;
  const scan = `SELECT ${[...keys, ...subtotals.outputs]} FROM ${rows} GROUP BY ${by.map((_, at) => at + 1).join() || "()"}`;
  const own = jobs.flatMap(({ plan }, at) => [
    ...plan.columns.map((_, index) => `r${at}_${index}`),
    ...(countsItself(plan) ? [`r${at}_total`] : []),
    `is${at}`,
  ]);
  const text = `WITH subtotals AS MATERIALIZED (${scan}) SELECT ${own} FROM ${joined} ORDER BY place`;
  return { text, values: writer.parameters.values };
}

/** Makes one scan of the two smallest, for as long as there are many scans and their subtotals stay few. */
function combined<Job extends { plan: Plan }>(relation: Relation, scans: SharedScan<Job>[]): SharedScan<Job>[] {
  const [first, second, ...rest] = scans.toSorted((a, b) => sizeOf(a.by) - sizeOf(b.by));
  if (scans.length <= SCANS_AT_ONCE || !first || !second) return scans;
  const jobs = [...first.jobs, ...second.jobs];
  const ways = jobs.flatMap(({ plan }) => plan.keys.map((key) => waysOf(relation, key)));
  const most = Math.min(MOST_COMBINED, (relation.statistics?.rows ?? 0) / LEAST_ROWS_EACH);
  const by = [0, -1].map((end) => union(ways.flatMap((own) => own.at(end) ?? []))).find((all) => sizeOf(all) <= most);
  return by && jobs.length <= MOST_PLANS ? combined(relation, [{ by, jobs }, ...rest]) : scans;
}

/** Sorts jobs that have the same conditions into shared scans, and those that are better off alone. */
export function sharePostgresScans<Job extends { plan: Plan }>(
  relation: Relation,
  where: readonly Condition[],
  jobs: readonly Job[],
) {
  const needs = jobs.map((job) => ({ job, by: needsOf(relation, job.plan) }));
  const alone: Job[] = [];
  const found: SharedScan<Job>[] = [];
  for (const { job, by } of needs.sort((a, b) => sizeOf(b.by ?? []) - sizeOf(a.by ?? []))) {
    const serving = found.filter((one) => by?.every((need) => one.by.some((own) => serves(own, need))));
    const scan = serving.findLast((one) => one.jobs.length < MOST_PLANS);
    if (scan) scan.jobs.push(job);
    else if (by && !isIndexed(relation, where, job.plan)) found.push({ by, jobs: [job] });
    else alone.push(job);
  }
  const all = combined(relation, found);
  return {
    scans: all
      .filter((scan) => gains(scan.jobs))
      .map((scan): Scan<Job> => ({ jobs: scan.jobs, statement: () => statementOf(relation, where, scan) })),
    alone: [...alone, ...all.flatMap((scan) => (gains(scan.jobs) ? [] : scan.jobs))],
  };
}
