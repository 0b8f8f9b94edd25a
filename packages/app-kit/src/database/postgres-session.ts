import { hash } from "node:crypto";
import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { type Kysely, sql } from "kysely";
import pg from "pg";
import { messageOf } from "../errors.ts";
import type { Logger } from "../logger.ts";
import type { AnyTables } from "./connection.ts";

interface Notice {
  from: string;
  topic: string;
  message: unknown;
}

const GAP = "gap";
const PING_MS = 5000;
/** PostgreSQL ends the session of a process that is silent this long, and so frees what it holds. */
const SILENCE_MS = 30_000;
const RECONNECT_MS = 250;
/** What cut us off, such as a restart, may have cut the others too. They have this long to take their locks again. */
const RETURN_MS = 5000;
/** NOTIFY takes less than 8,000 bytes. The parts of one statement arrive together and in order. */
const PARTS = /.{1,7900}/g;

/** The one connection that stays open: it listens, notifies, and holds the locks that show a process to be alive. */
export class PostgresSession {
  readonly #config: pg.ClientConfig;
  readonly #channel: string;
  readonly #logger: Logger;
  readonly #held = new Set<string>();
  readonly #events = new EventEmitter().setMaxListeners(0);
  #client: pg.Client | undefined;
  #outbox: string[] = [];
  #sending: Promise<unknown> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;
  /** When the connection last came back. Infinite while it is lost. */
  #backAt = Number.NEGATIVE_INFINITY;

  constructor(config: pg.ClientConfig, schema: string, logger: Logger) {
    this.#config = config;
    // Channels belong to the database, and products in other schemas must not hear us.
    this.#channel = `oriel_${hash("sha256", schema, "hex").slice(0, 32)}`;
    this.#logger = logger;
  }

  async isHeld(database: Kysely<AnyTables>, id: string): Promise<boolean> {
    const free = sql<{ free: boolean }>`select pg_try_advisory_xact_lock_shared(hashtextextended(${id}, 0)) as free`;
    const askedAt = performance.now();
    while ((await free.execute(database)).rows[0]?.free) {
      if (performance.now() > Math.min(askedAt, this.#backAt) + RETURN_MS) return false;
      await sleep(RECONNECT_MS);
    }
    return true;
  }

  async open(): Promise<void> {
    const client = new pg.Client({ ...this.#config, query_timeout: SILENCE_MS });
    let batch = "";
    client.on("error", (error) => this.#lose(client, error));
    client.on("notification", ({ payload = "" }) => {
      const [, position, count, part] = /^(\d+)\/(\d+) (.*)/.exec(payload) ?? [];
      batch = position === "1" ? `${part}` : batch + part;
      if (position === count) this.#deliver(batch);
    });
    try {
      await client.connect();
      await client.query(`set idle_session_timeout = ${SILENCE_MS}; listen ${this.#channel}`);
      for (const id of this.#held) await client.query("select pg_advisory_lock(hashtextextended($1, 0))", [id]);
      if (this.#isClosed) return await client.end();
    } catch (error) {
      void client.end();
      throw error;
    }
    this.#client = client;
    this.#timer = setInterval(() => this.#query("select 1"), PING_MS).unref();
  }

  async hold(id: string): Promise<void> {
    this.#held.add(id);
    await this.#query("select pg_advisory_lock(hashtextextended($1, 0))", [id]);
  }

  async release(id: string): Promise<void> {
    this.#held.delete(id);
    await this.#query("select pg_advisory_unlock(hashtextextended($1, 0))", [id]);
  }

  /** Whatever is sent while a statement is under way goes in the next one, so a busy stream costs few. */
  send(notice: Notice): void {
    if (this.#outbox.push(JSON.stringify(notice)) > 1) return;
    void this.#query("select pg_notify($1, part) from unnest($2::text[]) as part", () => {
      const parts =
        Buffer.from(`[${this.#outbox.splice(0)}]`)
          .toString("base64")
          .match(PARTS) ?? [];
      return [this.#channel, parts.map((part, index) => `${index + 1}/${parts.length} ${part}`)];
    });
  }

  listen(topic: string, listener: (from: string, message: unknown) => unknown): () => void {
    const guarded = async (from: string, message: unknown) => {
      try {
        await listener(from, message);
      } catch (error) {
        this.#logger.error("Acting on a message from another process failed.", { topic, error });
      }
    };
    this.#events.on(topic, guarded);
    return () => void this.#events.off(topic, guarded);
  }

  onGap(listener: () => unknown): () => void {
    return this.listen(GAP, () => listener());
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    await this.#sending;
    const client = this.#client;
    this.#client = undefined;
    await client?.end();
  }

  /** Never fails: reconnecting takes the locks again, and announces a gap in place of what was dropped. */
  #query(text: string, values: unknown[] | (() => unknown[]) = []): Promise<unknown> {
    this.#sending = this.#sending.then(() => {
      const client = this.#client;
      const given = typeof values === "function" ? values() : values;
      return client?.query(text, given).catch((error: unknown) => this.#lose(client, error));
    });
    return this.#sending;
  }

  #deliver(batch: string): void {
    try {
      const notices: Notice[] = JSON.parse(Buffer.from(batch, "base64").toString());
      for (const { from, topic, message } of notices) this.#events.emit(topic, from, message);
    } catch (error) {
      this.#logger.warn(`A notification on ${this.#channel} is not from Oriel. ${messageOf(error)}`);
    }
  }

  #lose(client: pg.Client, error: unknown): void {
    if (this.#client !== client) return;
    this.#client = undefined;
    clearInterval(this.#timer);
    void client.end();
    if (this.#isClosed) return;
    this.#backAt = Number.POSITIVE_INFINITY;
    this.#logger.warn(`Lost the connection to the database, and reconnecting. ${messageOf(error)}`);
    this.#reconnect();
  }

  #reconnect(): void {
    const attempt = () =>
      this.open().then(
        () => {
          if (this.#isClosed) return;
          this.#backAt = performance.now();
          this.#logger.info("Connected to the database again.");
          // It comes back to this process too.
          this.send({ from: "", topic: GAP, message: null });
        },
        () => this.#isClosed || this.#reconnect(),
      );
    this.#timer = setTimeout(attempt, RECONNECT_MS);
  }
}
