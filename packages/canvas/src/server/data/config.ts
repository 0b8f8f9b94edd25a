import type { User } from "@oriel/app-kit";
import { callable } from "@oriel/app-kit/internal";
import type { Pool } from "pg";
import { z } from "zod";
import type { ColumnType } from "../../model/data.ts";
import { type Filter, type Format, formatSchema } from "../../model/query.ts";
import { columnTypeSchema, type ReadingOptions, type Reporter, readingShape } from "./reading/options.ts";
import { isTimeZone } from "./values/times.ts";

export interface ColumnConfig {
  /** The default is the source's own type. */
  type?: ColumnType;
  /** The default is made from the name: `dep_delay` becomes "Dep delay". */
  label?: string;
  /** Tells the model what the column means. */
  description?: string;
  format?: Format;
}

type Awaitable<T> = T | Promise<T>;
export type ScopeFunction = (context: { user: User }) => Awaitable<readonly Filter[] | "all">;
export type RowsFunction = (context: { user: User; signal: AbortSignal }) => Awaitable<readonly object[]>;

/** What the canvas needs of a `pg` Pool. */
export type PostgresPool = Pick<Pool, "connect" | "query">;

interface CommonConfig {
  title?: string;
  /** Tells the model what a row is. */
  description?: string;
  /** The IANA zone in which times are read, bucketed and shown. The default is `"UTC"`. */
  timeZone?: string;
  /** When given, only these columns can be queried or seen. */
  columns?: Record<string, ColumnConfig>;
  /**
   * The rows that a user may see: filters, which may name columns left out of `columns`, or `"all"`. Anything else
   * gives an error and no rows.
   */
  scope?: ScopeFunction;
}

export interface FileConfig extends CommonConfig, ReadingOptions {
  /** A Parquet, CSV, TSV, JSON or JSON Lines file. It is held in memory, and read again when it changes. */
  file: string;
  reporter?: Reporter;
}

export interface PostgresConfig extends CommonConfig {
  /** A connection string, or the product's own `pg` Pool, which is left open. */
  postgres: string | PostgresPool;
  /** A table or view, as `"orders"` or `"sales.orders"`. */
  table: string;
  /** How long answers are kept, and how often open dashboards ask again. The default is 60. */
  refreshSeconds?: number;
}

export interface FunctionConfig extends CommonConfig {
  /** Gives one user's rows, as objects. They are never shared with another user. */
  rows: RowsFunction;
  columns: Record<string, ColumnConfig & { type: ColumnType }>;
  /** How long a user's rows are kept, and how often open dashboards ask again. The default is 60. */
  refreshSeconds?: number;
}

/** Something that can be queried. It has exactly one source: `file`, `postgres` or `rows`. */
export type DatasetConfig = FileConfig | PostgresConfig | FunctionConfig;

const name = z.string().min(1).max(200);

const isPool = (value: unknown) =>
  typeof value === "object" && value !== null && "connect" in value && "totalCount" in value;

const columnSchema = z.strictObject({
  type: columnTypeSchema.optional(),
  label: name.optional(),
  description: z.string().optional(),
  format: formatSchema.optional(),
});

const datasetSchema = z
  .strictObject({
    title: name,
    description: z.string(),
    timeZone: z.string().refine(isTimeZone, 'must be "UTC" or a zone such as "America/New_York"'),
    columns: z.record(name, columnSchema).refine((all) => Object.keys(all).length > 0, "must name a column"),
    scope: callable<ScopeFunction>('a function that returns filters or "all"'),
    file: z.string().min(1),
    ...readingShape,
    postgres: z.custom<string | PostgresPool>(
      (value) => (typeof value === "string" ? value !== "" : isPool(value)),
      "must be a connection string or a pg Pool",
    ),
    table: z.string().regex(/^[^.]+(\.[^.]+)?$/, 'must be a name such as "orders" or "sales.orders"'),
    rows: callable<RowsFunction>("a function that returns an array of rows"),
    refreshSeconds: z.number().positive().max(604_800),
  })
  .partial()
  .superRefine(({ file, postgres, table, rows, columns, refreshSeconds, ...rest }, context) => {
    const refuse = (message: string, ...path: string[]) => context.addIssue({ code: "custom", message, path });
    if ([file, postgres, rows].filter(Boolean).length !== 1) {
      return refuse("needs exactly one of file, postgres and rows");
    }
    if (!postgres !== !table) refuse(table ? "goes only with postgres" : "is needed with postgres", "table");
    if (file && refreshSeconds) refuse("is not for a file, which is read again when it changes", "refreshSeconds");
    for (const [option, value] of Object.entries(rest)) {
      if (!file && value !== undefined && option in readingShape) refuse("goes only with file", option);
    }
    if (!rows) return;
    if (!columns) refuse("is needed with rows, and gives each column's type", "columns");
    for (const [column, { type }] of Object.entries(columns ?? {})) {
      if (!type) refuse("is needed with rows", "columns", column, "type");
    }
  })
  .transform((config) => config as DatasetConfig);

export const datasetsSchema = z
  .record(name, datasetSchema)
  .refine((all) => Object.keys(all).length > 0, "must have at least one dataset");
