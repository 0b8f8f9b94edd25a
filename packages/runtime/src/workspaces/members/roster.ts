import { OrielError, type User } from "@oriel/app-kit";
import { checkedUser } from "@oriel/app-kit/internal";
import { digest } from "../../common/digest.ts";
import { userIdOf, type Workspace, workspaceIdOf } from "../../membership.ts";
import type { Role } from "../../wire/index.ts";
import type { ParsedWorkspacesOptions } from "../options.ts";
import type { WorkspaceSql } from "../storage/tables.ts";
import { nameOf, PRIVATE_SLUG } from "./names.ts";
import type { SuppliedMembership } from "./supplied-membership.ts";

export const privateId = (tenant: string, userId: string) => digest("private", tenant, userId);

const sharedIn = (rows: Array<{ id: string; slug: string | null; name: string; role: Role | null }>): Workspace[] =>
  rows.flatMap(({ id, slug, name, role }) => (slug && role ? { id, slug, name, role, isPrivate: false } : []));

/** Who belongs to which workspace now, by the database or by the product's word. */
export class Roster {
  readonly supplied: SuppliedMembership | undefined;
  private readonly sql: WorkspaceSql;
  private readonly options: ParsedWorkspacesOptions;

  constructor(sql: WorkspaceSql, options: ParsedWorkspacesOptions, supplied: SuppliedMembership | undefined) {
    this.sql = sql;
    this.options = options;
    this.supplied = supplied;
  }

  tenantOf(user: User): string {
    if (!this.options.tenantOf) return "";
    const tenant: unknown = this.options.tenantOf(user);
    if ((typeof tenant === "string" && tenant !== "") || Number.isInteger(tenant)) return String(tenant);
    throw new OrielError("invalid_option", "`tenantOf` must return a tenant's id for every user.", { status: 500 });
  }

  privateOf(user: User): Workspace {
    const id = privateId(this.tenantOf(user), user.id);
    return { id, slug: PRIVATE_SLUG, name: "Personal", role: "admin", isPrivate: true };
  }

  async sharedOf(user: User): Promise<Workspace[]> {
    return this.supplied ? this.supplied.of(user) : sharedIn(await this.recordsOf(user));
  }

  /** For a user who was identified some time ago, and whose fields may be out of date. */
  async roleNow(earlier: User, workspaceId: string): Promise<Role | undefined> {
    const { userOf } = this.options;
    const found = userOf ? await userOf(earlier.id) : earlier;
    if (!found) return undefined;
    // Our own records need only the tenant, and that must be the one in which they came.
    const shared = await this.sharedOf(this.supplied ? checkedUser(found, "userOf") : earlier);
    return shared.find(({ id }) => id === workspaceId)?.role;
  }

  /** As `sharedOf`, and brings our record of the user up to date. `lessened` is where the product has taken rights away. */
  async record(user: User): Promise<{ shared: Workspace[]; lessened: string[] }> {
    const supplied = await this.supplied?.of(user);
    const rows = await this.recordsOf(user);
    const shared = supplied ?? sharedIn(rows);
    const records = new Map(rows.map((row) => [row.id, row]));
    const member = (id: string) =>
      this.sql.updateTable("oriel_members").where("workspace_id", "=", id).where("user_id", "=", user.id);
    const name = nameOf(user);
    const lessened: string[] = [];
    for (const workspace of shared) {
      const { id, role } = workspace;
      const known = records.get(id);
      records.delete(id);
      if (this.supplied && known?.role !== role) await this.visit(user, workspace);
      if (this.supplied && known?.role === "admin" && role !== "admin") lessened.push(id);
      if (name && known && known.knownAs !== name) await member(id).set({ name }).execute();
    }
    for (const { id, slug } of this.supplied ? records.values() : []) {
      if (slug !== null) continue;
      await member(id).set({ role: null }).execute();
      lessened.push(id);
    }
    return { shared, lessened };
  }

  /** Gives a workspace that no request creates its row, to which other tables refer, and notes who has been in it. */
  async ensure(user: User, workspace: Workspace): Promise<void> {
    const members = this.sql.selectFrom("oriel_members").select("role").where("workspace_id", "=", workspace.id);
    if (!(await members.where("user_id", "=", user.id).executeTakeFirst())) await this.visit(user, workspace);
  }

  /** Gives nothing for a workspace that has been deleted, or never used. */
  async titleOf(workspaceId: string): Promise<string | undefined> {
    const workspace = this.sql.selectFrom("oriel_workspaces").select("name").where("id", "=", workspaceId);
    return (await workspace.executeTakeFirst())?.name;
  }

  /** By our records alone, for where there is no user to ask the product about. */
  async hasLeft(ownerId: string): Promise<boolean> {
    const workspaceId = workspaceIdOf(ownerId);
    if (workspaceId === undefined) return false;
    const row = await this.sql
      .selectFrom("oriel_members")
      .innerJoin("oriel_workspaces", "id", "workspace_id")
      .select(["role", "tenant"])
      .where("workspace_id", "=", workspaceId)
      .where("user_id", "=", userIdOf(ownerId))
      .executeTakeFirst();
    return !row || (row.role === null && workspaceId !== privateId(row.tenant, userIdOf(ownerId)));
  }

  async members(workspaceId: string) {
    const rows = this.sql.selectFrom("oriel_members").select(["user_id as id", "name", "role"]);
    const current = rows.where("workspace_id", "=", workspaceId).where("role", "is not", null);
    return current.orderBy("joined_at").orderBy("user_id").$narrowType<{ role: Role }>().execute();
  }

  private recordsOf(user: User) {
    return this.sql
      .selectFrom("oriel_members")
      .innerJoin("oriel_workspaces", "id", "workspace_id")
      .select(["id", "slug", "oriel_workspaces.name", "role", "oriel_members.name as knownAs"])
      .where("user_id", "=", user.id)
      .where("role", "is not", null)
      .where("tenant", "=", this.tenantOf(user))
      .execute();
  }

  private async visit(user: User, { id, name, role, isPrivate }: Workspace): Promise<void> {
    const now = Date.now();
    await this.sql
      .insertInto("oriel_workspaces")
      .values({ id, tenant: this.tenantOf(user), name, created_at: now })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    // A private workspace's role follows from its id.
    const fields = { role: isPrivate ? null : role };
    await this.sql
      .insertInto("oriel_members")
      .values({ workspace_id: id, user_id: user.id, name: nameOf(user), joined_at: now, ...fields })
      .onConflict((conflict) => conflict.columns(["workspace_id", "user_id"]).doUpdateSet(fields))
      .execute();
  }
}
