import { isTime } from "../../../model/marks.ts";
import type { Condition } from "../query/conditions.ts";
import type { Figure, Key, Plan } from "../query/plan.ts";
import type { Cell } from "../values/cells.ts";
import { type Compact, fieldOf } from "./fields.ts";
import { countsItself, FRACTIONS, type Input, type Relation, selectSql } from "./select.ts";
import { Parameters, type Statement } from "./statement.ts";
import { whereSql } from "./where.ts";

/**
 * Answers several plans from one pass over the rows. The pass takes subtotals by compact columns, such as day and
 * hour, and each plan then groups those: a total, a line by month and a heatmap of weekdays by hours all come from
 * the same few thousand subtotals. Buckets and bins are worked out once for each subtotal, not for each row.
 */

/** Up to here subtotals stay in the processor's cache. Beyond it, two passes are faster than one. */
export const MOST_SHARED_SUBTOTALS = 16_384;
const MOST_SUBTOTALS = 131_072;
/** Each row of the answer has a column for every plan. */
export const MOST_PLANS = 16;

/** Jobs that one statement answers, in this order. */
export interface Scan<Job> {
  jobs: Job[];
  statement(): Statement;
}

interface SharedScan<Job> {
  by: Compact[];
  jobs: Job[];
}

export const combines = ({ op, per }: Figure): boolean =>
  op !== "countDistinct" && !FRACTIONS[op] && (!per || combines(per));
/** One plan that groups by stored columns has nothing to gain from a second step. */
export const gains = (jobs: readonly { plan: Plan }[]) =>
  jobs.some(({ plan }, at) => at > 0 || plan.keys.some(({ grain, part, bin }) => grain || part || bin));
const jobsOf = <Job>(scans: readonly SharedScan<Job>[]) => scans.flatMap(({ jobs }) => jobs);
const union = (by: readonly Compact[]) => [...new Map(by.map((compact) => [compact.sql, compact])).values()];

/** What a scan groups by: the columns, with a pair's code in place of its two. */
function scanned({ pairs: all = [] }: Relation, by: readonly Compact[]) {
  const pairs = all.filter(({ members }) => members.every((member) => by.some(({ sql }) => sql === member)));
  const single = by.filter(({ sql }) => !pairs.some(({ members }) => members.includes(sql)));
  const columns = [...single, ...pairs.map(({ code }) => code)];
  return { pairs, columns, size: columns.reduce((product, { size }) => product * size, 1) };
}

function compactOf(relation: Relation, { column, grain, part }: Key): Compact | undefined {
  const { sql, size, day, hour } = fieldOf(relation, column);
  if (part === "hour") return hour;
  if (grain === "minute" || grain === "hour") return undefined;
  return ((grain || part) && day) || (size === undefined ? undefined : { sql, size });
}

/** The columns whose subtotals answer a plan, if there are such. */
function needsOf(relation: Relation, { grouped, keys, figures }: Plan): Compact[] | undefined {
  if (!grouped || !figures.every(combines)) return undefined;
  const compacts = keys.map((key) => compactOf(relation, key));
  if (!compacts.every((compact) => compact !== undefined)) return undefined;
  const by = union(compacts);
  return scanned(relation, by).size <= MOST_SUBTOTALS ? by : undefined;
}

