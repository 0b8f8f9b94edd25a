import { bytesType } from "@oriel/app-kit/internal/database";
import type { ColumnDefinitionBuilder, Migration } from "kysely";

const required = (column: ColumnDefinitionBuilder) => column.notNull();
const partOf = (parent: string) => (column: ColumnDefinitionBuilder) =>
  column.notNull().references(`${parent}.id`).onDelete("cascade");

export const builtInApps: Migration = {
  async up(database) {
    const { schema } = database;
    await schema
      .createTable("oriel_files")
      .addColumn("id", "text", (column) => column.primaryKey())
      .addColumn("workspace_id", "text", partOf("oriel_workspaces"))
      .addColumn("name", "text", required)
      .addColumn("name_folded", "text", required)
      .addColumn("mime_type", "text", required)
      .addColumn("kind", "text", required)
      .addColumn("size", "integer", required)
      .addColumn("uploader_id", "text", required)
      .addColumn("uploader_name", "text")
      .addColumn("created_at", "bigint", required)
      .execute();
    await schema
      .createTable("oriel_file_pieces")
      .addColumn("file_id", "text", partOf("oriel_files"))
      .addColumn("position", "integer", required)
      .addColumn("bytes", bytesType(database), required)
      .addPrimaryKeyConstraint("oriel_file_pieces_key", ["file_id", "position"])
      .execute();
    await schema
      .createTable("oriel_schedules")
      .addColumn("id", "text", (column) => column.primaryKey())
      .addColumn("workspace_id", "text", partOf("oriel_workspaces"))
      .addColumn("user_id", "text", required)
      .addColumn("user_json", "text", required)
      .addColumn("user_seen_at", "bigint", required)
      .addColumn("name", "text", required)
      .addColumn("prompt", "text", required)
      .addColumn("cron", "text")
      .addColumn("once_at", "text")
      .addColumn("time_zone", "text", required)
      .addColumn("state", "text", required)
      .addColumn("next_at", "bigint")
      .addColumn("failures", "integer", required)
      .addColumn("created_at", "bigint", required)
      .execute();
    await schema
      .createTable("oriel_schedule_runs")
      .addColumn("id", "text", (column) => column.primaryKey())
      .addColumn("schedule_id", "text", partOf("oriel_schedules"))
      .addColumn("due_at", "bigint", required)
      .addColumn("is_manual", "integer", required)
      .addColumn("status", "text", required)
      .addColumn("detail", "text")
      .addColumn("lease_until", "bigint")
      .execute();
    const indexes = {
      oriel_files_by_workspace: ["oriel_files", "workspace_id", "created_at", "id"],
      oriel_schedules_by_owner: ["oriel_schedules", "workspace_id", "user_id"],
      oriel_schedules_by_next: ["oriel_schedules", "next_at"],
      oriel_schedule_runs_by_schedule: ["oriel_schedule_runs", "schedule_id", "due_at"],
      oriel_schedule_runs_by_status: ["oriel_schedule_runs", "status", "due_at"],
    } as const;
    for (const [name, [table, ...columns]] of Object.entries(indexes)) {
      await schema.createIndex(name).on(table).columns(columns).execute();
    }
  },
};
