import type { ActionContext } from "@oriel/app-kit/actions";
import type { Table } from "../../model/data.ts";
import { filterOfValue } from "../../model/marks.ts";
import { dimensionName } from "../../model/names.ts";
import type { Filter } from "../../model/query.ts";
import type { DataEngine, QueryRequest } from "../data/engine.ts";
import { runAll } from "../data/run-all.ts";

export interface ChartRequest extends QueryRequest {
  /** The query's `limit` counts values of the first dimension. Counting rows would drop parts of a stacked bar. */
  limitsGroups?: boolean;
}

const isRanked = ({ limitsGroups, query }: ChartRequest) =>
  limitsGroups && query.limit !== undefined && query.dimensions?.length === 2;

/** A filter that keeps at least the rows of these groups. */
function filterOfGroups({ columns: [column], rows }: Table): Filter[] {
  const values = rows.map(([value = null]) => value);
  if (!column) return [];
  if (!column.grain && !column.bin) return [{ ...filterOfValue(column, null), in: values }];
  if (values.includes(null) || values.length === 0) return [];
  const ordered = values.toSorted((a, b) => (column.bin ? Number(a) - Number(b) : String(a).localeCompare(String(b))));
  return [{ ...filterOfValue(column, ordered[0] ?? null), lt: filterOfValue(column, ordered.at(-1) ?? null).lt }];
}

async function runRanked(engine: DataEngine, request: QueryRequest, context: ActionContext): Promise<Table> {
  const { limit, sort = [], ...whole } = request.query;
  const [first, series] = whole.dimensions ?? [];
  const isOfSeries = ({ by }: { by: string }) => series && by === dimensionName(series);
  const ranking = { ...whole, dimensions: first && [first], sort: sort.filter((key) => !isOfSeries(key)), limit };
  const [groups] = await runAll(engine, [{ ...request, query: ranking }], context);
  const narrowed = [...(request.context ?? []), ...filterOfGroups(groups)];
  // The groups change as a brush moves, so subtotals of these would serve only one step.
  const [cells] = await runAll(engine, [{ ...request, query: whole, context: narrowed, brush: undefined }], context);

  const ranks = new Map(groups.rows.map(([value], rank) => [value, rank]));
  const rows = cells.rows.filter(([value]) => ranks.has(value));
  rows.sort(([a], [b]) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0));
  return { ...cells, rows, truncated: cells.truncated || groups.truncated };
}

/** Like the engine's `run`, for requests that may limit groups. The others still share their work. */
export async function runCharts(
  engine: DataEngine,
  requests: readonly ChartRequest[],
  context: ActionContext,
): Promise<PromiseSettledResult<Table>[]> {
  const others = requests.filter((request) => !isRanked(request));
  const [plain, ranked] = await Promise.all([
    engine.run(context.user, others, context.signal),
    Promise.allSettled(requests.filter(isRanked).map((request) => runRanked(engine, request, context))),
  ]);
  return requests.flatMap((request) => (isRanked(request) ? ranked : plain).splice(0, 1));
}
