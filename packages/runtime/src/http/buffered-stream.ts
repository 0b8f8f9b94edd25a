import { RUN_LOST } from "../turn/readers.ts";

/** Under the minute or so after which proxies drop a silent stream. */
const KEEP_ALIVE_MS = 15_000;
const KEEP_ALIVE = Buffer.from(": keep-alive\n\n");
const CUT_OFF = Buffer.from(`data: ${JSON.stringify(RUN_LOST)}\n\n`);
/** About 80,000 tokens. */
const MAX_UNREAD_BYTES = 8 * 1024 * 1024;
/** A reader who joins gets the whole run in one burst, and has this long to ask for it. */
const CATCH_UP_MS = 1000;

/**
 * CopilotKit queues events for a reader without limit. This takes them at once, a whole event to a chunk, and drops
 * a reader who falls too far behind. The run goes on, and can be joined again.
 */
export function bufferedStream(events: ReadableStream<Uint8Array>): ReadableStream<Uint8Array> {
  const source = events.getReader();
  let unread: Uint8Array[] = [];
  let unreadBytes = 0;
  let deadline: NodeJS.Timeout | undefined;
  let isOver = false;
  let wake: (() => void) | undefined;
  const timer = setInterval(() => unread.length === 0 && add(KEEP_ALIVE), KEEP_ALIVE_MS).unref();

  function add(chunk: Uint8Array): void {
    unread.push(chunk);
    unreadBytes += chunk.length;
    if (unreadBytes > MAX_UNREAD_BYTES) deadline ??= setTimeout(cutOff, CATCH_UP_MS).unref();
    wake?.();
  }

  // CopilotKit logs any other reason as a failure.
  const leave = () => source.cancel(new DOMException("The reader left.", "AbortError"));

  function cutOff(): void {
    unread = [CUT_OFF];
    leave().catch(() => {});
  }

  async function take(): Promise<void> {
    for (let next = await source.read(); !next.done; next = await source.read()) add(next.value);
  }

  void take()
    .catch(() => add(CUT_OFF))
    .finally(() => {
      clearInterval(timer);
      isOver = true;
      wake?.();
    });

  return new ReadableStream(
    {
      async pull(controller) {
        if (unread.length === 0 && !isOver) await new Promise<void>((resolve) => (wake = resolve));
        const chunks = unread;
        unread = [];
        unreadBytes = 0;
        clearTimeout(deadline);
        deadline = undefined;
        if (chunks.length === 0) controller.close();
        else controller.enqueue(Buffer.concat(chunks));
      },
      cancel: leave,
    },
    { highWaterMark: 0 },
  );
}
