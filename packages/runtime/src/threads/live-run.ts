import { type AGUIEvent, EventType } from "@ag-ui/client";
import { concat, defer, from, type Observable, Subject } from "rxjs";

function joinDeltas(last: AGUIEvent | undefined, event: AGUIEvent): AGUIEvent | undefined {
  if (event.type !== EventType.TEXT_MESSAGE_CONTENT || last?.type !== event.type) return undefined;
  return last.messageId === event.messageId ? { ...last, delta: last.delta + event.delta } : undefined;
}

/** The events of a run that is under way, which any number of readers can join at any moment. */
export class LiveRun {
  /** Everything since the run started, with consecutive tokens joined. */
  private readonly shown: AGUIEvent[] = [];
  private held: AGUIEvent[] = [];
  private readonly holds = new Set<Promise<unknown>>();
  private readonly coming = new Subject<AGUIEvent>();

  get events(): AGUIEvent[] {
    return [...this.shown, ...this.held];
  }

  publish(event: AGUIEvent): void {
    if (this.holds.size > 0) {
      this.held.push(event);
      return;
    }
    const joined = joinDeltas(this.shown.at(-1), event);
    if (joined) this.shown[this.shown.length - 1] = joined;
    else this.shown.push(event);
    this.coming.next(event);
  }

  /** Readers get what is published from now on only once this write, which must not reject, has ended. */
  holdUntil(write: Promise<unknown>): void {
    const hold = write.then(() => {
      this.holds.delete(hold);
      if (this.holds.size === 0) for (const event of this.held.splice(0)) this.publish(event);
    });
    this.holds.add(hold);
  }

  /** Takes back an event that is still held. */
  withdraw(event: AGUIEvent): void {
    this.held = this.held.filter((other) => other !== event);
  }

  async caughtUp(): Promise<void> {
    await Promise.all(this.holds);
  }

  end(): void {
    this.coming.complete();
  }

  /** The past is replayed and the future subscribed to in one tick, so no event can fall between them. */
  join(): Observable<AGUIEvent> {
    return defer(() => concat(from([...this.shown]), this.coming));
  }
}
