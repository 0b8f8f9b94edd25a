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
const MOST_PLANS = 16;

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
  // One plan that groups by stored columns has nothing to gain from a second step.
  const gains = ({ jobs: all }: SharedScan<Job>) =>
    all.length > 1 || all.some(({ plan }) => plan.keys.some(({ grain, part, bin }) => grain || part || bin));
  return {
    scans: scans.filter(gains).map(({ by, jobs: own }): Scan<Job> => {
      const plans = own.map(({ plan }) => plan);
      return { jobs: own, statement: () => sharedStatement(relation, where, by, plans) };
    }),
    alone: [...alone, ...scans.filter((scan) => !gains(scan)).flatMap((scan) => scan.jobs)],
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

export function sharedStatement(
  relation: Relation,
  where: readonly Condition[],
  by: readonly Compact[],
  plans: readonly Plan[],
): Statement {
  const writer = { ...relation, parameters: new Parameters() };
  const subtotals = new Subtotals();
  const input: Input = { from: "subtotals", total: subtotals.total };
  // UNION ALL keeps the order of each branch's rows.
  const branches = plans.map((plan, at) => `(${selectSql(writer, input, plan, `r${at}_`, `, TRUE AS is${at}`)})`);
  const { columns, pairs } = scanned(relation, by);
  const outputs = [...columns.map(({ sql }) => sql), ...subtotals.outputs];
  const scan = `SELECT ${outputs.join(", ")} FROM ${relation.table}${whereSql(writer, where)} GROUP BY ALL`;
  const joins = pairs.map(({ table, code }) => ` JOIN ${table} USING (${code.sql})`).join("");
  const named = joins ? `FROM (${scan})${joins}` : scan;
  const text = `WITH subtotals AS ${plans.length > 1 ? "MATERIALIZED" : ""} (${named}) ${branches.join(" UNION ALL BY NAME ")}`;
  return { text, values: writer.parameters.values };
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
