import type { Migration } from "kysely";

export const partnerSessions: Migration = {
  async up({ schema }) {
    await schema
      .createTable("oriel_partner_sessions")
      .addColumn("id", "text", (column) => column.notNull().unique())
      .addColumn("owner_id", "text", (column) => column.notNull())
      .addColumn("scope", "text", (column) => column.notNull())
      .addColumn("server_id", "text", (column) => column.notNull())
      .addColumn("endpoint", "text", (column) => column.notNull())
      .addColumn("sign_in_id", "text")
      .addColumn("sealed", "text", (column) => column.notNull())
      .addColumn("used_at", "bigint", (column) => column.notNull())
      .addPrimaryKeyConstraint("oriel_partner_sessions_key", ["owner_id", "scope"])
      .execute();
    await schema.createIndex("oriel_partner_sessions_by_use").on("oriel_partner_sessions").column("used_at").execute();
  },
};
