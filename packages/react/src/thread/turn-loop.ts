import type { Message, ToolCall } from "@ag-ui/client";
import type { Answers, Rewind } from "@oriel/runtime/wire";
import { type RequestError, type RuntimeClient, refused, turnTimeout, unreachable } from "../core/runtime-client.ts";
import type { CopilotSlot } from "./copilot-slot.ts";
import type { Outbox, Outgoing } from "./outbox.ts";
import type { RuntimeAgent } from "./runtime-agent.ts";
import { BUSY, type Problem, problemOf, RECONNECTING, type ThreadState } from "./thread-state.ts";

const RECONNECT_DELAYS_MS = [100, 500, 1000, 2000, 4000, 8000];
/** How often in a row the model hears that a browser tool threw. CopilotKit alone would end the turn in silence. */
const MAX_FAILURE_REPORTS = 3;

interface LoopParts {
  agent: RuntimeAgent;
  outbox: Outbox;
  /** What the person has said to asks, which the next run carries. */
  answers: Map<string, Answers[string]>;
  client: RuntimeClient;
  copilot: CopilotSlot;
  closed: AbortSignal;
  onChange(): void;
  /** A run or a connect is about to be requested. */
  onRequest(): void;
  onFailure(problem: Problem): void;
}

function toMessage({ id, text: content, app, attachments }: Outgoing): Message {
  const metadata = { ...(app && { oriel: app }), ...(attachments && { orielAttachments: attachments }) };
  return { id, role: "user", content, ...((app || attachments) && { metadata }) };
}

/** The one loop of an open thread: it loads it, sends what is waiting, and rejoins a run whose stream broke. */
export class TurnLoop {
  problem?: Problem;
  /** The server may know more than we do. */
  isStale = true;
  /** The last turn as it stood before a reconnect, whose replay starts that turn afresh. */
  beforeReplay?: Message[];
  readonly #parts: LoopParts;
  readonly #agent: RuntimeAgent;
  readonly #holds = new Set<Promise<unknown>>();
  #working = false;
  /** Settles when the loop has nothing left to do. */
  #rest?: Promise<void>;
  /** The phase while the loop works. */
  #activity: ThreadState["phase"] = "loading";
  /** A run is due even with no new message: to go on, or to answer this message again. */
  #due?: { again?: string };
  #stopping = false;
  /** Open browser tool calls come from a run that this page followed, so nobody has executed them. */
  #followed = false;
  #setbacks = 0;
  #failureReports = 0;
  #abandonTools?: () => void;

