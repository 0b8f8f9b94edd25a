import { lock } from "@oriel/app-kit/internal/database";
import type { Expiring } from "@oriel/app-kit/internal/operate";
import type { ExpressionBuilder } from "kysely";
import type { Sql, Tables } from "../storage/tables.ts";
import type { Claims } from "../threads/claims.ts";

/** No turn has written to it, and none of its apps has been called or has spoken to the model. */
const isIdleSince = (cutoff: number) => (thread: ExpressionBuilder<Tables, "oriel_threads">) => {
  const usedViews = thread
    .selectFrom("oriel_views")
    .select("oriel_views.id")
    .whereRef("thread_id", "=", "oriel_threads.id")
    .where(({ or, eb }) => or([eb("called_at", ">=", cutoff), eb("context_at", ">=", cutoff)]));
  return thread.and([thread("updated_at", "<", cutoff), thread.not(thread.exists(usedViews))]);
};

/** What `retentionDays` deletes. Messages, views and a thread's own approvals go with its row. */
export function oldThreads(sql: Sql, claims: Claims): Expiring {
  /** A crash leaves its claim on a thread until the next turn, which may never come. */
  async function deadClaimsOf(ids: string[]): Promise<string[]> {
    const holders = sql.selectFrom("oriel_threads").select("run_holder").distinct().where("id", "in", ids);
    const dead: string[] = [];
    for (const { run_holder } of await holders.execute()) {
      if (run_holder !== null && !(await claims.holderOf(run_holder))) dead.push(run_holder);
    }
    return dead;
  }

  return {
    name: "conversations",
    find: (cutoff, after, limit) =>
      sql
        .selectFrom("oriel_threads")
        .select("id")
        .where("id", ">", after)
        .where(isIdleSince(cutoff))
        .orderBy("id")
        .limit(limit)
        .execute(),
    async remove(cutoff, ids) {
      const dead = await deadClaimsOf(ids);
      return sql.transaction().execute(async (transaction) => {
        await lock(transaction, "old threads");
        const removed = await transaction
          .deleteFrom("oriel_threads")
          .where("id", "in", ids)
          .where(isIdleSince(cutoff))
          .where(({ or, eb }) => or([eb("run_holder", "is", null), ...dead.map((id) => eb("run_holder", "=", id))]))
          .returning(["id as thread_id", "owner_id"])
          .execute();
        for (const thread of removed) {
          // One that is not sent yet is for a message that is being written, and has a sweep of its own.
          await transaction
            .deleteFrom("oriel_attachments")
            .where((row) => row.and({ ...thread, is_sent: 1 }))
            .execute();
        }
        return removed.length;
      });
    },
  };
}
