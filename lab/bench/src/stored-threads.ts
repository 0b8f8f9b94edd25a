import { openDatabase } from "@oriel/app-kit/internal/database";
import { type Kysely, type RawBuilder, sql } from "kysely";
import { Thread } from "./clients/thread.ts";
import type { Host } from "./services/hosts.ts";

/** Only each owner's oldest thread holds it. */
export const RARE_WORD = "zeppelin";
/** Every tenth thread has an app. */
export const APP_EVERY = 10;

export interface Population {
  threads: number;
  owners: number;
}

type Changes = Record<string, RawBuilder<unknown>>;

const numbered = (prefix: string, number = sql`n`) => sql`${sql.lit(prefix)} || (${number})`;

/** Copies a thread's rows once for each number `n` that passes `test`. Columns that are not named stay as they are. */
async function copyThread(database: Kysely<unknown>, id: string, test: RawBuilder<unknown>, population: Population) {
  const tables = await database.introspection.getTables();
  const owner_id = numbered("user-", sql`n % ${sql.lit(population.owners)}`);
  const copy = (table: string, key: string, changes: Changes) => {
    const columns = tables.find(({ name }) => name === table)?.columns.map(({ name }) => name) ?? [];
    return sql`
      with recursive numbers(n) as (select 0 union all select n + 1 from numbers where n + 1 < ${sql.lit(population.threads)})
      insert into ${sql.table(table)} (${sql.join(columns.map((name) => sql.ref(name)))})
      select ${sql.join(columns.map((name) => changes[name] ?? sql.ref(name)))}
      from numbers cross join ${sql.table(table)} where ${sql.ref(key)} = ${id} and ${test}`.execute(database);
  };
  await copy("oriel_threads", "id", { id: numbered("t"), owner_id, updated_at: sql`n` });
  await copy("oriel_messages", "thread_id", { thread_id: numbered("t") });
  await copy("oriel_views", "thread_id", { id: numbered("v"), thread_id: numbered("t"), owner_id });
  await sql`delete from oriel_threads where id = ${id}`.execute(database);
}

/**
 * Fills a running host's database with copies of three real threads. Thread `t<n>` belongs to `user-<n % owners>`, and
 * was updated at time `n`. Returns the last reply of those that have an app.
 */
export async function storeThreads(host: Host, location: string, population: Population): Promise<string> {
  const [oldest, plain, withApp] = [new Thread(host), new Thread(host), new Thread(host)];
  await oldest.chat(1, `Is the ${RARE_WORD} late?`);
  await plain.fill(4);
  const { reply } = await withApp.showApp("p0");

  const database = await openDatabase<unknown>(location, { name: "bench", migrations: {} });
  try {
    const [owners, every] = [sql.lit(population.owners), sql.lit(APP_EVERY)];
    await copyThread(database.sql, oldest.id, sql`n < ${owners}`, population);
    await copyThread(database.sql, plain.id, sql`n >= ${owners} and n % ${every} > 0`, population);
    await copyThread(database.sql, withApp.id, sql`n >= ${owners} and n % ${every} = 0`, population);
    // PostgreSQL would do this by itself, in the middle of the samples.
    if (database.processes.isShared) await sql`vacuum analyze`.execute(database.sql);
  } finally {
    await database.close();
  }
  return reply.content;
}
