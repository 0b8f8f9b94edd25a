import type { ViewCall } from "@oriel/runtime/wire";
import { parse as parsePartial } from "partial-json";
import { messageOf } from "../core/runtime-client.ts";
import type { AppCall } from "./app-types.ts";

const PARTIAL_MS = 100;

type CallNews = "tool-input-partial" | "tool-input" | "tool-result" | "tool-cancelled";
type Send = (news: CallNews, params: Record<string, unknown>) => void;

interface Source {
  /** Nothing, while the call has no result from its server. */
  read(toolCallId: string): Promise<ViewCall | undefined>;
  onResult(call: ViewCall): void;
}

interface Entry {
  call: AppCall;
  end?: ViewCall | { reason: string };
  reading?: Promise<void>;
  /** A newer call took its place before it ended, and it still had no result when we asked. */
  missed?: boolean;
}

const hasEnded = ({ phase }: AppCall) => phase !== "writing" && phase !== "calling";

/** The calls between the last that the feed was given and `next`. An app that starts after they are over needs none. */
function skipped(last: AppCall | undefined, next: AppCall): readonly AppCall[] {
  if (!next.earlier || (!last && hasEnded(next))) return [];
  return next.earlier.slice(next.earlier.findIndex(({ toolCallId }) => toolCallId === last?.toolCallId) + 1);
}

function argumentsOf(json: string, parse: (json: string) => unknown): object | undefined {
  try {
    const value = parse(json);
    return value && typeof value === "object" && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Tells an app of its calls in the protocol's order: partial inputs, one input, then one result or a cancellation. */
export class CallFeed {
  /** The newest call whose result the app has been sent. */
  lastResult?: ViewCall;
  readonly #source: Source;
  /** The calls that the app has not heard to their end, and always the newest. */
  #entries: Entry[] = [];
  #send?: Send;
  /** How far the app has heard of the first entry. */
  #told: "nothing" | "input" | "end" = "nothing";
  #partial?: string;
  #pause?: ReturnType<typeof setTimeout>;

  constructor(source: Source) {
    this.#source = source;
  }

  set(call: AppCall): void {
    const newest = this.#entries.at(-1);
    if (newest?.call.toolCallId === call.toolCallId) newest.call = call;
    else this.#entries.push(...[...skipped(newest?.call, call), call].map((next) => ({ call: next })));
    this.#advance();
  }

  /** Reads a known call's result without waiting for its row to be drawn again. */
  hasResult(toolCallId: string): void {
    const entry = this.#entries.find(({ call }) => call.toolCallId === toolCallId);
    if (entry && !entry.end) entry.reading ??= this.#read(entry, false);
  }

  /** A fresh handshake. An app that was not yet started hears of each call, and one that reloaded of the newest. */
  connect(send: Send): void {
    this.#send = send;
    this.#told = "nothing";
    this.#partial = undefined;
    this.#advance();
  }

  disconnect(): void {
    this.#send = undefined;
  }

  /** Resolves once the app has been told of every call that has ended. */
  drained(): Promise<unknown> {
    return Promise.all(this.#entries.map(({ reading }) => reading));
  }

  #advance(): void {
    const newest = this.#entries.at(-1);
    if (!newest) return;
    for (const entry of this.#entries) {
      const isDue = hasEnded(entry.call) || (entry !== newest && (!entry.missed || hasEnded(newest.call)));
      if (isDue && !entry.end) entry.reading ??= this.#read(entry, hasEnded(entry.call) || hasEnded(newest.call));
    }
    for (let [first] = this.#entries; first && this.#send; [first] = this.#entries) {
      this.#tell(first, this.#send);
      if (this.#told !== "end" || first === newest) return;
      this.#entries.shift();
      this.#told = "nothing";
      this.#partial = undefined;
    }
  }

  async #read(entry: Entry, isLastTry: boolean): Promise<void> {
    try {
      const { toolCallId, phase } = entry.call;
      const stored = await (phase === "stopped" ? undefined : this.#source.read(toolCallId));
      if (stored) this.#source.onResult(stored);
      const reason = phase === "stopped" ? "The call was stopped." : "The call ended without a result.";
      entry.end = stored ?? (isLastTry ? { reason } : undefined);
      entry.missed = !stored;
    } catch (error) {
      entry.end = { reason: `Its result could not be loaded. ${messageOf(error)}` };
    }
    entry.reading = undefined;
    this.#advance();
  }

  #tell({ call, end }: Entry, send: Send): void {
    if (this.#told === "nothing") {
      // A row that has ended may hold no arguments, or half of them.
      const written = call.phase === "calling" ? call.args.trim() || "{}" : end ? call.args : "";
      const input = end && "input" in end ? end.input : argumentsOf(written, JSON.parse);
      if (input) {
        this.#told = "input";
        send("tool-input", { arguments: input });
      } else if (call.phase === "writing" && !end) this.#tellPartial(call.args, send);
    }
    if (!end || this.#told === "end") return;
    this.#told = "end";
    if ("result" in end) {
      this.lastResult = end;
      send("tool-result", end.result);
    } else send("tool-cancelled", end);
  }

  #tellPartial(args: string, send: Send): void {
    if (this.#pause || args === this.#partial) return;
    this.#partial = args;
    const input = argumentsOf(args, parsePartial);
    if (!input) return;
    send("tool-input-partial", { arguments: input });
    this.#pause = setTimeout(() => {
      this.#pause = undefined;
      this.#advance();
    }, PARTIAL_MS);
  }
}
