import { type AGUIEvent, EventType } from "@ag-ui/client";
import { Subject } from "rxjs";
import { expect, onTestFinished, test, vi } from "vitest";
import { bufferedStream } from "./buffered-stream.ts";

test("a burst reaches a reader whole, and one who has stopped reading is dropped", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const run = new Subject<AGUIEvent>();
  const reader = bufferedStream(run).getReader();
  const read = async () => Buffer.from((await reader.read()).value ?? []);
  const event: AGUIEvent = { type: EventType.TEXT_MESSAGE_CONTENT, messageId: "m", delta: "x".repeat(2 ** 20) };
  const burst = () => Array.from({ length: 9 }, () => run.next(event));

  burst();
  await vi.advanceTimersByTimeAsync(1);
  expect((await read()).length).toBe(9 * `data: ${JSON.stringify(event)}\n\n`.length);
  await vi.advanceTimersByTimeAsync(15_000);
  expect(String(await read())).toBe(": keep-alive\n\n");

  burst();
  await vi.advanceTimersByTimeAsync(1000);
  expect(run.observed).toBe(false);
  expect(String(await read())).toContain('"code":"RUN_LOST"');
  expect((await reader.read()).done).toBe(true);
});
