type Log = (message: string, fields?: Record<string, unknown>) => void;

export interface Logger {
  info: Log;
  warn: Log;
  error: Log;
}

const toConsole =
  (level: "warn" | "error"): Log =>
  (message, fields = {}) =>
    console[level]("[oriel]", message, ...(Object.keys(fields).length > 0 ? [fields] : []));

/** Quiet unless something is wrong. */
export const consoleLogger: Logger = {
  info: () => {},
  warn: toConsole("warn"),
  error: toConsole("error"),
};
