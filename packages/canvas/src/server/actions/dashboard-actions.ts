import { OrielError } from "@oriel/app-kit";
import { defineAction } from "@oriel/app-kit/actions";
import { z } from "zod";
import { unknownId } from "../../model/apply-edit.ts";
import { activeFiltersSchema, type Dashboard, idSchema, versionSchema } from "../../model/dashboard.ts";
import { describeHeading, outline } from "../../model/describe.ts";
import { editSchema } from "../../model/edit.ts";
import { WIDGET_TYPES } from "../../model/widget-types.ts";
import { dashboardId, LISTED, missingDatasets, type Services } from "./services.ts";

const receipt = (dashboard: Dashboard) => ({
  dashboardId: dashboard.id,
  revision: dashboard.revision,
  text: outline(dashboard),
});

function widgetGuide({ customWidgets }: Services): string {
  const builtIn = [...WIDGET_TYPES].map(([type, { needs, size }]) => `- ${type} (${size.w}x${size.h}): ${needs}`);
  const own = Object.entries(customWidgets).map(([type, { description, options }]) => {
    const schema = options && JSON.stringify(z.toJSONSchema(options, { io: "input", unrepresentable: "any" }));
    return `- ${type}: ${description}${schema ? ` Its options: ${schema}` : ""}`;
  });
  return ["The widget types, their default sizes and their queries:", ...builtIn, ...own].join("\n");
}

export function dashboardActions(services: Services) {
  const { dashboards } = services;
  const { title, description, add, variables, filters } = editSchema.shape;
  return {
    canvas_list: defineAction({
      title: "List dashboards",
      description: "Lists the user's dashboards, the most recently used first.",
      input: z.strictObject({
        search: z.string().max(200).optional().describe("A part of the title"),
        archived: z.boolean().optional().describe("Lists the archived ones instead"),
      }),
      audience: ["model", "app"],
      effect: "read",
      async run({ search = "", archived }, { user }) {
        const all = await dashboards.list(user, { archived });
        const found = all.filter((summary) => summary.title.toLowerCase().includes(search.toLowerCase()));
        const listed = await Promise.all(
          found.slice(0, LISTED).map(async (summary) => {
            const missing = missingDatasets(services, await dashboards.get(user, summary.id));
            return { ...summary, ...(missing.length > 0 && { missing }) };
          }),
        );
        const lines = listed.map(
          (one) =>
            `- ${one.id}: ${JSON.stringify(one.title)}, revision ${one.revision}, ${one.widgetCount} widgets${one.missing ? `; its data is not loaded: ${one.missing.join(", ")}` : ""}`,
        );
        if (found.length > LISTED) lines.push(`(Cut: ${LISTED} of ${found.length}. Narrow it with \`search\`.)`);
        return { dashboards: listed, total: found.length, text: lines.join("\n") || "There are no such dashboards." };
      },
    }),

    canvas_outline: defineAction({
      title: "Read a dashboard's outline",
      description: "Gives a dashboard's revision, a line for each widget and variable, and its active filters.",
      input: z.strictObject({
        dashboardId,
        widgetIds: z
          .array(idSchema)
          .max(20)
          .optional()
          .describe("Gives the full definitions of these widgets or variables instead"),
        revision: z.int().min(1).optional().describe("Reads an earlier revision"),
      }),
      audience: ["model"],
      effect: "read",
      async run(input, { user }) {
        const dashboard = await dashboards.get(user, input.dashboardId, input.revision);
        if (!input.widgetIds?.length) return receipt(dashboard);
        const definitions = input.widgetIds.map((id) => {
          const all = [...dashboard.widgets, ...dashboard.variables];
          const item = all.find((candidate) => candidate.id === id);
          if (!item) throw unknownId(id, all, "widget or variable");
          return JSON.stringify(item);
        });
        return { ...receipt(dashboard), text: [describeHeading(dashboard), ...definitions].join("\n") };
      },
    }),

    canvas_create: defineAction({
      title: "Create a dashboard",
      description: `Creates a whole dashboard in one call. Read canvas_describe_data first, and call show_canvas afterwards to let the user see it. Widgets of one dataset filter each other when clicked, with no wiring. Variables are the filter controls above them.\n${widgetGuide(services)}`,
      input: z.strictObject({ title: title.unwrap(), description, widgets: add, variables, filters }),
      audience: ["model", "app"],
      effect: "write",
      run: async ({ widgets, ...edit }, { user }) => receipt(await dashboards.create(user, { ...edit, add: widgets })),
    }),

    canvas_edit: defineAction({
      title: "Edit a dashboard",
      description:
        "Changes a dashboard by widget id, in one batch that applies whole or not at all and, apart from `filters`, is one step to undo. An open dashboard updates by itself, so do not show it again. Widgets are as in canvas_create.",
      input: z.strictObject({
        dashboardId,
        revision: z.int().describe("The revision that you last saw. If it is stale, you get the current outline"),
        ...editSchema.shape,
        editId: idSchema.optional().describe("Only for the dashboard's own view"),
      }),
      audience: ["model", "app"],
      effect: "write",
      async run({ dashboardId: id, revision, editId, ...edit }, { user }) {
        if (Object.keys(edit).length === 0) {
          const fields = Object.keys(editSchema.shape).join(", ");
          throw new OrielError("invalid_edit", `The edit is empty. Give any of: ${fields}.`);
        }
        return receipt(await dashboards.edit(user, id, revision, edit, editId));
      },
    }),

    canvas_get: defineAction({
      title: "Read a dashboard",
      description: "Gives the whole dashboard, or null when it is still at the version that the caller knows.",
      input: z.strictObject({ dashboardId, known: versionSchema.optional() }),
      audience: ["app"],
      effect: "read",
      async run({ dashboardId: id, known }, { user }) {
        const dashboard = await dashboards.get(user, id);
        const isKnown = versionSchema.keyof().options.every((key) => dashboard[key] === known?.[key]);
        return { dashboard: isKnown ? null : dashboard };
      },
    }),

    canvas_set_variables: defineAction({
      title: "Filter a dashboard",
      description: "Stores the value of each variable named, and what is selected in each widget named.",
      input: z.strictObject({ dashboardId, filters: activeFiltersSchema }),
      audience: ["app"],
      effect: "write",
      async run(input, { user }) {
        const dashboard = await dashboards.setFilters(user, input.dashboardId, input.filters);
        return { filterRevision: dashboard.filterRevision, filters: dashboard.filters };
      },
    }),
  };
}
