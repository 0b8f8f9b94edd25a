import { setTimeout as sleep } from "node:timers/promises";
import type { AbstractAgent, AGUIEvent, RunAgentInput } from "@ag-ui/client";
import type { User } from "@oriel/app-kit";
import { OpenLimit, publicError, shuttingDown } from "@oriel/app-kit/internal";
import { catchError, concat, defer, EMPTY, finalize, firstValueFrom, mergeAll, type Observable, of, tap } from "rxjs";
import { KeyedQueue } from "../common/keyed-queue.ts";
import { isProcessLost, Remote } from "../common/remote.ts";
import { ownerIdOf } from "../membership.ts";
import { RunLog } from "../threads/run-log.ts";
import { isThreadBusy } from "../threads/thread-errors.ts";
import { type ThreadKey, threadNotFound } from "../threads/thread-store.ts";
import { LocalTurns } from "./local-turns.ts";
import { forReader, type Reading, RUN_LOST, storedRun } from "./readers.ts";
import { refusalOf, type TurnRequest, type TurnServices } from "./turn.ts";

/** How soon a thread is read again when it was held by something that cannot be joined. */
const LOOK_AGAIN_MS = 100;
const MAX_READERS_OF_A_USER = 200;

export interface Reader extends Pick<Reading, "isOurChat">, Pick<TurnRequest, "user" | "unattended"> {}

const keyOf = (user: User, threadId: string): ThreadKey => ({ threadId, ownerId: ownerIdOf(user) });

function orElse(events: Observable<AGUIEvent>, others: () => Promise<Observable<AGUIEvent>>): Observable<AGUIEvent> {
  let isEmpty = true;
  const rest = defer(() => (isEmpty ? defer(others).pipe(mergeAll()) : EMPTY));
  return concat(events.pipe(tap(() => (isEmpty = false))), rest);
}

/** Starts, joins and stops runs, with at most one for each thread, in whichever process it is. */
export class ThreadRuns {
  private readonly here: LocalTurns;
  private readonly joins: Remote<ThreadKey & Reading, AGUIEvent>;
  private readonly stops: Remote<ThreadKey & { runId?: string }, boolean>;
  /** Changes to a thread that are not turns. A turn waits for those that came before it. */
  private readonly changes = new KeyedQueue();
  private readonly readers = new OpenLimit(MAX_READERS_OF_A_USER, "pages following a turn");
  private isClosed = false;
  private readonly services: TurnServices;

  constructor(services: TurnServices) {
    this.services = services;
    this.here = new LocalTurns(services);
    this.joins = new Remote(services, "joins", (reading) => this.here.join(reading));
    this.stops = new Remote(services, "stops", (run) => this.here.stop(run));
  }

  /** True from the moment that the runtime begins to close. */
  get isDraining(): boolean {
    return this.here.isDraining;
  }

  /** Refuses another user's thread, and says whether it is stored. One that is not yet is anybody's to start. */
  async requireAccess(user: User, threadId: string): Promise<boolean> {
    const storedOwner = await this.services.threads.ownerOf(threadId);
    const running = this.here.in(threadId);
    const ownerId = storedOwner ?? (running && ownerIdOf(running.user));
    if (ownerId !== undefined && ownerId !== ownerIdOf(user)) throw threadNotFound();
    return storedOwner !== undefined;
  }

  /** The run is not tied to its reader: it goes on when the browser leaves. */
  run({ user, isOurChat, unattended }: Reader, agent: AbstractAgent, input: RunAgentInput): Observable<AGUIEvent> {
    const { threadId } = input;
    return this.here
      .start({ user, agent, input, canAsk: isOurChat, unattended, after: this.changes.idle(threadId) })
      .pipe(forReader(this.services.views, { threadId, isOurChat }));
  }

