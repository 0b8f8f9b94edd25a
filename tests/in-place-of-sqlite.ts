import { randomUUID } from "node:crypto";
import { connectPostgres } from "../packages/app-kit/src/database/postgres.ts";
import type { Logger } from "../packages/app-kit/src/logger.ts";
import { addressOf, run, schemaFor } from "./postgres.ts";

/** `postgres.config.ts` puts this in the place of the SQLite driver. A path names the same schema each time. */
export async function connectSqlite(path: string, logger: Logger) {
  const schema = schemaFor(path === ":memory:" ? randomUUID() : path);
  await run(`create schema if not exists ${schema}`);
  return connectPostgres(addressOf(schema), logger);
}
