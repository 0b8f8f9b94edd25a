import type { User } from "@oriel/app-kit";
import type { Channel } from "@oriel/app-kit/internal/database";
import type { ApiEnv } from "@oriel/app-kit/internal/http";
import type { Context } from "hono";
import { KeyedQueue } from "../../common/keyed-queue.ts";
import { everybodyIn, inWorkspace, ownerIdIn, ownerIdOf, type Workspace, workspaceOf } from "../../membership.ts";
import type { PageEvent } from "../../wire/index.ts";
import type { Core } from "../core.ts";
import type { WorkspaceSql } from "../storage/tables.ts";
import { accessChanged, requireWorkspace, workspaceNotFound } from "./access.ts";
import { Belongings } from "./belongings.ts";
import { PRIVATE_SLUG } from "./names.ts";
import { Presence } from "./presence.ts";
import type { Roster } from "./roster.ts";
import { SharedSignIns } from "./shared-sign-ins.ts";

interface SpaceEvents {
  /** Before anything of it is deleted. `user` is the admin who deletes it, still in the workspace. */
  "workspace-removing": { workspaceId: string; user: User };
  "workspace-removed": { workspaceId: string };
  /** Not for a membership that the product supplies, which may come back unannounced. */
  "member-removed": { workspaceId: string; userId: string };
}

/** `by` is the process that is deleting the workspace, and is absent once it has finished. */
type Notice = { changed: string[] } | { closing: string; by?: string } | { recheck: true };

type Listeners = { [Name in keyof SpaceEvents]: Array<(event: SpaceEvents[Name]) => unknown> };

/** Lets members into workspaces, and shuts them out again. */
export class Spaces {
  readonly shares: SharedSignIns;
  private readonly listeners: Listeners = { "workspace-removing": [], "workspace-removed": [], "member-removed": [] };
  private readonly removals = new KeyedQueue();
  /** Workspaces that are being deleted, and admit nobody, with the process that does it. */
  private readonly closing = new Map<string, string>();
  private readonly others: Channel<Notice>;
  private readonly presence: Presence;
  private readonly belongings: Belongings;
  private readonly core: Core;
  private readonly roster: Roster;

  constructor(core: Core, sql: WorkspaceSql, roster: Roster) {
    this.core = core;
    this.roster = roster;
    const { processes } = core.database;
    this.others = processes.channel("workspaces");
    this.others.listen((notice) => this.hear(notice));
    processes.onGap(() => {
      for (const [id, by] of this.closing) if (by !== processes.id) this.closing.delete(id);
      return this.recheck();
    });
    this.presence = new Presence(core);
    this.belongings = new Belongings(core, sql);
    this.shares = new SharedSignIns({
      core,
      sql,
      isAdmin: async (user, workspaceId) => (await roster.roleNow(user, workspaceId)) === "admin",
      onChanged: (workspaceId, serverId) => {
        this.notify(workspaceId, { type: "server-changed", serverId });
        this.notify(workspaceId, { type: "apps-changed" });
      },
    });
  }

  /** The user as they act in a workspace, or `undefined` when they are not a member now. */
  async asMember(user: User, slugOrId: string): Promise<User | undefined> {
    const own = this.roster.privateOf(user);
    const all = slugOrId === own.id || slugOrId === PRIVATE_SLUG ? [own] : await this.roster.sharedOf(user);
    return this.enter(user, all.find(({ id }) => id === slugOrId) ?? all.find(({ slug }) => slug === slugOrId));
  }

  /** The shared workspaces of somebody who has just been identified, and whose name and roles are therefore current. */
  async sharedOf(user: User): Promise<Workspace[]> {
    const { shared, lessened } = await this.roster.record(user);
    for (const workspaceId of lessened) await this.lessen(workspaceId, user.id);
    return shared;
  }

  /** Serves a request under `/w/:slug` as a member's, for as long as they are one. */
  async admit(context: Context<ApiEnv>, slug: string, next: () => Promise<void>): Promise<void> {
    const { user } = context.var;
    const all = slug === PRIVATE_SLUG ? [this.roster.privateOf(user)] : await this.sharedOf(user);
    const member = await this.enter(
      user,
      all.find((workspace) => workspace.slug === slug),
    );
    if (!member) throw workspaceNotFound();
    context.set("user", member);
    const { raw } = context.req;
    if (!(await this.presence.serve(context, member, next))) return;
    // It may have begun a turn or written a row at the last moment.
    context.req.raw = raw;
    const { id } = requireWorkspace(member);
    await this.presence.endAgain([ownerIdOf(member)]);
    await this.removals.idle(id);
    if (!(await this.roster.titleOf(id))) await this.belongings.removeWorkspace(id, [ownerIdOf(member)]);
    throw accessChanged();
  }

  /** Tells every page that is open in a workspace. */
  notify(workspaceId: string, event: PageEvent): void {
    this.core.pages.send(event, [everybodyIn(workspaceId)]);
  }

  /** Tells these people's pages, in whichever workspace they are open. */
  announceChange(userIds: string[]): void {
    this.tellAll({ changed: userIds });
  }

