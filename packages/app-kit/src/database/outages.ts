import { messageOf, OrielError } from "../errors.ts";
import type { Logger } from "../logger.ts";
import { nameOf } from "./location.ts";

const LOG_EVERY_MS = 10_000;

export type Outage = "is unavailable" | "is full" | "is read-only";

/** A refused connection to a name with two addresses has no message of its own. */
export const causeOf = (error: unknown): string => messageOf(error instanceof AggregateError ? error.errors[0] : error);

/** Turns a failure of the database itself into what a user may be told. The cause goes to the log, but not each time. */
export function outageReporter(location: string, logger: Logger) {
  const loggedAt = new Map<Outage, number>();
  return (outage: Outage, cause: unknown): OrielError => {
    if (Date.now() - (loggedAt.get(outage) ?? 0) >= LOG_EVERY_MS) {
      loggedAt.set(outage, Date.now());
      logger.error(`The \`database\` at ${nameOf(location)} ${outage}. ${causeOf(cause)}`);
    }
    const message = `The server's database ${outage}. Try again later.`;
    return new OrielError("database_unavailable", message, { status: 503, cause });
  };
}

export const isOutage = (error: unknown): error is OrielError =>
  OrielError.isInstance(error) && error.code === "database_unavailable";
