import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { Kysely, SqliteAdapter, SqliteDialect, type SqliteStatement } from "kysely";
import Sqlite from "libsql";
import { queryTracer } from "../operate/spans.ts";
import type { AnyTables, Connection } from "./connection.ts";
import { IN_MEMORY } from "./location.ts";
import { alone } from "./processes.ts";

/** Kysely migrates SQLite outside a transaction unless told otherwise, and half a migration can never be finished. */
class Dialect extends SqliteDialect {
  override createAdapter() {
    return new (class extends SqliteAdapter {
      override get supportsTransactionalDdl() {
        return true;
      }
    })();
  }
}

export async function connectSqlite(path: string): Promise<Connection> {
  if (path !== IN_MEMORY) mkdirSync(dirname(path), { recursive: true });
  const database = new Sqlite(path);
  database.exec("pragma busy_timeout = 5000; pragma synchronous = normal; pragma foreign_keys = on");
  try {
    database.exec("pragma journal_mode = wal");
  } catch (error) {
    // Of two processes that switch a new file at once, one is refused. The other's switch holds for both.
    if (Object(error).code !== "SQLITE_BUSY") throw error;
  }
  // Kysely prepares every query anew. Values are parameters, so there are only as many texts as the code has shapes.
  const statements = new Map<string, SqliteStatement>();
  const prepare = (text: string) => {
    // A transaction that locks at its start waits for another process. One that has read first is refused.
    const statement = statements.get(text) ?? database.prepare(text === "begin" ? "begin immediate" : text);
    statements.set(text, statement);
    return statement;
  };
  const dialect = new Dialect({ database: { prepare, close: () => database.close() } });
  const sql = new Kysely<AnyTables>({ dialect, log: queryTracer("sqlite") });
  return { sql, join: async () => alone(), close: () => sql.destroy() };
}
