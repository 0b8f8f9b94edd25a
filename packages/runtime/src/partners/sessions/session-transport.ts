import {
  type FetchLike,
  type JSONRPCMessage,
  StreamableHTTPClientTransport,
  type StreamableHTTPClientTransportOptions,
} from "@modelcontextprotocol/client";
import type { Handshake } from "./session-store.ts";

type Options = StreamableHTTPClientTransportOptions & { fetch: FetchLike };
type SendOptions = Parameters<StreamableHTTPClientTransport["send"]>[1];

/** Streamable HTTP that can join a session which another client began, and take over its stream of notices. */
export class SessionTransport extends StreamableHTTPClientTransport {
  private readonly joined: Handshake | undefined;
  private readonly stream: { isTaken: boolean };
  private isGreeted = false;

  constructor(url: URL, options: Options, joined?: Handshake) {
    const stream = { isTaken: false };
    const fetch: FetchLike = (address, init) =>
      init?.method !== "GET"
        ? options.fetch(address, init)
        : options.fetch(address, init).then((response) => {
            // Most servers give a session one such stream, and answer 409 to a second.
            stream.isTaken = response.status === 409;
            return response;
          });
    super(url, { ...options, fetch, sessionId: joined?.sessionId, protocolVersion: joined?.result.protocolVersion });
    this.stream = stream;
    this.joined = joined;
  }

  /** The SDK's client skips its handshake when it sees an id, and would then know nothing of the server. */
  override get sessionId(): string | undefined {
    return this.joined && !this.isGreeted ? undefined : super.sessionId;
  }

  /** In a joined session the handshake is answered from the stored one, and never reaches the server. */
  override send(message: JSONRPCMessage, options?: SendOptions): Promise<void> {
    if (!this.joined || this.isGreeted) return super.send(message, options);
    if ("id" in message && message.id !== undefined) {
      this.onmessage?.({ jsonrpc: "2.0", id: message.id, result: this.joined.result });
    } else {
      this.isGreeted = true;
      this.listen();
    }
    return Promise.resolve();
  }

  /** Asks for the stream of notices again, if another client had it the last time. */
  listenIfFree(): void {
    if (this.stream.isTaken) this.listen();
  }

  private listen(): void {
    this.stream.isTaken = false;
    this.resumeStream("").catch(() => {});
  }
}
