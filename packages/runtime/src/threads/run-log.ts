import { type AGUIEvent, EventType } from "@ag-ui/client";
import { reopen } from "./events.ts";
import { LiveRun } from "./live-run.ts";
import type { Alongside } from "./save-thread.ts";
import { isThreadTaken } from "./thread-errors.ts";
import type { StoredThread, ThreadKey, ThreadStore } from "./thread-store.ts";
import type { Transcript } from "./transcript.ts";

/** A crash loses at most this much of a reply that is still streaming, while the database keeps up. */
const CHECKPOINT_MS = 1000;

/** Where a run writes: to the transcript, the database and whoever is listening. */
export class RunLog {
  readonly transcript: Transcript;
  readonly live = new LiveRun();
  /** Hears that the run cannot go on, from a write that nobody waits for. */
  onFailure?: (error: unknown) => void;
  private readonly store: ThreadStore;
  private readonly thread: ThreadKey;
  private readonly revision: string | undefined;
  private claim = "";
  private hasThread = false;
  private writing: Promise<unknown> = Promise.resolve();
  private checkpoint: NodeJS.Timeout | undefined;

  constructor(store: ThreadStore, thread: ThreadKey, stored: StoredThread) {
    this.store = store;
    this.thread = thread;
    this.revision = stored.revision;
    this.transcript = reopen(stored);
  }

  /** Takes the thread with the first save, unless it has changed since it was read. `release` must follow. */
  async take(alongside?: Alongside): Promise<void> {
    this.claim = this.store.claims.make();
    await this.write("first", alongside).catch((error: unknown) => {
      this.release();
      throw error;
    });
  }

  /** Frees the thread, also when the last save has failed. That is then made up for. */
  release(): void {
    const saveAgain = () => this.save("last").then(() => true, isThreadTaken);
    this.store.claims.release(this.claim, this.hasThread ? saveAgain : undefined);
  }

  /** Shows an event at once, and saves it soon. The result of an agent's own tool is saved first. */
  stream(event: AGUIEvent): void {
    this.transcript.apply(event);
    if (event.type === EventType.TOOL_CALL_RESULT) {
      const saved = this.save("middle").catch((error: unknown) => {
        this.live.withdraw(event);
        this.onFailure?.(error);
      });
      this.live.holdUntil(saved);
    }
    this.live.publish(event);
    this.checkpoint ??= this.checkSoon();
  }

  /** Saves events before anybody sees them. */
  async commit(events: AGUIEvent[], phase: "middle" | "last" = "middle"): Promise<void> {
    for (const event of events) this.transcript.apply(event);
    await this.save(phase);
    for (const event of events) this.live.publish(event);
  }

  /** Shows the thread as it now stands, in place of an agent's own snapshot. */
  streamSnapshot(): void {
    this.stream({ type: EventType.MESSAGES_SNAPSHOT, messages: structuredClone(this.transcript.messages) });
  }

  /** Saves, and so learns whether the run still has its thread. Any other failure is for the next awaited write. */
  async check(): Promise<void> {
    await this.save("middle").catch((error: unknown) => isThreadTaken(error) && this.onFailure?.(error));
  }

  save(phase: "middle" | "last"): Promise<void> {
    return this.write(phase);
  }

  /** Any write that comes while this waits for its place makes it needless. */
  private checkSoon(): NodeJS.Timeout {
    const checkIfDue = () => (this.checkpoint === timer ? this.check() : undefined);
    const timer: NodeJS.Timeout = setTimeout(() => this.store.checkpoints(checkIfDue), CHECKPOINT_MS);
    return timer;
  }

  private write(phase: "first" | "middle" | "last", alongside?: Alongside): Promise<void> {
    clearTimeout(this.checkpoint);
    this.checkpoint = undefined;
    const saved = this.writing.then(async () => {
      const changes = this.transcript.takeChanges();
      try {
        await this.store.save({ ...this.thread, phase, claim: this.claim, read: this.revision }, changes, alongside);
        this.hasThread = phase !== "last";
      } catch (error) {
        if (isThreadTaken(error)) this.hasThread = false;
        changes.undo();
        throw error;
      }
    });
    this.writing = saved.catch(() => {});
    return saved;
  }
}
