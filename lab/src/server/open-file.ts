import Database from "libsql";

/** Labs that share a folder wait for each other's writes. */
export function openFile(file: string): Database.Database {
  const database = new Database(file);
  database.exec("pragma busy_timeout = 5000");
  return database;
}
