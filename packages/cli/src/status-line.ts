/** A log keeps every line, so it gets fewer than a terminal. */
const EVERY_MS = { terminal: 100, log: 3000 };
const QUIET_MS = 700;
const CLEAR_LINE = "\r\x1b[K";

export interface StatusStream {
  isTTY?: boolean;
  columns?: number;
  write(text: string): unknown;
}

/** Progress on standard error, since standard output may carry MCP or a report. Quick work shows none. */
export function statusLine(stream: StatusStream = process.stderr) {
  let timer: NodeJS.Timeout | undefined;
  let waiting: string | undefined;

  function print() {
    // A line that wraps cannot be rubbed out.
    const width = (stream.columns || Number.POSITIVE_INFINITY) - 1;
    if (waiting) stream.write(stream.isTTY ? CLEAR_LINE + waiting.slice(0, width) : `${waiting}\n`);
    waiting = undefined;
    timer = setTimeout(print, stream.isTTY ? EVERY_MS.terminal : EVERY_MS.log).unref();
  }

  return {
    show(text: string) {
      waiting = text;
      timer ??= setTimeout(print, QUIET_MS).unref();
    },
    /** Call it when the work has ended, and before printing anything else. */
    clear() {
      clearTimeout(timer);
      timer = undefined;
      if (stream.isTTY) stream.write(CLEAR_LINE);
    },
  };
}

/** Shows one text for as long as the work lasts. */
export function whileShowing<Result>(text: string, work: Promise<Result>): Promise<Result> {
  const status = statusLine();
  status.show(text);
  return work.finally(status.clear);
}
