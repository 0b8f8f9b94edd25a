import { setTimeout as sleep } from "node:timers/promises";
import type { User } from "@oriel/app-kit";
import { lock } from "@oriel/app-kit/internal/database";
import type { Installer } from "../apps/installer.ts";
import type { Installs } from "../apps/installs.ts";
import type { Core } from "../core.ts";
import type { Spaces } from "../members/spaces.ts";
import type { Pace } from "../pacer.ts";
import type { WorkspaceSql } from "../storage/tables.ts";
import { Courier } from "./courier.ts";
import { Greeter } from "./greeter.ts";
import { Intents, laneOf, recordIntent } from "./intents.ts";

/** How long an admin waits for a server. The delivery goes on without them. */
const PATIENCE_MS = 5000;

const briefly = <Result>(work: Promise<Result>) => Promise.race([work, sleep(PATIENCE_MS, undefined, { ref: false })]);

interface LifecycleParts {
  core: Core;
  sql: WorkspaceSql;
  spaces: Spaces;
  installs: Installs;
  installer: Installer;
  pace: Pace;
}

/** Tells servers when they join a workspace and when they leave it. */
export function openLifecycle({ core, sql, spaces, installs, installer, pace }: LifecycleParts) {
  const { partners } = core;

  /** A server that every workspace has. A preinstalled app does not depend on the product's `servers`. */
  async function commonEntries(user: User, serverId: string) {
    const apps = await installs.serversOf(user, serverId);
    return partners.entriesOf({ user, threadId: "" }, serverId).catch((error) => {
      if (apps.length === 0) throw error;
      return apps;
    });
  }

  const courier: Courier = new Courier({
    core,
    pace,
    intents: new Intents(sql),
    async serverOf(user, serverId, install) {
      const context = { user, threadId: "" };
      const entries = install ? [installs.entryOf(install) ?? []].flat() : await commonEntries(user, serverId);
      return (await partners.attach(context, entries))[0];
    },
    async forget(intent, install) {
      greeter.forget(intent);
      if (install) await partners.dismiss(install.id);
      await spaces.forgetServer(intent.workspace_id, intent.server_id, intent.owner_id);
    },
    onSent({ event, ...lane }, server, user, { outcome }) {
      if (event !== "ready") return;
      if (outcome === "delivered") greeter.markDone(lane);
      else greeter.watch(user, server);
    },
  });
  const greeter = new Greeter(core, pace, courier);
  const deliver = (user: User, serverId: string) => courier.deliver(laneOf(user, serverId), { user });

  partners.onUse = (user, server) => greeter.meet(user, server);
  installer.announce = (user, serverId) => briefly(deliver(user, serverId));

  spaces.on("workspace-removing", async ({ workspaceId, user }) => {
    // The product may have deleted its team already. If `servers` fails for that, the apps must still be told.
    const own = await partners.productEntries({ user, threadId: "" }).catch((error) => {
      core.options.logger.error("`servers` failed, so its servers do not get `removing`.", { workspaceId, error });
      return [];
    });
    const everyId = [...own, ...(await installs.serversOf(user))].map(({ id }) => id);
    // The installs go with the record, so a crash cannot leave an app installed that has been told of its removal.
    const leaving = await sql.transaction().execute(async (transaction) => {
      await lock(transaction, `installs ${workspaceId}`);
      const rows = await transaction
        .deleteFrom("oriel_installs")
        .where("workspace_id", "=", workspaceId)
        .returningAll()
        .execute();
      const byId = new Map(rows.map((row) => [row.server_id, row]));
      const ids = [...new Set([...everyId, ...byId.keys()])];
      for (const serverId of ids) {
        await recordIntent(transaction, core.vault, { event: "removing", user, serverId, install: byId.get(serverId) });
      }
      return ids;
    });
    await briefly(Promise.all(leaving.map((id) => pace(() => deliver(user, id)))));
  });

  return { close: () => courier.close() };
}
