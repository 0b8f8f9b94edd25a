import { type BaseEvent, EventType } from "@ag-ui/client";
import fc from "fast-check";
import { Subject } from "rxjs";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { paceDeltas } from "./pace-deltas.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function paced() {
  const [source, seen] = [new Subject<BaseEvent>(), [] as BaseEvent[]];
  paceDeltas(source).subscribe({ next: (event) => seen.push(event), error() {} });
  return { source, seen };
}

const text = (delta: string, messageId = "a") => ({ type: EventType.TEXT_MESSAGE_CONTENT, messageId, delta });
const byCharacter = (events: BaseEvent[]) =>
  events.flatMap((event) =>
    typeof event.delta === "string" ? [...event.delta].map((delta) => ({ ...event, delta })) : event,
  );

test("every character and event arrives in its place, whether the stream ends, breaks or pauses", () => {
  const delta = fc.string({ minLength: 1 });
  const event = fc.oneof(
    fc.tuple(delta, fc.constantFrom("a", "b")).map((parts) => text(...parts)),
    delta.map((delta) => ({ type: EventType.TOOL_CALL_ARGS, toolCallId: "a", delta })),
    fc.constant({ type: EventType.STATE_DELTA, delta: [] }),
  );
  const steps = fc.array(fc.tuple(event, fc.boolean()));
  const property = fc.property(steps, fc.constantFrom("ends", "breaks", "pauses"), (steps, end) => {
    const { source, seen } = paced();
    for (const [event, waits] of steps) {
      source.next(event);
      if (waits) vi.advanceTimersByTime(1);
    }
    if (end === "ends") source.complete();
    else if (end === "breaks") source.error(new Error("Dropped"));
    else vi.runAllTimers();
    expect(byCharacter(seen)).toEqual(byCharacter(steps.map(([event]) => event)));
  });
  fc.assert(property, { seed: 1 });
});

test("a short text is updated for each token of a usual model, and a long one less often", () => {
  const updatesAfter = (length: number) => {
    const { source, seen } = paced();
    source.next(text("x".repeat(length)));
    for (let token = 0; token < 100; token++) {
      vi.advanceTimersByTime(30);
      source.next(text("word "));
    }
    return seen.length;
  };
  expect([updatesAfter(1), updatesAfter(100_000)]).toEqual([100, 13]);
});
