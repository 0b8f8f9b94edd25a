import { randomBytes } from "node:crypto";
import { type Logger, OrielError, type User } from "@oriel/app-kit";
import { messageOf } from "@oriel/app-kit/internal";
import type { ColumnConfig } from "../config.ts";
import { listOf, quoted } from "../errors.ts";
import type { Field } from "../sql/fields.ts";
import type { Relation } from "../sql/select.ts";
import type { Database } from "../sql/statement.ts";

/** A dataset's rows at one time. */
export interface Snapshot {
  /** Equal only for the same rows, so it keys the cache. */
  id: string;
  relation: Relation;
  database: Database;
}

export interface Source {
  /** Has at least the declared columns. */
  types(): ReadonlyMap<string, Pick<Field, "type" | "format">>;
  /** Lends the user's rows to `work`. They also have the columns that the scope names. */
  read<T>(reader: Reader, work: (snapshot: Snapshot) => Promise<T>): Promise<T>;
  /** Reads the rows again. If that fails, it throws and the old ones stay. */
  refresh(): Promise<void>;
  close(): void;
}

export interface Reader {
  user: User;
  scopeColumns: readonly string[];
  signal: AbortSignal;
}

export interface SourceContext {
  name: string;
  timeZone: string;
  timeoutMs: number;
  logger: Logger;
  /** Aborts when the engine closes. */
  closing: AbortSignal;
  /** Reports that the rows may have changed. */
  changed(): void;
}

export const invalidDataset = (name: string, cause: unknown) =>
  new OrielError("invalid_dataset", `The dataset "${name}": ${messageOf(cause)}`, { status: 500, cause });

export const newId = () => randomBytes(8).toString("hex");

/** Calls `expire` whenever rows that cannot be watched are due to be read again. Returns a function that stops it. */
export function expireEvery(seconds = 60, expire: () => void): () => void {
  const timer = setInterval(expire, seconds * 1000).unref();
  return () => clearInterval(timer);
}

export function requireDeclared(declared: Record<string, ColumnConfig> = {}, present: readonly string[]): void {
  const missing = Object.keys(declared).find((name) => !present.includes(name));
  if (missing) throw new Error(`It has no column ${quoted(missing)}. Its columns are: ${listOf(present)}.`);
}

/** Undefined for a column that `columns` leaves out, and so hides. */
export function configOf(declared: Record<string, ColumnConfig> | undefined, name: string): ColumnConfig | undefined {
  if (!declared) return {};
  return Object.hasOwn(declared, name) ? declared[name] : undefined;
}
