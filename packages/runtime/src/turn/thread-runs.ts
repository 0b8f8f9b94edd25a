import { randomUUID } from "node:crypto";
import { type AbstractAgent, type AGUIEvent, EventType, type Message, type RunAgentInput } from "@ag-ui/client";
import { shuttingDown, type User } from "@oriel/app-kit";
import { concat, concatMap, from, type Observable, of, switchMap } from "rxjs";
import { KeyedQueue } from "../keyed-queue.ts";
import { ownerIdOf } from "../membership.ts";
import { reopen } from "../threads/events.ts";
import { paged } from "../threads/paged-events.ts";
import { RunLog } from "../threads/run-log.ts";
import { threadNotFound } from "../threads/thread-store.ts";
import { withAppResults } from "../views/app-activity.ts";
import { Turn, type TurnServices } from "./turn.ts";

export interface Reader {
  user: User;
  /** Our own chat takes a thread in pages and fetches apps' results by id. CopilotKit's needs everything inline, and shows no asks. */
  isOurChat: boolean;
}

function snapshotEvents(messages: Message[], state: unknown): AGUIEvent[] {
  return [
    { type: EventType.MESSAGES_SNAPSHOT, messages },
    { type: EventType.STATE_SNAPSHOT, snapshot: state },
  ];
}

/** Starts, joins and stops runs, with at most one for each thread. */
export class ThreadRuns {
  private readonly turns = new Map<string, Turn>();
  /** Changes to a thread that are not turns. A turn waits for those that came before it. */
  private readonly changes = new KeyedQueue();
  private isClosed = false;
  private readonly services: TurnServices;

  constructor(services: TurnServices) {
    this.services = services;
  }

  /** True from the moment that the runtime begins to close. */
  get isDraining(): boolean {
    return this.isClosed;
  }

  /** Refuses another user's thread, and says whether it is stored. One that is not yet is anybody's to start. */
  async requireAccess(user: User, threadId: string): Promise<boolean> {
    const storedOwner = await this.services.threads.ownerOf(threadId);
    const running = this.turns.get(threadId);
    const ownerId = storedOwner ?? (running && ownerIdOf(running.user));
    if (ownerId !== undefined && ownerId !== ownerIdOf(user)) throw threadNotFound();
    return storedOwner !== undefined;
  }

  isRunning(user: User, threadId: string): boolean {
    return this.turnOf(user, threadId) !== undefined;
  }

  /** The run is not tied to its reader: it goes on when the browser leaves. */
  run(reader: Reader, agent: AbstractAgent, input: RunAgentInput): Observable<AGUIEvent> {
    const { threadId, runId } = input;
    if (this.isClosed) return of({ type: EventType.RUN_ERROR, code: "TURN_REFUSED", message: shuttingDown().message });
    if (this.turns.has(threadId)) {
      return of({ type: EventType.RUN_ERROR, code: "THREAD_ALREADY_RUNNING", message: "Thread already running" });
    }
    const release = () => this.turns.delete(threadId);
    const turn = new Turn(this.services, {
      user: reader.user,
      agent,
      input,
      canAsk: reader.isOurChat,
      after: this.changes.idle(threadId),
      release,
    });
    this.turns.set(threadId, turn);
    const events = from(turn.started).pipe(
      switchMap((start) =>
        "refusal" in start
          ? of(start.refusal)
          : concat(of<AGUIEvent>({ type: EventType.RUN_STARTED, threadId, runId }), start.live.join()),
      ),
    );
    this.services.inspector?.watchRun({ userId: reader.user.id, threadId, runId }, events);
    return events.pipe(this.forReader(reader, threadId));
  }

  connect(reader: Reader, threadId: string): Observable<AGUIEvent> {
    return from(this.replay(reader, threadId)).pipe(switchMap((events) => events));
  }

  /** Resolves once the run has ended, so the thread is free for the next. */
  async stop(user: User, threadId: string, runId?: string): Promise<boolean> {
    const turn = this.turnOf(user, threadId);
    if (!turn || (runId !== undefined && runId !== turn.runId)) return false;
    await turn.stop("stopped");
    return true;
  }

  /** A running turn ends first, since its last save would otherwise come too late. */
  async remove(user: User, threadId: string): Promise<void> {
    const stopped = this.stop(user, threadId);
    await this.changes.add(threadId, async () => {
      await stopped;
      await this.services.threads.remove({ threadId, ownerId: ownerIdOf(user) });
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
    const thread = { threadId, ownerId: ownerIdOf(user) };
    const running = this.turns.get(threadId);
    await this.changes.add(threadId, async () => {
      await running?.over();
      if (this.isClosed) throw shuttingDown();
      if (mustExist && (await threads.ownerOf(threadId)) === undefined) throw threadNotFound();
      const log = new RunLog(threads, thread, reopen(await threads.load(thread, "whole")));
      await log.save("first");
      await change(log).finally(() => log.save("last"));
    });
  }

  /** The user of each running turn. */
  users(): User[] {
    return [...this.turns.values()].map(({ user }) => user);
  }

  async stopAllOf(ownerIds: Set<string>): Promise<void> {
    const turns = [...this.turns.values()].filter(({ user }) => ownerIds.has(ownerIdOf(user)));
    await Promise.all(turns.map((turn) => turn.stop("stopped")));
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.turns.values()].map((turn) => turn.stop("interrupted")));
  }

  private turnOf(user: User, threadId: string): Turn | undefined {
    const turn = this.turns.get(threadId);
    return turn && ownerIdOf(turn.user) === ownerIdOf(user) ? turn : undefined;
  }

  private forReader({ isOurChat }: Reader, threadId: string, wasCut?: boolean) {
    const { views } = this.services;
    if (isOurChat) return paged(() => views.contexts(threadId), wasCut);
    return concatMap((event: AGUIEvent) => withAppResults(event, threadId, views));
  }

  private async replay(reader: Reader, threadId: string): Promise<Observable<AGUIEvent>> {
    const { user, isOurChat } = reader;
    const turn = this.turnOf(user, threadId);
    const start = await turn?.started;
    if (turn && start && "live" in start) {
      const opening: AGUIEvent[] = [
        { type: EventType.RUN_STARTED, threadId, runId: turn.runId },
        ...snapshotEvents(start.messages, start.state),
        { type: EventType.CUSTOM, name: "oriel.rejoined", value: { runId: turn.runId } },
      ];
      return concat(opening, start.live.join()).pipe(this.forReader(reader, threadId));
    }

    const stored = await this.services.threads.load(
      { threadId, ownerId: ownerIdOf(user) },
      isOurChat ? "newest page" : "whole",
    );
    // A run that began during the read may have saved half a reply.
    if (this.turnOf(user, threadId) && this.turnOf(user, threadId) !== turn) return this.replay(reader, threadId);
    const { messages, state, interrupts } = reopen(stored);
    const run = { threadId, runId: randomUUID() };
    const outcome = interrupts.length > 0 ? { outcome: { type: "interrupt" as const, interrupts } } : {};
    return from<AGUIEvent[]>([
      { type: EventType.RUN_STARTED, ...run },
      ...snapshotEvents(messages, state),
      { type: EventType.RUN_FINISHED, ...run, ...outcome },
    ]).pipe(this.forReader(reader, threadId, stored.hasEarlier));
  }
}
