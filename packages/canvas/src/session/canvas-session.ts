import { messageOf, OrielError } from "@oriel/app-kit/client";
import type { CanvasHost, CanvasIntent } from "../hosts/canvas-host.ts";
import type { ActiveFilter, Dashboard } from "../model/dashboard.ts";
import type { TableView } from "../model/data.ts";
import type { Edit } from "../model/edit.ts";
import { changeFilters } from "../model/filters.ts";
import type { Filter } from "../model/query.ts";
import { Brush } from "./brush.ts";
import { canTravel, DashboardSync } from "./dashboard-sync.ts";
import { isSame, keyOf, reuseEach } from "./key-of.ts";
import { modelContext } from "./model-context.ts";
import { type CanvasState, INITIAL_STATE, type Notice } from "./state.ts";
import { mayPassLater } from "./unsaved.ts";
import { type Rows, WidgetRows } from "./widget-rows.ts";

const RETRY_MS = 3000;
/** Storing a filter brings a notice and a read after it, which would compete with the rows that the person waits for. */
const ROWS_FIRST_MS = 100;
const UPDATE_ANALYSIS = "Update the analysis for the filters that I have now set on the dashboard.";

const DRAFTED = "If the message has not been sent, it is waiting in the chat's message box.";

const filtersKey = (filters: ActiveFilter[] = []) => filters.map(keyOf).sort().join();

function sharing(before: Dashboard | undefined, after: Dashboard): Dashboard {
  const next = {
    ...after,
    widgets: reuseEach(before?.widgets, after.widgets, ({ id }) => id),
    variables: reuseEach(before?.variables, after.variables, ({ id }) => id),
    filters: reuseEach(before?.filters, after.filters, ({ source }) => source),
  };
  const keys = Object.keys({ ...before, ...next }) as Array<keyof Dashboard>;
  return before && keys.every((key) => before[key] === next[key]) ? before : next;
}

