export { compiledQuery } from "./compiled-query.ts";
export { makeFolderFor } from "./data-folder.ts";
export { isPostgres } from "./location.ts";
export { bytesType, lock, runsOnPostgres } from "./lock.ts";
export { type Database, openDatabase } from "./open-database.ts";
export type { Channel, Processes } from "./processes.ts";
