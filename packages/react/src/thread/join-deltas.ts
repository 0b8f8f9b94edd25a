import type { BaseEvent } from "@ag-ui/client";
import { Observable } from "rxjs";

/** Joins the pieces of a text or of a call's arguments that arrive in one read, since AG-UI copies the turn for each. */
export const joinDeltas = (events: Observable<BaseEvent>) =>
  new Observable<BaseEvent>((subscriber) => {
    let held: BaseEvent | undefined;
    let target = "";
    const flush = () => {
      const event = held;
      held = undefined;
      if (event) subscriber.next(event);
    };
    return events.subscribe({
      next(event) {
        // Some agents send their framework's own event with each token.
        const { delta, timestamp: _, rawEvent: __, ...rest } = event;
        if (typeof delta !== "string") {
          flush();
          return subscriber.next(event);
        }
        const key = JSON.stringify(rest);
        if (key !== target) flush();
        target = key;
        if (!held) queueMicrotask(flush);
        held = { ...event, delta: (held?.delta ?? "") + delta };
      },
      error(error) {
        flush();
        subscriber.error(error);
      },
      complete() {
        flush();
        subscriber.complete();
      },
    });
  });
