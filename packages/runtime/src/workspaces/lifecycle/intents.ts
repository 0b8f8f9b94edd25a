import { randomUUID } from "node:crypto";
import type { User } from "@oriel/app-kit";
import { lock } from "@oriel/app-kit/internal/database";
import { sql as raw } from "kysely";
import { bigintsAsText, inWorkspace, ownerIdOf, type Workspace } from "../../membership.ts";
import type { Vault } from "../../sign-in/vault.ts";
import type { InstallRow } from "../apps/tables.ts";
import { requireWorkspace } from "../members/access.ts";
import type { WorkspaceSql } from "../storage/tables.ts";
import type { Intent, LifecycleEvent } from "./tables.ts";

const TABLE = "oriel_lifecycle_intents";
/** Longer than a delivery may take. After a crash, the next try waits for it. */
const LEASE_MS = 30_000;

/** One server in one workspace. Its events are delivered one at a time, in order. */
export type Lane = Pick<Intent, "workspace_id" | "server_id">;

export interface Subject {
  user: User;
  workspace: Workspace;
  /** Absent for a server that every workspace has. */
  install?: InstallRow;
}

export const laneOf = (user: User, serverId: string): Lane => ({
  workspace_id: requireWorkspace(user).id,
  server_id: serverId,
});

export const keyOf = (lane: Lane) => `${lane.workspace_id} ${lane.server_id}`;

const only = ({ workspace_id, server_id }: Lane) => ({ workspace_id, server_id });

/** Call it in the transaction that installs or removes the app, so that neither happens without the other. */
export async function recordIntent(
  sql: WorkspaceSql,
  vault: Vault,
  { event, user, serverId, install }: { event: LifecycleEvent; user: User; serverId: string; install?: InstallRow },
): Promise<void> {
  const lane = laneOf(user, serverId);
  const [id, now] = [randomUUID(), Date.now()];
  const subject: Subject = { user, workspace: requireWorkspace(user), install };
  await lock(sql, `intents ${keyOf(lane)}`);
  const earlier = await sql
    .updateTable(TABLE)
    .set({ due_at: now })
    .where((row) => row.and(lane))
    .returning("position")
    .execute();
  await sql
    .insertInto(TABLE)
    .values({
      id,
      ...lane,
      position: earlier.reduce((last, { position }) => Math.max(last, position), 0) + 1,
      event,
      owner_id: ownerIdOf(user),
      sealed_subject: vault.common.seal(id, JSON.stringify(subject, bigintsAsText)),
      attempts: 0,
      is_settled: 0,
      created_at: now,
      due_at: now,
      leased_until: 0,
    })
    .execute();
}

/** Nothing once the encryption key has changed. */
export function subjectOf(vault: Vault, intent: Intent): Subject | undefined {
  const json = vault.common.open<string>(intent.id, intent.sealed_subject);
  const stored: Subject | undefined = json && JSON.parse(json);
  return stored && { ...stored, user: inWorkspace(stored.user, stored.workspace) };
}

/** True for a row of `oriel_sign_ins` that no `removing` still needs. */
export const isNotOwed = raw<boolean>`not exists (
  select 1 from ${raw.table(TABLE)} as owed
  where owed.owner_id = oriel_sign_ins.owner_id and owed.server_id = oriel_sign_ins.server_id
  and owed.event = 'removing' and owed.is_settled = 0
)`;

export class Intents {
  private readonly sql: WorkspaceSql;

  constructor(sql: WorkspaceSql) {
    this.sql = sql;
  }

  /** The first of a lane, and the one behind it. */
  front(lane: Lane): Promise<Intent[]> {
    return this.sql
      .selectFrom(TABLE)
      .selectAll()
      .where((row) => row.and(only(lane)))
      .orderBy("position")
      .limit(2)
      .execute();
  }

  /** Each lane, with the time at which its first intent can be claimed. */
  async lanes(): Promise<Array<Lane & { at: number }>> {
    const rows = await this.sql
      .selectFrom(TABLE)
      .select(["workspace_id", "server_id", "due_at", "leased_until"])
      .orderBy("position", "desc")
      .execute();
    const firsts = new Map(rows.map((row) => [keyOf(row), row]));
    return Array.from(firsts.values(), (row) => ({
      ...only(row),
      at: Math.max(Number(row.due_at), Number(row.leased_until)),
    }));
  }

  /** Of several processes that try, one gets it. */
  claim({ id, attempts }: Intent): Promise<Intent | undefined> {
    const now = Date.now();
    return this.sql
      .updateTable(TABLE)
      .set({ attempts: attempts + 1, leased_until: now + LEASE_MS })
      .where((row) => row.and({ id, attempts }))
      .where("leased_until", "<=", now)
      .returningAll()
      .executeTakeFirst();
  }

  /** Changes nothing once another process has taken the lease. */
  async update({ id, attempts }: Intent, change: Partial<Intent>): Promise<void> {
    await this.sql
      .updateTable(TABLE)
      .set(change)
      .where((row) => row.and({ id, attempts }))
      .execute();
  }

  async remove({ id, attempts }: Intent): Promise<void> {
    await this.sql
      .deleteFrom(TABLE)
      .where((row) => row.and({ id, attempts }))
      .execute();
  }
}
