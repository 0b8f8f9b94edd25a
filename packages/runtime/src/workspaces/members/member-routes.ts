import { OrielError, type User } from "@oriel/app-kit";
import { parseInput } from "@oriel/app-kit/internal";
import { type ApiEnv, readJson } from "@oriel/app-kit/internal/http";
import { Hono } from "hono";
import { z } from "zod";
import { readParams } from "../../http/params.ts";
import { privateJson } from "../../http/responses.ts";
import type { Workspace } from "../../membership.ts";
import type { MemberList, Person, Role } from "../../wire/index.ts";
import { requireAdmin, requireWorkspace } from "./access.ts";
import { nameOf, nameSchema, roleSchema } from "./names.ts";
import { type MemberServices, requireUnmanaged, summaryOf } from "./workspace-routes.ts";

const MAX_PEOPLE_SHOWN = 20;

const roleBody = z.object({ role: roleSchema });
const optionalText = z
  .string()
  .nullish()
  .transform((text) => text ?? undefined);
/** Drops every other field, since a product may hand over its whole row. */
const peopleSchema = z.array(
  z.object({ id: z.union([z.string(), z.int().transform(String)]), name: optionalText, detail: optionalText }),
);

/** A workspace's own settings and its people, under `/w/:slug`. */
export function memberRoutes({ spaces, roster, store, invitations, options }: MemberServices) {
  const { people } = options;

  function changeable(workspace: Workspace): Workspace {
    if (workspace.isPrivate) {
      const message =
        "A private workspace is yours alone, and stays as it is. Create a shared one to work with others.";
      throw new OrielError("private_workspace", message, { status: 409 });
    }
    requireUnmanaged(options);
    return workspace;
  }

  async function setRole(user: User, userId: string, role: Role | null, newcomer?: Person): Promise<Response> {
    const { id } = requireWorkspace(user);
    const before = await store.setRole(user, userId, role, newcomer);
    if (!role) await spaces.afterLeaving(id, userId, user);
    else if (before === "admin" && role !== "admin") await spaces.lessen(id, userId, user);
    spaces.announceChange([userId]);
    spaces.notify(id, { type: "members-changed" });
    return new Response(null, { status: 204 });
  }

  return new Hono<ApiEnv>()
    .patch("/", async (context) => {
      const workspace = changeable(requireAdmin(context.var.user));
      const { name } = await readJson(context, z.object({ name: nameSchema }));
      await store.rename(context.var.user, name);
      spaces.announceChange((await roster.members(workspace.id)).map(({ id }) => id));
      return privateJson(summaryOf({ ...workspace, name }));
    })
    .delete("/", async (context) => {
      changeable(requireAdmin(context.var.user));
      await spaces.remove(context.var.user);
      return context.body(null, 204);
    })
    .get("/members", async ({ var: { user } }) => {
      const { id, role, isPrivate } = requireWorkspace(user);
      const rows = isPrivate ? [{ id: user.id, name: nameOf(user), role }] : await roster.members(id);
      const members = rows.map((row) => ({ ...row, name: row.name ?? undefined, isYou: row.id === user.id }));
      const isManaged = !isPrivate && !!options.membership;
      const canSearch = !!people && role === "admin" && !isPrivate && !isManaged;
      return privateJson({ members, isManaged, canSearch } satisfies MemberList);
    })
    .put("/members/:userId", async (context) => {
      const { user } = context.var;
      changeable(requireAdmin(user));
      const { userId } = readParams(context.req, { userId: z.string().regex(/^[^\0]{1,500}$/, "is no user's id") });
      const { role } = await readJson(context, roleBody);
      return setRole(user, userId, role, (await people?.find({ user, id: userId })) ?? undefined);
    })
    .delete("/members/:userId", async ({ req, var: { user } }) => {
      const userId = req.param("userId");
      changeable(userId === user.id ? requireWorkspace(user) : requireAdmin(user));
      return setRole(user, userId, null);
    })
    .get("/people", async ({ req, var: { user } }) => {
      const { id } = changeable(requireAdmin(user));
      const { search } = readParams(req, { search: z.string().trim().max(200).default("") });
      const given = people && search ? await people.search({ user, search }) : [];
      const found = parseInput(peopleSchema, given, { code: "invalid_option", subject: "result of `people.search`" });
      const members = new Set((await roster.members(id)).map((member) => member.id));
      return privateJson(found.filter((person) => !members.has(person.id)).slice(0, MAX_PEOPLE_SHOWN));
    })
    .get("/invitations", async ({ var: { user } }) => privateJson(await invitations.list(requireAdmin(user).id)))
    .post("/invitations", async (context) => {
      changeable(requireAdmin(context.var.user));
      return privateJson(await invitations.create(context.var.user, (await readJson(context, roleBody)).role));
    })
    .delete("/invitations/:id", async (context) => {
      await invitations.withdraw(requireAdmin(context.var.user).id, context.req.param("id"));
      return context.body(null, 204);
    })
    .put("/apps/:serverId/shared-sign-in", async (context) => {
      await spaces.shares.share(context.var.user, context.req.param("serverId"));
      return context.body(null, 204);
    })
    .delete("/apps/:serverId/shared-sign-in", async (context) => {
      await spaces.shares.end(requireAdmin(context.var.user).id, { serverId: context.req.param("serverId") });
      return context.body(null, 204);
    })
    .use("/servers/:serverId/sign-in", async ({ req, var: { user } }, next) => {
      // Before the chat's own route disconnects, so that the members' sessions end and their pages hear of it.
      const mine = { serverId: req.param("serverId"), userId: user.id };
      if (req.method === "DELETE") await spaces.shares.end(requireWorkspace(user).id, mine);
      await next();
    });
}
