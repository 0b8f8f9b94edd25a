import type { ComponentType } from "react";
import type { Widget } from "../model/dashboard.ts";
import type { TableView, WidgetData } from "../model/data.ts";
import type { Filter } from "../model/query.ts";

/** All that a widget knows. It draws the body of its card, and fetches nothing. */
export interface WidgetProps {
  widget: Widget;
  /** It has no columns when the widget has no query. */
  data: WidgetData;
  /** The room that it has, in pixels. */
  width: number;
  height: number;
  locale: string;
  /** The filter that this widget puts on the others. */
  selection: Filter[];
  /** Replaces that filter. An empty one clears it. */
  onSelect(where: Filter[]): void;
  /** Has the others follow a filter that is still being dragged, until `onSelect` keeps it or `undefined` calls it off. */
  onBrush?(where: Filter[] | undefined): void;
  view: TableView;
  /** Asks for another page or order. */
  onView(view: TableView): void;
  /** A plain link cannot leave a host's sandbox. */
  openLink(url: string): void;
}

/** A product's own widgets, by the type names that it gave to `createCanvasServer`. */
export type WidgetComponents = Record<string, ComponentType<WidgetProps>>;
