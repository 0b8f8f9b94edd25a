import { setTimeout as sleep } from "node:timers/promises";

const PAUSE_MS = { first: 50, last: 10_000 };

/**
 * Runs `task` at once for a first request. Requests that come meanwhile share one more run, after a pause that
 * doubles for as long as they keep coming. `task` must not reject.
 */
export function coalesce(task: () => Promise<void>): () => void {
  let isRunning = false;
  let isWanted = false;
  async function run() {
    isRunning = true;
    for (let pauseMs = PAUSE_MS.first; isWanted; pauseMs = Math.min(pauseMs * 2, PAUSE_MS.last)) {
      isWanted = false;
      await task();
      await sleep(pauseMs, undefined, { ref: false });
    }
    isRunning = false;
  }
  return () => {
    isWanted = true;
    if (!isRunning) void run();
  };
}
