import type { AGUIEvent } from "@ag-ui/client";
import { omitOptionalNulls } from "@ag-ui/core";
import { map, type Observable } from "rxjs";
import { RUN_LOST } from "../turn/readers.ts";

/** Under the minute or so after which proxies drop a silent stream. */
const KEEP_ALIVE_MS = 15_000;
const KEEP_ALIVE = ": keep-alive\n\n";
/** About 80,000 tokens. */
const MAX_UNREAD_CHARACTERS = 8 * 1024 * 1024;
/** A reader who joins gets the whole run in one burst, and has this long to ask for it. */
const CATCH_UP_MS = 1000;

const encode = (event: AGUIEvent) => `data: ${JSON.stringify(omitOptionalNulls(event, "Event"))}\n\n`;

/**
 * A run as server-sent events. Each read takes all that has come since the last, and a reader who falls too far behind
 * is dropped. The run goes on, and can be joined again.
 */
export function bufferedStream(events: Observable<AGUIEvent>): ReadableStream<Uint8Array> {
  let unread = "";
  let deadline: NodeJS.Timeout | undefined;
  let wake: (() => void) | undefined;
  const timer = setInterval(() => unread || add(KEEP_ALIVE), KEEP_ALIVE_MS).unref();

  function add(text: string): void {
    unread += text;
    if (unread.length > MAX_UNREAD_CHARACTERS) deadline ??= setTimeout(cutOff, CATCH_UP_MS).unref();
    wake?.();
  }

  function cutOff(): void {
    unread = encode(RUN_LOST);
    reading.unsubscribe();
  }

  const reading = events.pipe(map(encode)).subscribe({ next: add, error: () => add(encode(RUN_LOST)) });
  reading.add(() => {
    clearInterval(timer);
    wake?.();
  });

  return new ReadableStream(
    {
      async pull(controller) {
        if (!unread && !reading.closed) await new Promise<void>((resolve) => (wake = resolve));
        const text = unread;
        unread = "";
        clearTimeout(deadline);
        deadline = undefined;
        if (text) controller.enqueue(Buffer.from(text));
        else controller.close();
      },
      cancel: () => reading.unsubscribe(),
    },
    { highWaterMark: 0 },
  );
}
