import type { Finding, Report, Stage } from "@oriel/runtime/doctor";
import wrapAnsi from "wrap-ansi";
import { colours as paint } from "../colours.ts";

const TITLES: Record<Stage["name"], string> = {
  connection: "Connection",
  "sign-in": "Sign-in",
  tools: "Tools",
  schemas: "Schemas",
  resources: "UI resources",
  types: "Types",
  csp: "CSP",
  size: "Size",
};
const MARKS = { ok: "✓", warning: "!", fault: "✗", skipped: "-" };
const COLOURS = { ok: "green", warning: "yellow", fault: "red", skipped: "dim", note: "dim" } as const;
const LABELS = { fault: "Fault", warning: "Warning", note: "Note" };
const SHOWN_DETAILS = 10;

const counted = (count: number, noun: string) => `${count || "no"} ${noun}${count === 1 ? "" : "s"}`;

/** The report for a terminal. Its text is safe to print: the runtime has removed control characters. */
export function formatReport(report: Report, columns: number): string {
  /** Puts `label` in a margin of its own beside the wrapped text. */
  const hang = (label: string, margin: number, text: string) =>
    label + wrapAnsi(text, Math.max(columns - margin, 30)).replaceAll("\n", `\n${" ".repeat(margin)}`);

  function findingLines({ level, message, fix, details = [] }: Finding): string[] {
    const labelled = (label: string, colour: typeof paint.dim, text: string) =>
      hang(`    ${colour(label.padEnd(9))}`, 13, text);
    const shown = details.slice(0, SHOWN_DETAILS);
    if (details.length > shown.length) shown.push(`and ${details.length - shown.length} more (see --json)`);
    return [
      labelled(LABELS[level], paint[COLOURS[level]], message),
      ...shown.map((detail) => hang(`${" ".repeat(13)}· `, 15, detail)),
      ...(fix ? [labelled("Fix", paint.bold, fix)] : []),
    ];
  }

  const stages = report.stages.flatMap(({ name, status, summary, findings }) => [
    hang(
      `${paint[COLOURS[status]](MARKS[status])} ${paint.bold(TITLES[name].padEnd(14))}`,
      16,
      status === "skipped" ? paint.dim(summary) : summary,
    ),
    ...findings.flatMap(findingLines),
  ]);
  const { target, faults, warnings, durationMs } = report;
  const verdict = paint[faults > 0 ? "red" : warnings > 0 ? "yellow" : "green"];
  const found = verdict(`Found ${counted(faults, "fault")} and ${counted(warnings, "warning")}`);
  return [
    `The MCP server ${target.includes("://") ? "at" : "started with"} ${paint.bold(target)}`,
    "",
    ...stages,
    "",
    `${found} in ${(durationMs / 1000).toFixed(1)} s. No tool was called.`,
  ].join("\n");
}
