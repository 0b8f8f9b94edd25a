import { setMaxListeners } from "node:events";
import { type AGUIEvent, EventType, type Message } from "@ag-ui/client";
import { type Logger, OrielError, type User } from "@oriel/app-kit";
import type { Processes } from "@oriel/app-kit/internal/database";
import type { Inspector } from "../inspect/inspector.ts";
import { ownerIdOf } from "../membership.ts";
import { ModelAgent } from "../model/model-agent.ts";
import { abandonCalls, noticeEvent } from "../threads/events.ts";
import type { LiveRun } from "../threads/live-run.ts";
import { closingEvents } from "../threads/open-spans.ts";
import { RunLog } from "../threads/run-log.ts";
import { isThreadBusy } from "../threads/thread-errors.ts";
import { type ThreadStore, threadNotFound } from "../threads/thread-store.ts";
import type { Notice } from "../wire/index.ts";
import { acceptInput } from "./accept-input.ts";
import { type LoopRun, type LoopServices, runToolLoop } from "./tool-loop.ts";

export interface TurnServices extends LoopServices {
  threads: ThreadStore;
  processes: Processes;
  shutdownGraceMs: number;
  inspector?: Inspector;
  logger: Logger;
}

export interface TurnRequest extends Omit<LoopRun, "log" | "signal"> {
  /** Other work on the thread, which must end first. */
  after: Promise<void> | undefined;
  /** Frees the thread. */
  release(): void;
}

/** The thread as it stood once the request was saved, and the events from there on. */
export type Started = { messages: Message[]; state: unknown; live: LiveRun };
type TurnStart = Started | { refusal: AGUIEvent };

/** The chat tries again after these. */
const REFUSAL_CODES: Record<string, string> = { thread_busy: "THREAD_ALREADY_RUNNING", closed: "SHUTTING_DOWN" };

/** Says that nothing of the request was saved. */
export function refusalOf({ code = "", message }: { code?: string; message: string }): AGUIEvent {
  return { type: EventType.RUN_ERROR, code: REFUSAL_CODES[code] ?? "TURN_REFUSED", message };
}

const STOP_TEXTS = { stopped: "Stopped.", interrupted: "The server shut down before this reply was finished." };

/** One run of a thread, from saving the request to the event that ends it. However it ends, the thread stays valid. */
export class Turn {
  readonly user: User;
  readonly runId: string;
  readonly started: Promise<TurnStart>;
  private ended: Promise<unknown>;
  private log: RunLog | undefined;
  /** Of a write that the loop did not wait for. */
  private failure: unknown;
  private stoppedBy: keyof typeof STOP_TEXTS | undefined;
  private readonly abort = new AbortController();
  private readonly services: TurnServices;
  private readonly request: TurnRequest;

  constructor(services: TurnServices, request: TurnRequest) {
    this.services = services;
    this.request = request;
    // Each parallel call listens for it.
    setMaxListeners(0, this.abort.signal);
    this.user = request.user;
    this.runId = request.input.runId;
    this.started = this.start().catch((error: unknown) => {
      request.release();
      return { refusal: refusalOf(isThreadBusy(error) ? error : { message: this.explain(error) }) };
    });
    this.ended = this.started;
  }

  async stop(reason: keyof typeof STOP_TEXTS): Promise<void> {
    this.stoppedBy ??= reason;
    this.abort.abort();
    await this.over();
  }

  async over(): Promise<void> {
    await this.started;
    await this.ended;
  }

  /** Ends the turn if it no longer has its thread. */
  check(): void {
    this.log?.check();
  }

  private async start(): Promise<TurnStart> {
    const { threads } = this.services;
    const { user, input, after } = this.request;
    await after;
    const thread = { threadId: input.threadId, ownerId: ownerIdOf(user) };
    const log = new RunLog(threads, thread, await threads.loadFree(thread));
    const { transcript } = log;
    const { hasWork, changesPast, news, alongside } = await acceptInput(transcript, input, thread, this.services);
    // A retry from another tab must not bring back a thread that was deleted. A product's agent may speak first.
    if (transcript.messages.length === 0 && this.request.agent instanceof ModelAgent) throw threadNotFound();
    await log.take(alongside);
    this.log = log;
    log.onFailure = (error) => {
      this.failure ??= error;
      this.abort.abort();
    };
    if (changesPast || !hasWork) log.streamSnapshot();
    else for (const event of news) log.live.publish(event);
    const start = { messages: [...transcript.messages], state: transcript.state, live: log.live };
    this.ended = this.run(log, hasWork);
    return start;
  }

  private async run(log: RunLog, hasWork: boolean): Promise<void> {
    const { threadId, runId } = this.request.input;
    let last: AGUIEvent = { type: EventType.RUN_FINISHED, threadId, runId };
    try {
      if (hasWork) {
        const ending = await runToolLoop(this.services, { ...this.request, log, signal: this.abort.signal });
        if (ending.outcome?.type === "interrupt") log.transcript.interrupts = ending.outcome.interrupts;
        last = { ...last, ...ending };
      }
      await log.live.caughtUp();
      if (this.failure) throw this.failure;
      await log.save("last");
    } catch (thrown) {
      const error = this.failure ?? thrown;
      const kind = this.stoppedBy;
      const notice: Notice = kind ? { kind, text: STOP_TEXTS[kind] } : { kind: "error", text: this.explain(error) };
      if (!kind) last = { type: EventType.RUN_ERROR, code: "TURN_FAILED", message: notice.text };
      await this.closeEarly(log, notice);
    }
    // Before the last event, because a client that has a tool result ready starts its next run on seeing it.
    log.release();
    this.request.release();
    log.live.publish(last);
    log.live.end();
  }

  private async closeEarly(log: RunLog, notice: Notice): Promise<void> {
    const why = notice.kind === "stopped" ? "the user stopped the turn" : "the turn was cut short";
    await log.live.caughtUp();
    const events = [
      ...closingEvents(log.live.events),
      ...abandonCalls(log.transcript, why, { keepParked: notice.kind === "interrupted" }),
      noticeEvent(notice),
    ];
    await log.commit(events, "last").catch((error: unknown) => {
      this.explain(error);
      // The person is told even when it is the database that failed.
      for (const event of events) log.live.publish(event);
    });
  }

  /** Logs a failure, and gives the words that the person may see. */
  private explain(error: unknown): string {
    const { logger } = this.services;
    const { threadId } = this.request.input;
    if (OrielError.isInstance(error)) {
      logger.warn(error.message, { threadId });
      return error.message;
    }
    logger.error("A turn failed.", { threadId, error });
    return "The server failed. Its log has the cause.";
  }
}
