import type { Value, WidgetData } from "../../model/data.ts";
import type { Filter } from "../../model/query.ts";
import { addBuckets, type Grain, isDateOnly, toDate } from "../../model/time.ts";

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;

/** How many minutes from each end of a bucket the data may stop, for the bucket still to count as complete. */
const SLACK: Record<Grain, number> = {
  minute: 1,
  hour: 10,
  day: 360,
  week: 720,
  month: 1440,
  quarter: 1440,
  year: 1440,
};

/** In milliseconds. `until` is not part of it. */
interface Span {
  from: number;
  until: number;
}

const startOf = (time: Value | undefined) => toDate(String(time).slice(0, 19).replace(" ", "T")).getTime();
const endOf = (time: Value | undefined) => startOf(time) + (isDateOnly(String(time)) ? DAY_MS : 1000);

/**
 * The time that a widget's rows can come from: its dataset's, within the filters on that column. Other filters do not
 * narrow it, so a quiet airport's month is complete without a flight on its last day.
 */
export class Coverage {
  readonly #grain: Grain;
  readonly #data: Span;
  readonly #allowed: Span;

  constructor(grain: Grain, [first, last]: readonly Value[], filters: readonly Filter[]) {
    const isDaily = SLACK[grain] >= SLACK.day && [first, last].every((time) => String(time).endsWith("T00:00:00"));
    const ends = (read: (filter: Filter) => number[]) => filters.flatMap(read).filter(Number.isFinite);
    this.#grain = grain;
    this.#data = { from: startOf(first), until: endOf(isDaily ? String(last).slice(0, 10) : last) };
    this.#allowed = {
      from: Math.max(...ends(({ gte, gt }) => [startOf(gte), endOf(gt)])),
      until: Math.min(...ends(({ lt, lte }) => [startOf(lt), endOf(lte)])),
    };
  }

  /** Half a month beside a whole one would read as a collapse. */
  isComplete(start: string): boolean {
    const [from, until] = [startOf(start), startOf(addBuckets(start, this.#grain))];
    const slack = SLACK[this.#grain] * MINUTE_MS;
    const hasData = from > this.#data.from - slack && until < this.#data.until + slack;
    return hasData && from >= this.#allowed.from && until <= this.#allowed.until;
  }

  /** The buckets after this one, up to the end. It gives none if there are more than `most`. */
  bucketsAfter(start: string, most: number): string[] {
    const until = Math.min(this.#data.until, this.#allowed.until);
    const buckets: string[] = [];
    for (let next = addBuckets(start, this.#grain); startOf(next) < until; next = addBuckets(next, this.#grain)) {
      if (buckets.push(next) > most) return [];
    }
    return buckets;
  }
}

export function partialBuckets(rows: readonly Value[][], coverage: Coverage): string[] {
  const starts = new Set(rows.flatMap(([start]) => (typeof start === "string" ? [start] : [])));
  const inOrder = [...starts].sort();
  // Whatever lies between two complete buckets is complete too.
  const first = inOrder.findIndex((start) => coverage.isComplete(start));
  const last = inOrder.findLastIndex((start) => coverage.isComplete(start));
  return inOrder.filter((_, at) => at < first || at > last);
}

/** The last bucket that is not `skipped`, and the one just before it. */
export function lastTwoBuckets(
  rows: readonly Value[][],
  grain: Grain,
  skipped: readonly string[],
): WidgetData["comparison"] {
  const current = rows.findLastIndex(([start]) => typeof start === "string" && !skipped.includes(start));
  if (current < 1) return undefined;
  const before = addBuckets(String(rows[current]?.[0]), grain, -1);
  return rows[current - 1]?.[0] === before && !skipped.includes(before)
    ? { current, previous: current - 1 }
    : undefined;
}
