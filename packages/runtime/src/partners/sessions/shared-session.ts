import type { JSONRPCMessage } from "@modelcontextprotocol/client";
import { RateLimit } from "@oriel/app-kit/internal";
import type { GuardedTransport } from "../transports/guarded-transport.ts";
import { SessionTransport } from "./session-transport.ts";

const TOUCH_MS = 60_000;
/** While it is in use, this often we ask for a stream whose holder may have died. */
const LISTEN_MS = 2000;
/** A question that no other connection has taken in this time is left to our own client, which refuses it. */
const TAKE_MS = 5000;
/** Goes only between a session's connections. */
const TAKEN = "oriel/taken";
const PASSED_ON_PER_MINUTE = 600;
/** A server may send these outside the call that they belong to, and so to whichever process has the stream. */
const OF_A_CALL = /^(elicitation\/create|notifications\/(progress|cancelled))$/;

export interface SessionEvents {
  /** Says whether the session is still stored. It must not reject. */
  touch(at: number): Promise<boolean>;
  /** To the session's other connections. Says whether there may be any. */
  passOn(message: JSONRPCMessage): boolean;
  onGone(): void;
  onLeft(): void;
}

/** One connection's part in a stored session, which other processes may be using too. */
export class SharedSession {
  private touchedAt: number;
  private listenedAt = 0;
  /** The questions that were passed on, by their id. */
  private readonly untaken = new Map<unknown, NodeJS.Timeout>();
  private readonly rate = new RateLimit();
  private readonly transport: GuardedTransport;
  private readonly events: SessionEvents;

  constructor(transport: GuardedTransport, events: SessionEvents, touchedAt: number) {
    this.transport = transport;
    this.events = events;
    this.touchedAt = touchedAt;
    transport.divert = (message) => this.divert(message);
  }

  /** Keeps every process from ending the session as idle. It writes at most once a minute. */
  async usedAt(at: number): Promise<void> {
    if (Date.now() - this.listenedAt >= LISTEN_MS) this.listen();
    if (at - this.touchedAt < TOUCH_MS) return;
    this.touchedAt = at;
    if (!(await this.events.touch(at))) this.events.onGone();
  }

  listen(): void {
    const { inner } = this.transport;
    this.listenedAt = Date.now();
    if (inner instanceof SessionTransport) inner.listenIfFree();
  }

  /** Takes what the server sent to another process. Any process can answer in the session. */
  hear(message: JSONRPCMessage): void {
    if ("method" in message && message.method === TAKEN) {
      this.settle(message.params?.id);
    } else if (isListChange(message) || this.transport.isCalling) {
      if ("id" in message) this.events.passOn({ jsonrpc: "2.0", method: TAKEN, params: { id: message.id } });
      this.transport.onmessage?.(message);
    }
  }

  /** The session has been ended, here or elsewhere. */
  end(): void {
    this.events.onGone();
  }

  leave(): void {
    for (const id of this.untaken.keys()) this.settle(id);
    this.events.onLeft();
  }

  /** Says whether the message is for another connection alone. */
  private divert(message: JSONRPCMessage): boolean {
    const isOthers = "method" in message && OF_A_CALL.test(message.method) && !this.transport.isCalling;
    if (!(isOthers || isListChange(message)) || !this.rate.take("", PASSED_ON_PER_MINUTE)) return false;
    const id = "id" in message ? message.id : undefined;
    if (isOthers && id !== undefined) {
      const keep = () => {
        this.settle(id);
        this.transport.onmessage?.(message);
      };
      this.settle(id);
      this.untaken.set(id, setTimeout(keep, TAKE_MS).unref());
    }
    if (this.events.passOn(message)) return isOthers;
    this.settle(id);
    return false;
  }

  private settle(id: unknown): void {
    clearTimeout(this.untaken.get(id));
    this.untaken.delete(id);
  }
}

const isListChange = (message: JSONRPCMessage) => "method" in message && message.method.endsWith("/list_changed");
