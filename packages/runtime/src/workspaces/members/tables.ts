import type { Role } from "../../wire/index.ts";

export interface MemberTables {
  /** Every workspace that has been used, so that other tables can refer to it. */
  oriel_workspaces: {
    id: string;
    /** Empty without `tenantOf`. */
    tenant: string;
    /** Null for a private workspace and for one of the product's, whose slugs mean something only to their members. */
    slug: string | null;
    name: string;
    created_at: number;
  };
  /** For the product's own workspaces, this only records who has come. */
  oriel_members: {
    workspace_id: string;
    user_id: string;
    name: string | null;
    /** Null once they have left. The row stays, since it says whose conversations go with the workspace. */
    role: Role | null;
    joined_at: number;
  };
  oriel_invitations: {
    /** The digest of its token. */
    id: string;
    workspace_id: string;
    role: Role;
    invited_by: string;
    expires_at: number;
  };
  oriel_shared_sign_ins: {
    workspace_id: string;
    server_id: string;
    /** A row whose sign-in has ended or been replaced shares nothing. */
    sign_in_id: string;
    user_id: string;
    /** The admin as `identify` gave them, for asking whether they still are one. */
    sealed_user: string;
  };
}
