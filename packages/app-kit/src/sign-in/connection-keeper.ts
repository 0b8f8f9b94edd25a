import { type Keeper, keeperOf } from "../operate/user-data.ts";
import type { Authority } from "./authority.ts";
import type { Sql } from "./tables.ts";

const TABLE = "oriel_oauth_connections";
const COLUMNS = ["name", "host", "resource", "connected_at", "last_seen_at", "revoked_at"];

/** A user's outside clients. The stored copy of the user is not exported, since a product's user can hold a token. */
export function connectionKeeper(sql: Sql, service: string, authority: Authority): Keeper {
  const { records } = keeperOf(sql, (user_id) => [
    { type: "client", table: TABLE, key: ["id"], columns: COLUMNS, where: { service, user_id } },
  ]);

  /** Consents under way belong to no connection yet, and neither do tokens whose revocation was cut short. */
  async function eraseRecords(userId: string): Promise<void> {
    const naming = (field: string) => `%"${field}":${JSON.stringify(userId).replace(/[^a-z0-9"]/gi, "%")}%`;
    const candidates = await sql
      .selectFrom("oriel_oauth_records")
      .select(["kind", "digest", "payload"])
      .where("service", "=", service)
      .where(({ or, eb }) => or(["userId", "accountId"].map((field) => eb("payload", "like", naming(field)))))
      .execute();
    for (const { payload, ...key } of candidates) {
      const { userId: shownTo, accountId, result } = JSON.parse(payload);
      if (![shownTo, accountId, result?.login?.accountId].includes(userId)) continue;
      await sql
        .deleteFrom("oriel_oauth_records")
        .where((row) => row.and({ service, ...key }))
        .execute();
    }
  }

  return {
    records,
    async erase(userId) {
      const own = { service, user_id: userId };
      const connections = await sql
        .selectFrom(TABLE)
        .select("id")
        .where((row) => row.and(own))
        .execute();
      for (const { id } of connections) await authority.revoke(id);
      // Another issuer's tokens would work again if their revocation were forgotten. Its id is a digest.
      await sql
        .updateTable(TABLE)
        .set({ user_id: "", snapshot: null })
        .where((row) => row.and(own))
        .execute();
      await eraseRecords(userId);
    },
  };
}
