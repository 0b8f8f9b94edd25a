import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { DatasetConfig } from "@oriel/canvas/server";
import { withoutPassword } from "../state.ts";
import { type ServeFlags, servedState } from "./open-canvas.ts";

// Under npx, the process was started through a link in a cache that may be cleared.
const COMMAND = fileURLToPath(new URL("../../../../scripts/oriel.js", import.meta.url));

function sourceOf(dataset: DatasetConfig): string {
  if ("file" in dataset) return resolve(dataset.file);
  const { postgres, table } = dataset as { postgres: string; table: string };
  // The wizard may be read through a tunnel.
  const address = withoutPassword(postgres);
  address.hash = table;
  return address.href;
}

/** This run as Claude Desktop would start it: from any folder, and with no PATH to rely on. */
export function stdioCommand(flags: ServeFlags, datasets: Record<string, DatasetConfig>) {
  const { decimal, dateOrder, headerLine, totals, encoding, type = {}, missing = [] } = flags;
  const options = {
    data: Object.values(datasets).map(sourceOf),
    state: flags.state && servedState(flags).shown,
    type: Object.entries(type).map((pair) => pair.join("=")),
    "date-order": dateOrder,
    "header-line": headerLine,
    ...{ decimal, totals, encoding, missing },
  };
  const args = Object.entries(options).flatMap(([name, values]) =>
    [values ?? []].flat().flatMap((value) => [`--${name}`, String(value)]),
  );
  return { command: process.execPath, args: [COMMAND, "serve", "--stdio", ...args] };
}
