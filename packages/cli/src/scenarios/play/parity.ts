import { CANVAS_CONTEXT_LABEL } from "@oriel/lab";
import type { ScriptPrompt } from "@oriel/runtime/testing";
import type { CanvasView } from "../../canvas-page.ts";

/** What must be the same in both modes, and how two that are not are reported. */

const SHOWN_CHARACTERS = 200;
const VIEWER_CONTEXT_LABEL = 'What the app "Dashboards" reports now';
const VIEWER_MESSAGE_LABEL = /^\[Sent by the app "Dashboards".*\]\n/;

/** What each open canvas told the model in this request, without the heading that its host gave it. */
export function canvasContextOf({ system }: Pick<ScriptPrompt, "system">): string[] {
  return system
    .split("\n\n## ")
    .filter((section) => section.startsWith(CANVAS_CONTEXT_LABEL) || section.startsWith(VIEWER_CONTEXT_LABEL))
    .map((section) => section.slice(section.indexOf("\n") + 1));
}

export interface Sight {
  canvas?: CanvasView;
  /** What the canvas has left for the model's next turn. */
  context: string;
  /** Every request to the model so far. */
  prompts: readonly ScriptPrompt[];
}

/** Each thing that a person or the model is given, by a name for a report. */
export function factsOf({ canvas, context, prompts }: Sight, labUrl: string): Map<string, string> {
  const facts = new Map<string, string>();
  // Each mode has a lab of its own, which chose its port and its dashboards' ids at random.
  const note = (name: string, text: string) =>
    facts.set(name, text.replaceAll(labUrl, "<lab>").replace(/\bd[0-9a-f]{16}\b/g, "<id>"));
  const noteLines = (name: string, text: string) => {
    for (const [index, line] of text.split("\n").entries()) note(`${name}, line ${index + 1}`, line);
  };

  if (canvas) note("the widgets", Object.keys(canvas.widgets).join(", "));
  for (const [id, { type, status, selected, kpi, marks }] of Object.entries(canvas?.widgets ?? {})) {
    note(`widget ${id}`, `${type}, ${status}${selected ? ", selected" : ""}, ${marks.length} marks`);
    if (kpi) note(`KPI ${id}`, `${kpi.value}, shown as ${kpi.text}`);
    for (const [index, { key, value, dimmed }] of marks.entries()) {
      note(`widget ${id}, mark ${index + 1}`, `${key} = ${value}${dimmed ? ", dimmed" : ""}`);
    }
  }
  for (const [source, text] of Object.entries(canvas?.chips ?? {})) note(`chip ${source}`, text);
  noteLines("context for the next turn", context);

  for (const [index, prompt] of prompts.entries()) {
    const request = `model request ${index + 1}`;
    // After a switch two canvases are open, and the host decides which comes first.
    noteLines(`${request}, context`, canvasContextOf(prompt).sort().join("\n"));
    for (const { name, description = "" } of prompt.tools) note(`${request}, tool ${name}`, description);
    for (const [at, { role, text }] of prompt.messages.entries()) {
      noteLines(`${request}, message ${at + 1} (${role})`, text.replace(VIEWER_MESSAGE_LABEL, ""));
    }
  }
  return facts;
}

/** Long values are cut to begin shortly before the place where they part. */
function excerpts(values: Array<string | undefined>): string[] {
  const [first = "", second = ""] = values;
  let same = 0;
  while (same < first.length && first[same] === second[same]) same++;
  const start = same < SHOWN_CHARACTERS - 40 ? 0 : same - 40;
  const end = start + SHOWN_CHARACTERS;
  return values.map((value) =>
    value === undefined ? "(nothing)" : `${start ? "…" : ""}${value.slice(start, end)}${value.length > end ? "…" : ""}`,
  );
}

export function differences(native: ReadonlyMap<string, string>, viewer: ReadonlyMap<string, string>): string[] {
  return [...new Set([...native.keys(), ...viewer.keys()])]
    .filter((name) => native.get(name) !== viewer.get(name))
    .map((name) => {
      const [inNative, inViewer] = excerpts([native.get(name), viewer.get(name)]);
      return `${name}\n    native: ${inNative}\n    viewer: ${inViewer}`;
    });
}
