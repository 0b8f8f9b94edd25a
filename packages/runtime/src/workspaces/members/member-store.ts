import { randomUUID } from "node:crypto";
import { OrielError, type User } from "@oriel/app-kit";
import { lock as lockKey } from "@oriel/app-kit/internal/database";
import type { Workspace } from "../../membership.ts";
import type { Person, Role } from "../../wire/index.ts";
import type { WorkspaceSql } from "../storage/tables.ts";
import { adminsOnly, requireWorkspace, workspaceNotFound } from "./access.ts";
import { nameOf, slugsFor } from "./names.ts";

const MAX_WORKSPACES = 100;
const MAX_MEMBERS = 5000;

export const limitReached = (message: string) => new OrielError("limit_reached", message, { status: 409 });

/** An update that changes nothing holds the row until the transaction ends, on SQLite and PostgreSQL alike. */
export async function lock(transaction: WorkspaceSql, workspaceId: string): Promise<void> {
  const update = transaction.updateTable("oriel_workspaces").set({ id: workspaceId });
  await update.where("id", "=", workspaceId).execute();
}

const current = (sql: WorkspaceSql) => sql.selectFrom("oriel_members").where("role", "is not", null);

async function count(query: ReturnType<typeof current>): Promise<number> {
  return Number((await query.select(({ fn }) => fn.countAll().as("rows")).executeTakeFirstOrThrow()).rows);
}

export async function roleIn(sql: WorkspaceSql, workspaceId: string, userId: string): Promise<Role | undefined> {
  const member = current(sql).select("role").where("workspace_id", "=", workspaceId).where("user_id", "=", userId);
  return (await member.executeTakeFirst())?.role ?? undefined;
}

/** Call it with the workspace locked, for somebody who is not a member. */
export async function join(transaction: WorkspaceSql, workspaceId: string, person: Person, role: Role): Promise<void> {
  if ((await count(current(transaction).where("workspace_id", "=", workspaceId))) >= MAX_MEMBERS) {
    throw limitReached(`A workspace can have ${MAX_MEMBERS} members, and this one is full.`);
  }
  await lockKey(transaction, `memberships ${person.id}`);
  if ((await count(current(transaction).where("user_id", "=", person.id))) >= MAX_WORKSPACES) {
    throw limitReached(`A person can belong to ${MAX_WORKSPACES} workspaces, and must leave one to join another.`);
  }
  const fields = { name: nameOf(person), role, joined_at: Date.now() };
  await transaction
    .insertInto("oriel_members")
    .values({ workspace_id: workspaceId, user_id: person.id, ...fields })
    .onConflict((conflict) => conflict.columns(["workspace_id", "user_id"]).doUpdateSet(fields))
    .execute();
}

/** Changes to the workspaces and members that Oriel keeps itself. */
export class MemberStore {
  private readonly sql: WorkspaceSql;

  constructor(sql: WorkspaceSql) {
    this.sql = sql;
  }

  create(user: User, tenant: string, name: string): Promise<Workspace> {
    const id = randomUUID();
    return this.sql.transaction().execute(async (transaction) => {
      for (const slug of slugsFor(name)) {
        const { numInsertedOrUpdatedRows } = await transaction
          .insertInto("oriel_workspaces")
          .values({ id, tenant, slug, name, created_at: Date.now() })
          .onConflict((conflict) => conflict.doNothing())
          .executeTakeFirstOrThrow();
        if (!numInsertedOrUpdatedRows) continue;
        await join(transaction, id, user, "admin");
        return { id, slug, name, role: "admin", isPrivate: false };
      }
      throw new OrielError("slug_taken", "No address was free for that name. Try again.", { status: 409 });
    });
  }

  /**
   * One change to a workspace at a time. The role is read again, since of two admins who remove each other, the
   * second is no admin by the time that their turn comes.
   */
  change<Result>(
    user: User,
    needs: Role,
    work: (transaction: WorkspaceSql, workspaceId: string) => Promise<Result>,
  ): Promise<Result> {
    const { id } = requireWorkspace(user);
    return this.sql.transaction().execute(async (transaction) => {
      await lock(transaction, id);
      const role = await roleIn(transaction, id, user.id);
      if (!role) throw workspaceNotFound();
      if (needs === "admin" && role !== "admin") throw adminsOnly();
      return work(transaction, id);
    });
  }

  async rename(user: User, name: string): Promise<void> {
    await this.change(user, "admin", (transaction, id) =>
      transaction.updateTable("oriel_workspaces").set({ name }).where("id", "=", id).execute(),
    );
  }

  /** A null role removes. Somebody who is no member yet is added only when `newcomer` is given. Gives the old role. */
  setRole(user: User, userId: string, role: Role | null, newcomer?: Person): Promise<Role | undefined> {
    const isLeaving = role === null && userId === user.id;
    return this.change(user, isLeaving ? "member" : "admin", async (transaction, id) => {
      const before = await roleIn(transaction, id, userId);
      if (!before) {
        if (!role || !newcomer) throw memberNotFound();
        await join(transaction, id, { ...newcomer, id: userId }, role);
        return undefined;
      }
      if (before === "admin" && role !== "admin") await stepDown(transaction, id, userId);
      const member = transaction.updateTable("oriel_members").set({ role });
      await member.where("workspace_id", "=", id).where("user_id", "=", userId).execute();
      return before;
    });
  }
}

const memberNotFound = () =>
  new OrielError("member_not_found", "That person is not a member. Send them an invitation link.", { status: 404 });

async function stepDown(transaction: WorkspaceSql, workspaceId: string, userId: string): Promise<void> {
  if ((await count(current(transaction).where("workspace_id", "=", workspaceId).where("role", "=", "admin"))) === 1) {
    const message = "A workspace needs an admin. Make somebody else an admin first, or delete the workspace.";
    throw new OrielError("last_admin", message, { status: 409 });
  }
  // They could otherwise come back through a link of their own.
  const invitations = transaction.deleteFrom("oriel_invitations").where("workspace_id", "=", workspaceId);
  await invitations.where("invited_by", "=", userId).execute();
}
