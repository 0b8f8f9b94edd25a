import { OrielError } from "@oriel/app-kit";
import { messageOf } from "@oriel/app-kit/internal";
import { Cron, CronPattern } from "croner";
import type { TaskRow } from "./tables.ts";

const MAX_RUNS_AN_HOUR = 12;
/** A run that would start later than this is missed: a morning's briefing is of no use in the evening. */
export const MAX_LATE_MS = 3_600_000;

export type Timing = Pick<TaskRow, "cron" | "once_at" | "time_zone">;

/** Gives the first due time after a moment, or `null`. */
function clockOf({ cron, once_at, time_zone }: Timing): (after: number) => number | null {
  const job = new Cron(cron ?? `${once_at}:00`, { timezone: time_zone, mode: "5-part" });
  return (after) => job.nextRun(new Date(after))?.getTime() ?? null;
}

const invalid = (message: string) => new OrielError("invalid_schedule", message);

function checkCron(cron: string): void {
  // Croner would also take a date or a nickname.
  if (!/^[^\s:]+( [^\s:]+){4}$/.test(cron)) {
    throw invalid('A cron has five fields: minute, hour, day, month and weekday, as in "0 9 * * 1-5".');
  }
  let minutes: number;
  try {
    minutes = new CronPattern(cron).minute.filter(Boolean).length;
  } catch (error) {
    throw invalid(`"${cron}" is not a valid cron. ${messageOf(error).replace("CronPattern: ", "")}`);
  }
  if (minutes > MAX_RUNS_AN_HOUR) throw invalid(`A task can run at most ${MAX_RUNS_AN_HOUR} times an hour.`);
}

/** The next due times of a timing that somebody has just given. It throws unless there is at least one. */
export function upcoming(timing: Timing, count: number): number[] {
  const { cron, once_at, time_zone: timeZone } = timing;
  if ((cron === null) === (once_at === null)) throw invalid("Give either `cron` or `at`.");
  try {
    new Intl.DateTimeFormat("en", { timeZone });
  } catch {
    throw invalid(`"${timeZone}" is not a time zone. Use a name such as "Europe/Paris".`);
  }
  if (cron !== null) checkCron(cron);
  const next = clockOf(timing);
  const times: number[] = [];
  for (let at = next(Date.now()); at !== null; at = times.length < count ? next(at) : null) times.push(at);
  if (times.length === 0) throw invalid(cron === null ? "That time has passed." : `"${cron}" never comes.`);
  return times;
}

/** Of the due times from `first` until `now`, only the newest runs, and only if it is recent. */
export function catchUp(timing: Timing, first: number, now: number): { due?: number; next: number | null } {
  const after = clockOf(timing);
  let due: number | undefined;
  let next = first >= now - MAX_LATE_MS ? first : after(now - MAX_LATE_MS - 1);
  while (next !== null && next <= now) [due, next] = [next, after(next)];
  return { due, next };
}
