import type { CanvasPage } from "../../canvas-page.ts";
import { list, quote } from "./unmet.ts";

const SHOWN_KEYS = 12;

/** What the canvas shows, with the ids and keys by which a step names it. */
export async function describeCanvas(canvas: CanvasPage): Promise<string> {
  if (!(await canvas.root.count().catch(() => 0))) return "no dashboard is open. The model opens one with show_canvas.";
  const { widgets, chips } = await canvas.read();
  const lines = Object.entries(widgets).map(([id, { type, status, marks }]) => {
    const keys = list(
      marks.map(({ key }) => key),
      SHOWN_KEYS,
    );
    return `widget ${id} (${type}, ${status})${marks.length > 0 ? ` with the marks ${keys}` : ""}`;
  });
  if (lines.length === 0) return quote(await canvas.root.innerText());
  const variables = await canvas.root
    .locator("[data-oriel-variable]")
    .evaluateAll((all) => all.map((one) => one.dataset.orielVariable));
  return [...lines, `variables: ${list(variables)}`, `chips: ${list(Object.keys(chips))}`].join("\n");
}
