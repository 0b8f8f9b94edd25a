import type {
  DuckDBConnection,
  DuckDBInstance,
  DuckDBMaterializedResult,
  DuckDBPreparedStatement,
} from "@duckdb/node-api";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { type Budget, onAbort, untilAborted } from "../budget.ts";
import type { Database, Statement } from "../sql/statement.ts";
import type { Cell } from "../values/cells.ts";
import { Cubes } from "./cubes.ts";

/** Each statement occupies one of Node's four pool threads, and files and DNS need one too. */
const AT_ONCE = 3;
const INTERRUPT_EVERY_MS = 10;
const KEPT_STATEMENTS = 100;

const SETTINGS = {
  autoinstall_known_extensions: "false",
  autoload_known_extensions: "false",
  // With no directory it never writes rows to disk.
  temp_directory: "",
  // It would keep a second copy of each file.
  enable_external_file_cache: "false",
  // Groups by array index, with no hashing, for up to 2^16 combinations.
  perfect_ht_threshold: "16",
};

/** Every statement is planned anew for its values, and these passes find nothing to gain in ours. */
const IDLE_OPTIMIZERS = [
  "aggregate_reuse",
  "build_side_probe_side",
  "common_subplan",
  "compressed_materialization",
  "join_elimination",
  "join_filter_pushdown",
  "join_order",
  "partial_aggregate_pushdown",
  "projection_placement",
  "projection_pullup",
];

export interface Session {
  connection: DuckDBConnection;
  query(text: string): Promise<Cell[][]>;
}

/** Each has its own connection, which runs one statement at a time. */
interface Prepared {
  connection: DuckDBConnection;
  statement?: DuckDBPreparedStatement;
}

/** The driver's own `getRows` looks up a column again for each of its cells. */
function rowsOf(result: DuckDBMaterializedResult): Cell[][] {
  const rows: Cell[][] = [];
  for (let index = 0; index < result.chunkCount; index++) {
    const chunk = result.getChunk(index);
    const columns = Array.from({ length: chunk.columnCount }, (_, at) => chunk.getColumnVector(at));
    for (let row = 0, end = chunk.rowCount; row < end; row++) rows.push(columns.map((column) => column.getItem(row)));
  }
  return rows;
}

async function interruptible<T>(connection: DuckDBConnection, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  signal.throwIfAborted();
  let timer: NodeJS.Timeout | undefined;
  // An interrupt is forgotten when the next step of a statement starts, so one is not enough.
  const stopListening = onAbort(signal, () => {
    connection.interrupt();
    timer = setInterval(() => connection.interrupt(), INTERRUPT_EVERY_MS);
  });
  try {
    return await work();
  } finally {
    stopListening();
    clearInterval(timer);
  }
}

/** The embedded database that holds the rows of files and functions. */
export class DuckDb implements Database {
  readonly dialect = "duckdb";
  readonly cubes = new Cubes(this);
  readonly #instance: DuckDBInstance;
  readonly #limit = pLimit(AT_ONCE);
  readonly #running = new Set<Promise<unknown>>();
  /** A new filter value changes only parameters, and parsing can take as long as the scan. */
  readonly #idle = new LRUCache<string, Prepared>({
    max: KEPT_STATEMENTS,
    dispose: ({ connection }, _, reason) => reason === "delete" || connection.closeSync(),
  });

  private constructor(instance: DuckDBInstance) {
    this.#instance = instance;
  }

  static async open(): Promise<DuckDb> {
    // Loaded on demand, so that a product with PostgreSQL alone never loads the binary.
    const { DuckDBInstance } = await import("@duckdb/node-api");
    const database = new DuckDb(await DuckDBInstance.create(":memory:", SETTINGS));
    await database.session(new AbortController().signal, async ({ query }) => {
      // Another version of DuckDB may lack one, and would refuse its name.
      const known = (await query("FROM duckdb_optimizers()")).map(String);
      await query(`SET disabled_optimizers = '${IDLE_OPTIMIZERS.filter((name) => known.includes(name))}'`);
    });
    return database;
  }

  read({ text, values }: Statement, { signal }: Budget): Promise<Cell[][]> {
    const reading = this.#inTurn(signal, async () => {
      const idle = this.#idle.get(text);
      this.#idle.delete(text);
      const prepared = idle ?? { connection: await this.#instance.connect() };
      try {
        const result = await interruptible(prepared.connection, signal, async () => {
          prepared.statement ??= await prepared.connection.prepare(text);
          prepared.statement.bind(values);
          return prepared.statement.run();
        });
        signal.throwIfAborted();
        const rows = rowsOf(result);
        this.#idle.set(text, prepared);
        return rows;
      } catch (error) {
        prepared.connection.closeSync();
        throw error;
      }
    });
    return untilAborted(signal, reading);
  }

  /** Gives `work` a connection of its own when its turn comes. The signal interrupts its statements. */
  session<T>(signal: AbortSignal, work: (session: Session) => Promise<T>): Promise<T> {
    return this.#inTurn(signal, async () => {
      const connection = await this.#instance.connect();
      async function query(text: string): Promise<Cell[][]> {
        signal.throwIfAborted();
        return rowsOf(await connection.run(text));
      }
      try {
        return await interruptible(connection, signal, () => work({ connection, query }));
      } catch (error) {
        signal.throwIfAborted();
        throw error;
      } finally {
        connection.closeSync();
      }
    });
  }

  async dropSchema(schema: string, signal: AbortSignal): Promise<void> {
    this.cubes.forget(schema);
    this.#forget((text) => text.includes(schema));
    await this.session(signal, ({ query }) => query(`DROP SCHEMA IF EXISTS ${schema} CASCADE`));
  }

  async dropTable(table: string, signal: AbortSignal): Promise<void> {
    this.#forget((text) => text.includes(table));
    await this.session(signal, ({ query }) => query(`DROP TABLE ${table}`));
  }

  /** The signals of all its work must have aborted. */
  async close(): Promise<void> {
    this.cubes.close();
    await Promise.allSettled(this.#running);
    this.#forget(() => true);
    this.#instance.closeSync();
  }

  #inTurn<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    const running = this.#limit(() => {
      signal.throwIfAborted();
      return work();
    });
    const end = () => this.#running.delete(running);
    this.#running.add(running);
    running.then(end, end);
    return running;
  }

  #forget(matches: (text: string) => boolean): void {
    for (const [text, { connection }] of [...this.#idle]) {
      if (!matches(text)) continue;
      this.#idle.delete(text);
      connection.closeSync();
    }
  }
}
