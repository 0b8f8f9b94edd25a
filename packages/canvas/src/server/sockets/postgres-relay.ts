import { hash } from "node:crypto";
import type { Logger } from "@oriel/app-kit";
import { messageOf } from "@oriel/app-kit/internal";
import { createAdapter } from "@socket.io/postgres-adapter";
import { CompiledQuery, type Kysely, sql as raw } from "kysely";
import pg from "pg";
import type { Tables } from "../dashboards/tables.ts";

const CONNECT_MS = 10_000;
const PROBE_MS = 10_000;
/** The adapter has a table for messages over 8,000 bytes. Ours are a word and an id, so there is none to clean. */
const NEVER_MS = 2 ** 31 - 1;

interface RelayOptions {
  sql: Kysely<Tables>;
  address: string;
  /** Tells this canvas from others in the same schema. */
  path: string;
  logger: Logger;
  /** It has begun to listen, and has missed whatever was sent until now. */
  onListening(): void;
}

/**
 * socket.io's PostgreSQL adapter, with a pool made for it. Given a real one, it would hear no error of the connection
 * that it holds, which ends the process, and would keep a place in the pool for each connection that it lost.
 */
export async function openRelay({ sql, address, path, logger, onListening }: RelayOptions) {
  const { rows } = await raw<{ schema: string }>`select current_schema() as schema`.execute(sql);
  const sending = new Set<Promise<unknown>>();
  let listener: pg.Client | undefined;
  let isClosed = false;

  const pool = {
    async connect() {
      const client = new pg.Client({
        connectionString: address,
        connectionTimeoutMillis: CONNECT_MS,
        keepAlive: true,
        keepAliveInitialDelayMillis: PROBE_MS,
      });
      listener = client.on("error", () => void client.end());
      const failure = await client.connect().then(
        () => undefined,
        (error: unknown) => error,
      );
      // The adapter answers a failure with another attempt, even once it is closed.
      if (isClosed) return new Promise<never>(() => {});
      if (failure) throw failure;
      client.once("drain", onListening);
      const query = (text: string) =>
        // A lost connection ends too, and the adapter would reconnect once for each of the two.
        client.query(text).catch(() => void client.end());
      return {
        query,
        on: client.on.bind(client),
        removeAllListeners: client.removeAllListeners.bind(client),
        release() {},
      };
    },
    query(text: string, values: unknown[]) {
      const sent = sql.executeQuery(CompiledQuery.raw(text, values)).finally(() => sending.delete(sent));
      sending.add(sent);
      return sent;
    },
  };

  return {
    adapter: createAdapter(pool as unknown as pg.Pool, {
      // Channels belong to the whole database.
      channelPrefix: `oriel_canvas_${hash("sha256", `${rows[0]?.schema} ${path}`).slice(0, 32)}`,
      cleanupInterval: NEVER_MS,
      errorHandler: (error) => logger.warn(`A dashboard's notice did not reach other processes. ${messageOf(error)}`),
    }),
    async close() {
      isClosed = true;
      listener?.removeAllListeners("end");
      await Promise.allSettled([...sending, listener?.end()]);
    },
  };
}
