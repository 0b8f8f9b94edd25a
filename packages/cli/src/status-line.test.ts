import { expect, onTestFinished, test, vi } from "vitest";
import { statusLine } from "./status-line.ts";

test("progress shows only once the work has taken a while, and a log gets the newest text every few seconds", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const lines: string[] = [];
  const status = statusLine({ write: (text) => lines.push(text) });
  status.show("quick");
  vi.advanceTimersByTime(500);
  status.clear();
  for (const [text, ms] of Object.entries({ a: 100, b: 900, c: 100, d: 9000, e: 0 })) {
    status.show(text);
    vi.advanceTimersByTime(ms);
  }
  status.clear();
  vi.advanceTimersByTime(9000);
  expect(lines).toEqual(["b\n", "d\n"]);
});
