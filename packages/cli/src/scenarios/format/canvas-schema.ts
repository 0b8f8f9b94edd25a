import { CANVAS_MODES } from "@oriel/lab";
import { z } from "zod";
import { bare, countOf, shorthand, text, textCheck, texts } from "./schema-parts.ts";

/** The steps and checks that are about the canvas. They read the same in both modes. */

const widget = text.describe("The widget's id.");
const end = text.describe("A mark's key, or a share of the axis such as 25%.");

export const canvasActions = {
  clickMark: z
    .strictObject({
      widget,
      key: text.describe('The raw values of the mark\'s dimensions, joined by " / ".'),
      add: z.boolean().optional().describe("Holds Shift, which adds to the selection."),
    })
    .describe("Clicks a bar, bin, cell, dot or row."),
  brush: z.strictObject({ widget, from: end, to: end }).describe("Drags along a chart's axis."),
  setVariable: z
    .strictObject({
      id: text.describe("The variable's id."),
      value: texts.optional().describe("The option of a select, or a list of options."),
      from: text.optional().describe("The start of a range."),
      to: text.optional().describe("The end of a range."),
    })
    .refine(
      (step) => "value" in step !== countOf(step, ["from", "to"]) > 0,
      "Give value for a select, or from and to for a range.",
    )
    .describe("Sets one of the filters above the dashboard."),
  clearVariable: text.describe("Empties the variable with this id."),
  removeChip: text.describe("Removes the chip of this widget's selection."),
  selectWidget: text.describe("Clicks the title of the widget with this id."),
  widgetMenu: z
    .strictObject({ widget, item: text.describe("Such as Duplicate or Delete.") })
    .describe("Picks from a widget's menu."),
  ask: shorthand(
    (id) => ({ widget: id }),
    z.strictObject({ widget, question: text.optional().describe("The default is the suggested question.") }),
  ).describe("Asks the model about a widget."),
  updateAnalysis: bare.describe("Presses Update analysis."),
  undo: bare.describe("Presses the canvas's Undo."),
  redo: bare.describe("Presses the canvas's Redo."),
  switchMode: bare.describe("Switches the thread to the other mode."),
};

const ids = shorthand((id) => [id], z.array(text));
const figure = z.number("Give a number.").nullable();
const figures = z
  .preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(figure))
  .meta({ shortForm: { type: ["number", "null"] } });
const byId = <Value extends z.ZodType>(value: Value) => z.record(z.string(), value).optional();

const marks = z
  .strictObject({
    count: z.int().nonnegative().optional().describe("How many marks it has."),
    values: byId(figures).describe("A mark's measure, or a list of its measures, by its key."),
    selected: ids.optional().describe("The keys of the marks that are selected."),
  })
  .refine((check) => countOf(check) > 0, "Give count, values or selected.");

const canvas = z
  .strictObject({
    widgets: textCheck.optional().describe("The ids of widgets."),
    kpis: byId(figure).describe("Each KPI's raw figure, by its id. A fraction is compared to the decimals given."),
    marks: byId(marks).describe("A chart's or table's marks, by its id."),
    chips: ids.optional().describe("The ids of all the widgets and variables that have a chip."),
    selected: text.nullable().optional().describe("The id of the selected widget, or null."),
  })
  .refine((check) => countOf(check) > 0, "Give widgets, kpis, marks, chips or selected.");

export const canvasChecks = {
  canvas: canvas.optional().describe("What the dashboard shows."),
  context: textCheck.optional().describe("What the canvas told the model in the last request."),
  showCanvas: z.enum(["browser", "runtime"]).optional().describe("Who, alone, declares show_canvas."),
  action: z
    .strictObject({
      type: z.enum(["ask", "update_analysis"]).describe("The button that sent it."),
      widgetId: widget.optional(),
    })
    .optional()
    .describe("oriel_action in the last turn's forwardedProps. Only the native canvas sends it."),
  when: z.enum(CANVAS_MODES).optional().describe("Limits the step's other checks to one mode."),
};

export type CanvasCheck = z.infer<typeof canvas>;