  connect({ user, isOurChat }: Reader, threadId: string): Observable<AGUIEvent> {
    const reading = { ...keyOf(user, threadId), isOurChat };
    return defer(() => {
      const release = this.readers.hold(user.id);
      return orElse(this.here.join(reading), () => this.read(reading)).pipe(finalize(release));
    }).pipe(
      catchError((error) =>
        of(isProcessLost(error) ? RUN_LOST : refusalOf(publicError(error, this.services.logger, "Reading a thread"))),
      ),
    );
  }

  /** Resolves once the run has ended, so the thread is free for the next. */
  async stop(user: User, threadId: string, runId?: string): Promise<boolean> {
    const run = { ...keyOf(user, threadId), runId };
    return (await this.here.stop(run)) || this.stopElsewhere(run);
  }

  /** A running turn ends first. One that cannot be reached ends at its next save. */
  async remove(user: User, threadId: string): Promise<void> {
    const stopped = Promise.allSettled([this.stop(user, threadId)]);
    await this.changes.add(threadId, async () => {
      await stopped;
      await this.services.threads.remove(keyOf(user, threadId));
    });
  }

  /** Adds to a thread once no turn is running in it. `mustExist` keeps a thread that was deleted meanwhile away. */
  async betweenTurns(
    user: User,
    threadId: string,
    { mustExist }: { mustExist: boolean },
    change: (log: RunLog) => Promise<void>,
  ): Promise<void> {
    const { threads } = this.services;
    const thread = keyOf(user, threadId);
    const running = this.here.in(threadId);
    try {
      await this.changes.add(threadId, async () => {
        await running?.over();
        if (this.isClosed) throw shuttingDown();
        const stored = await threads.loadFree(thread);
        if (mustExist && stored.revision === undefined) throw threadNotFound();
        const log = new RunLog(threads, thread, stored);
        await log.take();
        await change(log)
          .finally(() => log.save("last"))
          .finally(() => log.release());
      });
    } catch (error) {
      if (!isThreadBusy(error)) throw error;
      // Outside the queue, where it would hold up the stopping and deleting of that very turn.
      await threads.whenReleased(thread);
      await this.betweenTurns(user, threadId, { mustExist: true }, change);
    }
  }

  /** The user of each turn that runs in this process. */
  users(): User[] {
    return this.here.users();
  }

  /** In every process. */
  async stopAllOf(ownerIds: Set<string>): Promise<void> {
    const { threads, processes } = this.services;
    await this.here.stopAllOf(ownerIds);
    if (!processes.isShared || ownerIds.size === 0) return;
    await Promise.all((await threads.claimedOf([...ownerIds])).map((thread) => this.stopElsewhere(thread)));
  }

  /** Takes no more turns, and gives the running ones their grace period. They can be joined and stopped meanwhile. */
  async close(): Promise<void> {
    await this.here.drain(this.services.shutdownGraceMs);
    this.isClosed = true;
    await this.services.threads.claims.close();
  }

  private async stopElsewhere(run: ThreadKey & { runId?: string }): Promise<boolean> {
    const { threads, processes } = this.services;
    const holder = processes.isShared && (await threads.holderOf(run));
    if (!holder) return false;
    return firstValueFrom(this.stops.ask(holder, run)).catch((error) =>
      isProcessLost(error) ? this.stopElsewhere(run) : Promise.reject(error),
    );
  }

  private async read(reading: ThreadKey & Reading): Promise<Observable<AGUIEvent>> {
    const { threads, views, processes } = this.services;
    const again = () => this.read(reading);
    const stored = await threads.load(reading, reading.isOurChat ? "newest page" : "whole");
    if (stored.holder) {
      return orElse(this.joins.ask(stored.holder, reading), () => sleep(LOOK_AGAIN_MS).then(again));
    }
    // A run that began during the read may have saved half a reply.
    if (this.here.of(reading)) return orElse(this.here.join(reading), again);
    if (processes.isShared && (await threads.revisionOf(reading.threadId)) !== stored.revision) return again();
    return storedRun(reading.threadId, stored).pipe(forReader(views, reading, stored.hasEarlier));
  }
}
