import { coalesce } from "../../common/coalesce.ts";

/** A value that is read in the background, and served as it last was meanwhile. */
export class Cached<Value> {
  /** Unset until the first read ends. */
  last: { value: Value } | undefined;
  /** Reads at once. A change that comes during a read gets another, and a flood of them shares it. */
  readonly refresh: () => void;
  private isReading = false;
  private readAt = -Infinity;

  /** `read` must not reject. */
  constructor(read: () => Promise<Value>, onRead: (value: Value, before: Cached<Value>["last"]) => void) {
    const request = coalesce(async () => {
      this.isReading = true;
      const before = this.last;
      const value = await read();
      this.last = { value };
      this.readAt = Date.now();
      this.isReading = false;
      onRead(value, before);
    });
    this.refresh = () => {
      this.isReading = true;
      request();
    };
  }

  refreshAfter(maxAgeMs: number): void {
    if (!this.isReading && Date.now() - this.readAt >= maxAgeMs) this.refresh();
  }
}
