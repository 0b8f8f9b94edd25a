import { type Message, randomUUID } from "@ag-ui/client";
import type {
  Answers,
  Attachment,
  OpenView,
  ThreadInfo,
  ToolProgress,
  ViewCall,
  ViewContext,
} from "@oriel/runtime/wire";
import { claimSlot, threadKey } from "../core/browser-storage.ts";
import type { OrielChatError } from "../core/chat-error.ts";
import { postAnswer, type RuntimeClient, refused, threadPath } from "../core/runtime-client.ts";
import { Store } from "../core/store.ts";
import { AppContexts } from "./app-contexts.ts";
import type { CopilotSlot } from "./copilot-slot.ts";
import { History, rewound } from "./history.ts";
import { Outbox, type Outgoing } from "./outbox.ts";
import { RowCache } from "./row-cache.ts";
import type { AskAnswer } from "./rows.ts";
import { RuntimeAgent } from "./runtime-agent.ts";
import { type Problem, problemOf, type ThreadState, UNSENT } from "./thread-state.ts";
import { TurnLoop } from "./turn-loop.ts";

export interface ThreadOptions {
  id: string;
  client: RuntimeClient;
  copilot: CopilotSlot;
  onChange(state: ThreadState): void;
  onError(error: OrielChatError): void;
}

const sizeOf = (messages: readonly Message[]) => JSON.stringify(messages).length;

