import { bytesType } from "@oriel/app-kit/internal/database";
import type { Migration } from "kysely";

export const attachments: Migration = {
  async up(database) {
    const { schema } = database;
    await schema
      .createTable("oriel_attachments")
      .addColumn("id", "text", (column) => column.primaryKey())
      .addColumn("owner_id", "text", (column) => column.notNull())
      .addColumn("thread_id", "text", (column) => column.notNull())
      .addColumn("name", "text", (column) => column.notNull())
      .addColumn("mime_type", "text", (column) => column.notNull())
      .addColumn("size", "integer", (column) => column.notNull())
      .addColumn("is_sent", "integer", (column) => column.notNull())
      .addColumn("created_at", "bigint", (column) => column.notNull())
      // Last, so that reading the other columns never pages through a file.
      .addColumn("bytes", bytesType(database), (column) => column.notNull())
      .execute();
    await schema.createIndex("oriel_attachments_by_thread").on("oriel_attachments").columns(["thread_id"]).execute();
    await schema
      .createIndex("oriel_attachments_unsent")
      .on("oriel_attachments")
      .columns(["is_sent", "created_at"])
      .execute();
  },
};
