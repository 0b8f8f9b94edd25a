import {
  type AgentSubscriber,
  EventType,
  HttpAgent,
  type Message,
  type RunAgentInput,
  type RunAgentResult,
  type ToolCall,
} from "@ag-ui/client";
import type { Rewind } from "@oriel/runtime/wire";
import { RequestError, type RuntimeClient, refused } from "../core/runtime-client.ts";
import { type History, rewound } from "./history.ts";
import { joinDeltas } from "./join-deltas.ts";

/** How the last stream ended. A `failed` turn has its notice in the thread already. */
export type Outcome = { kind: "finished" | "busy" | "dropped" } | { kind: "failed" | "refused"; error: RequestError };

function openCalls(turn: readonly Message[]): ToolCall[] {
  const answered = new Set(turn.map((message) => message.role === "tool" && message.toolCallId));
  const calls = turn.flatMap((message) => (message.role === "assistant" && message.toolCalls) || []);
  return calls.filter(({ id }) => !answered.has(id));
}

/**
 * The AG-UI agent for one thread of the runtime. It knows what the server has, and uploads only the rest. AG-UI copies
 * an agent's messages on every event, so it holds the last turn alone and hands the others to the history.
 */
export class RuntimeAgent extends HttpAgent {
  outcome: Outcome = { kind: "finished" };
  /** What the run under way asks the server to drop, until the server has accepted it. */
  rewind?: Rewind;
  readonly #history: History;
  readonly #stored = new Set<string>();
  #uploaded?: string[];
  #mayExecute?: (call: ToolCall) => boolean;
  #joining = false;

  constructor(client: RuntimeClient, threadId: string, history: History, signal: AbortSignal) {
    super({ agentId: "default", threadId, url: "" });
    this.#history = history;
    this.fetch = (_url, { body }) =>
      client.stream(`/agent/default/${this.#joining ? "connect" : "run"}`, { method: "POST", body, signal });
    this.subscribe(this.#bookkeeping());
  }

  isStored = (messageId: string): boolean => this.#stored.has(messageId);

  /** The id of the user message that began the last turn. */
  get lastTurnId(): string | undefined {
    return this.messages.findLast(({ role }) => role === "user")?.id;
  }

  /** What the browser wrote and the server does not have yet. */
  get unstored(): Message[] {
    return this.messages.filter(({ id, role }) => (role === "user" || role === "tool") && !this.#stored.has(id));
  }

  /**
   * Makes the next run a `connect`, after which CopilotKit executes the open calls that `mayExecute` picks.
   * Its own `connectAgent` would leave a rejoined run's browser tools unanswered.
   */
  joinNext(mayExecute: (call: ToolCall) => boolean): void {
    this.#mayExecute = mayExecute;
  }

  override async runAgent(...[parameters, subscriber]: Parameters<HttpAgent["runAgent"]>): Promise<RunAgentResult> {
    const mayExecute = this.#mayExecute;
    this.#mayExecute = undefined;
    this.#joining = mayExecute !== undefined;
    this.#end({ kind: "dropped" });
    // The chat cannot answer an agent's interrupt, and AG-UI would refuse every later run for it.
    this.pendingInterrupts = [];
    const run = await (mayExecute ? this.connectAgent(undefined, subscriber) : super.runAgent(parameters, subscriber));
    // A stream that broke off may hold half a call.
    if (this.outcome.kind !== "finished") return { ...run, newMessages: [] };
    if (!mayExecute) return run;
    const turn = this.messages.slice(this.messages.findLastIndex(({ role }) => role === "user") + 1);
    const newMessages = turn.flatMap((message) =>
      message.role === "assistant" ? [{ ...message, toolCalls: message.toolCalls?.filter(mayExecute) }] : [],
    );
    return { ...run, newMessages };
  }

  /** Runs, and returns the calls that were left to the browser. It never rejects: `outcome` says what failed. */
  async runToOpenCalls(parameters: Parameters<HttpAgent["runAgent"]>[0]): Promise<ToolCall[]> {
    await this.runAgent(parameters).catch(() => {});
    return this.outcome.kind === "finished" ? openCalls(this.messages) : [];
  }

  /** The server ends a stopped run, and the rest of the stream says how. */
  override abortRun(): void {}

  override run(input: RunAgentInput) {
    return joinDeltas(super.run(input));
  }

  protected override connect(input: RunAgentInput) {
    return this.run(input);
  }

  protected override prepareRunAgentInput(...parameters: Parameters<HttpAgent["prepareRunAgentInput"]>) {
    const messages = this.#joining ? [] : this.unstored;
    this.#uploaded = this.#joining ? undefined : messages.map(({ id }) => id);
    return { ...super.prepareRunAgentInput(...parameters), messages };
  }

  #end(outcome: Outcome): void {
    this.outcome = outcome;
  }

  /** The server has accepted the run: what it carried is stored, and what it rewound is gone. */
  #acknowledge(): { messages: Message[] } | undefined {
    const uploaded = this.#uploaded;
    if (!uploaded) return;
    const added = this.unstored.filter(({ role }) => role === "user");
    for (const id of uploaded) this.#stored.add(id);
    const known = [...this.#history.messages, ...this.messages];
    this.messages = this.#history.keep(this.rewind ? [...rewound(known, this.rewind), ...added] : known);
    this.#uploaded = this.rewind = undefined;
    return { messages: [...this.messages] };
  }

  /** The server's history replaces ours, apart from answers to browser tools that it still waits for. */
  async #adopt(snapshot: Message[]): Promise<Message[]> {
    for (const { id } of snapshot) this.#stored.add(id);
    const turn = await this.#history.adopt(snapshot, this.messages);
    const open = new Set(openCalls(turn).map(({ id }) => id));
    this.messages = [...turn, ...this.unstored.filter((own) => own.role === "tool" && open.has(own.toolCallId))];
    return [...this.messages];
  }

  #bookkeeping(): AgentSubscriber {
    return {
      onEvent: ({ event }) => {
        const isRefusal = event.type === EventType.RUN_ERROR && event.code !== "TURN_FAILED";
        if (event.type !== EventType.RUN_STARTED && !isRefusal) return this.#acknowledge();
      },
      onToolCallResultEvent: ({ event }) => void this.#stored.add(event.messageId),
      onMessagesSnapshotEvent: async ({ event }) => ({
        messages: await this.#adopt(event.messages),
        stopPropagation: true,
      }),
      onRunFinishedEvent: () => this.#end({ kind: "finished" }),
      onRunErrorEvent: ({ event: { code, message } }) => {
        if (code === "THREAD_ALREADY_RUNNING") this.#end({ kind: "busy" });
        else if (code === "RUN_LOST") this.#end({ kind: "dropped" });
        else if (code === "SHUTTING_DOWN") this.#end({ kind: "refused", error: refused("closed", message) });
        else if (code === "TURN_FAILED") this.#end({ kind: "failed", error: refused("turn-failed", message) });
        else this.#end({ kind: "refused", error: refused("turn-refused", message) });
      },
      onRunFailed: ({ error }) => {
        if (error instanceof RequestError) this.#end({ kind: "refused", error });
        // The chat reports it, so AG-UI need not log and throw it. Its types leave this field out here.
        return { stopPropagation: true } as object;
      },
    };
  }
}
