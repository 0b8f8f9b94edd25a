import { expect, test } from "vitest";
import type { CanvasView } from "../../canvas-page.ts";
import type { CanvasCheck } from "../format/canvas-schema.ts";
import { isFigure, mismatches } from "./canvas-mismatches.ts";

const marks = [
  { key: "ORD", value: "12,0.5", dimmed: false },
  { key: "DFW", value: "9,", dimmed: true },
];
const VIEW: CanvasView = {
  widgets: { total: { selected: false, kpi: { value: "21", text: "21" }, marks: [] }, top: { selected: true, marks } },
  chips: { top: "Origin ORD" },
};

test.each<[string, number | null, boolean]>([
  ["6.66779", 6.67, true],
  ["6.66779", 6.66, false],
  ["7.2", 7, false],
  ["", 0, false],
  ["0", null, false],
  ["", null, true],
])("the figure %j against %j is %j", (raw, expected, holds) => {
  expect(isFigure(raw, expected)).toBe(holds);
});

test("a canvas that is as the file says has no mismatch", () => {
  const top = { count: 2, values: { ORD: [12, 0.5], DFW: [9, null] }, selected: ["ORD"] };
  expect([...mismatches(VIEW, { kpis: { total: 21 }, marks: { top }, chips: ["top"], selected: "top" })]).toEqual([]);
});

test.each<[CanvasCheck, string]>([
  [{ kpis: { total: 22 } }, "KPI total: expected 22, found 21"],
  [{ kpis: { totl: 21 } }, "There is no widget totl. The widgets are: total, top"],
  [{ widgets: { lacks: ["top"] } }, "The widget top is still there"],
  [{ marks: { top: { count: 3 } } }, "top: expected 3 marks, found 2"],
  [{ marks: { top: { values: { SEA: [1] } } } }, "top has no mark SEA. Its marks are: ORD, DFW"],
  [{ marks: { top: { values: { ORD: [12] } } } }, "top, mark ORD: expected 12, found 12, 0.5"],
  [{ marks: { top: { selected: [] } } }, "top, selected marks: expected none, found ORD"],
  [{ chips: [] }, "chips: expected none, found top"],
  [{ selected: null }, "selected widget: expected none, found top"],
])("%j is reported as %j", (check, line) => {
  expect([...mismatches(VIEW, check)]).toEqual([line]);
});
