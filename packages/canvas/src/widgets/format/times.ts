import { addBuckets, fromDate, GRAINS, type Grain, isDateOnly, type Part, toDate } from "../../model/time.ts";
import { timeFormat } from "./intl.ts";

export type Length = "long" | "short";

const DAY = { year: "numeric", month: "short", day: "numeric" } as const;
const MINUTE = { ...DAY, hour: "numeric", minute: "2-digit" } as const;

function optionsOf(...times: string[]): Intl.DateTimeFormatOptions {
  if (times.every(isDateOnly)) return DAY;
  return times.some((time) => toDate(time).getTime() % 60_000) ? { ...MINUTE, second: "2-digit" } : MINUTE;
}

/** A database can hold times, such as "infinity", that a `Date` cannot. */
export const isReadable = (time: string) => !Number.isNaN(toDate(time).getTime());

export const formatTime = (time: string, locale: string) => timeFormat(locale, optionsOf(time)).format(toDate(time));

export function formatTimes(first: string, last: string, locale: string): string {
  return timeFormat(locale, optionsOf(first, last)).formatRange(toDate(first), toDate(last));
}

export function formatBucket(start: string, grain: Grain, locale: string, length: Length = "long"): string {
  const date = toDate(start);
  if (grain === "year") return timeFormat(locale, { year: "numeric" }).format(date);
  if (grain === "quarter") return `Q${Math.floor(date.getUTCMonth() / 3) + 1} ${date.getUTCFullYear()}`;
  if (grain === "month") return timeFormat(locale, { year: "numeric", month: length }).format(date);
  const reading = fromDate(date, grain);
  return grain === "week" ? formatTimes(reading, addBuckets(reading, "day", 6), locale) : formatTime(reading, locale);
}

export function formatPart(value: number, part: Part, locale: string, length: Length = "long"): string {
  // 2001 began on a Monday.
  if (part === "weekday") return timeFormat(locale, { weekday: length }).format(Date.UTC(2001, 0, value));
  if (part === "month") return timeFormat(locale, { month: length }).format(Date.UTC(2001, value - 1));
  if (part === "hour") return timeFormat(locale, { hour: "numeric" }).format(Date.UTC(2001, 0, 1, value));
  return part === "quarter" ? `Q${value}` : String(value);
}

/** Whether a bucket of this grain starts at this moment. */
function startsBucket(date: Date, grain: Grain): boolean {
  if (grain === "minute" || grain === "hour") return date.getTime() % (grain === "hour" ? 3_600_000 : 60_000) === 0;
  if (date.getTime() % 86_400_000 !== 0) return false;
  if (grain === "day" || grain === "week") return grain === "day" || date.getUTCDay() === 1;
  return date.getUTCDate() === 1 && date.getUTCMonth() % { month: 1, quarter: 3, year: 12 }[grain] === 0;
}

/** The times from `start` up to, but without, `end`. */
export function formatPeriod(start: string, end: string, locale: string): string {
  const [from, until] = [toDate(start), toDate(end)];
  const shared = GRAINS.filter((grain) => startsBucket(from, grain) && startsBucket(until, grain));
  const whole = shared.find((grain) => toDate(addBuckets(start, grain)).getTime() === until.getTime());
  if (whole && whole !== "hour") return formatBucket(start, whole, locale);
  if (!shared.includes("day")) return formatTimes(start, end, locale);
  const lastDay = addBuckets(end, "day", -1);
  if (!shared.includes("month")) return formatTimes(fromDate(from, "day"), lastDay, locale);
  const options = { year: "numeric", month: shared.includes("year") ? undefined : "short" } as const;
  return timeFormat(locale, options).formatRange(from, toDate(lastDay));
}
