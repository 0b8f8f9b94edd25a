import type { ApiEnv } from "@oriel/app-kit/internal/http";
import { Hono } from "hono";
import { openApps } from "./apps/open-apps.ts";
import { openBuiltIns } from "./built-in/open-built-ins.ts";
import type { Core } from "./core.ts";
import { openFacets } from "./facets/open-facets.ts";
import { openGateway } from "./gateway/open-gateway.ts";
import { openLifecycle } from "./lifecycle/open-lifecycle.ts";
import { openMembers } from "./members/open-members.ts";
import type { ParsedWorkspacesOptions } from "./options.ts";
import { createPacer } from "./pacer.ts";
import { migrations, type WorkspaceTables } from "./storage/tables.ts";
import { memberKeeper } from "./user-data/member-keeper.ts";

export async function openWorkspaces(core: Core, options: ParsedWorkspacesOptions) {
  const sql = await core.database.extend<WorkspaceTables>("oriel_workspaces", migrations);
  /** Served before the login is checked. */
  const openRoutes = new Hono<ApiEnv>();
  /** For anybody who is signed in. */
  const routes = new Hono<ApiEnv>();
  /** Under `/w/:slug`, for members. The `user` carries the workspace. */
  const scoped = new Hono<ApiEnv>();
  /** Run last to first. */
  const closers: Array<() => unknown> = [];

  const members = openMembers({ core, sql, options, routes, scoped });
  const { spaces } = members;
  closers.push(members.close);
  const builtIn = await openBuiltIns({ core, sql, options, spaces, scoped, closers });
  const { installs, installer, directory } = await openApps({ core, sql, spaces, options, scoped, builtIn });
  const pace = createPacer();
  closers.push(openLifecycle({ core, sql, spaces, installs, installer, pace }).close);
  closers.push(openFacets({ core, spaces, directory, scoped, pace }).close);
  const { gateway: settings, userOf, tenantOf } = options;
  const gateway = settings && (await openGateway({ core, sql, spaces, settings, userOf, tenantOf, openRoutes }));
  if (gateway) closers.push(gateway.close);

  routes.use("/w/:slug/*", members.admit).route("/w/:slug", scoped.route("/", core.chat));
  return {
    spaces,
    signIn: gateway?.signIn,
    openRoutes,
    routes,
    keepers: [...(gateway ? [gateway.signIn.keeper] : []), memberKeeper(core, sql, spaces)],
    async close() {
      for (const close of closers.toReversed()) await close();
    },
  };
}
