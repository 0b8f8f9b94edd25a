import { basename } from "node:path";
import type { Reporter } from "@oriel/canvas/data";
import { statusLine } from "../status-line.ts";
import { asFlags } from "./options.ts";

/** Notes and progress for one file, on standard error. */
export function reporterFor(file: string): Reporter {
  const name = basename(file);
  const status = statusLine();
  return {
    spell: asFlags,
    note(text) {
      status.clear();
      process.stderr.write(`${name}: ${text}\n`);
    },
    progress: (share) => (share < 1 ? status.show(`Reading ${name}: ${Math.floor(share * 100)}%`) : status.clear()),
  };
}
