import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { CsvError, parse } from "csv-parse";
import type { Reading } from "./context.ts";

export interface CsvRecord {
  cells: string[];
  /** The first of its lines, from 1. */
  line: number;
}

export interface Dialect {
  delimiter: string;
  /** How many values most records have. */
  width: number;
}

const BREAKS = /\r\n?|\n/g;

export class QuoteError extends Error {
  constructor(line: number) {
    super(`A quote on line ${line} is not closed where its value ends. Inside quotes, write a quote as "".`);
  }
}

export async function* textOf(
  source: string | Buffer,
  { options, spell }: Reading,
  chunkBytes: number,
): AsyncGenerator<[string, number]> {
  const decoder = new TextDecoder(options.encoding, { fatal: true });
  function decode(bytes?: Buffer): string {
    try {
      return decoder.decode(bytes, { stream: !!bytes });
    } catch (cause) {
      const fix = `If it is a table, save it as CSV in UTF-8, or name its encoding, such as ${spell({ encoding: "windows-1252" })} or ${spell({ encoding: "utf-16le" })}.`;
      throw new Error(`It is not ${decoder.encoding.toUpperCase()} text. ${fix}`, { cause });
    }
  }
  if (typeof source !== "string") return yield [decode(source) + decode(), source.length];
  const stream = createReadStream(source, { highWaterMark: chunkBytes });
  for await (const bytes of stream) yield [decode(bytes), stream.bytesRead];
  yield [decode(), stream.bytesRead];
}

/** Calls `take` with the records of a file or of its bytes, blank ones too, up to `most` of them. */
export async function eachRecord(
  source: string | Buffer,
  { delimiter, width }: Dialect,
  reading: Reading,
  take: (record: CsvRecord) => void,
  most = Number.POSITIVE_INFINITY,
): Promise<void> {
  const isWhole = !Number.isFinite(most);
  const size = typeof source === "string" ? (await stat(source)).size : source.length;
  let [line, count] = [0, 0];
  const parser = parse({
    delimiter,
    record_delimiter: ["\r\n", "\n", "\r"],
    relax_column_count: true,
    relax_quotes: true,
    trim: true,
    on_record(cells: string[]) {
      const first = line++;
      for (const cell of cells) {
        if (!cell.includes("\n") && !cell.includes("\r")) continue;
        // The parser gives back the opening quote of a value that ran on until some later value's quote.
        if (cell.startsWith('"') && cell.includes(delimiter)) throw new QuoteError(first);
        line += cell.match(BREAKS)?.length ?? 0;
      }
      if (first > 0 && count++ < most) take({ cells, line: first });
      return null;
    },
  }).on("error", () => {});
  const done = (step: (callback: (error?: Error | null) => void) => void) =>
    new Promise<void>((resolve, reject) => {
      step((error) =>
        !error || count >= most ? resolve() : reject(error instanceof CsvError ? new QuoteError(line) : error),
      );
    });

  // The parser is slow on each record that is wider or narrower than the first, and that may be a title.
  await done((callback) => parser.write(`${delimiter.repeat(width - 1)}\n`, callback));
  for await (const [text, bytesRead] of textOf(source, reading, isWhole ? 65_536 : 8192)) {
    reading.signal.throwIfAborted();
    await done((callback) => parser.write(text, callback));
    if (count >= most) return;
    if (isWhole) reading.progress((0.7 * bytesRead) / size);
  }
  await done((callback) => parser.end(callback));
}
