import { OrielError, type User } from "@oriel/app-kit";
import { digest } from "../../common/digest.ts";
import type { Workspace } from "../../membership.ts";
import { randomSecret } from "../../sign-in/vault.ts";
import type { Invitation, InvitationPreview, NewInvitation, Role } from "../../wire/index.ts";
import type { WorkspaceSql } from "../storage/tables.ts";
import { join, limitReached, lock, type MemberStore, roleIn } from "./member-store.ts";

const LIFETIME_MS = 7 * 24 * 3_600_000;
const MAX_OPEN = 200;

/** Links that let one person each into a workspace, for a product whose users Oriel cannot look up. */
export class Invitations {
  private readonly sql: WorkspaceSql;
  private readonly store: MemberStore;

  constructor(sql: WorkspaceSql, store: MemberStore) {
    this.sql = sql;
    this.store = store;
  }

  create(user: User, role: Role): Promise<NewInvitation> {
    return this.store.change(user, "admin", async (transaction, workspaceId) => {
      const ofWorkspace = transaction.deleteFrom("oriel_invitations").where("workspace_id", "=", workspaceId);
      await ofWorkspace.where("expires_at", "<=", Date.now()).execute();
      if ((await this.list(workspaceId, transaction)).length >= MAX_OPEN) {
        throw limitReached(`A workspace can have ${MAX_OPEN} open invitations. Withdraw one first.`);
      }
      const token = randomSecret();
      const [id, expiresAt] = [digest(token), Date.now() + LIFETIME_MS];
      const row = { id, workspace_id: workspaceId, role, invited_by: user.id, expires_at: expiresAt };
      await transaction.insertInto("oriel_invitations").values(row).execute();
      return { id, role, expiresAt, token };
    });
  }

  list(workspaceId: string, sql = this.sql): Promise<Invitation[]> {
    return sql
      .selectFrom("oriel_invitations")
      .select(["id", "role", "expires_at as expiresAt"])
      .where("workspace_id", "=", workspaceId)
      .where("expires_at", ">", Date.now())
      .orderBy("expires_at")
      .execute();
  }

  async withdraw(workspaceId: string, id: string): Promise<void> {
    const ofWorkspace = this.sql.deleteFrom("oriel_invitations").where("workspace_id", "=", workspaceId);
    await ofWorkspace.where("id", "=", id).execute();
  }

  async preview(user: User, tenant: string, token: string): Promise<InvitationPreview> {
    const { id, slug, name, role, invitedBy } = await find(this.sql, tenant, token);
    const isMember = (await roleIn(this.sql, id, user.id)) !== undefined;
    return { workspaceName: name, role, invitedBy: invitedBy ?? undefined, slug: isMember ? slug : undefined };
  }

  /** A member who opens the link keeps their role, and leaves it for the person it was meant for. */
  accept(user: User, tenant: string, token: string): Promise<Workspace> {
    return this.sql.transaction().execute(async (transaction) => {
      await lock(transaction, (await find(transaction, tenant, token)).id);
      // Again, since somebody else may have used it before the lock was ours.
      const { id, slug, name, role } = await find(transaction, tenant, token);
      const held = await roleIn(transaction, id, user.id);
      if (!held) {
        await transaction.deleteFrom("oriel_invitations").where("id", "=", digest(token)).execute();
        await join(transaction, id, user, role);
      }
      return { id, slug, name, role: held ?? role, isPrivate: false };
    });
  }
}

async function find(sql: WorkspaceSql, tenant: string, token: string) {
  const found = await sql
    .selectFrom("oriel_invitations as invitation")
    .innerJoin("oriel_workspaces as workspace", "workspace.id", "invitation.workspace_id")
    .innerJoin("oriel_members as inviter", (on) =>
      on.onRef("inviter.workspace_id", "=", "workspace.id").onRef("inviter.user_id", "=", "invited_by"),
    )
    .select(["workspace.id", "slug", "workspace.name", "invitation.role", "inviter.name as invitedBy"])
    .where("invitation.id", "=", digest(token))
    .where("tenant", "=", tenant)
    .where("expires_at", ">", Date.now())
    .$narrowType<{ slug: string }>()
    .executeTakeFirst();
  if (found) return found;
  const message = "This invitation has been used or withdrawn, or has expired. Ask for a new one.";
  throw new OrielError("invitation_not_found", message, { status: 404 });
}
