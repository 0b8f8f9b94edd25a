import { wizardRoutes } from "@oriel/app-kit/connect";
import type { ApiEnv } from "@oriel/app-kit/internal/http";
import { openSignIn } from "@oriel/app-kit/internal/sign-in";
import type { Context, Hono } from "hono";
import { appNotFound } from "../apps/reviews.ts";
import type { BuiltInOptions } from "../built-in/options.ts";
import type { Core } from "../core.ts";
import { requireWorkspace, workspaceNotFound } from "../members/access.ts";
import { PRIVATE_SLUG } from "../members/names.ts";
import type { MemberOptions } from "../members/options.ts";
import type { Spaces } from "../members/spaces.ts";
import type { WorkspaceSql } from "../storage/tables.ts";
import { Tickets } from "./approvals.ts";
import { openEndpoint } from "./endpoint.ts";
import type { GatewaySettings } from "./options.ts";

interface GatewayParts {
  core: Core;
  sql: WorkspaceSql;
  spaces: Spaces;
  settings: GatewaySettings;
  userOf: BuiltInOptions["userOf"];
  tenantOf: MemberOptions["tenantOf"];
  openRoutes: Hono<ApiEnv>;
}

/** Serves each workspace to outside MCP clients, with the page on which a person connects and revokes them. */
export async function openGateway({ core, sql, spaces, settings, userOf, tenantOf, openRoutes }: GatewayParts) {
  const { title } = settings;
  // With the product's own issuer, the user comes from the token's claims.
  const given = settings.signIn.issuer === undefined ? { userOf, tenantOf, ...settings.signIn } : settings.signIn;
  const { basePath, publicUrl } = core.options;
  const options = { ...core.options, title, signIn: { ...given, publicUrl: given.publicUrl ?? publicUrl } };
  const signIn = await openSignIn(options);
  const endpoint = openEndpoint(core, new Tickets(sql), title);
  const mcpPath = (slug: string) => `${basePath}/mcp/${slug}`;
  const slugOf = ({ req }: Context) => req.param("slug") ?? "";

  const page = wizardRoutes({ ...options, name: "oriel", examplePrompts: [] }, signIn, {
    // A proof needs no workspace, so any of these pages answers it.
    proofsAt: `${basePath}/w/${PRIVATE_SLUG}/connect`,
    rootOf: (context) => `${basePath}/w/${encodeURIComponent(slugOf(context))}/connect`,
    async setupOf(context) {
      const member = await spaces.asMember(context.var.user, slugOf(context));
      if (!member) throw workspaceNotFound();
      const { slug, name } = requireWorkspace(member);
      const description = `Use the tools, apps and skills of the workspace ${name} from another assistant.`;
      return { name: slug, title: `${title}: ${name}`, description, mcpPath: mcpPath(slug) };
    },
  });

  openRoutes.route("/w/:slug/connect", page).on(
    "ALL",
    ["/mcp/:slug/:serverId?", "/mcp/:slug/"],
    signIn.requireCaller(),
    (context, next) => {
      // One spelling for each address, by which its tokens are found again.
      if (new URL(context.req.url).pathname.includes("%", basePath.length)) throw workspaceNotFound();
      return spaces.admit(context, slugOf(context), next);
    },
    async (context) => {
      const { user } = context.var;
      const only = context.req.param("serverId");
      if (only !== undefined && !(await core.partners.configOf({ user, threadId: "" }, only))) throw appNotFound(only);
      return endpoint.answer(context, { user, only });
    },
  );

  /** A slug can be used again, and a person can be let in again. Neither may bring an old token back to life. */
  async function revoke(workspaceId: string, userId?: string): Promise<void> {
    const all = sql
      .selectFrom("oriel_members")
      .innerJoin("oriel_workspaces", "id", "workspace_id")
      .select(["user_id", "oriel_workspaces.slug"])
      .where("id", "=", workspaceId);
    for (const { user_id: id, slug } of await (userId === undefined
      ? all
      : all.where("user_id", "=", userId)
    ).execute()) {
      for (const client of slug ? await signIn.clients({ id }) : []) {
        const isHere = `${new URL(client.resource).pathname}/`.startsWith(`${mcpPath(slug ?? "")}/`);
        if (isHere) await signIn.revoke({ id }, client.id);
      }
    }
  }
  spaces.on("member-removed", ({ workspaceId, userId }) => revoke(workspaceId, userId));
  spaces.on("workspace-removing", ({ workspaceId }) => revoke(workspaceId));

  return {
    signIn,
    async close() {
      await endpoint.close();
      await signIn.close();
    },
  };
}