  constructor(parts: LoopParts) {
    this.#parts = parts;
    this.#agent = parts.agent;
    this.#agent.subscribe({
      onRunStartedEvent: () => {
        // A stop that overtook its run found nothing to stop.
        if (this.#stopping) this.#requestStop();
      },
      onCustomEvent: ({ event }) => {
        if (event.name !== "oriel.rejoined") return;
        this.#activity = "running";
        this.#followed = true;
        this.#setbacks = 0;
        if (this.problem === RECONNECTING) this.problem = undefined;
      },
    });
  }

  get phase(): ThreadState["phase"] {
    return this.#working ? this.#activity : "idle";
  }

  /** Does whatever is waiting. */
  wake(): void {
    if (this.#working) this.#parts.onChange();
    else this.#rest = this.#work();
  }

  /** Reads the thread again once it is at rest, without appearing to run. */
  async refresh(): Promise<void> {
    while (this.#working) await this.#rest;
    this.isStale = true;
    this.#activity = "idle";
    this.wake();
    await this.#rest;
  }

  retry(): void {
    if (this.#working) return;
    const { outbox } = this.#parts;
    if (!this.problem && !outbox.first("failed") && this.#agent.lastTurnId) this.#due = {};
    outbox.move("failed", "waiting");
    this.wake();
  }

  regenerate(): void {
    const again = this.#agent.lastTurnId;
    if (!again || !this.#agent.isStored(again)) return;
    this.stop();
    this.#due = { again };
    this.wake();
  }

  stop(): void {
    if (this.phase !== "running") return;
    this.#stopping = true;
    this.#due = undefined;
    this.#parts.answers.clear();
    this.#parts.copilot.core?.stopAgent({ agent: this.#agent });
    const abandon = this.#abandonTools;
    if (this.#agent.isRunning) this.#requestStop();
    // A handler that ignores its signal must not keep the chat running. One that heeds it answers first.
    else setTimeout(() => this.#agent.isRunning || abandon?.());
  }

  /** No turn starts until `write` has settled. */
  hold(write: Promise<unknown>): void {
    const settled: Promise<unknown> = Promise.allSettled([write]).then(() => this.#holds.delete(settled));
    this.#holds.add(settled);
  }

  /** A browser tool has begun, perhaps one that was waiting for the person when the page loaded. */
  toolStarted(): void {
    this.#activity = "running";
    this.beforeReplay = undefined;
  }

  tool(toolName: string) {
    return this.#parts.copilot.core?.getTool({ toolName, agentId: this.#agent.agentId });
  }

  async #work(): Promise<void> {
    const { outbox, answers, closed, onChange, onFailure } = this.#parts;
    this.#working = true;
    this.problem = undefined;
    this.#setbacks = this.#failureReports = 0;
    let failure: Problem | undefined;
    try {
      while (!closed.aborted && (this.isStale || this.#due || answers.size > 0 || outbox.first("waiting"))) {
        await (this.isStale ? this.#join() : answers.size > 0 ? this.#answer() : this.#run());
        if (!closed.aborted) await this.#settle();
      }
    } catch (error) {
      this.problem = failure = problemOf(error);
      this.isStale = true;
      outbox.move("waiting", "failed");
      // Their cards open again, so that a yes is never sent long after it was said.
      answers.clear();
    }
    this.#working = this.#stopping = false;
    onChange();
    if (failure && !closed.aborted) onFailure(failure);
  }

  async #join(): Promise<void> {
    this.beforeReplay ??= this.#agent.messages;
    this.#parts.onChange();
    this.#agent.joinNext((call) => !this.#stopping && (this.#followed || this.#survivesReload(call)));
    await this.#drive();
  }

  /** Shows the turn as running, and says whether it may go ahead once the writes before it have settled. */
  async #begin(): Promise<boolean> {
    this.#stopping = false;
    this.#followed = true;
    this.#activity = "running";
    this.#parts.onChange();
    await Promise.all(this.#holds);
    return !this.#parts.closed.aborted;
  }

  /** A run of their own, because a message beside them would expire their asks. */
  async #answer(): Promise<void> {
    const { answers } = this.#parts;
    if (!(await this.#begin())) return;
    const sent = Object.fromEntries(answers);
    await this.#drive({ oriel_answers: sent });
    const { kind } = this.#agent.outcome;
    if (kind === "finished" || kind === "failed") for (const id in sent) answers.delete(id);
  }

  async #run(): Promise<void> {
    const { outbox } = this.#parts;
    const agent = this.#agent;
    const next = outbox.take();
    const due = this.#due;
    const rewind = this.#rewindFor(next);
    this.#due = undefined;
    // The reply that was to be replaced is no longer the last.
    if (!next && due?.again && !rewind) return;
    agent.rewind = rewind;
    if (next) agent.addMessage(toMessage(next));
    if (!(await this.#begin())) return;
    await this.#drive({ ...next?.forwardedProps, ...(rewind && { oriel_rewind: rewind }) });

    const isUnsent = next && !agent.isStored(next.id);
    if (agent.outcome.kind === "refused" && !isUnsent) this.#due = agent.rewind ? due : {};
    agent.rewind = undefined;
    if (!isUnsent) return;
    agent.setMessages(agent.messages.filter(({ id }) => id !== next.id));
    outbox.move("sending", "waiting");
  }

  /** A rewind never drops a turn that came after the person asked for it. A late edit goes as a new message. */
  #rewindFor(next: Outgoing | undefined): Rewind | undefined {
    const { lastTurnId } = this.#agent;
    if (next) return next.edits && next.edits.lastTurnId === lastTurnId ? { from: next.edits.messageId } : undefined;
    return lastTurnId && this.#due?.again === lastTurnId ? { after: lastTurnId } : undefined;
  }

  /** One run or connect, with the browser tools and follow-up runs that CopilotKit adds to it. */
  #drive(forwardedProps?: Record<string, unknown>): Promise<unknown> {
    this.#parts.onRequest();
    const { core } = this.#parts.copilot;
    if (!core) return this.#driveAlone(forwardedProps);
    return new Promise((resolve, reject) => {
      this.#abandonTools = () => resolve(undefined);
      core.runAgent({ agent: this.#agent, forwardedProps }).then(resolve, reject);
    });
  }

  /** Without the core. If the stream ends in a call to an app's tool, the core is loaded and joins the turn. */
  async #driveAlone(forwardedProps?: Record<string, unknown>): Promise<void> {
    const { copilot, closed } = this.#parts;
    const calls = await this.#agent.runToOpenCalls({ forwardedProps, tools: copilot.declarations() });
    const isOffered = ({ function: { name } }: ToolCall) => copilot.viewTools.get().some((tool) => tool.name === name);
    if (this.#stopping || !this.#followed || !calls.some(isOffered)) return;
    await copilot.load().catch((error) => Promise.reject(unreachable(error)));
    if (!closed.aborted) await this.#join();
  }

  /** Decides from the way a stream ended what the loop does next. Throws when the person has to step in. */
  async #settle(): Promise<void> {
    const { outcome } = this.#agent;
    if (outcome.kind === "failed") this.#parts.onFailure(problemOf(outcome.error));
    if (outcome.kind === "finished" || outcome.kind === "failed") return this.#caughtUp();
    if (outcome.kind === "refused" && !this.#willPass(outcome.error)) throw outcome.error;
    // The result of a browser tool may have been turned away, after a run or a join that went well.
    const hasResult = this.#agent.unstored.some(({ role }) => role === "tool");
    if (outcome.kind === "refused" && hasResult && this.#parts.answers.size === 0) this.#due ??= {};
    const busy = outcome.kind === "busy";
    const delay = RECONNECT_DELAYS_MS[this.#setbacks++];
    if (delay === undefined) throw busy ? refused("still-busy", "This chat is still busy.") : unreachable();
    this.isStale = true;
    this.problem = busy ? BUSY : RECONNECTING;
    this.#parts.onChange();
    await new Promise((resolve) => setTimeout(resolve, delay));
  }

  /** Another process takes over from one that is shutting down. */
  #willPass({ kind, code }: RequestError): boolean {
    return code === "closed" || (kind === "unreachable" && this.problem === RECONNECTING);
  }

  #caughtUp(): void {
    this.#activity = "running";
    this.isStale = this.#followed = false;
    this.problem = this.beforeReplay = undefined;
    this.#parts.outbox.remove(this.#agent.isStored);
    const thrown = this.#agent.unstored.filter((message) => message.role === "tool" && message.error);
    if (this.#stopping) for (const answer of thrown) answer.metadata = { oriel: { status: "stopped" } };
    else if (thrown.length > 0 && this.#failureReports++ < MAX_FAILURE_REPORTS) this.#due ??= {};
  }

  /** CopilotKit's rule: a handler may have run before the reload, so only those that allow it run again. */
  #survivesReload(call: ToolCall): boolean {
    const tool = this.tool(call.function.name);
    return !tool?.handler || tool.type === "human-in-the-loop" || tool.reconnectBehavior === "resume-pending";
  }

  #requestStop(): void {
    const path = `/agent/default/stop/${encodeURIComponent(this.#agent.threadId)}`;
    const init = { method: "POST", body: "{}", signal: turnTimeout() };
    const request = this.#parts.client.request(path, init).catch((error) => {
      if (!this.#working) return;
      const { kind, text } = problemOf(error);
      this.problem = { kind, code: "stop-failed", text: `The reply could not be stopped. ${text}` };
      this.#parts.onChange();
      this.#parts.onFailure(this.problem);
    });
    // If it arrived late, it would stop the next turn.
    this.hold(request);
  }
}
