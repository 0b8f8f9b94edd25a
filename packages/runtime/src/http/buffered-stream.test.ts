import { expect, onTestFinished, test, vi } from "vitest";
import { bufferedStream } from "./buffered-stream.ts";

test("a burst reaches a reader whole, and one who has stopped reading is dropped", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const run = new TransformStream();
  const writer = run.writable.getWriter();
  const reader = bufferedStream(run.readable).getReader();
  const read = async () => Buffer.from((await reader.read()).value ?? []);
  const burst = () => Promise.all(Array.from({ length: 9 }, () => writer.write(Buffer.alloc(2 ** 20))));

  await burst();
  await vi.advanceTimersByTimeAsync(1);
  expect((await read()).length).toBe(9 * 2 ** 20);
  await vi.advanceTimersByTimeAsync(15_000);
  expect(String(await read())).toBe(": keep-alive\n\n");

  await burst();
  await vi.advanceTimersByTimeAsync(1000);
  await expect(burst()).rejects.toThrow("The reader left");
  expect(String(await read())).toContain('"code":"RUN_LOST"');
  expect((await reader.read()).done).toBe(true);
});
