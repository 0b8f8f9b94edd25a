import type { Condition } from "../query/conditions.ts";
import type { Figure, Key, Plan } from "../query/plan.ts";
import { type Compact, fieldOf } from "./fields.ts";
import { countsItself, figureSql, keySql, type Relation, selectOutputs } from "./select.ts";
import { combines, type Scan, Subtotals } from "./shared-scan.ts";
import { identifier, Parameters, type Statement } from "./statement.ts";
import { whereSql } from "./where.ts";

/**
 * Shared scans for PostgreSQL, which has no compact columns and is only read. One pass takes several sets of subtotals
 * with GROUPING SETS, and each plan groups the set that has its keys. The planner's statistics say which sets are small.
 */

/** A hash table of this size fits in the default `work_mem`. */
const MOST_SUBTOTALS = 32_768;
/** One process takes all the sets of a statement, so even a few are spread over two statements. */
const SETS_IN_A_SCAN = 3;
/** The most values of a part of a time, and about as many as a chart has bins. */
const FEW = 64;

/** What subtotals are taken by for one key. `sql` only identifies it. */
interface Need extends Compact {
  key: Key;
  /** It is the plan's own key, and not a finer one that the key is worked out from. */
  isFinal: boolean;
}

interface GroupingSet<Job> {
  by: Need[];
  jobs: Job[];
}

function needOf(relation: Relation, key: Key): Need | undefined {
  const { column, grain, part, bin } = key;
  const { size = Number.POSITIVE_INFINITY, days = size } = relation.statistics?.columns.get(column) ?? {};
  const need = (of: Key, most: number, isFinal = false) =>
    most <= MOST_SUBTOTALS ? { sql: JSON.stringify(of), size: most, key: of, isFinal } : undefined;
  if (!Number.isFinite(size) || grain === "minute") return undefined;
  if (!grain && !part) return need({ column }, size) ?? (bin ? need(key, FEW, true) : undefined);
  const finer =
    grain === "hour" || part === "hour"
      ? need({ column, grain: "hour" }, Math.min(size, days * 24))
      : need({ column, grain: "day" }, Math.min(size, days));
  return finer ?? (part && need(key, FEW, true));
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

function needsOf(relation: Relation, where: readonly Condition[], plan: Plan): Need[] | undefined {
  if (!plan.grouped || !plan.figures.every(combines) || isIndexed(relation, where, plan)) return undefined;
  const needs = plan.keys.map((key) => needOf(relation, key));
  if (!needs.every((need) => need !== undefined)) return undefined;
  const finestFirst = needs.toSorted((a, b) => Number(b.key.grain === "hour") - Number(a.key.grain === "hour"));
  const by = finestFirst.filter((need, at) => finestFirst.findIndex((other) => serves(other, need)) === at);
  return sizeOf(by) <= MOST_SUBTOTALS ? by : undefined;
}

/** An hour's start. `date_trunc` is slower, as it works through the calendar. */
const hourSql = (time: string) => `date_bin('1 hour', ${time}, TIMESTAMP '4713-01-01 BC')`;

function statementOf(relation: Relation, where: readonly Condition[], sets: GroupingSet<{ plan: Plan }>[]): Statement {
  const writer = { ...relation, parameters: new Parameters() };
  const needs = [...new Map(sets.flatMap(({ by }) => by.map((need) => [need.sql, need] as const))).values()];
  const nameOf = (need: Need) => identifier(`oriel key ${needs.findIndex(({ sql }) => sql === need.sql)}`);
  const names = needs.map(nameOf);
  const subtotals = new Subtotals();

  function branchOf(by: readonly Need[], plan: Plan, at: number): string {
    const absent = needs.map((need) => (by.some(({ sql }) => sql === need.sql) ? 0 : 1));
    const from = sets.length > 1 ? `subtotals WHERE absent = ARRAY[${absent}]` : "subtotals";
    const keys = plan.keys.map((key) => {
      const need = by.find((one) => serves(one, needOf(relation, key) as Need)) as Need;
      const field = { ...fieldOf(relation, key.column), sql: nameOf(need) };
      return need.isFinal ? field.sql : keySql({ ...writer, fields: new Map([[key.column, field]]) }, key);
    });
    const figures = plan.figures.map((figure) => figureSql(writer, subtotals, figure));
    return selectOutputs(writer, from, [...keys, ...figures], plan, `r${at}_`, `, TRUE AS is${at}`);
  }

  const branches = sets
    .flatMap(({ by, jobs }) => jobs.map(({ plan }) => ({ by, plan })))
    .map(({ by, plan }, at) => branchOf(by, plan, at))
    .map((rows, at) => `(SELECT *, row_number() OVER () AS place FROM (${rows}) AS own) AS rows${at}`);
  const keys = needs.map(({ key }, at) => {
    const sql = key.grain === "hour" ? hourSql(fieldOf(relation, key.column).sql) : keySql(writer, key);
    return `${sql} AS ${names[at]}`;
  });
  // The planner takes a time's hours to be as many as its values, and would sort the rows. OFFSET hides them from it.
  const fence = sets.length > 1 ? " OFFSET 0" : "";
  const rows = `SELECT ${["source.*", ...keys]} FROM ${relation.table}${whereSql(writer, where)}${fence}`;
  const absent = sets.length > 1 ? [`ARRAY[${names.map((name) => `GROUPING(${name})`)}] AS absent`] : [];
  const outputs = [...names, ...absent, ...subtotals.outputs];
  const groups = sets.map(({ by }) => `(${by.map(nameOf)})`);
  const scan = `SELECT ${outputs} FROM (${rows}) AS source GROUP BY GROUPING SETS (${groups})`;
  // The plans' rows stand side by side, so that each column keeps its type.
  const joined = branches.reduce((all, branch) => `${all} FULL JOIN ${branch} USING (place)`);
  const own = sets
    .flatMap(({ jobs }) => jobs)
    .flatMap(({ plan }, at) => [
      ...plan.columns.map((_, index) => `r${at}_${index}`),
      ...(countsItself(plan) ? [`r${at}_total`] : []),
      `is${at}`,
    ]);
  const text = `WITH subtotals AS MATERIALIZED (${scan}) SELECT ${own} FROM ${joined} ORDER BY place`;
  return { text, values: writer.parameters.values };
}

/** Sorts jobs that have the same conditions into shared scans, and those that are better off alone. */
export function sharePostgresScans<Job extends { plan: Plan }>(
  relation: Relation,
  where: readonly Condition[],
  jobs: readonly Job[],
) {
  const needs = jobs.map((job) => ({ job, by: relation.statistics && needsOf(relation, where, job.plan) }));
  const alone = needs.flatMap(({ job, by }) => (by ? [] : job));
  const sets: GroupingSet<Job>[] = [];
  for (const { job, by } of needs.sort((a, b) => sizeOf(b.by ?? []) - sizeOf(a.by ?? []))) {
    if (!by) continue;
    const set = sets.findLast((one) => by.every((need) => one.by.some((own) => serves(own, need))));
    if (set) set.jobs.push(job);
    else sets.push({ by, jobs: [job] });
  }
  const count = Math.max(2, Math.ceil(sets.length / SETS_IN_A_SCAN));
  const scans: Scan<Job>[] = [];
  for (let at = 0; at < count; at++) {
    // The largest set costs most, so its scan is the last to get another.
    const own = sets.filter((_, index) => (index < count ? index : index + 1) % count === at);
    const answered = own.flatMap((set) => set.jobs);
    if (answered.length > 1) scans.push({ jobs: answered, statement: () => statementOf(relation, where, own) });
    else alone.push(...answered);
  }
  return { scans, alone };
}
