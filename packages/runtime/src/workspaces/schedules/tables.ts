/** Only an `active` task has a next time. A `stopped` one was turned off by the runtime, and not by its owner. */
type TaskState = "active" | "paused" | "stopped" | "finished";

/** After `refused`, the turn ended well but went without a call that needs approval. */
export type RunStatus = "waiting" | "running" | "done" | "refused" | "failed" | "interrupted" | "missed" | "skipped";

export interface ScheduleTables {
  oriel_schedules: {
    id: string;
    workspace_id: string;
    user_id: string;
    /** The owner as `identify` last gave them in this workspace. With `userOf`, only their id. */
    user_json: string;
    user_seen_at: number;
    name: string;
    prompt: string;
    cron: string | null;
    /** A local time, such as `2030-05-01T09:00`. */
    once_at: string | null;
    time_zone: string;
    state: TaskState;
    next_at: number | null;
    /** In a row. */
    failures: number;
    created_at: number;
  };
  oriel_schedule_runs: {
    /** Also the id of its thread. */
    id: string;
    schedule_id: string;
    due_at: number;
    is_manual: number;
    status: RunStatus;
    detail: string | null;
    /** The process that runs it keeps this ahead of the clock. */
    lease_until: number | null;
  };
}

export type TaskRow = ScheduleTables["oriel_schedules"];
export type RunRow = ScheduleTables["oriel_schedule_runs"];
