import { Kysely, PostgresDialect, type PostgresPool, PostgresQueryCompiler } from "kysely";
import pg from "pg";
import { OrielError } from "../errors.ts";
import { queryTracer } from "../operate/spans.ts";
import type { AnyTables } from "./connection.ts";
import type { Outage, outageReporter } from "./outages.ts";
import { fromStored, toStored } from "./stored-text.ts";

const IDLE_MS = 60_000;
/** The server's own refusal names the cause, so it gets this long to arrive. */
const MARGIN = 1.1;

// Our big integers are times and counts, which a number holds.
const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);
types.setTypeParser(pg.types.builtins.NUMERIC, Number);

/** A parameter takes the type of the column beside it, so a number too large for that would fail even a comparison. */
class Compiler extends PostgresQueryCompiler {
  protected override appendValue(value: unknown): void {
    super.appendValue(value);
    if (typeof value !== "number" || value === (value | 0)) return;
    this.append(Number.isSafeInteger(value) ? "::bigint" : "::numeric");
  }
}

class Dialect extends PostgresDialect {
  override createQueryCompiler() {
    return new Compiler();
  }
}

/** Nothing for a fault of the statement. The codes are SQLSTATEs. */
function outageOf(error: unknown): Outage | undefined {
  if (!(error instanceof pg.DatabaseError)) return error instanceof TypeError ? undefined : "is unavailable";
  if (error.code === "53100") return "is full";
  if (error.code === "25006") return "is read-only";
  return /^(08|40|53|57|58|25P03|55P03)/.test(error.code ?? "") ? "is unavailable" : undefined;
}

const wasClosed = (error: unknown) =>
  /^(57P0[125]|ECONNRESET|EPIPE)$/.test(Object(error).code) ||
  /terminated unexpectedly|not queryable/.test(Object(error).message);

interface PoolOptions {
  config: pg.ClientConfig;
  size: number;
  /** For each statement, and each pause within a transaction. With 0, a statement may take any time. */
  timeoutMs: number;
  report: ReturnType<typeof outageReporter>;
}

/** Connections on which every wait is bounded, and every outage is an error that a user may see. */
export function openPool({ config, size, timeoutMs, report }: PoolOptions): Kysely<AnyTables> {
  const pool = new pg.Pool({
    ...config,
    types,
    min: 1,
    max: size,
    idleTimeoutMillis: IDLE_MS,
    query_timeout: timeoutMs * MARGIN,
  });
  // An unheard error event would end the process. A query on that connection fails with the cause.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  const used = new WeakSet<pg.PoolClient>();
  // A frozen process must not keep its locks. `lock` relies on each statement seeing all that was committed before it.
  const settings = `set statement_timeout = ${timeoutMs};
    set idle_in_transaction_session_timeout = ${timeoutMs || IDLE_MS}; set default_transaction_isolation = 'read committed'`;

  async function connect() {
    let client: pg.PoolClient | undefined;
    let failure: OrielError | undefined;

    async function query(text: string, parameters: unknown[]): Promise<pg.QueryResult> {
      // Dropping the connection has rolled back.
      if (failure) throw failure;
      let mayRepeat = false;
      try {
        if (!client) {
          client = await pool.connect();
          // An idle connection may have been closed a moment ago. These statements do no harm if they run twice.
          mayRepeat = used.has(client) && /^(select|begin)\b/.test(text);
          if (!used.has(client)) await client.query(settings);
          used.add(client);
        }
        const result = await client.query(text, toStored(parameters) as unknown[]);
        fromStored(result.rows ?? []);
        return result;
      } catch (error) {
        const outage = client && used.has(client) ? outageOf(error) : "is unavailable";
        if (!outage) throw Object(error).code === "54000" ? tooLong(error) : error;
        // It may still be busy, or lead to a server that has been replaced.
        client?.release(true);
        client = undefined;
        if (mayRepeat && wasClosed(error)) return query(text, parameters);
        failure = report(outage, error);
        throw failure;
      }
    }
    return { query, release: (isBroken?: boolean) => client?.release(isBroken) };
  }

  const dialect = new Dialect({ pool: { connect, end: () => pool.end() } as unknown as PostgresPool });
  return new Kysely({ dialect, log: queryTracer("postgresql") });
}

function tooLong(cause: unknown): OrielError {
  return new OrielError("too_large", "An id is too long to be stored. Keep it under 1,000 bytes.", {
    status: 413,
    cause,
  });
}
