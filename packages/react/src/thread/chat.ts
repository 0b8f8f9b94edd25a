import { randomUUID } from "@ag-ui/client";
import type { AppContext, Attachment, EntryPoint } from "@oriel/runtime/wire";
import type { AppExtension } from "../apps/app-extension.ts";
import { claimSlot, forgetThread, type StorageSlot, threadKey } from "../core/browser-storage.ts";
import type { AppLog, BridgeMessage, OrielChatError } from "../core/chat-error.ts";
import { type RequestOptions, RuntimeClient, threadPath } from "../core/runtime-client.ts";
import { Store } from "../core/store.ts";
import { ComposerFiles } from "./composer-files.ts";
import { CopilotSlot } from "./copilot-slot.ts";
import { keepDraft } from "./draft.ts";
import { ServerList } from "./server-list.ts";
import { Thread } from "./thread.ts";
import { ThreadList } from "./thread-list.ts";
import { type ThreadState, unopened } from "./thread-state.ts";

export interface ChatOptions extends RequestOptions {
  /** The thread to show. Without it, the browser remembers the last one. */
  threadId?: string;
  /** Called with the id of each thread that the chat opens by itself, or that the person asks for. */
  onThreadChange?: (threadId: string) => void;
  /** Called once for each failure of an app, a turn, the connection or an upload. */
  onError?: (error: OrielChatError) => void;
  /** Gets what apps log. */
  onLog?: (entry: AppLog) => void;
  /** Gets every message between the page and an app, for debugging. */
  onBridgeMessage?: (entry: BridgeMessage) => void;
}

export interface SendOptions {
  /** Passed to the agent with this message's run. */
  forwardedProps?: Record<string, unknown>;
  /** Files that were uploaded to this thread. */
  attachments?: readonly Attachment[];
}

export const THREAD_ID = /^[\w.:@=-]{1,128}$/;

