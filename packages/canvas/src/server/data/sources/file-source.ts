import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { messageOf } from "@oriel/app-kit/internal";
import pLimit from "p-limit";
import type { FileConfig } from "../config.ts";
import type { DuckDb } from "../duckdb/duckdb.ts";
import { type Loaded, loadTable } from "../duckdb/load-table.ts";
import { stageFile } from "../duckdb/stage-file.ts";
import { asCode } from "../reading/context.ts";
import { nearRepeats } from "../reading/near-repeats.ts";
import { Lease } from "./lease.ts";
import { configOf, type Source, type SourceContext } from "./source.ts";

/** Polling also sees a file that is renamed into place, linked anew or on a network drive. */
const POLL_MS = 500;

async function stampOf(path: string): Promise<string | undefined> {
  const stats = await stat(path).catch(() => undefined);
  return stats?.isFile() ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : undefined;
}

async function requireContent(path: string): Promise<void> {
  const stats = await stat(path).catch((error) => {
    throw error.code === "ENOENT" ? new Error("There is no such file.") : error;
  });
  if (stats.isDirectory()) throw new Error("It is a folder. Name the files in it.");
  if (!stats.isFile()) throw new Error("It is a pipe or a device. Save its content as a file.");
  if (stats.size === 0) throw new Error("It is empty.");
}

/** DuckDB goes on to suggest options of its own, which the product cannot set. */
const causeOf = (error: unknown) =>
  (messageOf(error).split(/\n\s*(?:Possible (?:fixes|solution)|LINE \d|Try )/i)[0] ?? "")
    .replace(/^(Invalid Input|Binder|IO|Conversion) Error: /, "")
    .replace(/^json_read expected records.*/s, "It must have objects, in an array or one on each line.")
    .replace(/\s*\n\s*/g, " ")
    .trim();

export async function openFile(config: FileConfig, database: DuckDb, context: SourceContext): Promise<Source> {
  const { name, logger, closing, timeZone } = context;
  const path = resolve(config.file);
  const inTurn = pLimit(1);
  let tried: string | undefined;

  const { reporter } = config;
  const tell = reporter?.note ?? ((text: string) => logger.warn(`The dataset "${name}": ${text}`));
  const progress = reporter?.progress ?? (() => {});

  async function load(): Promise<Loaded> {
    const notes: string[] = [];
    const note = (text: string) => void notes.push(text);
    const reading = { options: config, timeZone, signal: closing, spell: reporter?.spell ?? asCode, note, progress };
    try {
      tried = await stampOf(path);
      await requireContent(path);
      progress(0);
      const loaded = await loadTable(database, context, closing, stageFile(path, config, reading));
      // Nobody types into a Parquet file, so its labels are as they were meant.
      for (const [column, { dictionary }] of /\.parquet$/i.test(path) ? [] : loaded.relation.fields) {
        const repeat = configOf(config.columns, column) && nearRepeats(column, dictionary?.values);
        if (repeat) note(repeat);
      }
      return loaded;
    } catch (cause) {
      throw new Error(`The file ${path} cannot be read. ${causeOf(cause)}`, { cause });
    } finally {
      progress(1);
      // Also before an error, which a title or a total that was misjudged may explain.
      for (const text of notes) tell(text);
    }
  }

  let current = await load();
  let lease = new Lease(current);
  let seen = tried;

  async function reload(): Promise<void> {
    current = await load();
    lease.end();
    lease = new Lease(current);
    context.changed();
  }

  async function poll(): Promise<void> {
    const before = seen;
    seen = await stampOf(path);
    // A file that is still being written waits until it holds still.
    if (seen === before && seen !== tried) await reload();
  }

  const timer = setInterval(() => {
    if (inTurn.activeCount > 0) return;
    inTurn(poll).catch((error) => {
      if (!closing.aborted) logger.error(`The dataset "${name}" keeps its old rows. ${messageOf(error)}`);
    });
  }, POLL_MS).unref();

  return {
    types: () => current.relation.fields,
    read: ({ signal }, work) => lease.lend(signal, work),
    refresh: () => inTurn(reload),
    close: () => clearInterval(timer),
  };
}
