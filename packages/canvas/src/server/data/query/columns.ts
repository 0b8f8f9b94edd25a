import type { Column, ColumnType, Dataset } from "../../../model/data.ts";
import { invalidQuery, listOf, quoted } from "../errors.ts";

/** The columns that may be named, and the zone of their times. */
export type Schema = Pick<Dataset, "name" | "timeZone" | "columns">;

const TIMES: readonly ColumnType[] = ["date", "timestamp"];

export function columnOf(schema: Schema, name: string): Column {
  const column = schema.columns.find((candidate) => candidate.name === name);
  if (column) return column;
  const names = listOf(schema.columns.map((candidate) => candidate.name));
  throw invalidQuery(`There is no column ${quoted(name)} in ${schema.name}. Its columns are: ${names}.`);
}

export function requireType(schema: Schema, column: Column, types: readonly ColumnType[], use: string): void {
  if (types.includes(column.type)) return;
  const usable = listOf(schema.columns.filter(({ type }) => types.includes(type)).map(({ name }) => name));
  throw invalidQuery(
    `${use} cannot use ${quoted(column.name)}, which is a ${column.type}. In ${schema.name} it can use: ${usable}.`,
  );
}

/** A date has no hours or minutes. */
export function requireTime(schema: Schema, column: Column, kind: "grain" | "part", unit: string): void {
  requireType(schema, column, unit === "hour" || unit === "minute" ? ["timestamp"] : TIMES, `The ${kind} "${unit}"`);
}
