import { expect, it } from "vitest";
import { formats } from "./report.ts";
import type { Contenders, Row } from "./row.ts";
import { type Report, runRows } from "./run-rows.ts";

function row(id: string, contenders?: Partial<Contenders>): Row {
  const setUp = async () => ({ subject: async () => 10, baseline: async () => 40, ...contenders });
  return { id, title: id, unit: "ms", goal: { ratio: 3 }, samples: 2, warmUps: 0, setUp };
}

it("accounts for every row at every step, and goes on after a failure", async () => {
  const rows = [
    row("first"),
    row("wrong", { subject: () => Promise.reject(new Error("Wrong reply")) }),
    { ...row("absent"), skip: "No database." },
    row("last", { condition: () => ({ text: "no long task", isMet: false }) }),
  ];
  const reports: Report[] = [];
  for await (const report of runRows(rows, "A machine.", "", () => {})) reports.push(report);
  expect(reports.map(({ results }) => results.length)).toEqual([0, 1, 1, 1, 2]);
  expect(reports.map(({ missing }) => missing.length)).toEqual([4, 3, 3, 3, 2]);

  const last = reports.at(-1) as Report;
  expect(JSON.parse(formats.json(last))).toMatchObject({
    results: [{ id: "first", subject: { median: 10, p95: 10, samples: [10, 10] }, ratio: 4, goalMet: true }, {}],
    missing: [{ state: "failed" }, { state: "skipped" }],
  });
  expect(formats.markdown(last)).toContain("| last | ms | 10 / 10 | 40 / 40 |  | 4x | 3x, no long task, missed | 2 |");
  expect(formats.markdown(last)).toContain("No figure for wrong: Error: Wrong reply");
});
