import { OrielError, type User } from "@oriel/app-kit";
import { lock } from "@oriel/app-kit/internal/database";
import type { Kysely } from "kysely";
import type { ActiveFilter, DashboardContent } from "../../model/dashboard.ts";
import type { History } from "./history.ts";
import type { Tables } from "./tables.ts";

export interface StoredDashboard {
  id: string;
  revision: number;
  filterRevision: number;
  content: DashboardContent;
  filters: ActiveFilter[];
  history: History;
}

export interface DashboardSummary {
  id: string;
  title: string;
  revision: number;
  widgetCount: number;
  /** ISO 8601. */
  updatedAt: string;
}

function rowOf({ revision, filterRevision, content, filters, history }: StoredDashboard) {
  return {
    revision,
    filter_revision: filterRevision,
    filters_json: JSON.stringify(filters),
    history_json: JSON.stringify(history),
    // SQLite would cut the text at a NUL.
    title: content.title.replaceAll("\0", ""),
    archived: Number(content.archived ?? false),
    widget_count: content.widgets.length,
    updated_at: Date.now(),
  };
}

function addRevision(sql: Kysely<Tables>, { id, revision, content }: StoredDashboard, edit_id?: string) {
  const row = { dashboard_id: id, revision, content_json: JSON.stringify(content), edit_id, created_at: Date.now() };
  return sql.insertInto("oriel_dashboard_revisions").values(row).execute();
}

export class DashboardStore {
  readonly #sql: Kysely<Tables>;

  constructor(sql: Kysely<Tables>) {
    this.#sql = sql;
  }

  /** The most recently used first. */
  async list(
    user: User,
    { archived = false, limit }: { archived?: boolean; limit: number },
  ): Promise<DashboardSummary[]> {
    const rows = await this.#sql
      .selectFrom("oriel_dashboards")
      .select(["id", "title", "revision", "widget_count as widgetCount", "updated_at as updatedAt"])
      .where("owner_id", "=", user.id)
      .where("archived", "=", Number(archived))
      .orderBy("updated_at", "desc")
      .limit(limit)
      .execute();
    return rows.map((row) => ({ ...row, updatedAt: new Date(row.updatedAt).toISOString() }));
  }

  async find(user: User, id: string): Promise<StoredDashboard | undefined> {
    const row = await this.#sql
      .selectFrom("oriel_dashboards as d")
      .innerJoin("oriel_dashboard_revisions as r", (join) =>
        join.onRef("r.dashboard_id", "=", "d.id").onRef("r.revision", "=", "d.revision"),
      )
      .select(["d.revision", "filter_revision", "filters_json", "history_json", "content_json"])
      .where("d.id", "=", id)
      .where("owner_id", "=", user.id)
      .executeTakeFirst();
    if (!row) return undefined;
    return {
      id,
      revision: row.revision,
      filterRevision: row.filter_revision,
      content: JSON.parse(row.content_json),
      filters: JSON.parse(row.filters_json),
      history: JSON.parse(row.history_json),
    };
  }

  /** Takes a dashboard and not an id, so that its owner has been checked. */
  async contentAt({ id }: StoredDashboard, revision: number): Promise<DashboardContent | undefined> {
    const row = await this.#sql
      .selectFrom("oriel_dashboard_revisions")
      .select("content_json")
      .where("dashboard_id", "=", id)
      .where("revision", "=", revision)
      .executeTakeFirst();
    return row && JSON.parse(row.content_json);
  }

  async wasMadeBy({ id }: StoredDashboard, revision: number, editId: string): Promise<boolean> {
    const made = { dashboard_id: id, revision, edit_id: editId };
    const rows = this.#sql.selectFrom("oriel_dashboard_revisions").select("revision");
    return (await rows.where((row) => row.and(made)).executeTakeFirst()) !== undefined;
  }

  /** Writes nothing, and gives false, if the id is taken. */
  insert(user: User, dashboard: StoredDashboard, limit: number): Promise<boolean> {
    return this.#sql.transaction().execute(async (sql) => {
      await lock(sql, `dashboards ${user.id}`);
      const { count } = await sql
        .selectFrom("oriel_dashboards")
        .select(({ fn }) => fn.countAll<number>().as("count"))
        .where((row) => row.and({ owner_id: user.id, archived: 0 }))
        .executeTakeFirstOrThrow();
      if (count >= limit) {
        throw new OrielError("too_many", `You have ${limit} dashboards, which is the limit. Archive one first.`);
      }
      const row = { id: dashboard.id, owner_id: user.id, ...rowOf(dashboard) };
      const { numInsertedOrUpdatedRows } = await sql
        .insertInto("oriel_dashboards")
        .values(row)
        .onConflict((conflict) => conflict.column("id").doNothing())
        .executeTakeFirst();
      if (numInsertedOrUpdatedRows === 0n) return false;
      await addRevision(sql, dashboard);
      return true;
    });
  }

  /** Writes nothing, and gives false, if the dashboard is no longer as `before`. */
  replace(before: StoredDashboard, after: StoredDashboard, editId?: string): Promise<boolean> {
    return this.#sql.transaction().execute(async (sql) => {
      const { numUpdatedRows } = await sql
        .updateTable("oriel_dashboards")
        .set(rowOf(after))
        .where("id", "=", before.id)
        .where("revision", "=", before.revision)
        .where("filter_revision", "=", before.filterRevision)
        .executeTakeFirst();
      if (numUpdatedRows === 0n) return false;
      if (after.revision !== before.revision) await addRevision(sql, after, editId);
      return true;
    });
  }
}
