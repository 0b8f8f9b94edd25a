import { lock } from "@oriel/app-kit/internal/database";
import { type Expiring, type Keeper, keeperOf } from "@oriel/app-kit/internal/operate";
import type { ExpressionBuilder, Kysely } from "kysely";
import type { Tables } from "./tables.ts";

/** A user's dashboards with every revision, and the large answers that wait to be fetched. */
export const dashboardKeeper = (sql: Kysely<Tables>): Keeper =>
  keeperOf(sql, (owner_id) => [
    {
      type: "dashboard",
      table: "oriel_dashboards",
      where: { owner_id },
      key: ["id"],
      columns: ["id", "title", "revision", "archived", "filters_json", "updated_at"],
      parts: [
        {
          type: "revision",
          table: "oriel_dashboard_revisions",
          by: "dashboard_id",
          key: ["revision"],
          columns: ["dashboard_id", "revision", "content_json", "created_at"],
        },
      ],
    },
    {
      type: "answer",
      table: "oriel_canvas_answers",
      where: { owner_id },
      key: ["id"],
      columns: ["id", "created_at"],
      parts: [
        {
          type: "answer-page",
          table: "oriel_canvas_pages",
          by: "answer_id",
          key: ["position"],
          columns: ["answer_id", "position", "text"],
        },
      ],
    },
  ]);

/** What `retentionDays` deletes. Looking at a dashboard writes nothing, so only an archived one is known to be unused. */
export function oldDashboards(sql: Kysely<Tables>): Expiring {
  const isExpired = (cutoff: number) => (row: ExpressionBuilder<Tables, "oriel_dashboards">) =>
    row("archived", "=", 1).and("updated_at", "<", cutoff);
  return {
    name: "archived dashboards",
    find: (cutoff, after, limit) =>
      sql
        .selectFrom("oriel_dashboards")
        .select("id")
        .where(isExpired(cutoff))
        .where("id", ">", after)
        .orderBy("id")
        .limit(limit)
        .execute(),
    remove: (cutoff, ids) =>
      sql.transaction().execute(async (transaction) => {
        await lock(transaction, "old dashboards");
        // An update that changes nothing holds the rows, so that none is restored between the two deletions.
        const held = await transaction
          .updateTable("oriel_dashboards")
          .set({ archived: 1 })
          .where("id", "in", ids)
          .where(isExpired(cutoff))
          .returning("id")
          .execute();
        for (const { id } of held) {
          await transaction.deleteFrom("oriel_dashboard_revisions").where("dashboard_id", "=", id).execute();
          await transaction.deleteFrom("oriel_dashboards").where("id", "=", id).execute();
        }
        return held.length;
      }),
  };
}
