import { type Kysely, sql as raw } from "kysely";
import type { AnyTables } from "../database/connection.ts";
import { runsOnPostgres } from "../database/lock.ts";
import { OrielError } from "../errors.ts";
import { checkedUser } from "../user.ts";
import { eraseHolding, type Holding, recordsOf, type UserRecord } from "./holdings.ts";

/** Raise it when a record changes in a way that a reader of the last one would get wrong. */
const EXPORT_FORMAT = 1;
/** Rewriting a file holds up the process, for some tenths of a second at this size. */
const MAX_REWRITTEN_BYTES = 64 * 2 ** 20;

/** What an operator can do with all that a service keeps of one user. */
export interface UserData {
  /** Streams it as lines of JSON, without secrets. */
  exportUser(userId: string): ReadableStream<Uint8Array>;
  /** Deletes it for good. After a failure or a crash, call it again. */
  eraseUser(userId: string): Promise<void>;
}

/** One part of a service that keeps something of users. */
export interface Keeper {
  records(userId: string): AsyncIterable<UserRecord>;
  erase(userId: string): Promise<void>;
}

/** For a part that has only rows. */
export function keeperOf(
  sql: Kysely<AnyTables>,
  holdingsOf: (userId: string) => Holding[] | Promise<Holding[]>,
): Keeper {
  return {
    async *records(userId) {
      for (const holding of await holdingsOf(userId)) yield* recordsOf(sql, holding);
    },
    async erase(userId) {
      for (const holding of await holdingsOf(userId)) await eraseHolding(sql, holding);
    },
  };
}

function checkedId(id: string): string {
  try {
    return checkedUser({ id }).id;
  } catch (cause) {
    throw new OrielError("invalid_user", "Give the user's `id`, as `identify` returns it.", { cause });
  }
}

/** SQLite only marks deleted bytes as free, and its log keeps earlier pages. */
async function scrubbing(sql: Kysely<AnyTables>, erase: () => Promise<void>): Promise<void> {
  if (runsOnPostgres(sql)) return erase();
  // It stays on, or the end of one erasure would turn it off under another.
  await raw`pragma secure_delete = on`.execute(sql);
  await erase();
  const size = raw<{ bytes: number }>`select page_count * page_size as bytes from pragma_page_count, pragma_page_size`;
  // Only a rewrite reaches what was freed earlier, such as a conversation that the user deleted.
  if (Number((await size.execute(sql)).rows[0]?.bytes) <= MAX_REWRITTEN_BYTES) await raw`vacuum`.execute(sql);
  await raw`pragma wal_checkpoint(truncate)`.execute(sql);
}

/** Keepers are erased in their order. */
export function userData(service: string, sql: Kysely<AnyTables>, keepers: Keeper[]): UserData {
  async function* lines(userId: string) {
    const line = (record: UserRecord) => Buffer.from(`${JSON.stringify(record)}\n`);
    yield line({ type: "export", format: EXPORT_FORMAT, service, userId, at: new Date().toISOString() });
    let count = 0;
    for (const keeper of keepers) {
      for await (const record of keeper.records(userId)) {
        count++;
        yield line(record);
      }
    }
    yield line({ type: "end", records: count });
  }
  return {
    exportUser(userId) {
      const source = lines(checkedId(userId));
      return new ReadableStream({
        async pull(stream) {
          const { done, value } = await source.next();
          if (done) stream.close();
          else stream.enqueue(value);
        },
      });
    },
    async eraseUser(given) {
      const userId = checkedId(given);
      await scrubbing(sql, async () => {
        for (const keeper of keepers) await keeper.erase(userId);
      });
    },
  };
}
