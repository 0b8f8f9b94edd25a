import { resolve } from "node:path";
import type { Kysely } from "kysely";
import { OrielError } from "../errors.ts";
import { consoleLogger, type Logger } from "../logger.ts";
import type { Connection } from "./connection.ts";
import { IN_MEMORY, isPostgres, nameOf } from "./location.ts";
import { type Migrations, migrate } from "./migrate.ts";
import { causeOf, isOutage } from "./outages.ts";
import type { Processes } from "./processes.ts";

export interface Database<Tables> {
  sql: Kysely<Tables>;
  processes: Processes;
  /** Of PostgreSQL, for a library that needs a connection of its own. It may hold a password. */
  address?: string;
  /** Brings the tables of an optional part of the service up to date. */
  extend<More>(name: string, migrations: Migrations): Promise<Kysely<Tables & More>>;
  close(): Promise<void>;
}

interface Service {
  name: string;
  migrations: Migrations;
  logger?: Logger;
}

// SQLite waits for a lock synchronously, so two connections to one file in one process would deadlock.
// PostgreSQL allows few connections.
const shared = new Map<string, { connection: Promise<Connection>; holders: number }>();

async function connect(location: string, logger: Logger): Promise<Connection> {
  if (isPostgres(location)) return (await import("./postgres.ts")).connectPostgres(location, logger);
  return (await import("./sqlite.ts")).connectSqlite(location, logger);
}

/** Opens a SQLite file or a PostgreSQL database, and brings the tables of one service up to date. Services may share it. */
export async function openDatabase<Tables>(
  given: string,
  { name, migrations, logger = consoleLogger }: Service,
): Promise<Database<Tables>> {
  const location = given === IN_MEMORY || isPostgres(given) ? given : resolve(given);
  const held = shared.get(location) ?? { connection: connect(location, logger), holders: 0 };
  if (location !== IN_MEMORY) shared.set(location, held);
  held.holders++;
  let processes: Awaited<ReturnType<Connection["join"]>> | undefined;
  let closed: Promise<void> | undefined;
  async function release(): Promise<void> {
    await processes?.leave?.();
    if (--held.holders > 0) return;
    shared.delete(location);
    await (await held.connection.catch(() => undefined))?.close();
  }
  const close = () => (closed ??= release());
  function unusable(error: unknown): OrielError {
    const cause = isOutage(error) ? error.cause : error;
    const message = `Cannot open the \`database\` at ${nameOf(location)}. ${causeOf(cause)}`;
    return new OrielError("database_unusable", message, { status: 500, cause });
  }
  try {
    const connection = await held.connection;
    const { sql, address } = connection;
    await migrate(connection, name, migrations);
    processes = await connection.join(name);
    const extend = (part: string, more: Migrations) =>
      migrate(connection, part, more).then(
        () => sql,
        (cause) => Promise.reject(unusable(cause)),
      );
    return { sql, processes, address, extend, close };
  } catch (cause) {
    await close();
    throw unusable(cause);
  }
}
