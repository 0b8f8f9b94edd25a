import { setTimeout as sleep } from "node:timers/promises";
import type { ToolCall } from "@ag-ui/client";
import type { OfferedTool } from "../partners/attached-server.ts";
import type { ThreadContext } from "../partners/partners.ts";
import type { AppFailure, ViewCall } from "../wire/index.ts";
import { readAppResource, resourceFailure } from "./app-resource.ts";
import { newView } from "./new-view.ts";
import type { View, ViewStore } from "./view-store.ts";

/** How long a finished call waits to learn whether its page can be read. The browser reports a later failure. */
const PAGE_WAIT_MS = 1000;

/** The view of one call of the model, from the call's first event to its result. */
export class CallView {
  readonly view: View;
  /** Settles once the view is stored, or could not be. */
  readonly recorded: Promise<void>;
  private readonly toolCallId: string;
  private readonly tool: OfferedTool;
  private readonly store: ViewStore;
  private readonly readPage: () => Promise<unknown>;
  private readonly page: Promise<unknown>;
  private hasInput = false;
  private release = () => {};

  constructor(store: ViewStore, view: View, toolCallId: string, tool: OfferedTool, { user }: ThreadContext) {
    this.store = store;
    this.view = view;
    this.toolCallId = toolCallId;
    this.tool = tool;
    this.readPage = () => readAppResource(tool.server, user, view.resourceUri);
    this.page = this.readPage();
    // Nothing waits for these. The result needs both, and so meets any failure.
    this.page.catch(() => {});
    this.recorded = this.record({}).catch(() => {});
    const written = new Promise<void>((resolve) => {
      this.release = resolve;
    }).then(() => {
      if (store.writing.get(view.id) === written) store.writing.delete(view.id);
    });
    store.writing.set(view.id, written);
  }

  /** The model has stopped writing. Without `input`, the arguments are broken or will never be complete. */
  written(input?: ViewCall["input"]): void {
    if (input && !this.hasInput) this.record({ input }).catch(() => {});
    this.hasInput ||= input !== undefined;
    this.release();
  }

  record(progress: Partial<Pick<ViewCall, "input" | "result">>): Promise<void> {
    return this.store.record(this.view, { toolCallId: this.toolCallId, tool: this.tool.definition, ...progress });
  }

  pageFailure(): Promise<AppFailure | undefined> {
    // The first read may have failed only because the server was still away.
    const failure = this.page.catch(this.readPage).then(
      () => undefined,
      (error: unknown) => resourceFailure(this.view, error),
    );
    return Promise.race([failure, sleep(PAGE_WAIT_MS, undefined, { ref: false })]);
  }
}

/** The views that one turn's calls open. */
export class CallViews {
  private readonly opened = new Map<string, CallView>();
  private readonly store: ViewStore;
  private readonly thread: ThreadContext;

  constructor(store: ViewStore, thread: ThreadContext) {
    this.store = store;
    this.thread = thread;
  }

  /** Opens the view of a UI tool's call, and starts to read its page. It waits for neither. */
  open(toolCallId: string, tool: OfferedTool, earlier?: View): CallView | undefined {
    if (tool.resourceUri === undefined) return undefined;
    const view = earlier ?? newView(this.thread.user, this.thread.threadId, tool.server, tool.resourceUri);
    const opened = this.opened.get(toolCallId) ?? new CallView(this.store, view, toolCallId, tool, this.thread);
    this.opened.set(toolCallId, opened);
    return opened;
  }

  get(toolCallId: string): CallView | undefined {
    return this.opened.get(toolCallId);
  }

  /** Also for a call whose start this turn did not see: one from an agent's snapshot, or from before an interrupt. */
  async of({ id, metadata }: ToolCall, tool: OfferedTool): Promise<CallView | undefined> {
    const viewId = metadata?.oriel?.viewId;
    const named = viewId && !this.opened.has(id) ? await this.store.find(String(viewId)) : undefined;
    const isOurs = named?.threadId === this.thread.threadId && named.serverId === tool.server.id;
    return this.open(id, tool, isOurs ? named : undefined);
  }

  close(): void {
    for (const opened of this.opened.values()) opened.written();
  }
}
