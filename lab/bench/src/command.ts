import { parseArgs } from "node:util";
import type { Row } from "./row.ts";

export const USAGE = `Usage: npm run bench -- [filter…] [--json | --markdown] [--save folder] [--help]
A filter selects the rows whose id contains it. A row marked * runs only when named in full.
--save keeps results.md and results.json in that folder, and rewrites both after each row. Progress goes to stderr.`;

export interface Command {
  selected: Row[];
  format: "text" | "markdown" | "json";
  /** The folder for the results. */
  save?: string;
  help: boolean;
}

const flag = { type: "boolean", default: false } as const;

function parse(args: string[], rows: Row[]): Command {
  const options = { json: flag, markdown: flag, help: flag, save: { type: "string" } } as const;
  const { values, positionals: filters } = parseArgs({ args, options, allowPositionals: true });
  if (values.json && values.markdown) throw new Error("Choose either --json or --markdown.");
  const stray = filters.find((filter) => !rows.some((row) => row.id.includes(filter)));
  if (stray) throw new Error(`No row matches "${stray}". The rows are ${rows.map((row) => row.id).join(", ")}.`);
  const isSelected = ({ id, isOptIn }: Row) =>
    isOptIn ? filters.includes(id) : filters.length === 0 || filters.some((filter) => id.includes(filter));
  return {
    selected: rows.filter(isSelected),
    format: values.json ? "json" : values.markdown ? "markdown" : "text",
    save: values.save,
    help: values.help,
  };
}

export function readCommand(args: string[], rows: Row[]): Command | { mistake: string } {
  try {
    return parse(args, rows);
  } catch (error) {
    return { mistake: (error as Error).message };
  }
}