/** Sorts jobs that have the same conditions into shared scans, and those that are better off alone. */
export function shareScans<Job extends { plan: Plan }>(
  relation: Relation,
  where: readonly Condition[],
  jobs: readonly Job[],
) {
  const sizeOf = (by: readonly Compact[]) => scanned(relation, by).size;
  const scans: SharedScan<Job>[] = [];
  const alone: Job[] = [];
  const needs = jobs.map((job) => ({ job, by: needsOf(relation, job.plan) }));
  for (const { job, by } of needs.sort((a, b) => sizeOf(b.by ?? []) - sizeOf(a.by ?? []))) {
    if (!by) {
      alone.push(job);
      continue;
    }
    const grown = (scan: SharedScan<Job>) => sizeOf(union([...scan.by, ...by]));
    const open = scans.filter((scan) => scan.jobs.length < MOST_PLANS);
    const scan =
      open.find((one) => grown(one) === sizeOf(one.by)) ?? open.find((one) => grown(one) <= MOST_SHARED_SUBTOTALS);
    if (scan) Object.assign(scan, { by: union([...scan.by, ...by]), jobs: [...scan.jobs, job] });
    else scans.push({ by, jobs: [job] });
  }
  // Filtering once saves work, but one statement is planned on one core. Rows tend to be in order of time, and then a
  // filter on time skips them at next to no cost.
  const isCostly = where.some(({ column, part }) => part || !isTime(fieldOf(relation, column)));
  const together: SharedScan<Job>[][] = [];
  for (const scan of scans) {
    const room = isCostly && together.find((all) => jobsOf([...all, scan]).length <= MOST_PLANS);
    if (room) room.push(scan);
    else together.push([scan]);
  }
  return {
    scans: together
      .filter((all) => gains(jobsOf(all)))
      .map((all): Scan<Job> => ({ jobs: jobsOf(all), statement: () => sharedStatement(relation, where, all) })),
    alone: [...alone, ...together.filter((all) => !gains(jobsOf(all))).flatMap(jobsOf)],
  };
}

/** Collects the aggregates that figures ask for, each once. */
export class Subtotals {
  readonly #names = new Map<string, string>();

  total: Input["total"] = (aggregate, combine) => {
    if (!this.#names.has(aggregate)) this.#names.set(aggregate, `s${this.#names.size}`);
    return `${combine}(${this.#names.get(aggregate)})`;
  };

  /** The SELECT items that take them. */
  get outputs(): string[] {
    return [...this.#names].map(([sql, name]) => `${sql} AS ${name}`);
  }
}

/** The rows are filtered once. DuckDB streams them to each set of subtotals, with only the columns that those use. */
function sharedStatement(
  relation: Relation,
  where: readonly Condition[],
  scans: readonly SharedScan<{ plan: Plan }>[],
): Statement {
  const writer = { ...relation, parameters: new Parameters() };
  const common = (name: string, readers: number, sql: string) =>
    `${name} AS ${readers > 1 ? "MATERIALIZED " : ""}(${sql})`;
  const tables = [common("kept", scans.length, `FROM ${relation.table}${whereSql(writer, where)}`)];
  const branches: string[] = [];
  for (const { by, jobs } of scans) {
    const subtotals = new Subtotals();
    const input: Input = { from: `subtotals${tables.length}`, total: subtotals.total };
    for (const { plan } of jobs) {
      const at = branches.length;
      branches.push(`(${selectSql(writer, input, plan, `r${at}_`, `, TRUE AS is${at}`)})`);
    }
    const { columns, pairs } = scanned(relation, by);
    const scan = `SELECT ${[...columns.map(({ sql }) => sql), ...subtotals.outputs].join(", ")} FROM kept GROUP BY ALL`;
    const joins = pairs.map(({ table, code }) => ` JOIN ${table} USING (${code.sql})`).join("");
    tables.push(common(input.from, jobs.length, joins ? `FROM (${scan})${joins}` : scan));
  }
  // UNION ALL keeps the order of each branch's rows.
  return {
    text: `WITH ${tables.join(", ")} ${branches.join(" UNION ALL BY NAME ")}`,
    values: writer.parameters.values,
  };
}

/** The rows of a shared statement, as each plan's own statement would have given them. */
export function rowsOfEach(plans: readonly Plan[], rows: readonly Cell[][]): Cell[][][] {
  let end = 0;
  return plans.map((plan) => {
    const start = end;
    const marker = start + plan.columns.length + (countsItself(plan) ? 1 : 0);
    end = marker + 1;
    return rows.filter((row) => row[marker]).map((row) => row.slice(start, marker));
  });
}
