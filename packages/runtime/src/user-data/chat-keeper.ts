import { type Keeper, keeperOf } from "@oriel/app-kit/internal/operate";
import { sql as raw } from "kysely";
import { ownerIdOf, userIdOf, workspaceIdOf } from "../membership.ts";
import type { Flow } from "../sign-in/flows.ts";
import type { Core } from "../workspaces/core.ts";
import { OWNED } from "./shapes.ts";

type Services = Pick<Core, "database" | "vault" | "partners" | "signIns" | "runs" | "pages">;

/** What a user has in the chat's tables, on the plain routes and in every workspace. */
export function chatKeeper({ database: { sql }, vault, partners, signIns, runs, pages }: Services): Keeper {
  /** From the rows themselves, since a sign-in can outlive its workspace. */
  async function ownersOf(userId: string): Promise<Set<string>> {
    const owners = new Set([ownerIdOf({ id: userId })]);
    // A session holds nothing but a secret, so it is not exported. `closeOwned` deletes it.
    for (const table of [...OWNED.map(({ table }) => table), "oriel_partner_sessions"]) {
      const endingAlike = raw<{ owner_id: string }>`select distinct owner_id from ${raw.table(table)}
        where owner_id like ${`%${userId.replace(/[%_!]/g, "!$&")}`} escape '!'`;
      for (const { owner_id } of (await endingAlike.execute(sql)).rows) {
        if (userIdOf(owner_id) === userId) owners.add(owner_id);
      }
    }
    return owners;
  }

  const rows = keeperOf(sql, async (userId) =>
    [...(await ownersOf(userId))].flatMap((owner_id) =>
      OWNED.map((shape) => ({ ...shape, where: { owner_id }, extra: { workspaceId: workspaceIdOf(owner_id) } })),
    ),
  );

  /** One that the browser finished later would bring a token back. Only opening it tells whose it is. */
  async function abandonSignIns(userId: string): Promise<void> {
    const passing = sql
      .selectFrom("oriel_sign_in_records")
      .select(["key", "sealed"])
      .where("expires_at", "is not", null);
    for (const { key, sealed } of await passing.execute()) {
      const ownerId = vault.open<Partial<Flow>>(key, sealed)?.userId;
      if (ownerId === undefined || userIdOf(ownerId) !== userId) continue;
      await sql.deleteFrom("oriel_sign_in_records").where("key", "=", key).execute();
    }
  }

  async function disconnect(ownerId: string, userId: string): Promise<void> {
    const signedIn = sql.selectFrom("oriel_sign_ins").select("server_id").distinct().where("owner_id", "=", ownerId);
    const ends = (await signedIn.execute()).map(async ({ server_id }) => {
      // It holds the current secret of a registered client. The product may no longer know the user.
      const config = await partners.configOf({ user: { id: userId }, threadId: "" }, server_id).catch(() => undefined);
      await signIns.disconnect(ownerId, server_id, config);
    });
    await Promise.all(ends);
  }

  return {
    records: rows.records,
    async erase(userId) {
      const owners = await ownersOf(userId);
      await runs.stopAllOf(owners);
      for (const ownerId of owners) pages.end(ownerId);
      await abandonSignIns(userId);
      // Before the tokens go, with which the sessions are ended.
      await partners.closeOwned(owners);
      for (const ownerId of owners) await disconnect(ownerId, userId);
      await rows.erase(userId);
    },
  };
}
