import { callable, parseInput, refuseUnsetDatabase } from "@oriel/app-kit/internal";
import { retentionDaysSchema } from "@oriel/app-kit/internal/operate";
import { type ServingOptions, servingOptions, viewSchema } from "@oriel/app-kit/server";
import { z } from "zod";
import { idSchema } from "../model/dashboard.ts";
import { WIDGET_TYPES } from "../model/widget-types.ts";
import type { CustomWidget } from "./dashboards/checks.ts";
import { type DatasetConfig, datasetsSchema } from "./data/index.ts";

/** The default `basePath` is `"/api/canvas"`. */
export interface CanvasServerOptions extends ServingOptions {
  /** What hosts and the connect page call it. The default is "Dashboards". */
  title?: string;
  description?: string;
  /** What can be queried, by the name that queries use. */
  datasets: Record<string, DatasetConfig>;
  /** The product's own widget types. Their components go to `Canvas` under the same names. */
  widgets?: Record<string, CustomWidget>;
  /** The full address of a dashboard's page, for "Open in the product". */
  urlOf?(dashboardId: string): string;
  /** Deletes archived dashboards that have not been changed for this many days. By default they stay. */
  retentionDays?: number;
  viewer?: {
    /** A folder with your own `viewer.js` and `viewer.css`, built around `mountViewer`. */
    directory?: string;
    /** The public address of `<basePath>/viewer`, or of a copy of the two files. The page is then a shell that loads them. */
    assetsUrl?: string;
    /** The origin that ChatGPT's directory asks for, sent as `openai/widgetDomain`. */
    widgetDomain?: string;
  };
  limits?: {
    /** The most rows for one widget. The default is 5,000. */
    rows?: number;
    /** The most rows in a CSV file. The default is 100,000. */
    exportRows?: number;
    /** How long a query may run. The default is 15,000. */
    timeoutMs?: number;
  };
}

const count = z.int().positive();

const optionsSchema = z.strictObject({
  ...servingOptions("/api/canvas"),
  title: z.string().min(1).default("Dashboards"),
  description: z.string().min(1).default("Ask about your data, and get dashboards that you can filter and edit."),
  datasets: datasetsSchema,
  widgets: z
    .record(
      idSchema.refine((type) => !WIDGET_TYPES.has(type), "is the name of a built-in widget"),
      z.strictObject({
        description: z.string().min(1),
        options: z.custom<z.ZodType>((value) => value instanceof z.ZodType, "must be a zod schema").optional(),
      }),
    )
    .default({}),
  urlOf: callable<(dashboardId: string) => string>("a function that returns a dashboard's address").optional(),
  retentionDays: retentionDaysSchema,
  viewer: viewSchema.pick({ directory: true, assetsUrl: true, widgetDomain: true }).default({}),
  limits: z
    .strictObject({
      rows: count.default(5000),
      exportRows: count.default(100_000),
      timeoutMs: count.max(86_400_000).default(15_000),
    })
    .prefault({}),
});

export function parseOptions(options: CanvasServerOptions) {
  refuseUnsetDatabase(options);
  return parseInput(optionsSchema, options, { code: "invalid_option", subject: "options for createCanvasServer" });
}
