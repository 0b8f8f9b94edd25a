import { OrielError } from "@oriel/app-kit/client";
import type { CanvasApi } from "../hosts/canvas-host.ts";
import { applyEdit } from "../model/apply-edit.ts";
import type { ActiveFilter, Dashboard } from "../model/dashboard.ts";
import type { Edit } from "../model/edit.ts";
import { changeFilters, survivingFilters } from "../model/filters.ts";
import { type Failure, failureOf } from "./failure.ts";
import { type Attempt, mayPassLater, newEditId, repeats } from "./unsaved.ts";

const STALE = "Someone else changed this dashboard first, so your change was not saved. This is the newer version.";

interface Write {
  /** The dashboard as it looks while this is being stored. */
  preview(dashboard: Dashboard): Dashboard;
  attempt?: Attempt;
}

export const canTravel = (dashboard: Dashboard | undefined, history: "undo" | "redo") =>
  dashboard?.[history === "undo" ? "canUndo" : "canRedo"];

function edited(dashboard: Dashboard, edit: Edit): Dashboard {
  // Only the server knows what a step through the history brings back.
  if (edit.history) return { ...dashboard, [edit.history === "undo" ? "canRedo" : "canUndo"]: true };
  try {
    const content = applyEdit(dashboard, edit);
    const filters = survivingFilters(dashboard.filters, dashboard, content);
    return { ...dashboard, ...content, filters, canUndo: true, canRedo: false };
  } catch {
    // Its widget has gone meanwhile. The server will refuse it, and that is reported.
    return dashboard;
  }
}

/** Keeps the server's dashboard, and the person's changes that are on their way to it, one at a time. */
export class DashboardSync {
  stored: Dashboard | undefined;
  /** Why the last read failed. */
  failure: Failure | undefined;

  readonly #api: CanvasApi;
  readonly #dashboardId: string;
  readonly #onChange: () => void;
  readonly #writes: Write[] = [];
  /** Edits that failed for a cause that may pass, oldest first. The person's next edit gives them up. */
  #unsaved: Attempt[] = [];
  #lastWrite: Promise<unknown> = Promise.resolve();
  #lastRead: Promise<void> = Promise.resolve();
  /** An edit was stored and not read back, so `stored` is a guess that has no version. */
  #isGuess = false;

  constructor(api: CanvasApi, dashboardId: string, onChange: () => void) {
    this.#api = api;
    this.#dashboardId = dashboardId;
    this.#onChange = onChange;
  }

  get shown(): Dashboard | undefined {
    return this.stored && this.#writes.reduce((dashboard, write) => write.preview(dashboard), this.stored);
  }

  get isWriting(): boolean {
    return this.#writes.length > 0;
  }

  /** Ends with a dashboard that is at least as new as the call, or with a `failure`. */
  refresh(signal: AbortSignal): Promise<void> {
    this.#lastRead = this.#lastRead.then(async () => {
      while (!signal.aborted) {
        const write = this.#lastWrite;
        await write;
        const outcome = await this.#read(signal);
        // An answer that crossed a write may or may not hold it, so it is asked for again.
        if (write !== this.#lastWrite || signal.aborted) continue;
        this.#take(outcome);
        return this.#onChange();
      }
    });
    return this.#lastRead;
  }

  /** Shows them at once, and stores them after `first`. */
  setFilters(filters: ActiveFilter[], first: () => Promise<unknown>): Promise<void> {
    const preview = (dashboard: Dashboard) => ({ ...dashboard, filters: changeFilters(dashboard.filters, filters) });
    return this.#enqueue({ preview }, async () => {
      await first();
      const answer = await this.#api.canvas_set_variables({ dashboardId: this.#dashboardId, filters });
      this.stored &&= { ...this.stored, filters: answer.filters, filterRevision: answer.filterRevision };
    });
  }

  edit(edit: Edit, { isOptimistic }: { isOptimistic: boolean }): Promise<void> {
    const revision = this.stored?.revision ?? 0;
    const earlier = this.#unsaved.splice(0).find((attempt) => !isOptimistic && repeats(attempt, edit, revision));
    return this.#send(earlier ?? { edit, editId: newEditId(), revision }, isOptimistic);
  }

  /** Sends the edits that failed again, in their order. */
  retry(): Promise<void>[] {
    return this.#unsaved.splice(0).map((attempt) => this.#send(attempt, true));
  }

  #send(attempt: Attempt, isOptimistic: boolean): Promise<void> {
    const { edit, editId } = attempt;
    const preview = (dashboard: Dashboard) => (isOptimistic ? edited(dashboard, edit) : dashboard);
    return this.#enqueue({ attempt, preview }, async () => {
      // Quick presses may ask for more steps than there are.
      if (edit.history && !canTravel(this.stored, edit.history)) return;
      const sent = attempt.revision;
      const { revision } = await this.#api
        .canvas_edit({ dashboardId: this.#dashboardId, revision: sent, editId, ...edit })
        .catch(async (cause) => {
          if (mayPassLater(cause)) this.#unsaved.push(attempt);
          if (failureOf(cause).code !== "stale_revision") throw cause;
          this.#take(await this.#read());
          throw new OrielError("stale_revision", STALE, { cause });
        });
      const outcome = await this.#read();
      for (const waiting of [...this.#writes.map((write) => write.attempt), ...this.#unsaved]) {
        if (waiting?.revision === sent) waiting.revision = revision;
      }
      if (outcome.failure && !edit.history && this.stored?.revision === sent) {
        this.stored = { ...edited(this.stored, edit), revision };
        this.#isGuess = true;
      }
      this.#take(outcome);
    });
  }

  #enqueue(write: Write, send: () => Promise<void>): Promise<void> {
    this.#writes.push(write);
    const done = this.#lastWrite.then(async () => {
      try {
        await send();
      } finally {
        this.#writes.shift();
        this.#onChange();
      }
    });
    this.#lastWrite = done.catch(() => {});
    this.#onChange();
    return done;
  }

  async #read(signal?: AbortSignal): Promise<{ dashboard?: Dashboard | null; failure?: Failure }> {
    const held = this.#isGuess ? undefined : this.stored;
    const known = held && {
      revision: held.revision,
      filterRevision: held.filterRevision,
      dataVersion: held.dataVersion,
    };
    try {
      return await this.#api.canvas_get({ dashboardId: this.#dashboardId, known }, { signal });
    } catch (error) {
      return { failure: failureOf(error) };
    }
  }

  #take({ dashboard, failure }: { dashboard?: Dashboard | null; failure?: Failure }): void {
    this.failure = failure;
    if (!dashboard) return;
    this.stored = dashboard;
    this.#isGuess = false;
  }
}
