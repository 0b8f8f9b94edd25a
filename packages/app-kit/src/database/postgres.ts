import { randomUUID } from "node:crypto";
import { Kysely, PostgresDialect, sql as raw } from "kysely";
import pg from "pg";
import type { Logger } from "../logger.ts";
import { queryTracer } from "../operate/spans.ts";
import type { AnyTables, Connection } from "./connection.ts";
import { PostgresSession } from "./postgres-session.ts";

const POOL_SIZE = 10;
const CONNECT_MS = 10_000;

export async function connectPostgres(connectionString: string, logger: Logger): Promise<Connection> {
  // Our big integers are times and counts, which a number holds.
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  types.setTypeParser(pg.types.builtins.NUMERIC, Number);
  const config = { connectionString, connectionTimeoutMillis: CONNECT_MS, keepAlive: true };
  const pool = new pg.Pool({ ...config, types, max: POOL_SIZE });
  // An unheard error event would end the process. A query on that connection fails with the cause.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  const sql = new Kysely<AnyTables>({ dialect: new PostgresDialect({ pool }), log: queryTracer("postgresql") });
  let session: PostgresSession | undefined;
  const close = async () => {
    await session?.close();
    await sql.destroy();
  };
  try {
    const { rows } = await raw<{ schema: string | null }>`select current_schema() as schema`.execute(sql);
    const schema = rows[0]?.schema;
    if (!schema) throw new Error("Its search_path names no schema that exists.");
    const opened = new PostgresSession(config, schema, logger);
    session = opened;
    await opened.open();
    const join: Connection["join"] = async (service) => {
      const id = randomUUID();
      const listening = new Set<() => void>();
      const untilLeaving = (stop: () => void) => {
        listening.add(stop);
        return () => void (listening.delete(stop) && stop());
      };
      await opened.hold(id);
      return {
        id,
        isShared: true,
        isAlive: async (other) => other === id || PostgresSession.isHeld(sql, other),
        channel: (name) => ({
          send: (message) => opened.send({ from: id, topic: `${service} ${name}`, message }),
          listen: (listener) =>
            untilLeaving(
              opened.listen(`${service} ${name}`, (from, message) => from === id || listener(message as never)),
            ),
        }),
        onGap: (listener) => untilLeaving(opened.onGap(listener)),
        leave() {
          for (const stop of listening) stop();
          return opened.release(id);
        },
      };
    };
    return { sql, schema, join, close };
  } catch (error) {
    await close();
    throw error;
  }
}
