import type { AGUIEvent } from "@ag-ui/client";
import { Observable } from "rxjs";

/** A text goes out 20 times a second, and one of 100,000 characters five times. */
const PAUSE_MS = 50;
const CHARACTERS_PER_MS = 500;

/**
 * Holds back the tokens that closely follow another, so that they leave in one write. A browser pays for each read, and
 * then copies, parses and lays out what came before it, so the pause grows with the text. No other event waits.
 */
export const inBursts = (events: Observable<AGUIEvent>) =>
  new Observable<AGUIEvent>((subscriber) => {
    const held: AGUIEvent[] = [];
    let pause: NodeJS.Timeout | undefined;
    let length = 0;
    const release = () => {
      clearTimeout(pause);
      pause = undefined;
      for (const event of held.splice(0)) subscriber.next(event);
    };
    const burst = () => {
      const isIdle = held.length === 0;
      release();
      if (!isIdle) pause = setTimeout(burst, Math.max(PAUSE_MS, length / CHARACTERS_PER_MS)).unref();
    };
    return events.subscribe({
      next(event) {
        held.push(event);
        if (event.type.endsWith("_START")) length = 0;
        if (!("delta" in event) || typeof event.delta !== "string") return release();
        length += event.delta.length;
        if (!pause) burst();
      },
      error(error) {
        release();
        subscriber.error(error);
      },
      complete() {
        release();
        subscriber.complete();
      },
    });
  });
