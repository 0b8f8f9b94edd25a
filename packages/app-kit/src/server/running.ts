import { setImmediate as nextTurn } from "node:timers/promises";
import { shuttingDown } from "../errors.ts";

/** Counts an app's requests and calls, so that closing can wait for them. */
export class Running {
  isDraining = false;
  #count = 0;
  #isClosed = false;
  #onIdle: (() => void) | undefined;

  /** Work that starts during the drain counts too, since it may be a step of a request that is being waited for. */
  async run<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    if (this.#isClosed) throw shuttingDown();
    this.#count++;
    try {
      return await work();
    } finally {
      if (--this.#count === 0) this.#onIdle?.();
    }
  }

  async drain(graceMs: number): Promise<void> {
    if (this.isDraining) return;
    this.isDraining = true;
    if (this.#count > 0) {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        this.#onIdle = resolve;
        timer = setTimeout(resolve, graceMs);
      });
      clearTimeout(timer);
      // The last answer has yet to be written to its connection.
      await nextTurn();
    }
    this.#isClosed = true;
  }
}
