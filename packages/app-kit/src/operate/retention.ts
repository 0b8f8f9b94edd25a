import { setImmediate as breathe } from "node:timers/promises";
import { z } from "zod";
import type { Logger } from "../logger.ts";
import { untraced } from "./spans.ts";

const DAY_MS = 86_400_000;
const SWEEP_MS = 3_600_000;
const BATCH = 50;

export const retentionDaysSchema = z.int().min(1).max(36_500).optional();

/** Things that expire. Every process sweeps, so `remove` must test again, in the statement that deletes. */
export interface Expiring {
  /** In the plural, for the log. */
  name: string;
  /** The next ids, in order, of those that were last used before `cutoff`. */
  find(cutoff: number, after: string, limit: number): Promise<Array<{ id: string }>>;
  /** Gives how many it deleted. */
  remove(cutoff: number, ids: string[]): Promise<number>;
}

/** Deletes what has expired, now and every hour. Gives the function that stops it. */
export function retain(days: number | undefined, logger: Logger, things: Expiring): () => Promise<void> {
  if (days === undefined) return async () => {};
  let isStopped = false;
  let sweeping = Promise.resolve();

  async function sweep(cutoff: number): Promise<void> {
    let [after, removed] = ["", 0];
    while (!isStopped) {
      const ids = (await things.find(cutoff, after, BATCH)).map(({ id }) => id);
      if (ids.length === 0) break;
      removed += await things.remove(cutoff, ids);
      after = ids.at(-1) ?? after;
      await breathe();
    }
    if (removed > 0) logger.info(`Deleted ${things.name} that had not been used for ${days} days.`, { count: removed });
  }

  const begin = () => {
    sweeping = sweeping
      .then(() => untraced(() => sweep(Date.now() - days * DAY_MS)))
      .catch((error) => logger.error(`Deleting old ${things.name} failed, and is tried again in an hour.`, { error }));
  };
  const timer = setInterval(begin, SWEEP_MS).unref();
  begin();
  return () => {
    isStopped = true;
    clearInterval(timer);
    return sweeping;
  };
}
