/** Runs the work for each key in the order that it was added, and that of different keys side by side. */
export class KeyedQueue {
  private readonly tails = new Map<string, Promise<void>>();

  add<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    const result = Promise.resolve(this.tails.get(key)).then(work);
    const forget = () => {
      if (this.tails.get(key) === tail) this.tails.delete(key);
    };
    const tail = result.then(forget, forget);
    this.tails.set(key, tail);
    return result;
  }

  /** Settles once the work that was added so far has ended, however it did. */
  idle(key: string): Promise<void> | undefined {
    return this.tails.get(key);
  }
}
