import { setImmediate } from "node:timers/promises";
import { type Expression, type SqlBool, sql } from "kysely";
import type { Sql } from "../storage/tables.ts";
import type { ThreadList } from "../wire/index.ts";
import { type ThreadKey, threadNotFound } from "./thread-store.ts";
import { excerptOf, fold, oneLine, wordsOf } from "./thread-text.ts";

const PAGE_THREADS = 30;
const STRETCH_THREADS = 500;
const MAX_TERMS = 8;

/** Where a thread stands in the list. */
interface Place {
  updatedAt: number;
  id: string;
}

export const termsOf = (search: string) => oneLine(fold(search)).split(" ").filter(Boolean).slice(0, MAX_TERMS);

export function holdsAll(column: string, terms: string[]): Expression<SqlBool> {
  const tests = terms.map((term) => sql`${sql.ref(column)} like ${`%${term.replace(/[%_!]/g, "!$&")}%`} escape '!'`);
  return sql`(${sql.join(tests, sql` and `)})`;
}

/** A user's threads, as the list shows them. */
export class ThreadDirectory {
  private readonly sql: Sql;

  constructor(sql: Sql) {
    this.sql = sql;
  }

  /** A search finds the threads whose title, or any one message, holds all of its words. */
  async list(ownerId: string, { search = "", cursor }: { search?: string; cursor?: string }): Promise<ThreadList> {
    const terms = termsOf(search);
    const after = cursor
      ? { updatedAt: Number.parseInt(cursor, 10), id: cursor.slice(cursor.indexOf(":") + 1) }
      : undefined;
    const rows = await (terms.length > 0 ? this.search(ownerId, terms, after) : this.page(ownerId, after).execute());
    const threads = rows
      .slice(0, PAGE_THREADS)
      .map(async (row) => ({ ...row, excerpt: await this.excerpt(row.id, terms) }));
    const last = rows.length > PAGE_THREADS ? rows[PAGE_THREADS - 1] : undefined;
    return { threads: await Promise.all(threads), cursor: last && `${last.updatedAt}:${last.id}` };
  }

  async rename({ threadId, ownerId }: ThreadKey, title: string): Promise<void> {
    const { numUpdatedRows } = await this.sql
      .updateTable("oriel_threads")
      .set({ given_title: title, given_title_folded: fold(title) })
      .where("id", "=", threadId)
      .where("owner_id", "=", ownerId)
      .executeTakeFirstOrThrow();
    if (!numUpdatedRows) throw threadNotFound();
  }

  private newestFirst(ownerId: string, after: Place | undefined) {
    const threads = this.sql
      .selectFrom("oriel_threads as thread")
      .select(["id", "updated_at as updatedAt"])
      .where("owner_id", "=", ownerId)
      .orderBy("updated_at", "desc")
      .orderBy("id", "desc");
    return after ? threads.where(sql<SqlBool>`(updated_at, id) < (${after.updatedAt}, ${after.id})`) : threads;
  }

  /** With one thread more, which tells that another page follows. */
  private page(ownerId: string, after: Place | undefined) {
    return this.newestFirst(ownerId, after)
      .select(sql<string>`coalesce(given_title, derived_title)`.as("title"))
      .where("derived_title", "is not", null)
      .limit(PAGE_THREADS + 1);
  }

  /** Reads a stretch of threads at a time, because SQLite holds up every other user's stream while it reads. */
  private async search(ownerId: string, terms: string[], start: Place | undefined) {
    // Not `exists`, which PostgreSQL may answer by reading every user's messages.
    const match = this.matches(sql.ref("thread.id"), terms).select("position").limit(1);
    const isFound = sql<SqlBool>`(${holdsAll("given_title_folded", terms)} or ${match} is not null)`;
    const found: Array<Place & { title: string }> = [];
    for (let after = start; ; ) {
      const last = await this.newestFirst(ownerId, after)
        .limit(1)
        .offset(STRETCH_THREADS - 1)
        .executeTakeFirst();
      const rest = this.page(ownerId, after).where(isFound);
      const stretch = last ? rest.where(sql<SqlBool>`(updated_at, id) >= (${last.updatedAt}, ${last.id})`) : rest;
      found.push(...(await stretch.execute()));
      if (!last || found.length > PAGE_THREADS) return found;
      after = last;
      await setImmediate();
    }
  }

  private matches(threadId: string | Expression<string>, terms: string[]) {
    return this.sql
      .selectFrom("oriel_messages")
      .where("thread_id", "=", threadId)
      .where(holdsAll("text_folded", terms));
  }

  private async excerpt(threadId: string, terms: string[]): Promise<string | undefined> {
    const [term] = terms;
    if (term === undefined) return undefined;
    const row = await this.matches(threadId, terms)
      .select("message_json")
      .orderBy("position")
      .limit(1)
      .executeTakeFirst();
    return row && excerptOf(wordsOf(JSON.parse(row.message_json)), term);
  }
}
