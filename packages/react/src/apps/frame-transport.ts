import type { JSONRPCMessage, Transport } from "@modelcontextprotocol/client";
import type { SandboxReport } from "@oriel/runtime/wire";
import type { DisplayMode } from "./app-types.ts";
import { DISPLAY_MODES } from "./display-modes.ts";
import { faultOf } from "./message-fault.ts";

const INVALID_REQUEST = -32600;
const SANDBOX = "ui/notifications/sandbox-";

/** Translates for apps that speak more than the specification. */
export interface Dialect {
  read(message: JSONRPCMessage): JSONRPCMessage;
  /** Nothing, for a message that the app must not get. */
  write(message: JSONRPCMessage): JSONRPCMessage | undefined;
}

type Loose = { method?: unknown; params?: Record<string, unknown> };

/** The specification's own examples use two shapes that the bridge rejects, and hand-written apps copy them. */
function normalise(message: Loose): Loose {
  const { method, params = {} } = message;
  if (method === "ui/message" && params?.content && !Array.isArray(params.content)) {
    return { ...message, params: { ...params, content: [params.content] } };
  }
  if (method === "ui/initialize") {
    const appInfo = params?.clientInfo ?? { name: "app", version: "0" };
    const appCapabilities = { ...(params?.appCapabilities ?? params?.capabilities ?? {}) } as Record<string, unknown>;
    const modes = appCapabilities.availableDisplayModes;
    // One mode that the bridge does not know would fail the handshake.
    appCapabilities.availableDisplayModes = Array.isArray(modes)
      ? DISPLAY_MODES.filter((mode) => modes.includes(mode))
      : undefined;
    return { ...message, params: { appInfo, protocolVersion: "2026-01-26", ...params, appCapabilities } };
  }
  return message;
}

/**
 * Carries JSON-RPC to and from one sandbox frame. Its origin may be opaque, so the sender is known by its window.
 * It listens from the start, and keeps what the app says until the bridge has loaded.
 */
export class FrameTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: () => void;
  ontraffic?: (direction: "sent" | "received", message: unknown) => void;
  onsandboxready?: () => void;
  onreport?: (report: Required<SandboxReport>) => void;
  /** The app's earlier session is over, because it has reloaded or shakes hands anew. */
  onrestart?: () => void;
  /** Called just before the bridge hears `ui/initialize`. */
  onhandshake?: (declaredModes?: DisplayMode[]) => void;
  dialect?: Dialect;
  readonly #frame: Pick<HTMLIFrameElement, "contentWindow">;
  readonly #page: EventTarget;
  #early: JSONRPCMessage[] | undefined = [];
  /** Notifications wait here until the app says that it is initialized. */
  #held: JSONRPCMessage[] | undefined = [];
  #gestureAnnounced = false;
  /** The app's open requests, and whether each came with a gesture. */
  readonly #open = new Map<unknown, boolean>();

  constructor(frame: Pick<HTMLIFrameElement, "contentWindow">, page: EventTarget = window) {
    this.#frame = frame;
    this.#page = page;
    page.addEventListener("message", this.#receive);
  }

  get isInitialized(): boolean {
    return !this.#held;
  }

  async start(): Promise<void> {
    const early = this.#early ?? [];
    this.#early = undefined;
    for (const message of early) this.#deliver(message);
  }

  async close(): Promise<void> {
    this.#page.removeEventListener("message", this.#receive);
    this.onclose?.();
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (!("method" in message)) this.#open.delete(message.id);
    else if (this.#held && !message.method.startsWith(SANDBOX)) return void this.#held.push(message);
    const written = this.dialect ? this.dialect.write(message) : message;
    if (!written) return;
    this.#frame.contentWindow?.postMessage(written, "*");
    this.ontraffic?.("sent", written);
  }

  /** Whether the sandbox saw the person click or type in the app just before this request. */
  cameWithGesture(requestId: unknown): boolean {
    return this.#open.get(requestId) === true;
  }

  #deliver(message: JSONRPCMessage): void {
    if (this.#early) {
      this.#early.push(message);
      return;
    }
    const { method, params } = message as Loose;
    if (method === "ui/initialize") {
      this.onhandshake?.(Object(params?.appCapabilities).availableDisplayModes);
      // What was held for it is older than the answer that it is about to get.
      this.#held &&= [];
    }
    this.onmessage?.(message);
  }

  #restart(): void {
    if (this.#held) return;
    this.#held = [];
    // The new page numbers its requests from the start, and would take an old answer for its own.
    for (const requestId of this.#open.keys()) {
      this.#deliver({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId } });
    }
    this.#open.clear();
    this.onrestart?.();
  }

  #fromSandbox(name: string, params?: Partial<SandboxReport>): void {
    if (name === "proxy-ready") this.onsandboxready?.();
    if (name !== "report" || !params?.kind) return;
    if (params.kind === "loaded") this.#restart();
    this.onreport?.({
      kind: params.kind,
      detail: typeof params.detail === "string" ? params.detail.slice(0, 300) : "",
    });
  }

  #refuse({ id, method }: { id?: unknown; method?: unknown }, fault: string): void {
    this.#gestureAnnounced = false;
    if (typeof id !== "string" && typeof id !== "number") return;
    const refusal = { jsonrpc: "2.0", id, error: { code: INVALID_REQUEST, message: `The message ${fault}.` } } as const;
    // With no method it is an answer, for which a request of ours waits.
    if (method === undefined) this.#deliver(refusal);
    else void this.send(refusal);
  }

  #receive = (event: Event): void => {
    const { source, data } = event as MessageEvent;
    if (!source || source !== this.#frame.contentWindow || data?.jsonrpc !== "2.0") return;
    const fault = faultOf(data);
    if (fault) {
      this.#refuse(data, fault);
      return;
    }
    this.ontraffic?.("received", data);
    const method = typeof data.method === "string" ? data.method : "";
    const gesture = this.#gestureAnnounced;
    this.#gestureAnnounced = method === `${SANDBOX}gesture`;
    if (method.startsWith(SANDBOX)) {
      this.#fromSandbox(method.slice(SANDBOX.length), data.params);
      return;
    }
    if (method === "ui/initialize") this.#restart();
    const message = this.dialect?.read(data) ?? data;
    if (method && "id" in message) this.#open.set(message.id, gesture);
    if (method === "notifications/cancelled") this.#open.delete(data.params?.requestId);
    if (method === "ui/notifications/initialized") {
      const held = this.#held;
      // Said twice, it would bring the input and the result twice.
      if (!held) return;
      this.#held = undefined;
      for (const message of held) void this.send(message);
    }
    this.#deliver(normalise(message) as JSONRPCMessage);
  };
}
