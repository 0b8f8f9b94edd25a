import { describe, expect, it } from "vitest";
import type { Value, WidgetData } from "../../model/data.ts";
import type { Format } from "../../model/query.ts";
import { changeOf } from "./change.ts";
import { trendOf } from "./sparkline.tsx";

const kpi = (previous: Value, current: Value, format?: Format): WidgetData => ({
  columns: [
    { name: "date", label: "Date", role: "dimension", type: "date", grain: "month" },
    { name: "sum", label: "Sum", role: "measure", type: "number", format },
  ],
  rows: [
    ["2001-05-01", previous],
    ["2001-06-01", current],
    ["2001-07-01", 1],
  ],
  truncated: false,
  comparison: { current: 1, previous: 0 },
  partial: ["2001-07-01"],
});

describe("a KPI", () => {
  it.each([
    [200, 150, "down", "25%"],
    [100_000, 100_002, "up", "<0.1%"],
    [5, 5, "flat", "0%"],
    [0, 40, "up", "40"],
    [-10, -4, "up", "6"],
    [10, -5, "down", "15"],
  ])("goes from %d to %d %s by %s", (previous, current, direction, amount) => {
    expect(changeOf(kpi(previous, current), "en-US")).toMatchObject({ direction, amount, periods: "Jun vs May 2001" });
  });

  it("gives the change of a share in points", () => {
    expect(changeOf(kpi(0.2, 0.25, { style: "percent" }), "en-US")?.amount).toBe("5\u00a0pp");
    expect(changeOf(kpi(0.2, 0.20009, { style: "percent" }), "en-US")?.amount).toBe("<0.1\u00a0pp");
  });

  it("compares nothing with a missing figure", () => {
    expect(changeOf(kpi(null, 3), "en-US")).toBeUndefined();
  });

  it("leaves an incomplete bucket out of its sparkline, and a gap for a missing figure", () => {
    expect(trendOf(kpi(null, 150))).toEqual([null, 150]);
  });
});
