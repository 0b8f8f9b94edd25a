import { hash } from "node:crypto";
import type { Kysely, Migration } from "kysely";

/** `service` is the base path: services may share a database, and share nothing in it. Times are in milliseconds. */
export interface Tables {
  /** One user's consent to one client for one resource. */
  oriel_oauth_connections: {
    service: string;
    id: string;
    user_id: string;
    /** The user at consent, serialised. Where `userOf` gives the user, their tenant if they have one. */
    snapshot: string | null;
    name: string;
    host: string;
    client_id: string;
    resource: string;
    /** Null until the client has fetched its tokens. */
    connected_at: number | null;
    last_seen_at: number | null;
    /** For the product's own issuer, whose tokens we cannot delete: those issued until then are refused. */
    revoked_at: number | null;
    expires_at: number;
  };
  /** Clients, codes, tokens and consents under way, each under the digest of its id. */
  oriel_oauth_records: {
    service: string;
    kind: string;
    digest: string;
    payload: string;
    connection_id: string | null;
    used_at: number | null;
    expires_at: number;
  };
}

export type Sql = Kysely<Tables>;

/** Secrets here are random and long, so a fast hash is enough. */
export const digestOf = (secret: string) => hash("sha256", secret, "base64url");

export const migrations: Record<string, Migration> = {
  "001-sign-in": {
    async up({ schema }) {
      await schema
        .createTable("oriel_oauth_connections")
        .addColumn("service", "text", (column) => column.notNull())
        .addColumn("id", "text", (column) => column.primaryKey())
        .addColumn("user_id", "text", (column) => column.notNull())
        .addColumn("snapshot", "text")
        .addColumn("name", "text", (column) => column.notNull())
        .addColumn("host", "text", (column) => column.notNull())
        .addColumn("client_id", "text", (column) => column.notNull())
        .addColumn("resource", "text", (column) => column.notNull())
        .addColumn("connected_at", "bigint")
        .addColumn("last_seen_at", "bigint")
        .addColumn("revoked_at", "bigint")
        .addColumn("expires_at", "bigint", (column) => column.notNull())
        .execute();
      await schema
        .createTable("oriel_oauth_records")
        .addColumn("service", "text", (column) => column.notNull())
        .addColumn("kind", "text", (column) => column.notNull())
        .addColumn("digest", "text", (column) => column.notNull())
        .addColumn("payload", "text", (column) => column.notNull())
        .addColumn("connection_id", "text")
        .addColumn("used_at", "bigint")
        .addColumn("expires_at", "bigint", (column) => column.notNull())
        .addPrimaryKeyConstraint("oriel_oauth_records_key", ["service", "kind", "digest"])
        .execute();
      for (const [table, column] of [
        ["oriel_oauth_connections", "user_id"],
        ["oriel_oauth_connections", "client_id"],
        ["oriel_oauth_records", "connection_id"],
        ["oriel_oauth_records", "expires_at"],
      ] as const) {
        await schema.createIndex(`${table}_${column}`).on(table).column(column).execute();
      }
    },
  },
};

export async function sweep(sql: Sql): Promise<void> {
  for (const table of ["oriel_oauth_records", "oriel_oauth_connections"] as const) {
    await sql.deleteFrom(table).where("expires_at", "<=", Date.now()).execute();
  }
}
