import { z } from "zod";
import { canvasActions, canvasChecks } from "./canvas-schema.ts";
import { countOf, text } from "./schema-parts.ts";
import { setting } from "./setting-schema.ts";
import { account, partner, path, type Step, step } from "./step-schema.ts";

const call = z.strictObject({
  tool: text.describe("Its name for the model: <server's id>__<tool>, or a canvas tool such as show_canvas."),
  args: z
    .record(z.string(), z.unknown())
    .optional()
    .describe("Its arguments. $dashboardId stands for the dashboard that the model read of last."),
  pieces: z.int().min(1).optional().describe("Streams the arguments in this many parts."),
});

const answer = z
  .strictObject({
    text: text.optional().describe("What the model says."),
    calls: z.array(call).min(1).optional().describe("The tools that it calls. It is then asked for another answer."),
    error: text.optional().describe("Fails with this message."),
    delayMs: z.number().nonnegative().optional().describe("A pause before each word."),
  })
  .refine((one) => countOf(one, ["text", "calls", "error"]) > 0, "Give text, calls or error.");

export const scenarioSchema = z
  .strictObject({
    description: text.describe("The behaviour, in one line."),
    ...setting,
    live: z.boolean().default(true).describe("false skips the scenario under --live."),
    account: account.default("dispatcher").describe("The lab's account that is signed in."),
    start: path.optional().describe("The lab's page to begin on."),
    probe: z.boolean().default(false).describe("Attaches the lab's protocol probe, as probe."),
    down: z.array(partner).default([]).describe("The lab's partners that are down from the start."),
    model: z.array(answer).describe("The model's answers, in order. All of them must be played, and no more."),
    steps: z
      .array(step)
      .refine((steps) => steps.some((one) => one.expect), "Add at least one expect step.")
      .describe("What the person does and sees."),
  })
  .refine(({ data, canvas }) => !data || !canvas, {
    path: ["data"],
    error: "A product's canvas has its own data. Leave out data or canvas.",
  })
  .meta({ title: "Oriel scenario", description: "A model's script, a person's steps and what must be true." });

type Fields = z.infer<typeof scenarioSchema>;

export interface Scenario extends Omit<Fields, "steps"> {
  file: string;
  steps: Array<{ line: number; step: Step }>;
  /** The line of an entry, or of its nearest parent that the file has. */
  lineOf(path: PropertyKey[]): number;
}

/** Whether the scenario has anything to do with the canvas, and so can differ between the modes. */
export function usesCanvas({ model, steps }: Scenario): boolean {
  const hasAny = (value: object, shape: object) => countOf(value, Object.keys(shape)) > 0;
  return (
    model.some(({ calls = [] }) => calls.some(({ tool }) => tool === "show_canvas")) ||
    steps.some(({ step }) => hasAny(step, canvasActions) || hasAny(step.expect ?? {}, canvasChecks))
  );
}
