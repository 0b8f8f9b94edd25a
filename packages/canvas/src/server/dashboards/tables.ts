import type { Generated, Migration } from "kysely";

export interface Tables {
  oriel_dashboards: {
    id: string;
    owner_id: string;
    revision: number;
    filter_revision: Generated<number>;
    filters_json: string;
    /** The revisions that undo and redo go to, nearest last. */
    history_json: string;
    /** Copies of the current revision's, so that a list reads no content. */
    title: string;
    archived: number;
    widget_count: number;
    updated_at: number;
  };
  oriel_dashboard_revisions: {
    dashboard_id: string;
    revision: number;
    content_json: string;
    /** Chosen by the page that made it, so that it can send the edit again. */
    edit_id: string | null;
    created_at: number;
  };
  oriel_canvas_answers: { id: string; owner_id: string; size: number; created_at: number };
  oriel_canvas_tickets: { digest: string; dashboard_id: string; expires_at: number };
  /** `version` is new when a process has loaded the rows, and `reload` when the product has asked all to do so. */
  oriel_canvas_datasets: { name: string; version: string; reload: string };
  oriel_canvas_pages: { answer_id: string; position: number; text: string };
}

/** Applied in the order of their names. Never change one that has been released. */
export const migrations: Record<string, Migration> = {
  "001_dashboards": {
    async up({ schema }) {
      await schema
        .createTable("oriel_dashboards")
        .addColumn("id", "text", (column) => column.primaryKey())
        .addColumn("owner_id", "text", (column) => column.notNull())
        .addColumn("revision", "integer", (column) => column.notNull())
        .addColumn("filter_revision", "integer", (column) => column.notNull().defaultTo(0))
        .addColumn("filters_json", "text", (column) => column.notNull())
        .addColumn("history_json", "text", (column) => column.notNull())
        .addColumn("title", "text", (column) => column.notNull())
        .addColumn("archived", "integer", (column) => column.notNull())
        .addColumn("widget_count", "integer", (column) => column.notNull())
        .addColumn("updated_at", "bigint", (column) => column.notNull())
        .execute();
      await schema
        .createIndex("oriel_dashboards_by_owner")
        .on("oriel_dashboards")
        .columns(["owner_id", "updated_at"])
        .execute();
      await schema
        .createTable("oriel_dashboard_revisions")
        .addColumn("dashboard_id", "text", (column) => column.notNull().references("oriel_dashboards.id"))
        .addColumn("revision", "integer", (column) => column.notNull())
        .addColumn("content_json", "text", (column) => column.notNull())
        .addColumn("created_at", "bigint", (column) => column.notNull())
        .addPrimaryKeyConstraint("oriel_dashboard_revisions_key", ["dashboard_id", "revision"])
        .execute();
    },
  },
  "002_pages": {
    async up({ schema }) {
      await schema
        .createTable("oriel_canvas_answers")
        .addColumn("id", "text", (column) => column.primaryKey())
        .addColumn("owner_id", "text", (column) => column.notNull())
        .addColumn("size", "integer", (column) => column.notNull())
        .addColumn("created_at", "bigint", (column) => column.notNull())
        .execute();
      for (const column of ["owner_id", "created_at"]) {
        await schema
          .createIndex(`oriel_canvas_answers_by_${column}`)
          .on("oriel_canvas_answers")
          .column(column)
          .execute();
      }
      await schema
        .createTable("oriel_canvas_pages")
        .addColumn("answer_id", "text", (column) =>
          column.notNull().references("oriel_canvas_answers.id").onDelete("cascade"),
        )
        .addColumn("position", "integer", (column) => column.notNull())
        .addColumn("text", "text", (column) => column.notNull())
        .addPrimaryKeyConstraint("oriel_canvas_pages_key", ["answer_id", "position"])
        .execute();
    },
  },
  "003_processes": {
    async up({ schema }) {
      await schema.alterTable("oriel_dashboard_revisions").addColumn("edit_id", "text").execute();
      await schema
        .createTable("oriel_canvas_tickets")
        .addColumn("digest", "text", (column) => column.primaryKey())
        .addColumn("dashboard_id", "text", (column) => column.notNull())
        .addColumn("expires_at", "bigint", (column) => column.notNull())
        .execute();
      await schema
        .createIndex("oriel_canvas_tickets_by_expiry")
        .on("oriel_canvas_tickets")
        .column("expires_at")
        .execute();
      await schema
        .createTable("oriel_canvas_datasets")
        .addColumn("name", "text", (column) => column.primaryKey())
        .addColumn("version", "text", (column) => column.notNull())
        .addColumn("reload", "text", (column) => column.notNull())
        .execute();
    },
  },
};
