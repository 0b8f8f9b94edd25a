import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { measure } from "./measure.ts";
import type { Row } from "./row.ts";
import { summarise } from "./summarise.ts";

function row(overrides: Partial<Row>): Row {
  const setUp = async () => ({ subject: async () => 10, baseline: async () => 40 });
  return { id: "row", title: "Row", unit: "ms", samples: 3, warmUps: 0, setUp, ...overrides };
}

describe("measure", () => {
  it("takes turns, and leaves the warm-ups out of the figures", async () => {
    let taken = 0;
    const next = async () => ++taken;
    const result = await measure(row({ warmUps: 2, setUp: async () => ({ subject: next, baseline: next }) }), "");
    expect(result.subject.samples).toEqual([5, 7, 9]);
    expect(result.baseline.samples).toEqual([6, 8, 10]);
  });

  it.each([
    { unit: "ms", goal: { ratio: 4 }, ratio: 4, goalMet: true },
    { unit: "ms", goal: { ratio: 4.1 }, ratio: 4, goalMet: false },
    { unit: "calls/s", goal: { ratio: 1 }, ratio: 0.25, goalMet: false },
    { unit: "kB", goal: { atMost: 10 }, ratio: 4, goalMet: true },
    { unit: "kB", goal: { atMost: 9 }, ratio: 4, goalMet: false },
    { unit: "MiB", goal: { atMostMore: -30 }, ratio: 4, goalMet: true },
    { unit: "MiB", goal: { atMostMore: -31 }, ratio: 4, goalMet: false },
  ] as const)("rates 10 against 40 $unit at $ratio, with the goal $goal", async ({ unit, goal, ratio, goalMet }) => {
    expect(await measure(row({ unit, goal }), "")).toMatchObject({ ratio, goalMet });
  });

  it("fails the row on one wrong answer, and still cleans up from last to first", async () => {
    const cleaned: string[] = [];
    const setUp: Row["setUp"] = async (scope) => {
      scope.defer(() => cleaned.push("partner"));
      scope.defer(() => cleaned.push("runtime"));
      return { subject: () => Promise.reject(new Error("Wrong reply")), baseline: async () => 1 };
    };
    await expect(measure(row({ setUp }), "")).rejects.toThrow("Wrong reply");
    expect(cleaned).toEqual(["runtime", "partner"]);
  });
});

describe("summarise", () => {
  it("puts half of the samples on each side of the median, and at most 5% beyond p95", () => {
    const figures = fc.array(fc.nat(1000), { minLength: 1, maxLength: 100, size: "max" });
    const property = fc.property(figures, fc.constantFrom("ms", "calls/s"), (samples, unit) => {
      const { median, p95 } = summarise(samples, unit);
      const share = (test: (sample: number) => boolean) => samples.filter(test).length / samples.length;
      const worse = (a: number, b: number) => (unit === "ms" ? a > b : a < b);
      expect(share((sample) => sample <= median)).toBeGreaterThanOrEqual(0.5);
      expect(share((sample) => sample >= median)).toBeGreaterThanOrEqual(0.5);
      expect(share((sample) => worse(sample, p95))).toBeLessThanOrEqual(0.05);
      expect(share((sample) => !worse(p95, sample))).toBeGreaterThan(0.05);
    });
    fc.assert(property, { seed: 1 });
  });
});
