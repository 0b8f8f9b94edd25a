import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { withBudget } from "../budget.ts";
import type { Cube } from "../sql/cube.ts";
import type { DuckDb } from "./duckdb.ts";

/** At most 16 bytes each, so 128 MiB. */
const MOST_CELLS = 2 ** 23;
const MOST_CELLS_EACH = MOST_CELLS / 8;
/** Even a short table takes a block of memory for each column. */
const LEAST_ROWS = 4096;
const MOST_WAITING = 100;
const BUILD_MS = 15_000;
const KEPT_MS = 300_000;

const keyOf = ({ subtotals }: Cube) => createHash("sha256").update(JSON.stringify(subtotals)).digest("base64");

/** The cubes of one database. They are built one at a time, and no request ever waits for one. */
export class Cubes {
  readonly #database: DuckDb;
  readonly #closing = new AbortController();
  readonly #inTurn = pLimit(1);
  /** Each cube's statement. One that was too large or was pushed out is not built again at every step. */
  readonly #tried = new LRUCache<string, string>({ max: 1000, maxSize: 2 ** 23, ttl: KEPT_MS / 5 });
  readonly #built = new LRUCache<string, { table: string; text: string }>({
    maxSize: MOST_CELLS,
    ttl: KEPT_MS,
    ttlAutopurge: true,
    updateAgeOnGet: true,
    dispose: ({ table }) => this.#drop(table),
  });
  #count = 0;

  constructor(database: DuckDb) {
    this.#database = database;
  }

  tableOf(cube: Cube): string | undefined {
    return this.#built.get(keyOf(cube))?.table;
  }

  /** Never rejects: without its cube, a plan reads the rows, and that reports whatever is wrong. */
  async build(cube: Cube): Promise<void> {
    const key = keyOf(cube);
    const { text } = cube.subtotals;
    if (this.#tried.has(key) || this.#inTurn.pendingCount >= MOST_WAITING) return;
    this.#tried.set(key, text, { size: text.length });
    await this.#inTurn(() => this.#create(key, cube)).catch(() => {});
  }

  /** Drops the cubes of rows that are gone. */
  forget(schema: string): void {
    for (const [key, text] of [...this.#tried]) if (text.includes(schema)) this.#tried.delete(key);
    for (const [key, { text }] of [...this.#built]) if (text.includes(schema)) this.#built.delete(key);
  }

  close(): void {
    this.#closing.abort();
    this.#built.clear();
  }

  async #create(key: string, { subtotals: { text, values }, columns }: Cube): Promise<void> {
    if (!this.#tried.has(key)) return;
    const table = `cube_${this.#count++}_`;
    const most = Math.floor(MOST_CELLS_EACH / columns);
    const result = await withBudget(BUILD_MS, [this.#closing.signal], ({ signal }) =>
      this.#database.session(signal, ({ connection }) =>
        connection.runAndReadAll(`CREATE TABLE ${table} AS ${text} LIMIT ${most + 1}`, values),
      ),
    );
    const rows = Number(result.value(0, 0));
    if (rows > most || !this.#tried.has(key)) this.#drop(table);
    else this.#built.set(key, { table, text }, { size: Math.max(rows, LEAST_ROWS) * columns });
  }

  #drop(table: string): void {
    this.#database.dropTable(table, this.#closing.signal).catch(() => {});
  }
}
