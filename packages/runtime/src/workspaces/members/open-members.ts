import type { ApiEnv } from "@oriel/app-kit/internal/http";
import type { Hono, MiddlewareHandler } from "hono";
import type { Core } from "../core.ts";
import type { ParsedWorkspacesOptions } from "../options.ts";
import type { WorkspaceSql } from "../storage/tables.ts";
import { Invitations } from "./invitations.ts";
import { memberRoutes } from "./member-routes.ts";
import { MemberStore } from "./member-store.ts";
import { Roster } from "./roster.ts";
import { Spaces } from "./spaces.ts";
import { SuppliedMembership } from "./supplied-membership.ts";
import { workspaceRoutes } from "./workspace-routes.ts";

const RECHECK_MS = 15_000;

interface MemberParts {
  core: Core;
  sql: WorkspaceSql;
  options: ParsedWorkspacesOptions;
  routes: Hono<ApiEnv>;
  scoped: Hono<ApiEnv>;
}

export function openMembers({ core, sql, options, routes, scoped }: MemberParts) {
  const { membership } = options;
  const roster = new Roster(sql, options, membership && new SuppliedMembership(membership, core.options.logger));
  const spaces = new Spaces(core, sql, roster);
  const store = new MemberStore(sql);
  const services = { spaces, roster, store, invitations: new Invitations(sql, store), options };
  core.signIns.lender = (user, servers) => spaces.shares.loansTo(user, servers);
  core.signIns.flows.hasLeft = (ownerId) => roster.hasLeft(ownerId);
  routes.route("/", workspaceRoutes(services));
  scoped.route("/", memberRoutes(services));

  const timer = setInterval(() => void spaces.recheck(), RECHECK_MS).unref();
  const admit: MiddlewareHandler<ApiEnv> = (context, next) =>
    spaces.admit(context, context.req.param("slug") ?? "", next);
  return { spaces, admit, close: () => clearInterval(timer) };
}
