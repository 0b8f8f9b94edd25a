import { openDatabase } from "@oriel/app-kit/internal/database";
import { CompiledQuery, sql } from "kysely";
import { onTestFinished } from "vitest";
import { migrations, type Tables } from "../../src/storage/tables.ts";
import { ThreadDirectory } from "../../src/threads/thread-directory.ts";

/** Ann has the even threads of `t10000` to `t13999`, three to a time. Every 50th says "rare". */
export async function manyThreads(location: string) {
  const database = await openDatabase<Tables>(location, { name: "oriel_runtime", migrations });
  onTestFinished(database.close);
  const numbers = sql`with recursive numbers(n) as (select 10000 union all select n + 1 from numbers where n < 13999)`;
  await sql`${numbers}
    insert into oriel_threads (id, owner_id, state_json, interrupts_json, created_at, updated_at, derived_title)
    select 't' || n, case when n % 2 = 0 then 'ann' else 'bob' end, '{}', '[]', 0, n / 6, 'Title' from numbers
  `.execute(database.sql);
  await sql`${numbers}
    insert into oriel_messages (thread_id, position, message_json, text_folded)
    select 't' || n, 0, '{"role":"user","content":"text"}', case when n % 50 = 0 then 'rare text' else 'text' end
    from numbers
  `.execute(database.sql);

  const queries: CompiledQuery[] = [];
  const watched = database.sql.withPlugin({
    transformQuery({ node, queryId }) {
      queries.push(database.sql.getExecutor().compileQuery(node, queryId));
      return node;
    },
    transformResult: async ({ result }) => result,
  });
  const directory = new ThreadDirectory(watched);

  /** The plans of a first page, a later one and a search, as text. */
  async function plans(explain: string): Promise<string> {
    const { cursor } = await directory.list("ann", {});
    await directory.list("ann", { cursor });
    await directory.list("ann", { cursor, search: "rare" });
    // A subquery passes through the plugin too, and cannot run alone.
    const whole = queries.filter((query) => query.sql.includes('from "oriel_threads"'));
    const explained = whole.map((query) =>
      database.sql.executeQuery(CompiledQuery.raw(`${explain} ${query.sql}`, [...query.parameters])),
    );
    return JSON.stringify(await Promise.all(explained));
  }
  return { database, directory, plans };
}
