import { type Keeper, keeperOf } from "@oriel/app-kit/internal/operate";
import { sql as raw } from "kysely";
import { everybodyIn, userIdOf } from "../../membership.ts";
import type { Core } from "../core.ts";
import { lock } from "../members/member-store.ts";
import { privateId } from "../members/roster.ts";
import type { Spaces } from "../members/spaces.ts";
import type { WorkspaceSql } from "../storage/tables.ts";
import { ownHoldings, sharedHoldings } from "./holdings.ts";

/** What a user has in workspaces, besides the chat of each. */
export function memberKeeper(core: Core, sql: WorkspaceSql, spaces: Spaces): Keeper {
  const own = keeperOf(sql, ownHoldings);
  const shared = keeperOf(sql, sharedHoldings);

  /** In every tenant, and also those that the user has left. */
  const membershipsOf = (userId: string) =>
    sql
      .selectFrom("oriel_members as member")
      .innerJoin("oriel_workspaces as workspace", "id", "workspace_id")
      .select(["id", "tenant", "slug", "workspace.name as workspaceName", "member.name", "role", "joined_at"])
      .where("user_id", "=", userId)
      .orderBy("joined_at")
      .execute();

  /** Leaves one of our own shared workspaces with an admin. Says whether anybody is still in it. */
  const leave = (workspaceId: string, userId: string) =>
    sql.transaction().execute(async (transaction) => {
      await lock(transaction, workspaceId);
      const members = transaction.updateTable("oriel_members").where("workspace_id", "=", workspaceId);
      await members.set({ role: null }).where("user_id", "=", userId).execute();
      const others = await transaction
        .selectFrom("oriel_members")
        .select(["user_id", "role"])
        .where("workspace_id", "=", workspaceId)
        .where("role", "is not", null)
        .orderBy("joined_at")
        .orderBy("user_id")
        .execute();
      const heir = others.some(({ role }) => role === "admin") ? undefined : others[0]?.user_id;
      if (heir !== undefined) await members.set({ role: "admin" }).where("user_id", "=", heir).execute();
      return { heir, isEmpty: others.length === 0 };
    });

  /** Conversations and files of former members, which only their own erasure may delete. */
  async function holdsOthersData(workspaceId: string, userId: string): Promise<boolean> {
    const others = sql
      .selectFrom("oriel_members")
      .where("workspace_id", "=", workspaceId)
      .where("user_id", "!=", userId);
    const ownerIds = others.select(raw<string>`${everybodyIn(workspaceId)} || user_id`.as("owner_id"));
    const threads = sql.selectFrom("oriel_threads").select("id").where("owner_id", "in", ownerIds);
    const files = sql.selectFrom("oriel_files").select("id").where("workspace_id", "=", workspaceId);
    const any = threads.unionAll(files.where("uploader_id", "!=", userId)).limit(1);
    return (await any.executeTakeFirst()) !== undefined;
  }

  /** An event is sent in its user's name and with their sign-in, so one that is still owed is given up. */
  async function giveUpEvents(userId: string): Promise<void> {
    const intents = sql
      .selectFrom("oriel_lifecycle_intents")
      .select(["id", "workspace_id", "server_id", "owner_id", "event"]);
    for (const { id, owner_id, event, ...lane } of await intents.execute()) {
      if (userIdOf(owner_id) !== userId) continue;
      const isBack = await sql
        .selectFrom("oriel_installs")
        .select("id")
        .where((row) => row.and(lane))
        .executeTakeFirst();
      if (event === "removing" && !isBack) await spaces.forgetServer(lane.workspace_id, lane.server_id, owner_id);
      await sql.deleteFrom("oriel_lifecycle_intents").where("id", "=", id).execute();
    }
  }

  return {
    async *records(userId) {
      for (const { id, tenant, joined_at, ...rest } of await membershipsOf(userId)) {
        const isPrivate = id === privateId(tenant, userId);
        const joinedAt = new Date(joined_at).toISOString();
        yield { type: "membership", workspaceId: id, tenant: tenant || null, isPrivate, ...rest, joinedAt };
      }
      yield* own.records(userId);
      yield* shared.records(userId);
    },
    async erase(userId) {
      const user = { id: userId };
      // First, so that no task starts a turn and nobody comes in by an invitation.
      await own.erase(userId);
      for (const { id, tenant, slug } of await membershipsOf(userId)) {
        // One with no slug is private, or the product's, whose roles and life are not ours to decide.
        const { heir, isEmpty } = slug ? await leave(id, userId) : { isEmpty: id === privateId(tenant, userId) };
        if (heir !== undefined) {
          core.options.logger.warn("A workspace's last admin was erased, and a member took over.", {
            workspaceId: id,
            userId: heir,
          });
        }
        if (isEmpty && !(await holdsOthersData(id, userId))) await spaces.removeById(id, user);
        else await spaces.afterLeaving(id, userId, user);
        spaces.notify(id, { type: "workspaces-changed" });
      }
      await giveUpEvents(userId);
      await sql.updateTable("oriel_installs").set({ installed_by: "" }).where("installed_by", "=", userId).execute();
      // Again, for what a request wrote before it was cut off.
      await own.erase(userId);
      // Last, since another try starts from these.
      await sql.deleteFrom("oriel_members").where("user_id", "=", userId).execute();
    },
  };
}