/** Everything behind one `OrielProvider`. It touches neither the network nor the browser until a thread is asked for. */
export class Chat {
  options: ChatOptions;
  readonly client: RuntimeClient;
  readonly copilot = new CopilotSlot(() => this.#thread?.toolStarted());
  /** Watching it, once the chat is mounted, opens the thread. */
  readonly state: Store<ThreadState>;
  /** The open thread's unsent text. */
  readonly draft = new Store("");
  readonly files: ComposerFiles;
  readonly threads: ThreadList;
  readonly servers: ServerList;
  /** What the app on screen beside the chat tells the model. */
  readonly openContext = new Store<(AppContext & { remove(): void }) | undefined>(undefined);
  /** Set by a shell around the chat. */
  extension?: AppExtension;
  #remembered?: StorageSlot;
  #life = new AbortController();
  #thread?: Thread;
  #mounts = 0;

  constructor(runtimeUrl: string, options: ChatOptions) {
    this.options = options;
    this.client = new RuntimeClient(runtimeUrl, () => this.options);
    this.state = new Store(unopened(options.threadId), () => this.#mounts > 0 && this.thread);
    this.files = new ComposerFiles({ client: this.client, threadId: () => this.thread.id, onError: this.reportError });
    this.threads = new ThreadList(this.client, (threadId) => this.#delete(threadId));
    this.servers = new ServerList(this.client);
  }

  /** The open thread. A child's effect may ask for it before the provider's own has run. */
  get thread(): Thread {
    const wanted = this.options.threadId;
    if (this.#thread && (wanted === undefined || wanted === this.#thread.id)) return this.#thread;
    if (wanted !== undefined) return this.#open(wanted);
    const last = this.state.get().threadId ?? this.#memory().read();
    return typeof last === "string" && THREAD_ID.test(last) ? this.#open(last, true) : this.#open(randomUUID());
  }

  /** Keeps the thread that the options name open, if anything shows it, until the returned function is called. */
  mount(): () => void {
    this.#mounts++;
    if (this.#thread || this.state.isWatched) void this.thread;
    return () => {
      this.#mounts--;
      // StrictMode mounts again at once, and should find the thread still open.
      queueMicrotask(() => {
        if (this.#mounts > 0) return;
        this.#thread?.close();
        this.#life.abort();
        this.#life = new AbortController();
        this.#thread = this.#remembered = undefined;
      });
    };
  }

  send = (text: string, { forwardedProps, attachments }: SendOptions = {}): void => {
    if (!attachments?.length) attachments = undefined;
    if (text.trim() || attachments) this.thread.send({ text: text.trim(), forwardedProps, attachments });
  };

  /** Sends the draft and its files, once those are uploaded. If one fails, or the thread is left, all stays as it is. */
  submit = async (): Promise<void> => {
    const { thread, files, draft } = this;
    const has = (status: string) => files.get().some((file) => file.status === status);
    while (has("uploading") && !thread.closed.aborted) await files.changed();
    if (has("failed") || thread.closed.aborted) return;
    this.send(draft.get(), { attachments: files.attachments });
    draft.set("");
    files.clear();
  };

  /** Moves an unsent message back into the composer. An app's words are dropped: they do not become the person's. */
  takeBack = (messageId: string): void => {
    const message = this.thread.withdraw(messageId);
    if (!message || message.app) return;
    this.draft.set([message.text, this.draft.get()].filter(Boolean).join("\n\n"));
    this.files.restore(message.attachments ?? []);
  };

  stop = (): void => this.thread.stop();

  retry = (): void => this.thread.retry();

  /** With a `threadId` option, this only asks for the change. */
  openThread = (threadId: string): void => {
    if (threadId === (this.options.threadId ?? this.#thread?.id)) return;
    if (this.options.threadId === undefined) this.#open(threadId);
    else this.options.onThreadChange?.(threadId);
  };

  newThread = (): void => this.openThread(randomUUID());

  /** The apps that the person can open without the model. */
  entryPoints = (): Promise<EntryPoint[]> =>
    this.client.json(`/entry-points?threadId=${encodeURIComponent(this.thread.id)}`);

  /** A handler that throws is reported by the browser, and cannot break the chat. */
  reportError = (error: OrielChatError): void => queueMicrotask(() => this.options.onError?.(error));

  #memory(): StorageSlot {
    this.#remembered ??= claimSlot("localStorage", `oriel:thread:${this.client.baseUrl}`, this.#life.signal);
    return this.#remembered;
  }

  #open(id: string, remembered = false): Thread {
    const { client, copilot, draft } = this;
    // Text from before the first thread opened belongs to that thread.
    const typedEarly = this.#thread || this.state.get().phase !== "loading" ? "" : draft.get();
    this.#thread?.close();
    const onChange = (state: ThreadState) => {
      if (remembered && state.problem?.code === "thread_not_found" && state.rows.every(({ type }) => type === "user")) {
        return this.#replace(thread, restored);
      }
      const before = this.state.get();
      this.state.set(state);
      if (before.phase === "running" && state.phase === "idle") this.threads.refresh();
    };
    const thread: Thread = new Thread({ id, client, copilot, onChange, onError: this.reportError });
    this.#thread = thread;
    keepDraft(thread, claimSlot("sessionStorage", threadKey("draft", client.baseUrl, id), thread.closed), this);
    const restored = { draft: draft.get(), ids: thread.outbox.items.map((message) => message.id) };
    if (typedEarly) draft.set(typedEarly);
    thread.open();
    if (this.options.threadId === undefined) {
      this.#memory().write(id);
      this.options.onThreadChange?.(id);
    }
    return thread;
  }

  /** The remembered thread is somebody else's, and so is whatever was saved with it. */
  #replace(foreign: Thread, restored: { draft: string; ids: string[] }): void {
    const own = foreign.outbox.items.filter(({ id }) => !restored.ids.includes(id));
    const typed = this.draft.get().replace(restored.draft, "");
    const thread = this.#open(randomUUID());
    this.#forget(foreign.id);
    this.draft.set(typed);
    for (const message of own) thread.send({ ...message, attachments: undefined });
  }

  #delete(threadId: string): Promise<void> {
    const deleted = this.client.request(threadPath(threadId), { method: "DELETE" }).then(() => {
      const wasOpen = this.#thread?.id === threadId;
      if (wasOpen) this.#thread?.close();
      this.#forget(threadId);
      if (!wasOpen) return;
      // Until the product names another thread, this one is shown empty.
      if (this.options.threadId !== undefined) this.#open(threadId);
      this.newThread();
    });
    // A message that is waiting would bring the thread back.
    if (this.#thread?.id === threadId) this.#thread.hold(deleted);
    return deleted;
  }

  #forget(threadId: string): void {
    this.files.clear(threadId);
    forgetThread(this.client.baseUrl, threadId);
  }
}
