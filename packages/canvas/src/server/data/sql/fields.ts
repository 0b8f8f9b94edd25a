import type { ColumnType } from "../../../model/data.ts";
import type { Format } from "../../../model/query.ts";
import type { Part } from "../../../model/time.ts";
import { type Dialect, literal, type Parameters } from "./statement.ts";

/** A stored column with few values, which is cheap to group by. */
export interface Compact {
  sql: string;
  /** How many values it can take. */
  size: number;
}

/** How one column is stored. */
export interface Field {
  type: ColumnType;
  /** Its value: a time is a reading in the dataset's zone, and what is not finite is null. */
  sql: string;
  /** A number is a float, a PostgreSQL `numeric`, or exact with this many decimal places. */
  scale?: number | "float" | "numeric";
  /** Of a PostgreSQL integer below 64 bits. A list is searched by hash only if it has the column's own type. */
  bits?: 16 | 32;
  /** The currency, percent sign or unit that its values were written with. */
  format?: Format;
  /** How many values it can take, null included, where that is known. */
  size?: number;
  /** It is known to have no nulls, so counting it is counting rows. */
  isFull?: boolean;
  /** Text that is stored as a DuckDB ENUM, whose values are in byte order. */
  dictionary?: { type: string; values: ReadonlySet<string> };
  /** A timestamp's date and hour, worked out ahead. */
  day?: Compact;
  hour?: Compact;
  /** The bare column behind `sql`. PostgreSQL uses an index only for conditions on that. */
  bare?: { sql: string; kind: "same" | "instant" | "uuid" };
}

/** What an expression is written against. */
export interface Writer {
  dialect: Dialect;
  fields: ReadonlyMap<string, Field>;
  parameters: Parameters;
}

export type Storage =
  | { kind: "exact"; scale: number; bits?: Field["bits"] }
  | { kind: "text" | "boolean" | "float" | "real" | "numeric" | "date" | "timestamp" | "instant" | "uuid" | "other" };

export const DOUBLE = "DOUBLE PRECISION";

export function fieldOf({ fields }: Pick<Writer, "fields">, column: string): Field {
  const field = fields.get(column);
  if (!field) throw new Error(`The column "${column}" is no longer in the source.`);
  return field;
}

/** Reads a database's own type as one of the canvas's five. */
export function storedField(sql: string, storage: Storage, timeZone: string): Field {
  const bare = { sql, kind: "same" } as const;
  // NaN and the infinities are the only numbers that do not cancel themselves out.
  const finiteNumber = (value: string) => `CASE WHEN ${sql} - ${sql} = 0 THEN ${value} END`;
  const finiteTime = (value: string) => `CASE WHEN isfinite(${sql}) THEN ${value} END`;
  switch (storage.kind) {
    case "text":
      return { type: "string", sql };
    case "boolean":
      return { type: "boolean", sql };
    case "exact":
      return { type: "number", sql, scale: storage.scale, bits: storage.bits };
    case "float":
    case "numeric":
      return { type: "number", sql: finiteNumber(sql), scale: storage.kind, bare };
    case "real":
      // Through text, so that 0.1 does not widen into 0.10000000149.
      return { type: "number", sql: finiteNumber(`CAST(CAST(${sql} AS TEXT) AS ${DOUBLE})`), scale: "float" };
    case "date":
      return { type: "date", sql: finiteTime(sql), bare };
    case "timestamp":
      return { type: "timestamp", sql: finiteTime(`CAST(${sql} AS TIMESTAMP)`), bare };
    case "instant":
      return {
        type: "timestamp",
        sql: finiteTime(`timezone(${literal(timeZone)}, ${sql})`),
        bare: { sql, kind: "instant" },
      };
    case "uuid":
      return { type: "string", sql: `CAST(${sql} AS TEXT)`, bare: { sql, kind: "uuid" } };
    case "other":
      return { type: "string", sql: `CAST(${sql} AS TEXT)` };
  }
}

/** The field as the type that the product declared, where a cast cannot fail. */
export function declaredField(field: Field, type: ColumnType = field.type): Field | undefined {
  if (type === field.type) return field;
  if (type === "string") return { type, sql: `CAST(${field.sql} AS TEXT)` };
  const isTime = (of: ColumnType) => of === "date" || of === "timestamp";
  return isTime(type) && isTime(field.type) ? { type, sql: `CAST(${field.sql} AS ${type})` } : undefined;
}

export function partField(field: Field, part: Part): Field {
  const unit = part === "weekday" ? "isodow" : part;
  // PostgreSQL's EXTRACT gives a `numeric`, which is slow.
  const extracted = `CAST(date_part('${unit}', ${(part !== "hour" && field.day?.sql) || field.sql}) AS INTEGER)`;
  return { type: "number", scale: 0, sql: (part === "hour" && field.hour?.sql) || extracted };
}

/** Makes text compare by its bytes, as DuckDB's does already. */
export const inByteOrder = (sql: string, type: ColumnType, dialect: Dialect) =>
  type === "string" && dialect === "postgres" ? `${sql} COLLATE "C"` : sql;
