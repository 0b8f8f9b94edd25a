import { inspect } from "node:util";
import type { Logger, User } from "@oriel/app-kit";
import { checkedUser } from "@oriel/app-kit/internal";
import { ownerIdOf } from "../../membership.ts";
import { requireWorkspace } from "../members/access.ts";
import type { Spaces } from "../members/spaces.ts";
import type { ParsedWorkspacesOptions } from "../options.ts";
import type { WorkspaceSql } from "../storage/tables.ts";
import type { TaskRow } from "./tables.ts";

/** A visitor whose fields have not changed costs one query in this time. */
const REMEMBER_MS = 600_000;

interface OwnerServices {
  sql: WorkspaceSql;
  spaces: Spaces;
  options: Pick<ParsedWorkspacesOptions, "userOf" | "schedules">;
  logger: Logger;
}

/** Who a task runs as, when no request says so. */
export class Owners {
  private readonly noticed = new Map<string, string>();
  private forgetAt = 0;
  private readonly services: OwnerServices;

  constructor(services: OwnerServices) {
    this.services = services;
  }

  columnsOf(user: User): Pick<TaskRow, "user_json" | "user_seen_at"> {
    const kept = this.services.options.userOf ? { id: user.id } : user;
    return { user_json: JSON.stringify(kept), user_seen_at: Date.now() };
  }

  /** Renews the copy of a user who has just shown their login. */
  async notice(user: User): Promise<void> {
    const { sql, options, logger } = this.services;
    if (options.userOf) return;
    if (Date.now() >= this.forgetAt) {
      this.noticed.clear();
      this.forgetAt = Date.now() + REMEMBER_MS;
    }
    const fields = inspect(user, { depth: null, maxArrayLength: null, maxStringLength: null });
    if (this.noticed.get(ownerIdOf(user)) === fields) return;
    this.noticed.set(ownerIdOf(user), fields);
    try {
      const own = { workspace_id: requireWorkspace(user).id, user_id: user.id };
      await sql
        .updateTable("oriel_schedules")
        .set(this.columnsOf(user))
        .where((row) => row.and(own))
        .execute();
    } catch (error) {
      // The request is about something else.
      logger.error("The owner of scheduled tasks could not be stored. `userOf` makes that needless.", { error });
    }
  }

  /** The owner as a member of the task's workspace now, or why the task cannot run. */
  async of(task: TaskRow): Promise<User | "stale" | "gone"> {
    const { spaces, options } = this.services;
    if (!options.userOf && Date.now() - task.user_seen_at > options.schedules.maxAgeHours * 3_600_000) return "stale";
    const found: User | null | undefined = await (options.userOf
      ? options.userOf(task.user_id)
      : JSON.parse(task.user_json));
    const user = found && checkedUser(found, "userOf");
    return (user?.id === task.user_id && (await spaces.asMember(user, task.workspace_id))) || "gone";
  }
}
