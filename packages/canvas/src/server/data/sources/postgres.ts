import type { Logger } from "@oriel/app-kit";
import { messageOf } from "@oriel/app-kit/internal";
import pLimit from "p-limit";
import pg from "pg";
import { type Budget, onAbort, untilAborted } from "../budget.ts";
import type { PostgresPool } from "../config.ts";
import { timedOut } from "../errors.ts";
import type { Database, Statement } from "../sql/statement.ts";
import type { Cell } from "../values/cells.ts";

/** Leaves most of a pool of the default size to the product. */
const AT_ONCE = 4;
const CONNECT_TIMEOUT_MS = 10_000;
const QUERY_CANCELED = "57014";
const { BOOL, FLOAT4, FLOAT8 } = pg.types.builtins;

/** Text as the server sent it, whatever parsers the product has set. */
const types = {
  getTypeParser: (type: number) => (text: string) =>
    type === BOOL ? text === "t" : type === FLOAT4 || type === FLOAT8 ? Number(text) : text,
} as pg.CustomTypesConfig;

const ignore = () => {};

/** Every setting ends with the transaction, so a connection goes back to the product's pool as it came. */
const begin = (timeoutMs: number) => `BEGIN READ ONLY;
  SET LOCAL statement_timeout = ${timeoutMs}; SET LOCAL DateStyle = 'ISO, YMD'; SET LOCAL extra_float_digits = 1;
  SELECT pg_backend_pid(), extract(epoch FROM now())`;

/** It names the transaction too, because a pooler may have given the process to someone else by then. */
const CANCEL = `SELECT pg_cancel_backend(pid) FROM pg_stat_activity
  WHERE pid = $1 AND extract(epoch FROM xact_start) = $2`;

/** A failure to reach any of a host's addresses has no message of its own. */
export const reasonOf = (error: unknown) => messageOf(error instanceof AggregateError ? error.errors[0] : error);

export class Postgres implements Database {
  readonly dialect = "postgres";
  readonly #pool: PostgresPool;
  readonly #own?: pg.Pool;
  readonly #limit = pLimit(AT_ONCE);

  constructor(target: string | PostgresPool, logger: Logger) {
    if (typeof target !== "string") {
      this.#pool = target;
      return;
    }
    this.#own = new pg.Pool({
      connectionString: target,
      application_name: "oriel-canvas",
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      allowExitOnIdle: true,
    }).on("error", (error) => logger.warn("An idle PostgreSQL connection was lost.", { error }));
    this.#pool = this.#own;
  }

  async read(statement: Statement, budget: Budget): Promise<Cell[][]> {
    return (await this.query(statement, budget)).rows;
  }

  query(statement: Statement, budget: Budget): Promise<pg.QueryArrayResult<Cell[]>> {
    const result = this.#limit(() => this.#transaction(statement, budget));
    return untilAborted(budget.signal, result);
  }

  async #transaction(statement: Statement, { signal, deadline }: Budget): Promise<pg.QueryArrayResult<Cell[]>> {
    signal.throwIfAborted();
    const client = await this.#pool.connect();
    // A lost connection also fails the statement. With no listener it would end the process.
    client.on("error", ignore);
    let stopListening = ignore;
    let isCancelled = false;
    try {
      const text = begin(Math.max(1, Math.ceil(deadline - performance.now())));
      const results = await client.query({ text, rowMode: "array", types });
      const transaction = [results].flat().at(-1)?.rows[0];
      signal.throwIfAborted();
      stopListening = onAbort(signal, () => {
        isCancelled = true;
        // If this fails, the statement's own time limit ends it.
        this.#pool.query(CANCEL, transaction).catch(ignore);
      });
      return await client.query({ ...statement, rowMode: "array", types });
    } catch (error) {
      throw (error as pg.DatabaseError).code === QUERY_CANCELED ? timedOut() : error;
    } finally {
      stopListening();
      // A cancellation that is still on its way must not hit the connection's next user.
      const isSpoilt = isCancelled || (await client.query("ROLLBACK").then(ignore, () => true));
      client.release(isSpoilt === true);
      if (!isSpoilt) client.off("error", ignore);
    }
  }

  async close(): Promise<void> {
    await this.#own?.end();
  }
}
