import { type BaseEvent, EventType } from "@ag-ui/client";
import fc from "fast-check";
import { Subject } from "rxjs";
import { expect, test } from "vitest";
import { joinDeltas } from "./join-deltas.ts";

function joined() {
  const [source, seen] = [new Subject<BaseEvent>(), [] as BaseEvent[]];
  joinDeltas(source).subscribe({ next: (event) => seen.push(event), error() {} });
  return { source, seen };
}

const text = (delta: string, messageId = "a") => ({ type: EventType.TEXT_MESSAGE_CONTENT, messageId, delta });
const byCharacter = (events: BaseEvent[]) =>
  events.flatMap((event) =>
    typeof event.delta === "string" ? [...event.delta].map((delta) => ({ ...event, delta })) : event,
  );

test("every character and event arrives in its place, whether the stream ends, breaks or pauses", async () => {
  const delta = fc.string({ minLength: 1 });
  const event = fc.oneof(
    fc.tuple(delta, fc.constantFrom("a", "b")).map((parts) => text(...parts)),
    delta.map((delta) => ({ type: EventType.TOOL_CALL_ARGS, toolCallId: "a", delta })),
    fc.constant({ type: EventType.STATE_DELTA, delta: [] }),
  );
  const steps = fc.array(fc.tuple(event, fc.boolean()));
  const property = fc.asyncProperty(steps, fc.constantFrom("ends", "breaks", "pauses"), async (steps, end) => {
    const { source, seen } = joined();
    for (const [event, waits] of steps) {
      source.next(event);
      if (waits) await Promise.resolve();
    }
    if (end === "ends") source.complete();
    else if (end === "breaks") source.error(new Error("Dropped"));
    else await Promise.resolve();
    expect(byCharacter(seen)).toEqual(byCharacter(steps.map(([event]) => event)));
  });
  await fc.assert(property, { seed: 1 });
});

test("the tokens of one read become one event, whatever their agent adds to each", async () => {
  const { source, seen } = joined();
  for (const read of ["abc", "de"]) {
    for (const [index, delta] of [...read].entries())
      source.next({ ...text(delta), timestamp: index, rawEvent: delta });
    await Promise.resolve();
  }
  expect(seen.map(({ delta }) => delta)).toEqual(["abc", "de"]);
});
