import type { CanvasView } from "../../canvas-page.ts";
import type { CanvasCheck } from "../format/canvas-schema.ts";
import { list } from "./unmet.ts";

/** A whole number must be exact. Any other is compared at as many decimals as it is written with. */
export function isFigure(raw: string, expected: number | null): boolean {
  if (raw === "" || raw === "null") return expected === null;
  if (expected === null) return false;
  const decimals = String(expected).split(".")[1]?.length;
  return expected === (decimals ? Number(Number(raw).toFixed(decimals)) : Number(raw));
}

function* asSets(what: string, actual: string[], expected: string[] | undefined) {
  if (!expected || JSON.stringify(actual.toSorted()) === JSON.stringify(expected.toSorted())) return;
  yield `${what}: expected ${list(expected)}, found ${list(actual)}`;
}

/** One line for each way in which a canvas is not as the file says. */
export function* mismatches({ widgets, chips }: CanvasView, check: CanvasCheck): Generator<string> {
  const ids = Object.keys(widgets);
  const named = [...(check.widgets?.contains ?? []), ...Object.keys({ ...check.kpis, ...check.marks })];
  const missing = named.filter((id) => !ids.includes(id));
  if (missing.length > 0) return yield `There is no widget ${list(missing)}. The widgets are: ${list(ids)}`;
  for (const id of check.widgets?.lacks ?? []) if (ids.includes(id)) yield `The widget ${id} is still there`;
  for (const id of ids) if (widgets[id]?.status === "failed") yield `The widget ${id} failed`;

  for (const [id, expected] of Object.entries(check.kpis ?? {})) {
    const raw = widgets[id]?.kpi?.value ?? "";
    if (!isFigure(raw, expected)) yield `KPI ${id}: expected ${expected}, found ${raw || "no figure"}`;
  }
  for (const [id, { count, values = {}, selected }] of Object.entries(check.marks ?? {})) {
    const marks = widgets[id]?.marks ?? [];
    if (count !== undefined && count !== marks.length) yield `${id}: expected ${count} marks, found ${marks.length}`;
    for (const [key, expected] of Object.entries(values)) {
      const raw = marks.find((mark) => mark.key === key)?.value.split(",");
      if (!raw) yield `${id} has no mark ${key}. Its marks are: ${list(marks.map((mark) => mark.key))}`;
      else if (raw.length !== expected.length || !expected.every((one, index) => isFigure(raw[index] ?? "", one))) {
        yield `${id}, mark ${key}: expected ${list(expected)}, found ${list(raw)}`;
      }
    }
    const lit = marks.some(({ dimmed }) => dimmed) ? marks.filter(({ dimmed }) => !dimmed) : [];
    yield* asSets(
      `${id}, selected marks`,
      lit.map(({ key }) => key),
      selected,
    );
  }
  yield* asSets("chips", Object.keys(chips), check.chips);
  const chosen = ids.filter((id) => widgets[id]?.selected);
  if (check.selected !== undefined) yield* asSets("selected widget", chosen, check.selected ? [check.selected] : []);
}
