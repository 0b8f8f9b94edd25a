import { OrielError } from "@oriel/app-kit";
import { type ActionContext, defineAction } from "@oriel/app-kit/actions";
import { z } from "zod";
import { unknownId } from "../../model/apply-edit.ts";
import { activeFiltersSchema, type Dashboard, idSchema, MAX_WIDGETS, type Widget } from "../../model/dashboard.ts";
import { newWidgetSchema } from "../../model/edit.ts";
import { filtersFor } from "../../model/filters.ts";
import { sortSchema } from "../../model/query.ts";
import { csvName, toCsv } from "../widgets/csv.ts";
import { runCharts } from "../widgets/top-groups.ts";
import { readWidgets } from "../widgets/widget-data.ts";
import { AS_CHART } from "../widgets/widget-plan.ts";
import { dashboardId, type Services } from "./services.ts";

// The caller sends the filters that it shows, so rows need not wait until those are stored.
const filtered = z.strictObject({ dashboardId, filters: activeFiltersSchema.optional() });

function widgetOf({ widgets }: Dashboard, id: string): Widget {
  const widget = widgets.find((candidate) => candidate.id === id);
  if (!widget) throw unknownId(id, widgets);
  return widget;
}

export function widgetActions(services: Services) {
  const { dashboards, engine, checks, limits } = services;

  async function open(input: z.infer<typeof filtered>, { user }: ActionContext): Promise<Dashboard> {
    const dashboard = await dashboards.get(user, input.dashboardId);
    return { ...dashboard, filters: input.filters ?? dashboard.filters };
  }

  return {
    canvas_query_data: defineAction({
      title: "Read widgets' rows",
      description: "Gives the data of a dashboard's widgets under the given filters, or under the stored ones.",
      input: filtered.extend({
        widgets: z
          .array(
            z.strictObject({ id: idSchema, sort: sortSchema.optional(), page: z.int().min(0).max(1e9).optional() }),
          )
          .max(MAX_WIDGETS)
          .optional(),
        draft: newWidgetSchema.optional().describe("Previews this widget instead, and stores nothing"),
        brush: idSchema
          .optional()
          .describe("The widget whose filter is being dragged, which makes its next steps faster"),
      }),
      audience: ["app"],
      effect: "read",
      async run({ draft, widgets, brush, ...input }, context) {
        const dashboard = await open(input, context);
        if (draft) checks.widget(draft);
        const shown = draft ? [{ ...draft, layout: { x: 0, y: 0, w: 1, h: 1 } }] : dashboard.widgets;
        // A widget that has just been removed is left out. The revision tells the caller why.
        const wanted = shown.flatMap((widget) => {
          const { sort, page, id } = widgets?.find((asked) => asked.id === widget.id) ?? {};
          return id || !widgets ? [{ widget, sort, page }] : [];
        });
        const { revision, filterRevision, dataVersion } = dashboard;
        return {
          revision,
          filterRevision,
          dataVersion,
          widgets: await readWidgets(services, dashboard, wanted, context, brush),
        };
      },
    }),

    canvas_export: defineAction({
      title: "Export a widget",
      description: "Gives all the rows of a widget as CSV.",
      input: filtered.extend({ widgetId: idSchema, sort: sortSchema.optional() }),
      audience: ["app"],
      effect: "read",
      async run({ widgetId, sort, ...input }, context) {
        const dashboard = await open(input, context);
        const widget = widgetOf(dashboard, widgetId);
        if (!widget.query) throw new OrielError("invalid_input", `The widget "${widgetId}" has no data to export.`);
        const request = {
          query: widget.query,
          context: filtersFor(widget, dashboard, dashboard.filters),
          order: sort,
          ...(widget.type !== "table" && AS_CHART),
          maxRows: limits.exportRows,
        };
        const [answer] = await runCharts(engine, [request], context);
        if (answer?.status !== "fulfilled") throw answer?.reason;
        const table = answer.value;
        const file = { name: csvName(widget.title ?? widget.id), mimeType: "text/csv", text: toCsv(table) };
        return { file, rows: table.rows.length, truncated: table.truncated };
      },
    }),
  };
}
