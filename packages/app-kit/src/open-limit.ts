import { OrielError } from "./errors.ts";

/** Counts what each user holds open in this process, such as streams. */
export class OpenLimit {
  readonly #held = new Map<string, number>();
  readonly #max: number;
  readonly #things: string;

  /** `things` completes the sentence "You have 200 …". */
  constructor(max: number, things: string) {
    this.#max = max;
    this.#things = things;
  }

  /** Why the user may hold no more, if that is so. */
  refusal(userId: string): OrielError | undefined {
    if ((this.#held.get(userId) ?? 0) < this.#max) return undefined;
    const message = `You have ${this.#max} ${this.#things}, which is the most. Try again when one has ended.`;
    return new OrielError("too_many_open", message, { status: 429 });
  }

  /** Counts one more, or throws the refusal. The function that it returns gives it back, however often it is called. */
  hold(userId: string): () => void {
    const refusal = this.refusal(userId);
    if (refusal) throw refusal;
    this.#held.set(userId, (this.#held.get(userId) ?? 0) + 1);
    let isHeld = true;
    return () => {
      if (!isHeld) return;
      isHeld = false;
      const left = (this.#held.get(userId) ?? 0) - 1;
      if (left > 0) this.#held.set(userId, left);
      else this.#held.delete(userId);
    };
  }
}
