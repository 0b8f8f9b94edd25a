import { runsOnPostgres } from "@oriel/app-kit/internal/database";
import { type Migration, sql } from "kysely";

/** The fingerprint of the encryption key, and on PostgreSQL indexes that take an id of any length. */
export const keyAndLongIds: Migration = {
  async up(database) {
    const { schema } = database;
    await schema
      .createTable("oriel_key")
      .addColumn("id", "integer", (column) => column.primaryKey())
      .addColumn("fingerprint", "text", (column) => column.notNull())
      .execute();
    if (!runsOnPostgres(database)) return;
    // An entry of a B-tree holds 2,704 bytes, and some providers put a longer signature in the id of a call.
    await schema.dropIndex("oriel_messages_by_id").execute();
    await schema.alterTable("oriel_view_calls").dropConstraint("oriel_view_calls_key").execute();
    await schema
      .alterTable("oriel_view_calls")
      .addPrimaryKeyConstraint("oriel_view_calls_key", ["view_id", "position"])
      .execute();
    await sql`create unique index oriel_view_calls_by_id
      on oriel_view_calls (view_id, hashtextextended(tool_call_id, 0))`.execute(database);
  },
};
