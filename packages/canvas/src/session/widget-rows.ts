import type { CanvasApi } from "../hosts/canvas-host.ts";
import type { ActiveFilter, Dashboard, Version, Widget } from "../model/dashboard.ts";
import type { TableView, WidgetData, WidgetResult } from "../model/data.ts";
import { filtersFor } from "../model/filters.ts";
import { type Failure, failureOf } from "./failure.ts";
import { keyOf } from "./key-of.ts";

export const NO_DATA: WidgetData = { columns: [], rows: [], truncated: false };
export const FIRST_VIEW: TableView = {};

export interface Rows {
  /** While `isPending`, these are the last answer. */
  data?: WidgetData;
  error?: Failure;
  isPending: boolean;
  view: TableView;
}

type Answer = Pick<Version, "revision"> & Partial<Version> & { widgets: WidgetResult[] };

interface Slot {
  rows: Rows;
  definition: string;
  filters: string;
  /** All that the newest request depends on. Absent when one is due. */
  asked?: string;
  request?: AbortController;
}

export interface RowsOptions {
  api: CanvasApi;
  dashboardId: string;
  /** Reads the dashboard again, and rejects if it cannot. */
  catchUp(): Promise<void>;
  onChange(): void;
}

const definitionOf = ({ type, query }: Widget) => keyOf([type, query]);

/** Keeps each widget's rows in step with its inputs. A widget listens only to its newest request. */
export class WidgetRows {
  readonly #options: RowsOptions;
  readonly #slots = new Map<string, Slot>();
  readonly #requests = new Set<AbortController>();
  #revision = 0;
  #newest: Promise<void> | undefined;
  #early: { request: AbortController; answer: Promise<Answer | undefined> } | undefined;

  constructor(options: RowsOptions) {
    this.#options = options;
  }

  of(id: string): Rows | undefined {
    return this.#slots.get(id)?.rows;
  }

  /** Settles when the newest request has been answered. */
  get newest(): Promise<void> | undefined {
    return this.#newest;
  }

  /** Settles when the newest request has been answered, or after `ms`. */
  answered(ms: number): Promise<unknown> {
    return Promise.race([this.#newest, new Promise((resolve) => setTimeout(resolve, ms))]);
  }

  /** Asks for all the rows before the dashboard is known, which saves a round trip. */
  prefetch(): void {
    const { api, dashboardId } = this.#options;
    const request = new AbortController();
    const answer = api.canvas_query_data({ dashboardId }, { signal: request.signal }).catch(() => undefined);
    this.#early = { request, answer };
  }

  dropPrefetch(): void {
    this.#early?.request.abort();
    this.#early = undefined;
  }

  setView(id: string, view: TableView): void {
    const slot = this.#slots.get(id);
    if (slot) slot.rows = { ...slot.rows, view };
  }

  retry(isWanted: (id: string, error: Failure) => boolean): void {
    for (const [id, slot] of this.#slots) {
      if (slot.rows.error && !slot.rows.isPending && isWanted(id, slot.rows.error)) slot.asked = undefined;
    }
  }

  /** Sends one request for the widgets whose inputs changed. The server can answer only for what is `stored`. */
  sync(stored: Dashboard, filters: ActiveFilter[], brush?: string): void {
    this.#revision = stored.revision;
    for (const id of this.#slots.keys()) if (!stored.widgets.some((widget) => widget.id === id)) this.#slots.delete(id);
    const due = new Map<string, Slot>();
    for (const widget of stored.widgets) {
      const slot = this.#slotFor(widget, keyOf(filtersFor(widget, stored, filters)));
      const { compare, pageSize } = widget.options ?? {};
      const inputs = keyOf([slot.filters, slot.rows.view, compare, pageSize, stored.dataVersion]);
      if (!widget.query || slot.asked === inputs) continue;
      slot.asked = inputs;
      slot.rows = { ...slot.rows, isPending: true };
      due.set(widget.id, slot);
    }
    if (due.size > 0) this.#newest = this.#fetch(due, stored, filters, brush);
    this.dropPrefetch();
    this.#abortUnwanted();
  }

  stop(): void {
    this.dropPrefetch();
    for (const slot of this.#slots.values()) {
      if (slot.request) Object.assign(slot, { request: undefined, asked: undefined });
    }
    this.#abortUnwanted();
  }

  #slotFor(widget: Widget, filters: string): Slot {
    const definition = definitionOf(widget);
    let slot = this.#slots.get(widget.id);
    // Rows and a sort order of another query cannot be shown with this one.
    if (slot?.definition !== definition) {
      const data = widget.query ? undefined : NO_DATA;
      slot = { definition, filters, rows: { data, isPending: false, view: FIRST_VIEW } };
      this.#slots.set(widget.id, slot);
    }
    const { page, ...view } = slot.rows.view;
    if (page && slot.filters !== filters) slot.rows = { ...slot.rows, view };
    slot.filters = filters;
    return slot;
  }

  #abortUnwanted(): void {
    const wanted = new Set([...this.#slots.values()].map(({ request }) => request));
    for (const request of this.#requests) if (!wanted.has(request) && this.#requests.delete(request)) request.abort();
  }

  async #fetch(due: Map<string, Slot>, stored: Dashboard, filters: ActiveFilter[], brush?: string): Promise<void> {
    const { api, dashboardId, catchUp, onChange } = this.#options;
    const early = this.#early;
    this.#early = undefined;
    const request = early?.request ?? new AbortController();
    this.#requests.add(request);
    for (const slot of due.values()) slot.request = request;
    const widgets = [...due].map(([id, { rows }]) => ({ id, sort: rows.view.sort, page: rows.view.page }));
    const isKnown = ({ revision }: Answer) => revision === stored.revision || revision === this.#revision;

    let results: WidgetResult[] = [];
    try {
      const answer = await (early?.answer ??
        api.canvas_query_data({ dashboardId, filters, widgets, brush }, { signal: request.signal }));
      // Rows of another revision may be those of another query.
      if (answer && !early && !isKnown(answer)) await catchUp();
      if (answer && (early ? isAt(answer, stored) : isKnown(answer))) results = answer.widgets;
    } catch (error) {
      results = widgets.map(({ id }) => ({ id, error: failureOf(error) }));
    }
    if (!this.#requests.delete(request)) return;

    for (const [id, slot] of due) {
      if (slot.request !== request) continue;
      const result = results.find((candidate) => candidate.id === id);
      slot.request = undefined;
      if (result) slot.rows = { data: result.data, error: result.error, isPending: false, view: slot.rows.view };
      else slot.asked = undefined;
    }
    onChange();
  }
}

const isAt = (answer: Answer, { revision, filterRevision, dataVersion }: Version) =>
  answer.revision === revision && answer.filterRevision === filterRevision && answer.dataVersion === dataVersion;
