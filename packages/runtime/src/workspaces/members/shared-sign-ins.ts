import { OrielError, type User } from "@oriel/app-kit";
import { digest } from "../../common/digest.ts";
import { ownerIdOf, workspaceOf } from "../../membership.ts";
import { oauthServer } from "../../sign-in/oauth-server.ts";
import type { Loan } from "../../sign-in/sign-ins.ts";
import type { Core } from "../core.ts";
import type { WorkspaceSql } from "../storage/tables.ts";
import { requireAdmin } from "./access.ts";
import { nameOf } from "./names.ts";

interface SharingServices {
  core: Core;
  sql: WorkspaceSql;
  isAdmin(user: User, workspaceId: string): Promise<boolean>;
  onChanged(workspaceId: string, serverId: string): void;
}

/** Sign-ins that admins share with a workspace. The tokens stay the admin's: a row here only points to them. */
export class SharedSignIns {
  private readonly services: SharingServices;

  constructor(services: SharingServices) {
    this.services = services;
  }

  /** Takes the place of one that another admin shares. */
  async share(user: User, serverId: string): Promise<void> {
    const { core, sql, onChanged } = this.services;
    const workspace = requireAdmin(user);
    if (workspace.isPrivate) {
      throw new OrielError("private_workspace", "A private workspace has nobody to share with.", { status: 409 });
    }
    const config = await core.partners.configOf({ user, threadId: "" }, serverId);
    const server = config && oauthServer(serverId, config);
    if (!server) throw new OrielError("not_found", `There is no server "${serverId}" to sign in to.`, { status: 404 });
    const own = (await core.signIns.of(user, [{ id: serverId, config }]))(serverId, config)?.signIn;
    if (!own || own.borrows) {
      throw new OrielError("not_signed_in", `Sign in to ${server.title} first, and then share that.`, { status: 409 });
    }
    if (own.shared?.isYours) return;
    await this.end(workspace.id, { serverId });
    const fields = { sign_in_id: own.id, user_id: user.id, sealed_user: core.vault.seal(labelOf(own.id), user) };
    await sql
      .insertInto("oriel_shared_sign_ins")
      .values({ workspace_id: workspace.id, server_id: serverId, ...fields })
      .onConflict((conflict) => conflict.columns(["workspace_id", "server_id"]).doUpdateSet(fields))
      .execute();
    core.options.logger.info("An admin shared a sign-in.", { workspaceId: workspace.id, serverId, userId: user.id });
    onChanged(workspace.id, serverId);
  }

  /** Ends the sharing of one server's sign-in, or of one admin's, or both. The admin stays signed in. */
  async end(workspaceId: string, { serverId, userId }: { serverId?: string; userId?: string }): Promise<void> {
    const { core, sql, onChanged } = this.services;
    const rows = await this.rowsIn(workspaceId).selectAll().execute();
    for (const { server_id, user_id, sign_in_id } of rows) {
      if (server_id !== (serverId ?? server_id) || user_id !== (userId ?? user_id)) continue;
      // First, while the members' sessions still have a token with which to end.
      await core.partners.closeBorrowed(sign_in_id);
      const ofWorkspace = sql.deleteFrom("oriel_shared_sign_ins").where("workspace_id", "=", workspaceId);
      await ofWorkspace.where("sign_in_id", "=", sign_in_id).execute();
      onChanged(workspaceId, server_id);
    }
  }

  /** What is shared in a user's workspace, of all servers or of some. */
  async loansTo(user: User, servers?: Array<{ id: string }>): Promise<Loan[]> {
    const { core, isAdmin } = this.services;
    const workspace = workspaceOf(user);
    if (!workspace || workspace.isPrivate) return [];
    const shares = this.rowsIn(workspace.id);
    const rows = await shares
      .innerJoin("oriel_sign_ins", "id", "sign_in_id")
      .select([
        "id",
        "owner_id",
        "oriel_sign_ins.server_id",
        "address_digest",
        "wanted_scope",
        "user_id",
        "sealed_user",
      ])
      .execute();
    const wanted = servers && new Set(servers.map(({ id }) => id));
    // The product can take an admin's role away without telling us, so each is looked up, once.
    const admins = new Map<string, boolean>([[ownerIdOf(user), workspace.role === "admin"]]);
    const loans: Loan[] = [];
    for (const { sealed_user, user_id, ...row } of rows) {
      const lender = wanted?.has(row.server_id) !== false && core.vault.open<User>(labelOf(row.id), sealed_user);
      if (!lender) continue;
      if (!admins.has(row.owner_id)) admins.set(row.owner_id, await isAdmin(lender, workspace.id));
      const share = shares.select("user_id").where("sign_in_id", "=", row.id);
      const holds = async () => (await share.executeTakeFirst()) !== undefined;
      if (admins.get(row.owner_id)) loans.push({ row, by: nameOf(lender) ?? undefined, holds });
      else await this.end(workspace.id, { userId: user_id });
    }
    return loans;
  }

  private rowsIn(workspaceId: string) {
    return this.services.sql.selectFrom("oriel_shared_sign_ins").where("workspace_id", "=", workspaceId);
  }
}

const labelOf = (signInId: string) => digest("shared by", signInId);
