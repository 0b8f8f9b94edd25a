import { runsOnPostgres } from "@oriel/app-kit/internal/database";
import { type Migration, sql } from "kysely";

/** A view may now have no thread, and any number of calls. SQLite cannot loosen a column, so the table is made anew. */
export const viewCalls: Migration = {
  async up(database) {
    const { schema } = database;
    await schema.alterTable("oriel_views").renameTo("oriel_views_001").execute();
    await schema.dropIndex("oriel_views_by_thread").execute();
    await schema
      .createTable("oriel_views")
      .addColumn("id", "text", (column) => column.primaryKey())
      .addColumn("owner_id", "text", (column) => column.notNull())
      .addColumn("thread_id", "text", (column) => column.references("oriel_threads.id").onDelete("cascade"))
      .addColumn("server_id", "text", (column) => column.notNull())
      .addColumn("server_title", "text", (column) => column.notNull())
      .addColumn("resource_uri", "text", (column) => column.notNull())
      .addColumn("has_input", "integer", (column) => column.notNull())
      .addColumn("called_at", "bigint", (column) => column.notNull())
      .addColumn("context_at", "bigint")
      .addColumn("context_json", "text")
      .addColumn("failure_json", "text")
      .addColumn("state_json", "text")
      .execute();
    await schema
      .createIndex("oriel_views_by_thread")
      .on("oriel_views")
      .columns(["thread_id", "owner_id", "called_at"])
      .execute();
    await schema
      .createTable("oriel_view_calls")
      .addColumn("view_id", "text", (column) => column.notNull().references("oriel_views.id").onDelete("cascade"))
      .addColumn("tool_call_id", "text", (column) => column.notNull())
      .addColumn("position", "integer", (column) => column.notNull())
      .addColumn("tool_json", "text", (column) => column.notNull())
      .addColumn("input_json", "text")
      .addColumn("result_json", "text")
      .addPrimaryKeyConstraint("oriel_view_calls_key", ["view_id", "tool_call_id"])
      .execute();
    await sql`
      insert into oriel_views
        (id, owner_id, thread_id, server_id, server_title, resource_uri, has_input, called_at, context_at, context_json)
      select old.id, owner_id, thread_id, server_id, server_title, resource_uri, 1, old.created_at, context_at, context_json
      from oriel_views_001 as old join oriel_threads as thread on thread.id = old.thread_id`.execute(database);
    const call = runsOnPostgres(database) ? sql`call_json::json` : sql`call_json`;
    await sql`
      insert into oriel_view_calls (view_id, tool_call_id, position, tool_json, input_json, result_json)
      select id, ${call} ->> 'toolCallId', 0, ${call} -> 'tool', ${call} -> 'input', ${call} -> 'result'
      from oriel_views_001 where id in (select id from oriel_views)`.execute(database);
    await schema.dropTable("oriel_views_001").execute();
  },
};
