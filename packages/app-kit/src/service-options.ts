import { z } from "zod";
import { isPostgres } from "./database/location.ts";
import { OrielError } from "./errors.ts";
import { consoleLogger, type Logger } from "./logger.ts";
import type { Identify } from "./user.ts";

/** A schema for a function. `expected` completes the sentence "must be …". */
export function callable<Fn>(expected: string) {
  return z.custom<Fn>((value) => typeof value === "function", `must be ${expected}`);
}

const origin = z
  .string()
  .refine(
    (value) => URL.canParse(value) && new URL(value).origin === value,
    'must be an origin such as "https://app.example.com", with no path, trailing slash or wildcard',
  );

const LOG_LEVELS = ["info", "warn", "error"] as const;

/** With its variable unset, `database: process.env.DATABASE_URL` would give each process a SQLite file of its own. */
export function refuseUnsetDatabase(given: { database?: string } | undefined): void {
  if (process.env.NODE_ENV !== "production" || !("database" in Object(given)) || given?.database !== undefined) return;
  const fix = "Set the variable that it comes from, or leave the option out to keep state in data/oriel.db.";
  throw new OrielError("invalid_option", `\`database\` is undefined. ${fix}`);
}

/** The options that every Oriel service takes. */
export function serviceOptions(defaultBasePath: string) {
  return {
    identify: callable<Identify>("a function that returns the signed-in user as { id, name }, or null"),
    database: z
      .string()
      .min(1)
      .refine(
        (value) => isPostgres(value) || !/:\/\/|\b(host|dbname|password)=/i.test(value),
        'must be the path of a SQLite file, a postgres:// address or ":memory:"',
      )
      .default("data/oriel.db"),
    basePath: z
      .string()
      .regex(/^(\/[\w.~-]+)+$/, `must be a path such as "${defaultBasePath}", with no trailing slash`)
      .default(defaultBasePath),
    allowedOrigins: z.array(origin).default([]),
    logger: z
      .custom<Logger>(
        (value) => LOG_LEVELS.every((level) => typeof (value as Logger | null)?.[level] === "function"),
        "must have info, warn and error methods",
      )
      .default(consoleLogger),
  };
}
