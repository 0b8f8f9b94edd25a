import type { WidgetData } from "../../model/data.ts";
import type { Format } from "../../model/query.ts";
import { addBuckets, toDate } from "../../model/time.ts";
import { formatValue } from "../format/format-value.ts";
import { timeFormat } from "../format/intl.ts";
import { formatNumber, formatShort } from "../format/numbers.ts";
import { toNumber } from "../rows.ts";

interface Change {
  direction: "up" | "down" | "flat";
  /** Without its sign. */
  amount: string;
  /** Such as "Jun vs May 2001". */
  periods: string;
  /** For where those do not fit. */
  shortPeriods: string;
  /** Both periods with their figures. */
  detail: string;
}

const LEAST_SHARE = 0.001;

function amountOf(current: number, previous: number, format: Format | undefined, locale: string): string {
  const difference = Math.abs(current - previous);
  const rounded = (share: number, write: (share: number) => string) =>
    share > 0 && share < LEAST_SHARE ? `<${write(LEAST_SHARE)}` : write(share);
  if (format?.style === "percent")
    return rounded(difference, (of) => formatNumber(of * 100, { unit: "pp" }, locale, 1));
  // A percentage of nothing, of a negative base or across zero has no meaning.
  if (previous <= 0 || current < 0) return formatShort(difference, format, locale);
  return rounded(difference / previous, (of) => formatNumber(of, { style: "percent" }, locale));
}

/** How a KPI moved between the two buckets that the server chose. */
export function changeOf({ columns: [time, measure], rows, comparison }: WidgetData, locale: string) {
  if (!comparison || !time || !measure) return undefined;
  const [start = null, figure = null] = rows[comparison.current] ?? [];
  const [earlierStart = null, earlierFigure = null] = rows[comparison.previous] ?? [];
  const [current, previous] = [toNumber(figure), toNumber(earlierFigure)];
  if (current === null || previous === null) return undefined;

  const name = (options: Intl.DateTimeFormatOptions, of = start) =>
    timeFormat(locale, options).format(toDate(String(of)));
  const pair = (options: Intl.DateTimeFormatOptions) => `${name(options)} vs ${name(options, earlierStart)}`;
  const bucket = (of: typeof start) => formatValue(of, time, locale, "short");
  const day = { month: "short", day: "numeric" } as const;
  const clock = { hour: "numeric", minute: "2-digit" } as const;
  const week = () =>
    timeFormat(locale, day).formatRange(toDate(String(start)), toDate(addBuckets(String(start), "day", 6)));
  const periods = {
    minute: () => pair(clock),
    hour: () => pair(clock),
    day: () => pair(day),
    week: () => `Week of ${pair(day)}`,
    month: () => `${name({ month: "short" })} vs ${bucket(earlierStart)}`,
  }[time.grain as string];

  return {
    direction: current > previous ? "up" : current < previous ? "down" : "flat",
    amount: amountOf(current, previous, measure.format, locale),
    periods: periods?.() ?? `${bucket(start)} vs ${bucket(earlierStart)}`,
    shortPeriods: `${time.grain === "week" ? week() : bucket(start)} vs prior`,
    detail: [
      `${bucket(start)}: ${formatValue(figure, measure, locale)}`,
      `${bucket(earlierStart)}: ${formatValue(earlierFigure, measure, locale)}`,
    ].join("\n"),
  } satisfies Change;
}
