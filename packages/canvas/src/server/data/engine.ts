import type { User } from "@oriel/app-kit";
import type { Dataset, ResultColumn, Table } from "../../model/data.ts";
import type { Filter, Query, Sort } from "../../model/query.ts";

export interface QueryRequest {
  query: Query;
  /** The dashboard's filters. They narrow the rows but not the choice of automatic bins, so an axis holds still. */
  context?: Filter[];
  /** Those of `context` that a drag across this query's chart is changing. It makes answers faster, not different. */
  brush?: { query: Query; where: Filter[] };
  /** Reorders the rows that the query's own sort and limit chose: sorting a top ten keeps the same ten. */
  order?: Sort;
  /** The most rows to return. A result that has more is `truncated`. */
  maxRows: number;
  /**
   * Makes `maxRows` a page that starts this many rows in, within the query's own `limit`. The result then has
   * `totalRows`, and is never `truncated`.
   */
  offset?: number;
  /**
   * Adds the missing buckets between the first and the last, for each series, when the first dimension has a grain
   * and the rows are in its order. Counts and sums are 0 there, and other measures null. It adds none if
   * they would not all fit in `maxRows`.
   */
  fillGaps?: boolean;
  /** Plain rows that are unsorted, unpaged and cut are an even, repeatable sample, and not the first. */
  sample?: boolean;
}

/** Answers structured queries. All of its failures that a user or a model can cause are `OrielError`s. */
export interface DataEngine {
  readonly datasets: readonly Dataset[];
  /** Throws an error that lists what would work, unless the query and the filters are valid. Reads no rows. */
  check(query: Query, context?: Filter[]): ResultColumn[];
  /** Runs the requests together, within the user's row scope. One that fails does not fail the others. */
  run(user: User, requests: readonly QueryRequest[], signal: AbortSignal): Promise<PromiseSettledResult<Table>[]>;
  /** Differs whenever the dataset's rows may have changed, also across restarts. */
  versionOf(dataset: string): string;
  /** Reads one dataset again, or all of them, and reports the change. */
  refresh(dataset?: string): Promise<void>;
  close(): Promise<void>;
}
