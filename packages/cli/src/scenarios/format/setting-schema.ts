import { editSchema, readingShape } from "@oriel/canvas/internal";
import { z } from "zod";
import { countOf, oneOrMore, shorthand } from "./schema-parts.ts";

/** What a scenario brings of its author's own: servers, data and a dashboard. */

const VARIABLE = /\$\{(\w+)\}/g;

/** A secret or a port stays out of the file. */
const withVariables = shorthand(String, z.string(), { type: "number" }).transform((value, context) =>
  value.replace(VARIABLE, (written, name) => {
    const found = process.env[name];
    if (found === undefined) context.addIssue(`The environment variable ${name} is not set.`);
    return found ?? written;
  }),
);

const url = withVariables.pipe(
  z.url({ protocol: /^https?$/, error: "Give an address that starts with http:// or https://." }),
);
const strings = z.record(z.string(), withVariables).optional();
const headers = strings.describe(`Sent with each request. \${NAME} stands for an environment variable.`);
const STRING = { type: "string" };

const server = z
  .strictObject({
    url: url.optional().describe("The address of a server that is running, such as http://localhost:3001/mcp."),
    headers,
    command: withVariables.optional().describe("The program that serves MCP over stdio. Each run starts it afresh."),
    args: z.array(withVariables).optional().describe("The command's arguments. It runs in this file's folder."),
    env: strings.describe("The command's variables, besides PATH and HOME."),
    trust: z.boolean().optional().describe("Its tools run without asking the person."),
    allow: z
      .strictObject({
        eval: z.boolean().describe("Allows eval and new Function."),
        workers: z.boolean().describe("Allows workers."),
        wasm: z.boolean().describe("Allows WebAssembly."),
      })
      .partial()
      .optional()
      .describe("Loosens the sandbox of its apps."),
  })
  .refine(
    (one) => countOf(one, ["url", "command"]) === 1 && !countOf(one, one.url ? ["args", "env"] : ["headers"]),
    "Give url and any headers, or command and any args and env.",
  );

const { decimal, dateOrder, types, missing, headerLine, totals, encoding } = readingShape;
const source = z
  .strictObject({
    decimal: decimal.describe("The decimal mark in numbers such as 1.234."),
    dateOrder: dateOrder.describe("The order of dates such as 03/04/2026."),
    types: types.describe("Types by column name."),
    missing: missing.describe("More words that stand for a missing value."),
    headerLine: headerLine.describe("The line that names the columns."),
    totals: totals.describe('What to do with rows labelled "Total".'),
    encoding: encoding.describe("Of a CSV file, such as windows-1252."),
  })
  .partial()
  .extend({
    file: withVariables.describe("A file's path from this file's folder, or postgres://host/database#table."),
  });

const { title, description, add, variables, filters } = editSchema.shape;
const dashboard = z.strictObject({
  copy: withVariables.optional().describe("The title or id of one of the product's dashboards."),
  title: title.describe("The dashboard's title."),
  description: description.describe("Shown under the title."),
  widgets: add.describe("Its widgets, as in canvas_create."),
  variables: variables.describe("The filters above them."),
  filters: filters.describe("What it is filtered by at the start."),
});

export const setting = {
  servers: z
    .record(
      z.string(),
      shorthand((address) => ({ url: address }), server, STRING),
    )
    .default({})
    .describe("Your MCP servers by id, each an address or its settings. The model calls their tools as <id>__<tool>."),
  data: oneOrMore(shorthand((file) => ({ file }), source, STRING))
    .optional()
    .describe("Your data in place of the sample flights: a file, or a list. A dataset is named after its file."),
  canvas: shorthand(
    (address) => ({ url: address }),
    z.strictObject({ url: url.describe("Its base path, such as http://localhost:3000/api/canvas."), headers }),
    STRING,
  )
    .optional()
    .describe("The canvas server of your running product, in place of the lab's."),
  dashboard: shorthand(
    (copy) => ({ copy }),
    dashboard.refine(
      (one) => (one.copy ? countOf(one) === 1 : countOf(one, ["title", "widgets"]) === 2),
      "Give title and widgets, or only the title of a dashboard to copy.",
    ),
    STRING,
  )
    .optional()
    .describe("The dashboard that show_canvas opens: its definition, or the title of one of your product's."),
};
