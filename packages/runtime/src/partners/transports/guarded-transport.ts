import type { JSONRPCMessage, JSONRPCRequest, Transport, TransportSendOptions } from "@modelcontextprotocol/client";
import { RateLimit } from "@oriel/app-kit/internal";
import { PartnerFault } from "../failure.ts";
import { Screen } from "./screen.ts";
import type { Secrets } from "./secrets.ts";

/** Cutting a stream the moment that it has answered would also cut a connection that could be used again. */
const LINGER_MS = 1000;
/** Made once, because the default reason costs a stack trace for each request. */
const ANSWERED = new DOMException("The request has been answered.", "AbortError");
/** Each of a server's own requests costs us an answer. */
const SERVER_REQUESTS_PER_MINUTE = 300;

interface Pending {
  request: JSONRPCRequest;
  stream: AbortController;
  resolve(): void;
  reject(error: unknown): void;
}

/**
 * Stands between the SDK's client and any transport. It screens what comes in, and fails a request as soon as its
 * answer can no longer come, where the SDK would wait out the time limit.
 */
export class GuardedTransport implements Transport {
  onmessage: Transport["onmessage"];
  onerror: Transport["onerror"];
  onclose: Transport["onclose"];
  /** How many of our requests the server has answered. */
  answers = 0;
  /** Why the transport gave up, if it did. */
  fault: unknown;
  /** Sees what has passed the screen, and says whether our client is not to get it. */
  divert: ((message: JSONRPCMessage) => boolean) | undefined;
  readonly inner: Transport;
  private readonly pending = new Map<string, Pending>();
  private readonly rate = new RateLimit();
  private readonly screen: Screen;

  constructor(secrets: Secrets, create: (guard: GuardedTransport) => Transport) {
    this.screen = new Screen(secrets);
    this.inner = create(this);
    this.inner.onmessage = (message, extra) => {
      if (this.admits(message) && !this.divert?.(message)) this.onmessage?.(message, extra);
    };
    let isClosed = false;
    this.inner.onclose = () => {
      // The SDK's transports report each `close()`, and by the second the client may be on another transport.
      if (isClosed) return;
      isClosed = true;
      for (const id of this.pending.keys()) this.take(id)?.resolve();
      this.onclose?.();
    };
  }

  get sessionId(): string | undefined {
    return this.inner.sessionId;
  }

  get hasPerRequestStream(): boolean | undefined {
    return this.inner.hasPerRequestStream;
  }

  get isCalling(): boolean {
    return [...this.pending.values()].some(({ request }) => request.method === "tools/call");
  }

  setProtocolVersion(version: string): void {
    this.inner.setProtocolVersion?.(version);
  }

  start(): Promise<void> {
    return this.inner.start().catch((error: unknown) => Promise.reject(this.fault ?? error));
  }

  close(): Promise<void> {
    return this.inner.close();
  }

  /** For a request, settles only with its answer: a rejection here is the one way to fail it with an error of ours. */
  send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    if (this.fault) return Promise.reject(this.fault);
    if ("method" in message && message.method === "notifications/cancelled") this.abandon(message.params?.requestId);
    const isSubscription = options?.onRequestStreamEnd !== undefined;
    if (!("method" in message && "id" in message) || isSubscription) return this.inner.send(message, options);
    const { id } = message;
    return new Promise((resolve, reject) => {
      const stream = new AbortController();
      this.pending.set(String(id), { request: message, stream, resolve, reject });
      options?.requestSignal?.addEventListener("abort", () => this.abandon(id), { once: true });
      const onRequestStreamEnd = () => this.fail(id, new PartnerFault("it closed the connection with no answer"));
      this.inner
        .send(message, { ...options, requestSignal: stream.signal, onRequestStreamEnd })
        .catch((error: unknown) => this.fail(id, error));
    });
  }

  fail(id: unknown, error: unknown): void {
    const pending = this.take(id);
    pending?.reject(error);
    pending?.stream.abort();
  }

  /** For a transport with one stream for all requests, when that stream is lost. */
  failAll(error: unknown): void {
    if (this.fault) return;
    this.fault = error;
    for (const id of this.pending.keys()) this.fail(id, error);
    // Later, or the SDK's "connection closed" would overtake the reason.
    setImmediate(() => void this.close());
  }

  private abandon(id: unknown): void {
    const pending = this.take(id);
    pending?.resolve();
    pending?.stream.abort();
  }

  private take(id: unknown): Pending | undefined {
    const pending = this.pending.get(String(id));
    this.pending.delete(String(id));
    return pending;
  }

  private admits(message: JSONRPCMessage): boolean {
    const isAnswer = !("method" in message);
    if (!isAnswer && "id" in message && !this.rate.take("", SERVER_REQUESTS_PER_MINUTE)) return false;
    // The SDK matches answers by number, so it would take "7.0" for 7.
    const id = isAnswer ? [message.id, Number(message.id)].find((key) => this.pending.has(String(key))) : undefined;
    try {
      this.screen.check(message, this.pending.get(String(id))?.request);
    } catch (error) {
      this.fail(id, error);
      return false;
    }
    const pending = this.take(id);
    if (!pending) return true;
    this.answers++;
    pending.resolve();
    if (this.hasPerRequestStream) setTimeout(() => pending.stream.abort(ANSWERED), LINGER_MS).unref();
    return true;
  }
}
