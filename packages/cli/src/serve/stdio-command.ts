import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import type { DatasetConfig } from "@oriel/canvas/server";
import { asArguments, optionsFor } from "../data/options.ts";
import { withoutPassword } from "../state.ts";
import { type ServeFlags, servedState } from "./open-canvas.ts";

/** A dataset as `--data` names it from any folder. It has no password, since the wizard may be read through a tunnel. */
export function sourceOf(dataset: DatasetConfig): string {
  if ("file" in dataset) return resolve(dataset.file);
  const { postgres, table } = dataset as { postgres: string; table: string };
  const address = withoutPassword(postgres);
  address.hash = table;
  return address.href;
}

/** This run as Claude Desktop would start it: from any folder, and with no PATH to rely on. */
export function stdioCommand(flags: ServeFlags, datasets: Record<string, DatasetConfig>) {
  const data = Object.values(datasets).flatMap((dataset) => [
    "--data",
    sourceOf(dataset),
    ...("file" in dataset ? asArguments(optionsFor(dataset.file, flags)) : []),
  ]);
  const state = flags.state ? ["--state", servedState(flags).shown] : [];
  // The process may have been started through one of npm's links.
  const script = realpathSync(process.argv[1] ?? "");
  return { command: process.execPath, args: [script, "serve", "--stdio", ...data, ...state] };
}
