import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Table } from "../../model/data.ts";
import type { Query } from "../../model/query.ts";
import { automaticWidth } from "./query/bins.ts";
import type { Schema } from "./query/columns.ts";
import type { Condition } from "./query/conditions.ts";
import { withGapsFilled } from "./query/fill-gaps.ts";
import { type Key, type Plan, planOf } from "./query/plan.ts";
import type { Snapshot } from "./sources/source.ts";
import { fieldOf } from "./sql/fields.ts";
import { countsItself } from "./sql/select.ts";
import type { StatementBatch } from "./statement-batch.ts";
import { toValue } from "./values/cells.ts";

const CACHE_BYTES = 64 * 2 ** 20;

export type ResultCache = LRUCache<string, Table>;

function bytesOf({ rows, columns }: Table): number {
  let bytes = 500 + 200 * columns.length;
  for (const row of rows) {
    bytes += 48;
    for (const value of row) bytes += typeof value === "string" ? 24 + 2 * value.length : 16;
  }
  return bytes;
}

/** One large export must not push out every dashboard. */
export const createResultCache = (): ResultCache =>
  new LRUCache({ maxSize: CACHE_BYTES, maxEntrySize: CACHE_BYTES / 16, sizeCalculation: bytesOf });

export interface Reading {
  schema: Schema;
  snapshot: Snapshot;
  scope: Condition[];
  batch: StatementBatch;
  cache: ResultCache;
}

/**
 * Turns one caller's plans into tables. Every row that is read passes through `#read`, which applies the scope. Only
 * finished tables are shared with other callers, so nobody's abort or time limit can fail someone else.
 */
export class Answers {
  readonly #reading: Reading;
  readonly #prefix: string;
  readonly #started = new Map<string, Promise<Table>>();

  constructor(reading: Reading) {
    this.#reading = reading;
    this.#prefix = JSON.stringify([reading.snapshot.id, reading.scope]);
  }

  async table(plan: Plan): Promise<Table> {
    const asked = JSON.stringify({ ...plan, brush: undefined });
    const key = createHash("sha256").update(this.#prefix).update(asked).digest("base64");
    const known = this.#reading.cache.get(key) ?? this.#started.get(key);
    if (known) return known;
    const started = this.#withBins(plan).then((binned) => this.#read(binned));
    this.#started.set(key, started);
    this.#reading.cache.set(key, await started);
    return started;
  }

  async #read(plan: Plan): Promise<Table> {
    const { batch, scope, schema } = this.#reading;
    const { columns, maxRows, offset } = plan;
    const cells = await batch.rows(plan, [...scope, ...plan.filters, ...plan.context]);
    const rows = cells.slice(0, maxRows).map((row) => columns.map(({ type }, index) => toValue(row[index], type)));
    const hasMore = cells.length > maxRows;
    if (offset === undefined) return withGapsFilled(plan, { columns, rows, truncated: hasMore }, schema.timeZone);

    const isLastPage = !hasMore && (rows.length > 0 || offset === 0);
    const counted = isLastPage ? offset + rows.length : countsItself(plan) ? cells[0]?.at(-1) : undefined;
    const totalRows = Math.min(Number(counted ?? (await this.#count(plan))), plan.limit ?? Number.POSITIVE_INFINITY);
    return { columns, rows, truncated: false, totalRows };
  }

  async #count(plan: Plan): Promise<number | undefined> {
    if (plan.grouped) return (await this.table({ ...plan, offset: 0, maxRows: 1 })).totalRows;
    return Number((await this.#figures([{ op: "count" }], plan))[0]);
  }

  async #figures(measures: Query["measures"], { filters, context }: Pick<Plan, "filters" | "context">) {
    const { schema } = this.#reading;
    const plan = planOf(schema, { query: { dataset: schema.name, measures }, maxRows: 1 });
    return (await this.table({ ...plan, filters, context })).rows[0] ?? [];
  }

  async #withBins(plan: Plan): Promise<Plan> {
    const { brush } = plan;
    const keys = await this.#binned(plan.keys, plan.filters);
    const columns = plan.columns.map((one, at) => (plan.keys[at]?.bin ? { ...one, bin: Number(keys[at]?.bin) } : one));
    return {
      ...plan,
      keys,
      columns,
      brush: brush && { ...brush, keys: await this.#binned(brush.keys, brush.filters) },
    };
  }

  async #binned(given: readonly Key[], filters: Condition[]): Promise<Key[]> {
    const keys = [...given];
    for (const [index, { column, bin }] of given.entries()) {
      if (bin !== "auto") continue;
      const ends = (["min", "max"] as const).map((op) => ({ op, column }));
      const range = await this.#figures(ends, { filters, context: [] });
      const isInteger = fieldOf(this.#reading.snapshot.relation, column).scale === 0;
      keys[index] = { column, bin: automaticWidth(range, isInteger) };
    }
    return keys;
  }
}