  /** Somebody has left, or is an admin no longer. What they have under way began with rights that they lack now. */
  async lessen(workspaceId: string, userId: string, actor?: User): Promise<void> {
    await this.presence.end([ownerIdIn(workspaceId, userId)], actor);
    await this.shares.end(workspaceId, { userId });
  }

  /** Their conversations stay, for when they come back. Their tokens do not. */
  async afterLeaving(workspaceId: string, userId: string, actor: User): Promise<void> {
    await this.lessen(workspaceId, userId, actor);
    await this.emit("member-removed", { workspaceId, userId });
    await this.belongings.disconnect([ownerIdIn(workspaceId, userId)]);
  }

  /** Has every process check the people whom it serves. Settles when this one has. */
  recheckEverywhere(): Promise<void> {
    this.others.send({ recheck: true });
    return this.recheck();
  }

  /** Finds changes that this process has not heard of: the product's, and any whose notice was lost. */
  async recheck(): Promise<void> {
    const present = new Map(
      this.presence.users().map((user) => [`${workspaceOf(user)?.role} ${ownerIdOf(user)}`, user]),
    );
    for (const user of present.values()) {
      const { id, role, isPrivate } = requireWorkspace(user);
      if (isPrivate) continue;
      try {
        const now = await this.roster.roleNow(user, id);
        if (!now || (role === "admin" && now !== "admin")) await this.lessen(id, user.id);
      } catch (error) {
        this.core.options.logger.error("Checking a membership failed.", { workspaceId: id, userId: user.id, error });
      }
    }
  }

  /** Drops what members had with a server that is no longer installed, so that the next under its id inherits nothing. */
  async forgetServer(workspaceId: string, serverId: string, removerId: string): Promise<void> {
    // The remover's sign-in may have outlived the workspace.
    const ownerIds = [...new Set([removerId, ...(await this.belongings.ownersIn(workspaceId))])];
    await this.shares.end(workspaceId, { serverId });
    await this.belongings.withdrawApprovals(ownerIds, serverId);
    await this.belongings.disconnect(ownerIds, serverId);
  }

  async forgetApprovals(workspaceId: string, serverId: string): Promise<void> {
    await this.belongings.withdrawApprovals(await this.belongings.ownersIn(workspaceId), serverId);
  }

  /** Deletes the workspace that `user` is in. The rows go last and together, so that after a crash it can be asked again. */
  remove(user: User): Promise<void> {
    const workspaceId = requireWorkspace(user).id;
    return this.removals.add(workspaceId, async () => {
      if (!(await this.roster.titleOf(workspaceId))) return;
      const members = await this.roster.members(workspaceId);
      // First, or an app could be installed after the others have been told to go.
      this.tellAll({ closing: workspaceId, by: this.core.database.processes.id });
      try {
        await this.emit("workspace-removing", { workspaceId, user });
        const ownerIds = await this.belongings.ownersIn(workspaceId);
        await this.presence.end(ownerIds, user);
        await this.shares.end(workspaceId, {});
        await this.belongings.disconnect(ownerIds, undefined, { sparesOwed: true });
        await this.belongings.removeWorkspace(workspaceId, ownerIds);
      } finally {
        this.tellAll({ closing: workspaceId });
      }
      this.announceChange(members.map(({ id }) => id));
      await this.emit("workspace-removed", { workspaceId });
    });
  }

  async removeById(id: string, user: User): Promise<void> {
    const name = await this.roster.titleOf(id);
    if (name) await this.remove(inWorkspace(user, { id, slug: id, name, role: "admin", isPrivate: false }));
  }

  /** Listeners are awaited, and one that fails is logged. */
  on<Name extends keyof SpaceEvents>(name: Name, listener: (event: SpaceEvents[Name]) => unknown): void {
    this.listeners[name].push(listener);
  }

  private tellAll(notice: Notice): void {
    this.hear(notice);
    this.others.send(notice);
  }

  private hear(notice: Notice): void {
    if ("recheck" in notice) void this.recheck();
    else if ("changed" in notice) {
      const told = new Set(notice.changed);
      const { pages } = this.core;
      const present = pages.users().filter((user) => told.has(user.id) && workspaceOf(user));
      pages.sendHere({ type: "workspaces-changed" }, new Set(present.map(ownerIdOf)));
    } else if (notice.by) this.closing.set(notice.closing, notice.by);
    else this.closing.delete(notice.closing);
  }

  private async enter(user: User, workspace: Workspace | undefined): Promise<User | undefined> {
    if (!workspace) return undefined;
    const remover = this.closing.get(workspace.id);
    if (remover && (await this.core.database.processes.isAlive(remover))) return undefined;
    if (workspace.isPrivate || this.roster.supplied) await this.roster.ensure(user, workspace);
    return inWorkspace(user, workspace);
  }

  private async emit<Name extends keyof SpaceEvents>(name: Name, event: SpaceEvents[Name]): Promise<void> {
    for (const listener of this.listeners[name]) {
      try {
        await listener(event);
      } catch (error) {
        this.core.options.logger.error(`Handling "${name}" failed.`, { workspaceId: event.workspaceId, error });
      }
    }
  }
}
