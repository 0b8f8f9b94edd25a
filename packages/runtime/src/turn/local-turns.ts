import { type AGUIEvent, EventType } from "@ag-ui/client";
import type { User } from "@oriel/app-kit";
import { OpenLimit, shuttingDown } from "@oriel/app-kit/internal";
import { concat, EMPTY, from, type Observable, of, switchMap } from "rxjs";
import { ownerIdOf } from "../membership.ts";
import { threadBusy } from "../threads/thread-errors.ts";
import type { ThreadKey } from "../threads/thread-store.ts";
import { forReader, type Reading, rejoinedRun } from "./readers.ts";
import { refusalOf, Turn, type TurnRequest, type TurnServices } from "./turn.ts";

const MAX_TURNS_OF_A_USER = 200;

/** The turns that run in this process. */
export class LocalTurns {
  private readonly turns = new Map<string, Turn>();
  private readonly limit = new OpenLimit(MAX_TURNS_OF_A_USER, "turns running");
  private drained: Promise<void> | undefined;
  private readonly services: TurnServices;

  constructor(services: TurnServices) {
    this.services = services;
    // While it was cut off, this process seemed dead, and another may have taken its threads.
    services.processes.onGap(() => {
      for (const turn of this.turns.values()) turn.check();
    });
  }

  get isDraining(): boolean {
    return this.drained !== undefined;
  }

  /** Whoever's it is. */
  in(threadId: string): Turn | undefined {
    return this.turns.get(threadId);
  }

  of({ threadId, ownerId }: ThreadKey): Turn | undefined {
    const turn = this.turns.get(threadId);
    return turn && ownerIdOf(turn.user) === ownerId ? turn : undefined;
  }

  users(): User[] {
    return [...this.turns.values()].map(({ user }) => user);
  }

  start(request: Omit<TurnRequest, "release">): Observable<AGUIEvent> {
    const { threadId, runId } = request.input;
    if (this.isDraining) return of(refusalOf(shuttingDown()));
    if (this.turns.has(threadId)) return of(refusalOf(threadBusy()));
    const tooMany = this.limit.refusal(request.user.id);
    if (tooMany) return of(refusalOf(tooMany));
    const giveBack = this.limit.hold(request.user.id);
    const release = () => {
      giveBack();
      this.turns.delete(threadId);
    };
    const turn = new Turn(this.services, { ...request, release });
    this.turns.set(threadId, turn);
    const events = from(turn.started).pipe(
      switchMap((start) =>
        "refusal" in start
          ? of(start.refusal)
          : concat(of<AGUIEvent>({ type: EventType.RUN_STARTED, threadId, runId }), start.live.join()),
      ),
    );
    this.services.inspector?.watchRun({ userId: request.user.id, threadId, runId }, events);
    return events;
  }

  /** Empty when the thread has no turn here. */
  join(reading: ThreadKey & Reading): Observable<AGUIEvent> {
    const turn = this.of(reading);
    if (!turn) return EMPTY;
    return from(turn.started).pipe(
      switchMap((start) => ("live" in start ? rejoinedRun(reading.threadId, turn.runId, start) : EMPTY)),
      forReader(this.services.views, reading),
    );
  }

  /** False also for a turn that was refused, perhaps because another process has the thread. */
  async stop({ runId, ...thread }: ThreadKey & { runId?: string }): Promise<boolean> {
    const turn = this.of(thread);
    if (!turn || (runId !== undefined && runId !== turn.runId)) return false;
    await turn.stop("stopped");
    return "live" in (await turn.started);
  }

  async stopAllOf(ownerIds: Set<string>): Promise<void> {
    const turns = [...this.turns.values()].filter(({ user }) => ownerIds.has(ownerIdOf(user)));
    await Promise.all(turns.map((turn) => turn.stop("stopped")));
  }

  /** Takes no more turns, and interrupts those that have not ended in time. */
  drain(graceMs: number): Promise<void> {
    this.drained ??= Promise.all(
      [...this.turns.values()].map((turn) => {
        const timer = setTimeout(() => turn.stop("interrupted"), graceMs);
        return turn.over().finally(() => clearTimeout(timer));
      }),
    ).then(() => {});
    return this.drained;
  }
}
