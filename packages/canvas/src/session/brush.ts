import type { ActiveFilter } from "../model/dashboard.ts";

/** A selection that is still being dragged. One step is asked for at a time, and only the newest waits behind it. */
export class Brush {
  /** What the widgets' rows follow. It is never stored. */
  step: ActiveFilter | undefined;
  readonly #ask: () => unknown;
  #waiting: ActiveFilter | undefined;
  #isAsking = false;

  /** `ask` settles when the rows for `step` have come. */
  constructor(ask: () => unknown) {
    this.#ask = ask;
  }

  async move(step: ActiveFilter): Promise<void> {
    this.#waiting = step;
    if (this.#isAsking) return;
    this.#isAsking = true;
    try {
      while (this.#waiting) {
        [this.step, this.#waiting] = [this.#waiting, undefined];
        await this.#ask();
      }
    } finally {
      this.#isAsking = false;
    }
  }

  end(): void {
    this.step = this.#waiting = undefined;
  }
}
