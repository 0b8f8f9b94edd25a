import { type Logger, OrielError, type User } from "@oriel/app-kit";
import { messageOf } from "@oriel/app-kit/internal";
import type { Dataset, Table } from "../../model/data.ts";
import { Answers, type ResultCache } from "./answers.ts";
import { type Budget, untilAborted } from "./budget.ts";
import type { DatasetConfig } from "./config.ts";
import type { QueryRequest } from "./engine.ts";
import { humanise } from "./query/labels.ts";
import { planOf } from "./query/plan.ts";
import { ScopeError, scopeConditions, scopeFilters } from "./scope.ts";
import type { Databases } from "./sources/databases.ts";
import { configOf, invalidDataset, newId, type Source } from "./sources/source.ts";
import { type OnStatement, StatementBatch } from "./statement-batch.ts";

/** What all datasets of one engine share. */
export interface Shared {
  databases: Databases;
  cache: ResultCache;
  timeoutMs: number;
  logger: Logger;
  closing: AbortSignal;
  onChange(dataset: string): void;
  onStatement?: OnStatement;
}

export interface OpenDataset {
  readonly description: Dataset;
  readonly version: string;
  /** One outcome for each request. */
  run(user: User, requests: readonly QueryRequest[], budget: Budget): Promise<PromiseSettledResult<Table>[]>;
  refresh(): Promise<void>;
  close(): void;
}

function describe(name: string, config: DatasetConfig, source: Source): Dataset {
  const { title = humanise(name), description, timeZone = "UTC" } = config;
  const types = source.types();
  const columns = (config.columns ? Object.keys(config.columns) : [...types.keys()]).map((column) => {
    const declared = configOf(config.columns, column);
    const { type = "string", format } = types.get(column) ?? {};
    return { name: column, ...(format && { format }), ...declared, type, label: declared?.label ?? humanise(column) };
  });
  return { name, title, ...(description && { description }), timeZone, columns };
}

export async function openDataset(name: string, config: DatasetConfig, shared: Shared): Promise<OpenDataset> {
  const { logger, cache, timeoutMs, closing } = shared;
  const { timeZone = "UTC" } = config;

  function refuse(cause: unknown): never {
    throw invalidDataset(name, cause);
  }

  function changed(): void {
    description = describe(name, config, source);
    version = newId();
    shared.onChange(name);
  }

  const context = { name, timeZone, timeoutMs, logger, closing, changed };
  const source = await shared.databases.openSource(config, context).catch(refuse);
  let description = describe(name, config, source);
  let version = newId();

  /** A database's own message can quote hidden columns and other users' values, so it goes to the log alone. */
  function explain(error: unknown, { signal }: Budget): unknown {
    if (OrielError.isInstance(error) || (signal.aborted && error === signal.reason)) return error;
    const isScope = error instanceof ScopeError;
    const what = isScope ? `The row scope of "${name}" failed, so it gives no rows.` : `Reading "${name}" failed.`;
    logger.error(`${what} ${messageOf(error)}`, { error });
    const code = isScope ? "scope_failed" : "query_failed";
    return new OrielError(code, `${what} The server's log has the cause.`, { status: 502 });
  }

  async function run(user: User, requests: readonly QueryRequest[], budget: Budget) {
    const { signal } = budget;
    signal.throwIfAborted();
    const filters = await untilAborted(signal, scopeFilters(config.scope, user));
    const scopeColumns = [...new Set(filters.map(({ column }) => column))];
    // Taken in the same turn as the rows, since a changed file may have other columns.
    const schema = description;
    return source.read({ user, scopeColumns, signal }, (snapshot) => {
      const scope = scopeConditions(filters, snapshot.relation, name, timeZone);
      const batch = new StatementBatch(snapshot, budget, shared.onStatement);
      const answers = new Answers({ schema, snapshot, scope, batch, cache });
      const tables = requests.map(async (request) => answers.table(planOf(schema, request)));
      return Promise.allSettled(tables.map((table) => table.catch((error) => Promise.reject(explain(error, budget)))));
    });
  }

  return {
    get description() {
      return description;
    },
    get version() {
      return version;
    },
    run: (user, requests, budget) =>
      run(user, requests, budget).catch((error) => {
        const reason = explain(error, budget);
        return requests.map(() => ({ status: "rejected", reason }));
      }),
    refresh: () => source.refresh().catch(refuse),
    close: () => source.close(),
  };
}
