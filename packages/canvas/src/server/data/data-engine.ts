import { setMaxListeners } from "node:events";
import type { Logger } from "@oriel/app-kit";
import { shuttingDown } from "@oriel/app-kit/internal";
import { markFailed, traced } from "@oriel/app-kit/internal/operate";
import type { Table } from "../../model/data.ts";
import { createResultCache } from "./answers.ts";
import { withBudget } from "./budget.ts";
import type { DatasetConfig } from "./config.ts";
import type { DataEngine } from "./engine.ts";
import { invalidQuery, listOf, quoted } from "./errors.ts";
import { type OpenDataset, openDataset } from "./open-dataset.ts";
import { planOf } from "./query/plan.ts";
import { Databases } from "./sources/databases.ts";
import type { OnStatement } from "./statement-batch.ts";

export interface DataEngineOptions {
  datasets: Record<string, DatasetConfig>;
  /** For one call of `run`, with the time that it spends waiting for its turn. */
  timeoutMs: number;
  logger: Logger;
  onChange(dataset: string): void;
  onStatement?: OnStatement;
}

/** Queries of one dataset share their statements, and so one span. */
function tracedQueries(
  dataset: string,
  count: number,
  signal: AbortSignal | undefined,
  run: () => Promise<PromiseSettledResult<Table>[]>,
) {
  const attributes = { "oriel.dataset.name": dataset, "oriel.query.count": count };
  return traced(`query ${dataset}`, { attributes, signal }, async (span) => {
    const outcomes = await run();
    const failure = outcomes.find((outcome) => outcome.status === "rejected");
    if (failure && !signal?.aborted) markFailed(span, failure.reason);
    return outcomes;
  });
}

/** Opens every dataset, or throws an error that names one that is wrong. */
export async function openDataEngine({ datasets: configs, ...options }: DataEngineOptions): Promise<DataEngine> {
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const shared = { ...options, databases: new Databases(), cache: createResultCache(), closing: closing.signal };
  const opened = await Promise.allSettled(
    Object.entries(configs).map(([name, config]) => openDataset(name, config, shared)),
  );
  const all = opened.flatMap((outcome) => (outcome.status === "fulfilled" ? [outcome.value] : []));
  const byName = new Map(all.map((dataset) => [dataset.description.name, dataset]));
  let closed: Promise<void> | undefined;

  function close(): Promise<void> {
    closing.abort(shuttingDown());
    for (const dataset of all) dataset.close();
    closed ??= shared.databases.close();
    return closed;
  }

  const failure = opened.find((outcome) => outcome.status === "rejected");
  if (failure) {
    await close();
    throw failure.reason;
  }

  const unknown = (name: string) =>
    invalidQuery(`There is no dataset ${quoted(name)}. The datasets are: ${listOf(byName.keys())}.`);

  function datasetOf(name: string): OpenDataset {
    const dataset = byName.get(name);
    if (!dataset) throw unknown(name);
    return dataset;
  }

  return {
    get datasets() {
      return all.map(({ description }) => description);
    },
    check: (query, context) => planOf(datasetOf(query.dataset).description, { query, context, maxRows: 1 }).columns,
    run: (user, requests, signal) =>
      withBudget(options.timeoutMs, [signal, closing.signal], async (budget) => {
        const outcomes = new Map<string, PromiseSettledResult<Table>[] | undefined>();
        const names = new Set(requests.map(({ query }) => query.dataset));
        await Promise.all(
          [...names].map(async (name) => {
            const own = requests.filter(({ query }) => query.dataset === name);
            const dataset = byName.get(name);
            if (dataset)
              outcomes.set(name, await tracedQueries(name, own.length, signal, () => dataset.run(user, own, budget)));
          }),
        );
        return requests.map(
          ({ query }) => outcomes.get(query.dataset)?.shift() ?? { status: "rejected", reason: unknown(query.dataset) },
        );
      }),
    // A stored dashboard may name a dataset that is gone. Its widgets say so, and the rest of it works.
    versionOf: (name) => byName.get(name)?.version ?? "",
    async refresh(name) {
      await Promise.all((name === undefined ? all : [datasetOf(name)]).map((dataset) => dataset.refresh()));
    },
    close,
  };
}
