import { randomUUID } from "node:crypto";
import { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { type Kysely, sql as raw } from "kysely";
import type { Logger } from "../logger.ts";
import type { AnyTables, Connection } from "./connection.ts";
import { outageReporter } from "./outages.ts";
import { openPool } from "./postgres-pool.ts";
import { PostgresSession } from "./postgres-session.ts";

const POOL_SIZE = 10;
const TIMEOUT_MS = 15_000;
const KEEP_ALIVE_MS = 10_000;
/** How long closing waits for a database that does not answer. */
const GOODBYE_MS = 2000;

/** A parameter of the address that is ours, and which the driver passes over. */
function settingOf(address: string, name: string, byDefault: number): number {
  const value = Number(new URLSearchParams(address.split("?")[1]).get(name) ?? byDefault);
  if (Number.isInteger(value) && value > 0) return value;
  throw new Error(`Its \`${name}\` must be a whole number above 0.`);
}

/** Refuses a database that cannot serve, before anything is written to it. */
async function usableSchema(sql: Kysely<AnyTables>): Promise<string> {
  const { rows } = await raw<{ schema: string | null; encoding: string; version: number }>`
    select current_schema() as schema, current_setting('server_encoding') as encoding,
      current_setting('server_version_num')::integer / 10000 as version`.execute(sql);
  const { schema, encoding, version = 0 } = rows[0] ?? {};
  if (version < 14) throw new Error(`It is PostgreSQL ${version}, and Oriel needs 14 or later.`);
  if (encoding !== "UTF8") {
    throw new Error(`Its encoding is ${encoding}. Create a database with \`encoding 'UTF8' template template0\`.`);
  }
  if (!schema) throw new Error("Its search_path names no schema that exists.");
  return schema;
}

export async function connectPostgres(address: string, logger: Logger): Promise<Connection> {
  const timeoutMs = settingOf(address, "timeout_ms", TIMEOUT_MS);
  const sockets = new Set<Socket>();
  const config = {
    connectionString: address,
    fallback_application_name: "oriel",
    connectionTimeoutMillis: timeoutMs,
    keepAlive: true,
    keepAliveInitialDelayMillis: KEEP_ALIVE_MS,
    stream() {
      const socket: Socket = new Socket().on("close", () => sockets.delete(socket));
      sockets.add(socket);
      return socket;
    },
  };
  const report = outageReporter(address, logger);
  const sql = openPool({ config, size: settingOf(address, "pool_size", POOL_SIZE), timeoutMs, report });
  let session: PostgresSession | undefined;

  async function close(): Promise<void> {
    const cutAll = () => {
      for (const socket of sockets) socket.destroy();
    };
    // It outlives this call, since the pool does not wait for its connections to end.
    setTimeout(cutAll, GOODBYE_MS).unref();
    await Promise.all([session?.close(), sql.destroy()]);
  }

  const patiently: Connection["patiently"] = (work) => {
    const own = openPool({ config, size: 1, timeoutMs: 0, report });
    return work(own).finally(() => own.destroy());
  };

  try {
    const opened = new PostgresSession(config, await usableSchema(sql), logger);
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
        isAlive: async (other) => other === id || opened.isHeld(sql, other),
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
          return Promise.race([opened.release(id), sleep(GOODBYE_MS, undefined, { ref: false })]);
        },
      };
    };
    return { sql, address, patiently, join, close };
  } catch (error) {
    await close();
    throw error;
  }
}
