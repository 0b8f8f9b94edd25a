import { OrielError, type User } from "@oriel/app-kit";
import { type ApiEnv, readJson } from "@oriel/app-kit/internal/http";
import { Hono } from "hono";
import { z } from "zod";
import { privateJson } from "../../http/responses.ts";
import type { Workspace } from "../../membership.ts";
import type { WorkspaceList, WorkspaceSummary } from "../../wire/index.ts";
import type { Invitations } from "./invitations.ts";
import type { MemberStore } from "./member-store.ts";
import { nameSchema } from "./names.ts";
import type { MemberOptions } from "./options.ts";
import type { Roster } from "./roster.ts";
import type { Spaces } from "./spaces.ts";

export interface MemberServices {
  spaces: Spaces;
  roster: Roster;
  store: MemberStore;
  invitations: Invitations;
  options: MemberOptions & { gateway?: unknown; installByAddress?: boolean };
}

export const summaryOf = ({ id: _, ...summary }: Workspace): WorkspaceSummary => summary;

export function requireUnmanaged({ membership }: MemberOptions): void {
  if (!membership) return;
  const message = "Workspaces and their members are managed elsewhere in this product.";
  throw new OrielError("managed_workspace", message, { status: 409 });
}

/** Listing, creating and joining, for anybody who is signed in. */
export function workspaceRoutes({ spaces, roster, store, invitations, options }: MemberServices) {
  const canCreate = async (user: User) =>
    !options.membership && (!options.canCreate || !!(await options.canCreate(user)));

  return new Hono<ApiEnv>()
    .get("/workspaces", async ({ var: { user } }) => {
      const shared = (await spaces.sharedOf(user)).toSorted((a, b) => a.name.localeCompare(b.name));
      const workspaces = [roster.privateOf(user), ...shared].map(summaryOf);
      return privateJson({
        workspaces,
        canCreate: await canCreate(user),
        hasGateway: !!options.gateway,
        installsByAddress: options.installByAddress,
      } satisfies WorkspaceList);
    })
    .post("/workspaces", async (context) => {
      const { user } = context.var;
      requireUnmanaged(options);
      if (!(await canCreate(user)))
        throw new OrielError("forbidden", "You may not create workspaces.", { status: 403 });
      const { name } = await readJson(context, z.object({ name: nameSchema }));
      const workspace = await store.create(user, roster.tenantOf(user), name);
      spaces.announceChange([user.id]);
      return privateJson(summaryOf(workspace));
    })
    .get("/invitations/:token", async ({ req, var: { user } }) => {
      requireUnmanaged(options);
      return privateJson(await invitations.preview(user, roster.tenantOf(user), req.param("token")));
    })
    .post("/invitations/:token", async ({ req, var: { user } }) => {
      requireUnmanaged(options);
      const workspace = await invitations.accept(user, roster.tenantOf(user), req.param("token"));
      spaces.announceChange([user.id]);
      spaces.notify(workspace.id, { type: "members-changed" });
      return privateJson(summaryOf(workspace));
    });
}
