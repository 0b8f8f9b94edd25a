import { availableParallelism, cpus, loadavg, totalmem } from "node:os";
import type { Result } from "./measure.ts";
import type { Report } from "./run-rows.ts";
import type { Summary } from "./summarise.ts";

const HEADINGS = ["Work", "Unit", "Oriel", "Baseline", "Floor", "Ratio", "Goal", "Samples"];
const LEGEND =
  "Figures are median / p95. The baseline is stock CopilotKit unless the row names another. " +
  "A ratio above 1 favours Oriel.";

const digits = new Intl.NumberFormat("en", {
  maximumSignificantDigits: 3,
  maximumFractionDigits: 0,
  roundingPriority: "morePrecision",
});

function figure(summary?: Summary): string {
  if (!summary) return "";
  const median = digits.format(summary.median);
  return summary.samples.length > 1 ? `${median} / ${digits.format(summary.p95)}` : median;
}

function verdict({ goal, condition, goalMet, unit }: Result): string {
  if (!goal) return "";
  const outcome = `${condition ? `${condition.text}, ` : ""}${goalMet ? "met" : "missed"}`;
  if ("ratio" in goal) return `${goal.ratio}x, ${outcome}`;
  return `≤ ${"atMost" in goal ? goal.atMost : `+${goal.atMostMore}`} ${unit}, ${outcome}`;
}

function cells(result: Result): string[] {
  return [
    result.against ? `${result.title}, against ${result.against}` : result.title,
    result.unit,
    figure(result.subject),
    figure(result.baseline),
    figure(result.floor),
    `${digits.format(result.ratio)}x`,
    verdict(result),
    String(result.subject.samples.length),
  ];
}

/** The hardware, and how busy it is. Call it before the run adds its own load. */
export function describeMachine(): string {
  const hardware = `${cpus()[0]?.model.trim()}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  const software = `${process.platform} ${process.arch}, Node ${process.versions.node}`;
  return `${hardware}, ${software}; load average ${loadavg()[0]?.toFixed(1)} at the start.`;
}

const absences = (missing: Report["missing"]) => missing.map(({ id, reason }) => `No figure for ${id}: ${reason}`);

function text({ results, missing, machine }: Report): string {
  const lines = [HEADINGS, ...results.map(cells)];
  const width = (column: number) => Math.max(...lines.map((line) => line[column]?.length ?? 0));
  const align = (cell: string, column: number) => cell[column < 2 ? "padEnd" : "padStart"](width(column));
  return [...lines.map((line) => line.map(align).join("  ")), "", LEGEND, machine, ...absences(missing)].join("\n");
}

function markdown({ results, missing, machine }: Report): string {
  const lines = [HEADINGS, HEADINGS.map((_, column) => (column < 2 ? "---" : "--:")), ...results.map(cells)];
  const table = lines.map((line) => `| ${line.join(" | ")} |`).join("\n");
  return [table, LEGEND, machine, ...absences(missing)].join("\n\n");
}

const json = (report: Report) => JSON.stringify(report, null, 2);

/** One result on one line, for the progress. */
export const brief = (result: Result) => cells(result).slice(1, -1).filter(Boolean).join("  ");

export const formats = { text, markdown, json };