/** One open dashboard: what is shown, and all that a person can do to it. It does nothing until `start`. */
export class CanvasSession {
  readonly host: CanvasHost;
  readonly dashboardId: string;
  readonly #sync: DashboardSync;
  readonly #rows: WidgetRows;
  readonly #listeners = new Set<() => void>();
  readonly #brush = new Brush(() => {
    this.#update();
    return this.#rows.newest;
  });
  #state = INITIAL_STATE;
  #life = AbortSignal.abort();
  #retry: ReturnType<typeof setTimeout> | undefined;
  #context = "";
  #analysed: string | undefined;

  constructor(host: CanvasHost, dashboardId: string) {
    this.host = host;
    this.dashboardId = dashboardId;
    const onChange = () => this.#update();
    const catchUp = async () => {
      await this.#sync.refresh(this.#life);
      const { failure } = this.#sync;
      if (failure) throw new OrielError(failure.code, failure.message);
    };
    this.#sync = new DashboardSync(host.api, dashboardId, onChange);
    this.#rows = new WidgetRows({ api: host.api, dashboardId, catchUp, onChange });
  }

  getState = (): CanvasState => this.#state;

  subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  /** Returns what stops it. It can then start again, and changes that are on their way are still stored. */
  start(): () => void {
    const life = new AbortController();
    this.#life = life.signal;
    void this.refresh();
    if (!this.#sync.stored) this.#rows.prefetch();
    const unwatch = this.host.watch(this.dashboardId, this.refresh);
    return () => {
      life.abort();
      unwatch();
      clearTimeout(this.#retry);
      this.#retry = undefined;
      this.#brush.end();
      this.#rows.stop();
      this.#tell("");
    };
  }

  refresh = async (): Promise<void> => {
    if (!this.#state.catalog) void this.#loadCatalog();
    await this.#sync.refresh(this.#life);
    if (this.#sync.failure) return this.#rows.dropPrefetch();
    this.#rows.retry((_, { code }) => code === "unreachable");
    this.#update();
  };

  setFilter(source: string, where: Filter[]): void {
    const { dashboard, selectedId } = this.#state;
    const isWidget = dashboard?.widgets.some(({ id }) => id === source);
    if (where.length > 0 ? isWidget : source === selectedId) {
      this.#state = { ...this.#state, selectedId: where.length > 0 ? source : undefined };
    }
    // Where a drag ends is one more step, and is as quick as the others.
    if (this.#brush.step?.source === source) this.#brush.step = { source, where };
    this.#setFilters([{ source, where }]);
    this.#brush.end();
  }

  /** The other widgets follow a drag. `setFilter` keeps it, and `undefined` calls it off. */
  brush(source: string, where: Filter[] | undefined): void {
    if (where) return void this.#brush.move({ source, where });
    if (!this.#brush.step) return;
    this.#brush.end();
    this.#update();
  }

  clearFilters(): void {
    this.#state = { ...this.#state, selectedId: undefined };
    this.#setFilters(this.#state.dashboard?.filters.map(({ source }) => ({ source, where: [] })) ?? []);
  }

  select(selectedId: string | undefined): void {
    this.#update({ selectedId });
  }

  setView(widgetId: string, view: TableView): void {
    this.#rows.setView(widgetId, view);
    this.#update();
  }

  retry(widgetId: string): void {
    this.#rows.retry((id, { code }) => id === widgetId || code === "unreachable");
    this.#update();
  }

  notify(notice: Notice | undefined): void {
    this.#update({ notice });
  }

  report = (error: unknown): void => this.notify({ text: messageOf(error), isError: true });

  /** Shows an edit at once, with its `notice`. If the server refuses, it is taken back and a notice says why. */
  edit(edit: Edit, notice?: Notice): Promise<void> {
    this.#state = { ...this.#state, notice };
    return this.#sync.edit(edit, { isOptimistic: true }).catch(this.#reportEdit);
  }

  /** Shows an edit once it is stored, and rejects otherwise, so that a form can keep what was typed. */
  save(edit: Edit): Promise<void> {
    this.#state = { ...this.#state, notice: undefined };
    return this.#sync.edit(edit, { isOptimistic: false });
  }

  travel(history: "undo" | "redo"): void {
    if (canTravel(this.#state.dashboard, history)) void this.edit({ history });
  }

  /** Reaches the host before it returns, because a host may take a message only during a click. */
  ask(widgetId: string, message: string): Promise<void> {
    this.select(widgetId);
    return this.#send({ type: "ask", widgetId, message });
  }

  async updateAnalysis(): Promise<void> {
    const before = this.#analysed;
    this.#analysed = filtersKey(this.#state.dashboard?.filters);
    this.#update();
    await this.#send({ type: "update_analysis", message: UPDATE_ANALYSIS }).catch((error) => {
      this.#analysed = before;
      this.#offerCopy(error, this.inWords(UPDATE_ANALYSIS));
    });
  }

  /** A message with what the person sees, for them to paste where the host takes none. */
  inWords(message: string): string {
    return `${message}\n\n${modelContext(this.#state)}`;
  }

  openLink = (url: string): void => void this.host.openLink(url).catch((error) => this.#offerCopy(error, url));

  openInProduct(url: string): void {
    this.host.openInProduct?.(url).catch((error) => this.#offerCopy(error, url));
  }

  #offerCopy(error: unknown, toCopy: string): void {
    this.notify({ text: messageOf(error), isError: true, toCopy });
  }

  async #send(intent: Omit<CanvasIntent, "dashboardId" | "context">): Promise<void> {
    if (this.#state.notice?.text === DRAFTED) this.notify(undefined);
    this.#tell(modelContext(this.#state));
    const outcome = await this.host.sendIntent?.({ ...intent, dashboardId: this.dashboardId, context: this.#context });
    if (outcome === "drafted") this.notify({ text: DRAFTED });
  }

  #setFilters(changes: ActiveFilter[]): void {
    const active = this.#state.dashboard?.filters ?? [];
    if (isSame(changeFilters(active, changes), active)) this.#update();
    else
      this.#sync
        .setFilters(changes, () => this.#rows.answered(ROWS_FIRST_MS))
        .catch((error) => this.#reportWrite("The filter was not kept.", error, () => this.#setFilters(changes)));
  }

  #reportEdit = (error: unknown): void =>
    this.#reportWrite(mayPassLater(error) ? "Your change may not be saved." : "", error, () => {
      for (const sent of this.#sync.retry()) sent.catch(this.#reportEdit);
    });

  #reportWrite(lead: string, error: unknown, run: () => void): void {
    const action = mayPassLater(error) ? { label: "Try again", run } : undefined;
    this.notify({ text: `${lead} ${messageOf(error)}`.trim(), isError: true, action });
    // It may have been stored, with only the answer lost.
    void this.refresh();
  }

  async #loadCatalog(): Promise<void> {
    try {
      const answer = await this.host.api.canvas_describe_data({ values: false }, { signal: this.#life });
      this.#update({ catalog: this.#state.catalog ?? { datasets: answer.datasets, customTypes: answer.customTypes } });
    } catch {
      // Columns go by their names until the next refresh, and an editor says what it lacks.
    }
  }

  #tell(context: string): void {
    if (context === this.#context) return;
    this.#context = context;
    this.host.setContext(context);
  }

  #update(change: Partial<CanvasState> = {}): void {
    this.#state = { ...this.#state, ...change };
    if (this.#life.aborted) return;
    const { stored, shown, failure, isWriting } = this.#sync;
    const isGone = failure?.code === "dashboard_not_found";
    const dashboard = shown && !isGone ? sharing(this.#state.dashboard, shown) : undefined;
    if (stored && dashboard) {
      const { step } = this.#brush;
      this.#rows.sync(stored, step ? changeFilters(dashboard.filters, [step]) : dashboard.filters, step?.source);
      this.#analysed ??= filtersKey(dashboard.filters);
    }

    const rows = new Map<string, Rows>();
    for (const { id } of dashboard?.widgets ?? []) {
      const own = this.#rows.of(id);
      if (own) rows.set(id, own);
    }
    const isBusy = isWriting || [...rows.values()].some(({ isPending }) => isPending);
    const hasOpened = this.#state.status === "ready" || this.#state.status === "updating";
    const waiting = dashboard && (hasOpened || isWriting) ? "updating" : "loading";
    const status = !dashboard ? (failure ? "failed" : "loading") : isBusy ? waiting : "ready";
    const isAnalysisStale = !!dashboard && filtersKey(dashboard.filters) !== this.#analysed;
    this.#state = { ...this.#state, status, dashboard, failure, rows, isAnalysisStale };

    // A host that pushes changes would not call again after a read that failed.
    if (failure && !isGone) {
      this.#retry ??= setTimeout(() => {
        this.#retry = undefined;
        void this.refresh();
      }, RETRY_MS);
    }
    if (!isBusy && !this.#brush.step) this.#tell(modelContext(this.#state));
    for (const listener of this.#listeners) listener();
  }
}
