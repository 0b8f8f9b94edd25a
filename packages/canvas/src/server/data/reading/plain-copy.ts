import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Reading } from "./context.ts";
import { textOf } from "./records.ts";

const CHUNK_BYTES = 2 ** 20;

/**
 * Lends `work` a private copy of a text file in UTF-8 with one kind of line end, which is all that DuckDB reads. Gives
 * nothing if the file is like that already, or if no copy can be made: reading the file itself then names any fault.
 */
export async function withPlainCopy<T>(
  path: string,
  reading: Reading,
  work: (path: string, reading: Reading) => Promise<T>,
): Promise<T | undefined> {
  let differs = !!reading.options.encoding;
  async function* chunks() {
    let endedInReturn = false;
    for await (const [text] of textOf(path, reading, CHUNK_BYTES)) {
      reading.signal.throwIfAborted();
      differs ||= text.includes("\r");
      yield text.slice(endedInReturn && text.startsWith("\n") ? 1 : 0).replace(/\r\n?/g, "\n");
      endedInReturn = text.endsWith("\r");
    }
  }
  const folder = await mkdtemp(join(tmpdir(), "oriel-")).catch(() => undefined);
  if (!folder) return undefined;
  try {
    const copy = join(folder, "rows.csv");
    await writeFile(copy, chunks()).catch(() => (differs = false));
    const options = { ...reading.options, encoding: undefined };
    return differs ? await work(copy, { ...reading, options }) : undefined;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
