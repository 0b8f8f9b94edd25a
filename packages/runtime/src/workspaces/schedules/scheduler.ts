import type { User } from "@oriel/app-kit";
import { publicError } from "@oriel/app-kit/internal";
import type { Channel } from "@oriel/app-kit/internal/database";
import { untraced } from "@oriel/app-kit/internal/operate";
import { KeyedQueue } from "../../common/keyed-queue.ts";
import { unlessAborted } from "../../common/unless-aborted.ts";
import type { Core } from "../core.ts";
import type { ParsedWorkspacesOptions } from "../options.ts";
import type { WorkspaceSql } from "../storage/tables.ts";
import type { Owners } from "./owners.ts";
import { INTERRUPTED, MISSED, type Outcome, RunQueue, type TakenRun } from "./run-queue.ts";
import { runTurn } from "./run-turn.ts";
import { MAX_LATE_MS } from "./timing.ts";

const TICK_MS = 5000;

const ENDED_WELL = ["done", "refused"];

const WITHOUT_OWNER: Record<"stale" | "gone", Outcome> = {
  stale: { status: "skipped", detail: "You had been away too long. Tasks run again once you open this workspace." },
  gone: { status: "skipped", detail: "You were not a member of this workspace.", stopsTask: true },
};

interface SchedulerServices {
  core: Core;
  sql: WorkspaceSql;
  owners: Owners;
  limits: ParsedWorkspacesOptions["schedules"];
  changed(user: User): void;
}

interface Running {
  run: TakenRun;
  deadline: number;
  /** Its reason is the run's outcome. */
  abort: AbortController;
  ended: Promise<void>;
}

/** Runs the tasks that are due. All that it knows is in the database, so any process can go on where another ended. */
export class Scheduler {
  private readonly running = new Set<Running>();
  private readonly ticks = new KeyedQueue();
  private readonly queue: RunQueue;
  private readonly others: Channel<null>;
  private timer: NodeJS.Timeout | undefined;
  private readonly services: SchedulerServices;

  constructor(services: SchedulerServices) {
    this.services = services;
    this.queue = new RunQueue(services.sql);
    this.others = services.core.database.processes.channel("schedules");
    this.others.listen(() => this.tick());
  }

  /** The first tick waits like the others, so that the rest of the runtime is up by then. */
  start(): void {
    this.timer = setInterval(() => this.tick(), TICK_MS).unref();
  }

  /** After a change to tasks: whichever process it falls to starts what now waits, and stops what has been deleted. */
  heed(): Promise<void> {
    this.others.send(null);
    return this.tick();
  }

  private tick(): Promise<void> {
    return this.ticks.add(
      "",
      async () => this.timer && untraced(() => this.work()).catch((error) => this.report(error)),
    );
  }

  async close(): Promise<void> {
    clearInterval(this.timer);
    this.timer = undefined;
    await this.ticks.idle("");
    // The turns have had their grace by now. This ends the runs that had not come so far.
    for (const { abort } of this.running) abort.abort(INTERRUPTED);
    await Promise.all([...this.running].map(({ ended }) => ended));
  }

  private async work(): Promise<void> {
    const { core, limits, changed } = this.services;
    for (const { run, deadline, abort } of [...this.running]) {
      if (!(await this.queue.renew(run.runId))) abort.abort(INTERRUPTED);
      else if (Date.now() >= deadline) {
        abort.abort({ status: "failed", detail: `It was stopped after ${limits.maxMinutes} minutes.` });
      }
    }
    for (const run of await this.queue.abandoned()) await this.finish(run, INTERRUPTED);
    for (const task of await this.queue.claimDue()) changed({ id: task.user_id });
    while (this.timer && !core.runs.isDraining && this.running.size < limits.maxRunning) {
      // One at a time for each user, so that nobody's tasks take every place.
      const run = await this.queue.take([...this.running].map(({ run }) => run.user_id));
      if (!run) return;
      this.begin(run);
    }
  }

  private begin(run: TakenRun): void {
    const abort = new AbortController();
    const { signal } = abort;
    const ended = this.outcomeOf(run, signal)
      .catch((error): Outcome => {
        if (signal.aborted) return signal.reason;
        const { message } = publicError(error, this.services.core.options.logger, "A scheduled run");
        return { status: "failed", detail: message };
      })
      .then((outcome) =>
        this.finish(run, signal.aborted && !ENDED_WELL.includes(outcome.status) ? signal.reason : outcome),
      )
      .catch((error) => this.report(error))
      .finally(() => {
        this.running.delete(running);
        void this.tick();
      });
    const running = { run, abort, ended, deadline: Date.now() + this.services.limits.maxMinutes * 60_000 };
    this.running.add(running);
    this.services.changed({ id: run.user_id });
  }

  private async outcomeOf(run: TakenRun, signal: AbortSignal): Promise<Outcome> {
    const { core, owners } = this.services;
    if (Date.now() - run.dueAt > MAX_LATE_MS) return MISSED;
    const owner = await unlessAborted(owners.of(run), signal);
    return typeof owner === "string" ? WITHOUT_OWNER[owner] : runTurn(core, owner, run, signal);
  }

  private async finish(run: TakenRun, outcome: Outcome): Promise<void> {
    await this.queue.finish(run, outcome);
    this.services.changed({ id: run.user_id });
  }

  private report(error: unknown): void {
    this.services.core.options.logger.error("Scheduled tasks could not be read or written.", { error });
  }
}
