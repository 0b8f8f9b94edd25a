import { randomUUID } from "node:crypto";
import { OrielError, type User } from "@oriel/app-kit";
import { lock } from "@oriel/app-kit/internal/database";
import { sql as raw } from "kysely";
import { ownerIdIn } from "../../membership.ts";
import { recordIntent } from "../lifecycle/intents.ts";
import { requireAdmin } from "../members/access.ts";
import type { AppServices, Installs } from "./installs.ts";
import { appNotFound, type Reviews, reviewNotFound } from "./reviews.ts";

const MAX_INSTALLS = 1000;

/** Adds apps to workspaces, and removes them. */
export class Installer {
  /** Delivers the event that was recorded, and gives what the server said. The lifecycle sets it. */
  announce?: (user: User, serverId: string) => Promise<string | undefined>;
  private readonly services: AppServices;
  private readonly installs: Installs;
  private readonly reviews: Reviews;

  constructor(services: AppServices, installs: Installs, reviews: Reviews) {
    this.services = services;
    this.installs = installs;
    this.reviews = reviews;
  }

  /** For an app that is installed already, the review takes the place of the last one. */
  async install(user: User, reviewId: string): Promise<{ serverId: string; message?: string }> {
    const { core, sql, spaces } = this.services;
    const { id: workspaceId } = requireAdmin(user);
    const { serverId, sealedAddress, reviewed } = await this.reviews.confirm(user, reviewId);
    const id = randomUUID();
    await sql.transaction().execute(async (transaction) => {
      await lock(transaction, `installs ${workspaceId}`);
      const spent = await transaction.deleteFrom("oriel_reviews").where("id", "=", reviewId).executeTakeFirstOrThrow();
      if (spent.numDeletedRows === 0n) throw reviewNotFound();
      const others = await transaction
        .selectFrom("oriel_installs")
        .select(({ fn }) => [fn.countAll().as("count"), fn.max("position").as("last")])
        .where("workspace_id", "=", workspaceId)
        .where("server_id", "!=", serverId)
        .executeTakeFirstOrThrow();
      if (Number(others.count) >= MAX_INSTALLS) {
        throw new OrielError("too_many_apps", `A workspace may install ${MAX_INSTALLS} apps.`, { status: 409 });
      }
      const terms = { sealed_address: sealedAddress, reviewed_json: JSON.stringify(reviewed), needs_review: 0 };
      const origin = { id, position: (others.last ?? 0) + 1, installed_by: user.id, installed_at: Date.now() };
      // The row keeps its own `id` when this is only a new review.
      const row = await transaction
        .insertInto("oriel_installs")
        .values({ workspace_id: workspaceId, server_id: serverId, ...origin, ...terms })
        .onConflict((conflict) => conflict.columns(["workspace_id", "server_id"]).doUpdateSet(terms))
        .returningAll()
        .executeTakeFirstOrThrow();
      if (row.id === id) await recordIntent(transaction, core.vault, { event: "ready", user, serverId, install: row });
    });
    spaces.notify(workspaceId, { type: "apps-changed" });
    spaces.notify(workspaceId, { type: "server-changed", serverId });
    return { serverId, message: await this.announce?.(user, serverId) };
  }

  async uninstall(user: User, serverId: string): Promise<void> {
    const { core, sql, spaces } = this.services;
    const { id: workspaceId } = requireAdmin(user);
    const [app] = await this.installs.appsOf(user, serverId);
    if (app && !app.row) {
      const message = `${app.app.listing.title} is part of every workspace, and cannot be removed.`;
      throw new OrielError("app_not_removable", message, { status: 409 });
    }
    await sql.transaction().execute(async (transaction) => {
      await lock(transaction, `installs ${workspaceId}`);
      const key = { workspace_id: workspaceId, server_id: serverId };
      const removed = await transaction
        .deleteFrom("oriel_installs")
        .where((where) => where.and(key))
        .returningAll()
        .executeTakeFirst();
      if (!removed) throw appNotFound(serverId);
      await transaction
        .deleteFrom("oriel_entry_points")
        .where((where) => where.and(key))
        .execute();
      const prefix = ownerIdIn(workspaceId, "");
      await transaction
        .deleteFrom("oriel_views")
        .where("thread_id", "is", null)
        .where("server_id", "=", serverId)
        .where(raw`substr(owner_id, 1, ${raw.lit(prefix.length)})`, "=", prefix)
        .execute();
      await recordIntent(transaction, core.vault, { event: "removing", user, serverId, install: removed });
    });
    spaces.notify(workspaceId, { type: "apps-changed" });
    spaces.notify(workspaceId, { type: "server-changed", serverId });
    // Its connections and sign-ins stay until it has been told.
    await spaces.forgetApprovals(workspaceId, serverId);
    await this.announce?.(user, serverId);
  }
}
