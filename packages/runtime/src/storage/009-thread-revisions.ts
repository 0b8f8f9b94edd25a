import type { Migration } from "kysely";

export const threadRevisions: Migration = {
  async up({ schema }) {
    await schema
      .alterTable("oriel_threads")
      .addColumn("revision", "text", (column) => column.notNull().defaultTo(""))
      .execute();
  },
};
