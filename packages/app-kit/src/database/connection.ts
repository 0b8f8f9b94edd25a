import type { Kysely } from "kysely";
import type { Processes } from "./processes.ts";

// biome-ignore lint/suspicious/noExplicitAny: each service that shares a connection has its own tables
export type AnyTables = any;

/** One database, shared by the services of this process. */
export interface Connection {
  sql: Kysely<AnyTables>;
  address?: string;
  /** Lends the database with no limit on the time of a statement. */
  patiently(work: (sql: Kysely<AnyTables>) => Promise<void>): Promise<void>;
  join(service: string): Promise<Processes & { leave?(): Promise<void> }>;
  close(): Promise<void>;
}
