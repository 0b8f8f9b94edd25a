import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { Kysely, SqliteDialect, type SqliteStatement } from "kysely";
import Sqlite from "libsql";
import type { Logger } from "../logger.ts";
import { queryTracer } from "../operate/spans.ts";
import type { AnyTables, Connection } from "./connection.ts";
import { makeFolderFor } from "./data-folder.ts";
import { checkFormat, FORMAT_TABLE } from "./format.ts";
import { IN_MEMORY } from "./location.ts";
import { type Outage, outageReporter } from "./outages.ts";
import { alone } from "./processes.ts";
import { fromStored, toStored } from "./stored-text.ts";

const WAIT_FOR_LOCK = "pragma busy_timeout = 5000";

const OUTAGES: Record<string, Outage> = {
  FULL: "is full",
  READONLY: "is read-only",
  BUSY: "is unavailable",
  IOERR: "is unavailable",
  CANTOPEN: "is unavailable",
  CORRUPT: "is unavailable",
};

/** Through a connection that cannot write, since even closing one that can moves the log into the file. */
function refuseIfNewer(path: string): void {
  const reader = new Sqlite(`${pathToFileURL(path)}?mode=ro`);
  let rows: unknown[] = [];
  try {
    reader.exec(WAIT_FOR_LOCK);
    rows = reader.prepare(`select version from ${FORMAT_TABLE}`).all();
  } catch {
    // It has no such table yet, or a journal to roll back. Migrating checks again.
  }
  reader.close();
  for (const row of rows) checkFormat(Object(row).version);
}

function openFile(path: string): Sqlite.Database {
  if (path !== IN_MEMORY) {
    if (existsSync(path)) refuseIfNewer(path);
    else makeFolderFor(path);
  }
  const database = new Sqlite(path);
  database.exec(`${WAIT_FOR_LOCK}; pragma synchronous = normal; pragma foreign_keys = on`);
  try {
    database.exec("pragma journal_mode = wal");
  } catch (error) {
    // Of two processes that switch a new file at once, one is refused. The other's switch holds for both.
    if (Object(error).code !== "SQLITE_BUSY") throw error;
  }
  return database;
}

export async function connectSqlite(path: string, logger: Logger): Promise<Connection> {
  const database = openFile(path);
  const report = outageReporter(path, logger);
  function fail(error: unknown): never {
    const outage = OUTAGES[String(Object(error).code).split("_")[1] ?? ""];
    throw outage ? report(outage, error) : error;
  }

  function compile(text: string): SqliteStatement {
    // A transaction that locks at its start waits for another process. One that has read first is refused.
    const statement: SqliteStatement = database.prepare(text === "begin" ? "begin immediate" : text);
    return {
      reader: statement.reader,
      iterate: (parameters) => fromStored(statement.all(toStored(parameters))).values(),
      all(parameters) {
        try {
          return fromStored(statement.all(toStored(parameters)));
        } catch (error) {
          return fail(error);
        }
      },
      run(parameters) {
        // A full disk has rolled back already, and the complaint about that would hide the cause.
        if (text === "rollback" && !database.inTransaction) return { changes: 0, lastInsertRowid: 0 };
        try {
          return statement.run(toStored(parameters));
        } catch (error) {
          return fail(error);
        }
      },
    };
  }

  // Kysely prepares every query anew. Values are parameters, so there are only as many texts as the code has shapes.
  const statements = new Map<string, SqliteStatement>();
  const prepare = (text: string) => {
    const statement = statements.get(text) ?? compile(text);
    statements.set(text, statement);
    return statement;
  };
  function close(): void {
    try {
      // libsql lets go of the file only once its statements are collected, and a copy of it should be whole by now.
      database.exec("pragma wal_checkpoint(passive)");
    } catch {
      // The log keeps the data, and the next start reads it.
    }
    database.close();
  }
  const dialect = new SqliteDialect({ database: { prepare, close } });
  const sql = new Kysely<AnyTables>({ dialect, log: queryTracer("sqlite") });
  return { sql, patiently: (work) => work(sql), join: async () => alone(), close: () => sql.destroy() };
}
