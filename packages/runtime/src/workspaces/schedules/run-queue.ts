import { randomUUID } from "node:crypto";
import type { WorkspaceSql } from "../storage/tables.ts";
import type { RunRow, RunStatus, TaskRow } from "./tables.ts";
import { catchUp } from "./timing.ts";

const KEPT_RUNS = 50;
const MAX_FAILURES = 5;
const LEASE_MS = 60_000;
/** At one tick. The rest stay due. */
const MAX_CLAIMS = 500;
const OPEN = ["waiting", "running"] as const;

export interface Outcome {
  status: RunStatus;
  detail?: string;
  /** The task is not to run again until its owner says so. */
  stopsTask?: boolean;
}

export const MISSED: Outcome = { status: "missed", detail: "The server was down or busy at this time." };
export const INTERRUPTED: Outcome = { status: "interrupted", detail: "The server stopped during this run." };

export type TakenRun = TaskRow & { runId: string; dueAt: number };

export async function isBusy(sql: WorkspaceSql, taskId: string): Promise<boolean> {
  const open = sql.selectFrom("oriel_schedule_runs").select("id").where("schedule_id", "=", taskId);
  return (await open.where("status", "in", OPEN).executeTakeFirst()) !== undefined;
}

export async function addRun(sql: WorkspaceSql, run: Pick<RunRow, "schedule_id" | "due_at" | "is_manual"> & Outcome) {
  await sql
    .insertInto("oriel_schedule_runs")
    .values({ id: randomUUID(), ...run })
    .execute();
  const kept = sql.selectFrom("oriel_schedule_runs").select("id").where("schedule_id", "=", run.schedule_id);
  await sql
    .deleteFrom("oriel_schedule_runs")
    .where("schedule_id", "=", run.schedule_id)
    .where("status", "not in", OPEN)
    .where("id", "not in", kept.orderBy("due_at", "desc").limit(KEPT_RUNS))
    .execute();
}

/** Every step of a run is one conditional write, so of any number of processes exactly one takes it. */
export class RunQueue {
  private readonly sql: WorkspaceSql;

  constructor(sql: WorkspaceSql) {
    this.sql = sql;
  }

  /** Turns the times that have come into waiting runs, and gives their tasks. */
  async claimDue(): Promise<TaskRow[]> {
    const now = Date.now();
    const due = this.sql.selectFrom("oriel_schedules").selectAll().where("next_at", "<=", now);
    const tasks = await due.orderBy("next_at").limit(MAX_CLAIMS).execute();
    for (const task of tasks) await this.claim(task, task.next_at ?? now, now);
    return tasks;
  }

  /** Takes the run that has waited longest, of a user who is not among the busy ones and has none under way elsewhere. */
  async take(busyUserIds: string[]): Promise<TakenRun | undefined> {
    const elsewhere = this.runs("running").clearSelect().select("user_id").where("lease_until", ">", Date.now());
    const run = await this.runs("waiting")
      .where("user_id", "not in", elsewhere)
      .$if(busyUserIds.length > 0, (query) => query.where("user_id", "not in", busyUserIds))
      .orderBy("due_at")
      .limit(1)
      .executeTakeFirst();
    if (!run) return undefined;
    const isOurs = await this.move(run.runId, "waiting", { status: "running", lease_until: Date.now() + LEASE_MS });
    return isOurs ? run : this.take(busyUserIds);
  }

  /** Says whether the run is still wanted, and still this process's. */
  renew(runId: string): Promise<boolean> {
    return this.move(runId, "running", { lease_until: Date.now() + LEASE_MS });
  }

  /** The runs whose process has gone. They are not repeated, since their calls may have taken effect. */
  abandoned(): Promise<TakenRun[]> {
    return this.runs("running").where("lease_until", "<", Date.now()).execute();
  }

  async finish({ id, runId }: TakenRun, { status, detail, stopsTask }: Outcome): Promise<void> {
    await this.sql.transaction().execute(async (transaction) => {
      if (!(await this.move(runId, "running", { status, detail: detail?.slice(0, 300) }, transaction))) return;
      const task = transaction.updateTable("oriel_schedules").where("id", "=", id);
      if (status === "done" || status === "refused") await task.set({ failures: 0 }).execute();
      if (status === "failed") await task.set((row) => ({ failures: row("failures", "+", 1) })).execute();
      await task
        .set({ state: "stopped", next_at: null })
        .where("state", "=", "active")
        .where("failures", ">=", stopsTask ? 0 : MAX_FAILURES)
        .execute();
    });
  }

  private async claim(task: TaskRow, first: number, now: number): Promise<void> {
    const { due, next } = catchUp(task, first, now);
    await this.sql.transaction().execute(async (transaction) => {
      const { numUpdatedRows } = await transaction
        .updateTable("oriel_schedules")
        .set({ next_at: next, state: next === null ? "finished" : "active" })
        .where("id", "=", task.id)
        .where("next_at", "=", first)
        .executeTakeFirstOrThrow();
      if (!numUpdatedRows) return;
      const add = (at: number, outcome: Outcome) =>
        addRun(transaction, { schedule_id: task.id, due_at: at, is_manual: 0, ...outcome });
      if (due !== first) await add(first, MISSED);
      if (due === undefined) return;
      const skipped: Outcome = { status: "skipped", detail: "The run before it had not ended." };
      await add(due, (await isBusy(transaction, task.id)) ? skipped : { status: "waiting" });
    });
  }

  private runs(status: RunStatus) {
    return this.sql
      .selectFrom("oriel_schedule_runs as run")
      .innerJoin("oriel_schedules as task", "task.id", "run.schedule_id")
      .selectAll("task")
      .select(["run.id as runId", "due_at as dueAt"])
      .where("status", "=", status);
  }

  private async move(runId: string, from: RunStatus, fields: Partial<RunRow>, database = this.sql): Promise<boolean> {
    const run = database.updateTable("oriel_schedule_runs").set(fields).where("id", "=", runId);
    return (await run.where("status", "=", from).executeTakeFirstOrThrow()).numUpdatedRows > 0;
  }
}
