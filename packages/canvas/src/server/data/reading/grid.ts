import { getHeapStatistics } from "node:v8";
import type { ColumnType } from "../../../model/data.ts";
import { clean } from "./cells.ts";

const HEAP_SHARE = 0.6;
const CHECK_EVERY_ROWS = 20_000;
/** Beyond this a column is mostly distinct values, and looking them up costs more than it saves. */
const MOST_KNOWN = 100_000;

export interface Heading {
  name: string;
  type?: ColumnType;
  /** Only a scope can use it, so it is not tidied, refused or mentioned. */
  hidden?: boolean;
  /** It is read only to tell which rows are data, and is not staged. */
  isUnused?: boolean;
  /** JSON says that these are strings, or that they are not. */
  isQuoted?: boolean;
}

/** A column of text. A repeated value is stored once, so it is also parsed once. */
export interface GridColumn extends Heading {
  /** The first is the empty one. */
  words: string[];
  /** Each row's index into `words`. */
  codes: number[];
  /** Words of rows that the grid lacks, each with how often it occurs and where first. */
  elsewhere?: Array<{ code: number; count: number; line: number }>;
}

/** A file's cells before they have types. */
export class Grid {
  readonly columns: GridColumn[];
  /** Where each row is in the file. */
  readonly lines: number[] = [];
  readonly noun: "line" | "record";
  readonly #known: Array<Map<string, number> | undefined>;

  constructor(headings: readonly Heading[], noun: Grid["noun"]) {
    this.columns = headings.map((heading) => ({ ...heading, words: [""], codes: [] }));
    this.#known = headings.map(() => new Map([["", 0]]));
    this.noun = noun;
  }

  add(cells: readonly string[], line: number): void {
    this.columns.forEach(({ words, codes }, index) => {
      const cell = cells[index] ?? "";
      const known = this.#known[index];
      let code = known?.get(cell);
      if (code === undefined) {
        const word = clean(cell);
        code = word === "" ? 0 : words.push(word) - 1;
        if (words.length < MOST_KNOWN) known?.set(cell, code);
        else if (words.length > codes.length * 0.9) this.#known[index] = undefined;
      }
      codes.push(code);
    });
    if (this.lines.push(line) % CHECK_EVERY_ROWS > 0) return;
    const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
    if (used < limit * HEAP_SHARE) return;
    throw new Error(
      `It is too large to tidy: memory ran short at ${this.noun} ${line}. Save it as Parquet, or with plain numbers, ISO dates and no totals, or raise Node's --max-old-space-size.`,
    );
  }

  row(index: number): string[] {
    return this.columns.map(({ words, codes }) => words[codes[index] ?? 0] ?? "");
  }

  remove(rows: ReadonlySet<number>): void {
    if (rows.size === 0) return;
    const first = [...rows].reduce((a, b) => Math.min(a, b));
    for (const all of [this.lines, ...this.columns.map(({ codes }) => codes)]) {
      // In place and from the first of them on, which is nearly always at the end.
      let to = first;
      for (let from = to; from < all.length; from++) if (!rows.has(from)) all[to++] = all[from] ?? 0;
      all.length = to;
    }
  }
}
