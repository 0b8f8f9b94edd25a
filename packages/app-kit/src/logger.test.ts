import { expect, onTestFinished, test, vi } from "vitest";
import { consoleLogger } from "./logger.ts";

test("the console gets a line's fields only when it has some", () => {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  consoleLogger.warn("Down.", {});
  consoleLogger.warn("Down.", { stderr: "No such file" });
  expect(warn.mock.calls).toEqual([
    ["[oriel]", "Down."],
    ["[oriel]", "Down.", { stderr: "No such file" }],
  ]);
});
