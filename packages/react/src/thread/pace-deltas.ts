import type { BaseEvent } from "@ag-ui/client";
import { Observable } from "rxjs";

/** A short text is updated 40 times a second, one of 10,000 characters about 20 times, and one of 100,000 four times. */
const PAUSE_MS = 25;
const CHARACTERS_PER_MS = 500;

/**
 * Joins the pieces of a text or of a call's arguments that arrive close together. Each update copies, parses and lays
 * out what came before it, so the pause between updates grows with the text, and a token's share stays the same.
 */
export const paceDeltas = (events: Observable<BaseEvent>) =>
  new Observable<BaseEvent>((subscriber) => {
    let held: BaseEvent | undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;
    let target = "";
    let length = 0;
    const flush = () => {
      const event = held;
      clearTimeout(timer);
      held = timer = undefined;
      if (event) subscriber.next(event);
    };
    return events.subscribe({
      next(event) {
        const { delta, timestamp: _, ...rest } = event;
        if (typeof delta !== "string") {
          flush();
          return subscriber.next(event);
        }
        const key = JSON.stringify(rest);
        if (key !== target) {
          flush();
          target = key;
          length = 0;
        }
        held = { ...event, delta: (held?.delta ?? "") + delta };
        // The first piece does not wait.
        timer ??= setTimeout(flush, length && PAUSE_MS + length / CHARACTERS_PER_MS);
        length += delta.length;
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
