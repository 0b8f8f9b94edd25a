import type { Budget } from "../budget.ts";
import type { Cubes } from "../duckdb/cubes.ts";
import type { Cell } from "../values/cells.ts";

export type Dialect = "duckdb" | "postgres";

export interface Statement {
  text: string;
  values: string[];
}

export interface Database {
  dialect: Dialect;
  /** Only a database that is ours to write to has these. */
  cubes?: Cubes;
  read(statement: Statement, budget: Budget): Promise<Cell[][]>;
}

export const identifier = (name: string) => `"${name.replaceAll('"', '""')}"`;

/** For the product's own settings, where a statement takes no parameters. A query's values never come here. */
export const literal = (text: string) => `'${text.replaceAll("'", "''")}'`;

/** The values of one statement. They travel as text, which loses no digits. */
export class Parameters {
  readonly values: string[] = [];
  readonly #placeholders = new Map<string, string>();

  /** An equal value gets the same placeholder, so that equal expressions are equal text. */
  add(value: string | number | boolean, type: string): string {
    const key = `${type} ${value}`;
    const placeholder = this.#placeholders.get(key) ?? `CAST($${this.values.push(String(value))} AS ${type})`;
    this.#placeholders.set(key, placeholder);
    return placeholder;
  }
}
