import type { PlotOptions } from "@observablehq/plot";
import type { Value } from "../../model/data.ts";
import type { Filter } from "../../model/query.ts";
import type { Subject } from "../rows.ts";
import type { WidgetProps } from "../widget-props.ts";

/** Points and boxes are in pixels from the top left of the plotting area. */
export interface Point {
  x: number;
  y: number;
}

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

export function boxBetween(a: Point, b: Point): Box {
  return { left: Math.min(a.x, b.x), top: Math.min(a.y, b.y), width: Math.abs(a.x - b.x), height: Math.abs(a.y - b.y) };
}

export interface TipRow {
  label: string;
  value: string;
  color?: string;
  /** The one under the pointer. */
  isCurrent?: boolean;
}

/** What the pointer or the keyboard is on, and a click selects. */
export interface Target {
  subject: Subject;
  box: Box;
  /** How it is picked out: by a wash behind it, a hairline through it, or an outline. */
  look: "band" | "rule" | "cell" | "dot";
  title: string;
  rows: TipRow[];
  total?: TipRow;
  dots?: Array<Point & { color: string }>;
}

export interface LegendEntry {
  label: string;
  color: string;
  /** Absent for a measure, which no filter can name. */
  subject?: Subject;
}

export type Legend = { height: number } & (
  | { entries: LegendEntry[]; more: number }
  | { label: string; least: string; most: string; colors: string[] }
);

/** A drag, snapped to what it covers. It has no filter when it covers more values than a filter can list. */
export interface Sweep {
  box: Box;
  where?: Filter[];
}

/** A stretch of a chart that lies inside or outside of its selection. */
interface Shade {
  box: Box;
  isIn: boolean;
}

/** A chart at one size: what to draw, and what lies where. It knows nothing of the selection, so it outlasts it. */
export interface Scene {
  /** From the top left of the widget. Axes lie around it. */
  area: Box;
  plots: PlotOptions[];
  legend?: Legend;
  /** How many targets the keyboard visits. */
  count: number;
  target(index: number): Target | undefined;
  targetAt(point: Point): Target | undefined;
  /** Where an arrow key leads, when that is not simply the next or the previous target. */
  neighbour?(index: number, key: string): number | undefined;
  sweep(from: Point, to: Point): Sweep | undefined;
  shades(selection: Filter[]): Shade[];
}

export interface Room {
  width: number;
  height: number;
  /** The width of a label, in pixels. */
  measure(text: string): number;
}

export interface SceneInput extends Room, Pick<WidgetProps, "data" | "locale"> {
  widget: Pick<WidgetProps["widget"], "type" | "query" | "options">;
  /** The colours that this chart has given to its series so far. */
  colors: Map<Value, number>;
}

/** Answers with a sentence when the rows cannot be drawn. */
export type SceneBuilder = (input: SceneInput) => Scene | string;

export const NO_FIGURES = "There are no numbers to draw.";

/** What a tooltip adds to the name of a bucket that the data covers only in part. */
export const noteOn = (start: Value, { partial }: SceneInput["data"]) =>
  partial?.includes(String(start)) ? " (incomplete)" : "";