/** One open thread: what can be done to it, and how it looks. */
export class Thread {
  readonly id: string;
  readonly outbox: Outbox;
  /** The newest call whose app has a result, as soon as the stream says so and before any row does. */
  readonly appResult = new Store("");
  /** The newest call that the stream has carried whole. */
  sentCall?: ViewCall;
  readonly #closing = new AbortController();
  readonly closed = this.#closing.signal;
  readonly #options: ThreadOptions;
  readonly #agent: RuntimeAgent;
  readonly #loop: TurnLoop;
  readonly #history: History;
  readonly #contexts: AppContexts;
  readonly #progress = new Map<string, ToolProgress>();
  readonly #seen = new Map<string, "writing" | "calling">();
  readonly #answers = new Map<string, Answers[string]>();
  readonly #rows = new RowCache({
    endsTurn: (name) => this.#loop.tool(name)?.followUp === false,
    progress: this.#progress,
    seen: this.#seen,
    answers: this.#answers,
  });
  #loadingEarlier?: Promise<void>;
  #earlierProblem?: Problem;
  #failedAction?: { problem: Problem; repeat(): void };
  #frame?: number;

  constructor(options: ThreadOptions) {
    const { id, client, copilot } = options;
    const { closed } = this;
    this.id = id;
    this.#options = options;
    this.outbox = new Outbox(claimSlot("sessionStorage", threadKey("outbox", client.baseUrl, id), closed));
    this.#contexts = new AppContexts(
      client,
      claimSlot("localStorage", threadKey("removed", client.baseUrl, id), closed),
    );
    this.#history = new History((before) =>
      client.json(`${threadPath(id)}/messages?before=${encodeURIComponent(before)}`, { signal: closed }),
    );
    this.#agent = new RuntimeAgent(client, id, this.#history, closed);
    this.#loop = new TurnLoop({
      agent: this.#agent,
      outbox: this.outbox,
      answers: this.#answers,
      client,
      copilot,
      closed,
      onChange: () => this.#publish(),
      onRequest: () => this.#contexts.expectStored(),
      onFailure: (problem) => this.#report(problem),
    });
    this.#contexts.subscribe(() => this.#publish());
    this.#agent.subscribe({
      onMessagesChanged: () => this.#publishSoon(),
      onToolCallStartEvent: ({ event }) => void this.#seen.set(event.toolCallId, "writing"),
      onToolCallEndEvent: ({ event }) => {
        this.#seen.set(event.toolCallId, "calling");
        this.#publishSoon();
      },
      onActivitySnapshotEvent: ({ event: { activityType, content } }) => {
        if (activityType === "oriel-ask") this.#seen.set(content.toolCallId, "calling");
        if (activityType === "mcp-apps") this.appResult.set(content.toolCallId);
      },
      onCustomEvent: ({ event: { name, value } }) => {
        if (name === "oriel.progress") this.#progress.set(value.toolCallId, value);
        if (name === "oriel.call") this.sentCall = value;
        if (name === "oriel.thread") this.#adoptInfo(value);
        this.#publishSoon();
      },
    });
  }

  open(): void {
    this.#options.copilot.agent = this.#agent;
    this.#loop.wake();
  }

  close(): void {
    this.#closing.abort();
    this.#options.copilot.core?.stopAgent({ agent: this.#agent });
  }

  /** Throws once the thread is closed, so that a late message of an app is refused and never lands elsewhere. */
  send(message: Omit<Outgoing, "id" | "state">): void {
    if (this.closed.aborted) throw refused("thread-closed", "This conversation is no longer open.");
    this.outbox.add({ ...message, id: randomUUID() });
    this.#loop.wake();
  }

  /** Replaces a message of the person, and all that follows it. Its files stay. A running turn is stopped first. */
  edit(messageId: string, text: string): void {
    const original = [...this.#history.messages, ...this.#agent.messages].find(({ id }) => id === messageId);
    const attachments = original?.metadata?.orielAttachments as Attachment[] | undefined;
    if (!text.trim() && !attachments?.length) return;
    this.#loop.stop();
    const edits = original && { messageId, lastTurnId: this.#agent.lastTurnId };
    this.send({ text: text.trim(), attachments, edits });
  }

  /** Answers the last message again, in place of its reply. */
  regenerate(): void {
    this.#loop.regenerate();
  }

  /** Rejects when a form's answer is refused. A word waits for any running turn, and `problem` says if it failed. */
  async answer(askId: string, answer: AskAnswer): Promise<void> {
    if (typeof answer !== "string") return postAnswer(this.#options.client, askId, answer);
    this.#answers.set(askId, answer);
    this.#loop.wake();
  }

  /** Takes back a message that is not on its way, and returns it. */
  withdraw(messageId: string): Outgoing | undefined {
    const message = this.outbox.items.find(({ id, state }) => id === messageId && state !== "sending");
    this.outbox.remove((id) => id === message?.id);
    this.#publish();
    return message;
  }

  /** Repeats what failed. With no failure, takes up the last turn again. */
  retry(): void {
    const failed = this.#failedAction;
    if (failed && failed.problem === this.#loop.problem) {
      this.#loop.problem = undefined;
      this.#publish();
      failed.repeat();
    } else this.#loop.retry();
  }

  stop(): void {
    this.#loop.stop();
  }

  /** No turn starts until `write` has settled. */
  hold(write: Promise<unknown>): void {
    this.#loop.hold(write);
  }

  /** Loads the page before the first row. It never rejects: `earlierProblem` says what failed. */
  loadEarlier(): Promise<void> {
    if (this.#history.hasEarlier && !this.#loadingEarlier) {
      this.#earlierProblem = undefined;
      this.#loadingEarlier = this.#history
        .loadEarlier(() => this.#agent.messages)
        .catch((error) => {
          this.#earlierProblem = problemOf(error);
          this.#report(this.#earlierProblem);
        })
        .then(() => {
          this.#loadingEarlier = undefined;
          this.#publish();
        });
      this.#publish();
    }
    return this.#loadingEarlier ?? Promise.resolve();
  }

  /** Adds an entry point's app to the thread, once no turn is running. It never rejects: `problem` says what failed. */
  async openApp({ serverId, tool }: Pick<OpenView, "serverId" | "tool">): Promise<void> {
    const body = JSON.stringify({ serverId, tool, threadId: this.id } satisfies OpenView);
    try {
      await this.#options.client.request("/views", { method: "POST", body });
      await this.#loop.refresh();
    } catch (error) {
      this.#fail(error, { kind: "app", serverId }, () => this.openApp({ serverId, tool }));
    }
  }

  /** Replaces what a view tells the model. The next turn waits for it. */
  setAppContext(viewId: string, serverTitle: string, context: ViewContext): Promise<void> {
    const written = this.#contexts.report(viewId, serverTitle, context);
    this.hold(written);
    return written;
  }

  removeAppContext(viewId: string): void {
    const repeat = () => this.removeAppContext(viewId);
    this.hold(this.#contexts.remove(viewId).catch((error) => this.#fail(error, { viewId }, repeat)));
  }

  async readAttachment(attachmentId: string): Promise<Blob> {
    const path = `${threadPath(this.id)}/attachments/${encodeURIComponent(attachmentId)}`;
    return (await this.#options.client.request(path)).blob();
  }

  toolStarted(): void {
    this.#loop.toolStarted();
    this.#publishSoon();
  }

  #adoptInfo({ hasEarlier, contexts }: ThreadInfo): void {
    this.#history.snapshotHasEarlier = hasEarlier;
    this.#contexts.adoptStored(contexts);
  }

  #fail(error: unknown, detail: Partial<OrielChatError>, repeat: () => void): void {
    const problem = problemOf(error);
    this.#failedAction = { problem, repeat };
    this.#loop.problem = problem;
    this.#publish();
    this.#report(problem, detail);
  }

  #report({ code, text: message }: Problem, detail?: Partial<OrielChatError>): void {
    const kind = code.startsWith("turn-") ? "turn" : "connection";
    if (!this.closed.aborted) this.#options.onError({ kind, code, message, threadId: this.id, ...detail });
  }

  #visibleMessages(): { earlier: readonly Message[]; lastTurn: readonly Message[] } {
    const { messages, rewind } = this.#agent;
    const earlier = this.#history.messages;
    if (rewind) return { earlier: rewound([...earlier, ...messages], rewind), lastTurn: [] };
    // The turn stays as it was until its replay has caught up, so that no app is unmounted.
    const before = this.#loop.beforeReplay;
    const isBehind = before && before[0]?.id === messages[0]?.id && sizeOf(messages) < sizeOf(before);
    return { earlier, lastTurn: isBehind ? before : messages };
  }

  #publish(): void {
    if (this.#frame !== undefined) cancelAnimationFrame(this.#frame);
    this.#frame = undefined;
    if (this.closed.aborted) return;
    this.outbox.remove(this.#agent.isStored);
    const { phase, problem, isStale } = this.#loop;
    if (phase === "idle") this.#progress.clear();
    const outbox = this.outbox.items.filter(({ state }) => phase !== "loading" || state !== "failed");
    const turn = phase === "running" ? "running" : isStale ? "unknown" : "over";
    this.#options.onChange({
      threadId: this.id,
      phase,
      rows: this.#rows.rows({ ...this.#visibleMessages(), turn, outbox }),
      problem: problem ?? (phase === "idle" && this.outbox.first("failed") ? UNSENT : undefined),
      hasEarlier: this.#history.hasEarlier,
      isLoadingEarlier: this.#loadingEarlier !== undefined,
      earlierProblem: this.#earlierProblem,
      contexts: this.#contexts.get(),
    });
  }

  #publishSoon(): void {
    this.#frame ??= requestAnimationFrame(() => this.#publish());
  }
}
