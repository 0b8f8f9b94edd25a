import { randomUUID } from "node:crypto";
import { OrielError, type User } from "@oriel/app-kit";
import { lock } from "@oriel/app-kit/internal/database";
import { requireWorkspace } from "../members/access.ts";
import type { WorkspaceSql } from "../storage/tables.ts";
import type { Owners } from "./owners.ts";
import { addRun, isBusy } from "./run-queue.ts";
import type { TaskRow } from "./tables.ts";
import { type Timing, upcoming } from "./timing.ts";

export interface TaskFields {
  name: string;
  prompt: string;
  cron?: string;
  at?: string;
  timeZone: string;
}

export const timingOf = ({ cron, at, timeZone }: Omit<TaskFields, "name" | "prompt">): Timing => ({
  cron: cron ?? null,
  once_at: at ?? null,
  time_zone: timeZone,
});

const summaryOf = (row: TaskRow) => ({
  id: row.id,
  name: row.name,
  cron: row.cron ?? undefined,
  at: row.once_at ?? undefined,
  timeZone: row.time_zone,
  state: row.state,
  nextRun: row.next_at === null ? undefined : new Date(row.next_at).toISOString(),
});

const taskNotFound = () => new OrielError("task_not_found", "You have no such scheduled task here.", { status: 404 });
const activeAt = (timing: Timing) => ({
  state: "active" as const,
  next_at: upcoming(timing, 1)[0] ?? null,
  failures: 0,
});

/** A user's own tasks in the workspace that they are in. */
export class TaskStore {
  private readonly sql: WorkspaceSql;
  private readonly owners: Owners;
  private readonly maxTasks: number;

  constructor(sql: WorkspaceSql, owners: Owners, maxTasks: number) {
    this.sql = sql;
    this.owners = owners;
    this.maxTasks = maxTasks;
  }

  async list(user: User) {
    const rows = await this.tasksOf(user)
      .selectAll()
      .select((query) =>
        query
          .selectFrom("oriel_schedule_runs")
          .select("status")
          .whereRef("schedule_id", "=", "oriel_schedules.id")
          .orderBy("due_at", "desc")
          .limit(1)
          .as("lastRun"),
      )
      .orderBy("created_at", "desc")
      .execute();
    return rows.map((row) => ({ ...summaryOf(row), lastRun: row.lastRun ?? undefined }));
  }

  async get(user: User, id: string) {
    const runs = await this.sql
      .selectFrom("oriel_schedule_runs as run")
      .leftJoin("oriel_threads as thread", "thread.id", "run.id")
      .select(["run.id", "due_at", "is_manual", "status", "detail", "thread.id as threadId"])
      .where("schedule_id", "=", id)
      .orderBy("due_at", "desc")
      .execute();
    // Second, so that the task is never older than its runs.
    const row = await this.find(user, id);
    return {
      ...summaryOf(row),
      prompt: row.prompt,
      runs: runs.map((run) => ({
        id: run.id,
        dueAt: new Date(run.due_at).toISOString(),
        isManual: run.is_manual === 1,
        status: run.status,
        detail: run.detail ?? undefined,
        conversationId: run.threadId ?? undefined,
      })),
    };
  }

  async countStopped(user: User): Promise<number> {
    return (await this.tasksOf(user).select("id").where("state", "=", "stopped").execute()).length;
  }

  async create(user: User, { name, prompt, ...when }: TaskFields) {
    const timing = timingOf(when);
    const owner = { workspace_id: requireWorkspace(user).id, user_id: user.id, ...this.owners.columnsOf(user) };
    const row = { id: randomUUID(), ...owner, name, prompt, ...timing, ...activeAt(timing), created_at: Date.now() };
    await this.sql.transaction().execute(async (transaction) => {
      await lock(transaction, `tasks ${owner.workspace_id} ${user.id}`);
      if ((await this.tasksOf(user, transaction).select("id").execute()).length >= this.maxTasks) {
        const message = `You can have ${this.maxTasks} scheduled tasks in a workspace. Delete one first.`;
        throw new OrielError("too_many_tasks", message, { status: 409 });
      }
      await transaction.insertInto("oriel_schedules").values(row).execute();
    });
    return summaryOf(row);
  }

  /** The next time moves only when the timing does, or the task is paused or resumed. */
  change(user: User, id: string, given: Partial<TaskFields> & { isPaused?: boolean }) {
    return this.sql.transaction().execute(async (transaction) => {
      const old = await this.hold(transaction, user, id);
      const { name = old.name, prompt = old.prompt, timeZone = old.time_zone, isPaused } = given;
      const { cron, at } = (given.cron ?? given.at) === undefined ? summaryOf(old) : given;
      const timing = timingOf({ cron, at, timeZone });
      const isRetimed = timing.cron !== old.cron || timing.once_at !== old.once_at || timeZone !== old.time_zone;
      const isResumed = isPaused === false && old.state !== "active";
      const fields = {
        name,
        prompt,
        ...timing,
        ...((isRetimed || isResumed) && activeAt(timing)),
        ...((isPaused ?? old.state === "paused") && { state: "paused" as const, next_at: null }),
      };
      await transaction.updateTable("oriel_schedules").set(fields).where("id", "=", id).execute();
      if (isPaused) {
        const waiting = { schedule_id: id, status: "waiting" as const };
        await transaction
          .deleteFrom("oriel_schedule_runs")
          .where((row) => row.and(waiting))
          .execute();
      }
      return summaryOf({ ...old, ...fields });
    });
  }

  async runNow(user: User, id: string): Promise<void> {
    await this.sql.transaction().execute(async (transaction) => {
      await this.hold(transaction, user, id);
      if (await isBusy(transaction, id))
        throw new OrielError("task_running", "It is running already.", { status: 409 });
      await addRun(transaction, { schedule_id: id, due_at: Date.now(), is_manual: 1, status: "waiting" });
    });
  }

  async remove(user: User, id: string): Promise<void> {
    await this.find(user, id);
    await this.sql.deleteFrom("oriel_schedules").where("id", "=", id).execute();
  }

  async removeAll(workspaceId: string, userId: string): Promise<void> {
    const own = { workspace_id: workspaceId, user_id: userId };
    await this.sql
      .deleteFrom("oriel_schedules")
      .where((row) => row.and(own))
      .execute();
  }

  /** An update that changes nothing holds the row, against the scheduler's writes too. */
  private hold(transaction: WorkspaceSql, user: User, id: string): Promise<TaskRow> {
    const task = { id, workspace_id: requireWorkspace(user).id, user_id: user.id };
    const update = transaction.updateTable("oriel_schedules").set({ id });
    return update
      .where((row) => row.and(task))
      .returningAll()
      .executeTakeFirstOrThrow(taskNotFound);
  }

  private find(user: User, id: string): Promise<TaskRow> {
    return this.tasksOf(user).selectAll().where("id", "=", id).executeTakeFirstOrThrow(taskNotFound);
  }

  private tasksOf(user: User, database = this.sql) {
    const own = { workspace_id: requireWorkspace(user).id, user_id: user.id };
    return database.selectFrom("oriel_schedules").where((row) => row.and(own));
  }
}
