import type { Logger } from "@oriel/app-kit";
import type { ActionContext } from "@oriel/app-kit/actions";
import { publicError } from "@oriel/app-kit/internal";
import type { Dashboard, Widget } from "../../model/dashboard.ts";
import type { TableView, WidgetResult } from "../../model/data.ts";
import { filtersFor } from "../../model/filters.ts";
import type { DataEngine } from "../data/engine.ts";
import { runCharts } from "./top-groups.ts";
import { planWidget } from "./widget-plan.ts";

export interface WidgetSources {
  engine: DataEngine;
  limits: { rows: number };
  logger: Logger;
}

/** Answers the widgets in one batch, so that they share work. Each fails alone. */
export async function readWidgets(
  { engine, limits, logger }: WidgetSources,
  dashboard: Dashboard,
  wanted: ReadonlyArray<TableView & { widget: Widget }>,
  caller: ActionContext,
  brushedId?: string,
): Promise<WidgetResult[]> {
  const query = dashboard.widgets.find(({ id }) => id === brushedId)?.query;
  const where = dashboard.filters.find(({ source }) => source === brushedId)?.where;
  const brush = query && where && { query, where };
  const plans = wanted.map(({ widget, ...view }) => {
    const context = filtersFor(widget, dashboard, dashboard.filters);
    return { id: widget.id, ...planWidget(widget, view, { context, brush, maxRows: limits.rows }) };
  });
  const requests = plans.flatMap((plan) => plan.requests);
  const answers = await runCharts(engine, requests, caller);
  caller.signal.throwIfAborted();
  return plans.map(({ id, requests: own, assemble }) => {
    const settled = answers.splice(0, own.length);
    const failure = settled.find((answer) => answer.status === "rejected");
    if (!failure) return { id, data: assemble(settled.flatMap((answer) => ("value" in answer ? [answer.value] : []))) };
    const { code, message } = publicError(failure.reason, logger, `The query of widget "${id}"`);
    return { id, error: { code, message } };
  });
}
