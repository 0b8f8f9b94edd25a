import { z } from "zod";
import { GRID_COLUMNS } from "./layout.ts";
import { filtersSchema, querySchema } from "./query.ts";

export const MAX_WIDGETS = 100;
export const MAX_VARIABLES = 30;

export const idSchema = z
  .string()
  .regex(/^[a-zA-Z][\w-]{0,39}$/, "must start with a letter, and have up to 40 letters, digits, - and _");

const title = z.string().max(200);
const name = z.string().min(1).max(200);

export const layoutSchema = z
  .strictObject({
    x: z
      .int()
      .min(0)
      .max(GRID_COLUMNS - 1),
    y: z.int().min(0).max(10_000),
    w: z.int().min(1).max(GRID_COLUMNS),
    h: z.int().min(1).max(30),
  })
  .describe(`A grid of ${GRID_COLUMNS} columns, with rows of about 50 px. Widgets float up and never overlap`);

export const builtInOptionsSchema = z.strictObject({
  stacked: z.boolean().optional().describe("bar, area. Bars with a series are grouped without it"),
  horizontal: z.boolean().optional().describe("bar"),
  compare: z
    .enum(["complete", "latest", "none"])
    .optional()
    .describe("kpi: compares the last complete bucket (default), or the latest, with the one before"),
  good: z.enum(["up", "down"]).optional().describe("kpi: the direction that is good news"),
  pageSize: z.int().min(1).max(200).optional().describe("table"),
});

/** Zod writes `{}` for this, which the Inspector reports as not portable between models. */
export const ANY_OTHER_FIELDS = { additionalProperties: true };

export const widgetSchema = z.strictObject({
  id: idSchema,
  type: name,
  title: title.optional(),
  description: z.string().max(1000).optional(),
  query: querySchema.optional(),
  text: z.string().max(10_000).optional().describe("Markdown, for a text widget"),
  // Loose, because a product's own widget has options of its own.
  options: builtInOptionsSchema.loose().meta(ANY_OTHER_FIELDS).optional(),
  layout: layoutSchema,
});

const target = { dataset: name, column: name };

export const variableSchema = z.strictObject({
  id: idSchema,
  type: z.enum(["select", "multiSelect", "dateRange", "numberRange"]),
  label: title.optional(),
  ...target,
  also: z
    .array(z.strictObject(target))
    .max(20)
    .optional()
    .describe("The matching column of each other dataset to filter"),
});

const activeFilterSchema = z.strictObject({
  source: idSchema.describe("A variable's id; or a widget's id, which filters the other widgets as a click on it does"),
  where: filtersSchema.describe("Empty to clear. A variable takes one filter on its column: `in`, or `gte` and `lte`"),
});

export const activeFiltersSchema = z.array(activeFilterSchema).max(MAX_WIDGETS + MAX_VARIABLES);

export type Layout = z.infer<typeof layoutSchema>;
export type Widget = z.infer<typeof widgetSchema>;
export type Variable = z.infer<typeof variableSchema>;
export type ActiveFilter = z.infer<typeof activeFilterSchema>;

/** What a revision holds. Widgets are in reading order, and share one set of ids with the variables. */
export interface DashboardContent {
  title: string;
  description?: string;
  archived?: boolean;
  widgets: Widget[];
  variables: Variable[];
}

export const versionSchema = z.object({ revision: z.int(), filterRevision: z.int(), dataVersion: z.string() });

/** Filters and data are counted apart from edits, so that a click never makes an edit stale or enters the undo list. */
export type Version = z.infer<typeof versionSchema>;

export interface Dashboard extends DashboardContent, Version {
  id: string;
  filters: ActiveFilter[];
  canUndo: boolean;
  canRedo: boolean;
  /** Its page in the product. */
  url?: string;
}
