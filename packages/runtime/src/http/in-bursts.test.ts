import { type AGUIEvent, EventType } from "@ag-ui/client";
import fc from "fast-check";
import { Subject } from "rxjs";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { inBursts } from "./in-bursts.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function watched() {
  const [source, seen, times] = [new Subject<AGUIEvent>(), [] as AGUIEvent[], new Set<number>()];
  inBursts(source).subscribe({ next: (event) => seen.push(event) && times.add(Date.now()), error() {} });
  return { source, seen, times };
}

const token = (delta: string): AGUIEvent => ({ type: EventType.TEXT_MESSAGE_CONTENT, messageId: "a", delta });
const END: AGUIEvent = { type: EventType.TEXT_MESSAGE_END, messageId: "a" };

test("every event leaves as it came, and only a token that follows a token waits", () => {
  const steps = fc.array(fc.tuple(fc.oneof(fc.string().map(token), fc.constant(END)), fc.nat(80)));
  const property = fc.property(steps, fc.constantFrom("ends", "breaks", "pauses"), (steps, end) => {
    const { source, seen } = watched();
    for (const [index, [event, pauseMs]] of steps.entries()) {
      vi.advanceTimersByTime(pauseMs);
      source.next(event);
      if (event === END || (steps[index - 1]?.[0] ?? END) === END) expect(seen).toHaveLength(index + 1);
    }
    if (end === "ends") source.complete();
    else if (end === "breaks") source.error(new Error("Lost"));
    else vi.advanceTimersByTime(50);
    expect(seen).toEqual(steps.map(([event]) => event));
  });
  fc.assert(property, { seed: 1 });
});

test("a slow model's tokens leave one by one, a fast one's together, and those of a long text less often", () => {
  const writes = (length: number, pauseMs: number) => {
    const { source, times } = watched();
    source.next(token("x".repeat(length)));
    for (let count = 0; count < 100; count++) {
      vi.advanceTimersByTime(pauseMs);
      source.next(token("a"));
    }
    return times.size;
  };
  expect([writes(1, 110), writes(1, 10), writes(100_000, 10)]).toEqual([101, 21, 6]);
});
