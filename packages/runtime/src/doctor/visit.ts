import type { FetchLike } from "@modelcontextprotocol/client";
import { unlessAborted } from "../common/unless-aborted.ts";
import { tapTransport } from "../inspect/tap-transport.ts";
import { Connection } from "../partners/connections/connection.ts";
import { type Challenge, challengeOf } from "../sign-in/challenges.ts";

export type Endpoint =
  | { url: string; type?: "http" | "sse"; headers?: Record<string, string> }
  | { command: string; args?: string[]; env?: Record<string, string>; cwd?: string };

/** The chat's own connection to a server, and what could be seen of it from the side. */
export class Visit {
  readonly connection: Connection;
  readonly endpoint: Endpoint;
  /** Set once the handshake has succeeded. */
  greeting: { name?: string; version?: string; protocol?: string } | undefined;
  /** The answer to the last POST, over HTTP. */
  answer: Pick<Response, "status" | "headers"> | undefined;
  challenge: Challenge | undefined;
  failure: { error: unknown; isLate: boolean } | undefined;
  openMs = 0;

  constructor(endpoint: Endpoint) {
    this.endpoint = endpoint;
    this.connection = new Connection(endpoint, {
      onListChanged() {},
      onClosed() {},
      credential: { wrap: (send) => this.watched(send) },
      // Opening also lists the tools, and a failure there is not one of connecting.
      onTransport: (transport) =>
        tapTransport(transport, ({ direction, message }) => {
          if (direction === "sent" && "method" in message && message.method === "tools/list") this.greet();
        }),
    });
  }

  async open(signal: AbortSignal): Promise<void> {
    const began = performance.now();
    try {
      await unlessAborted(this.connection.open(undefined, signal), signal);
      this.greet();
    } catch (error) {
      this.failure = { error, isLate: signal.aborted };
    }
    this.openMs = performance.now() - began;
  }

  private greet(): void {
    const { client } = this.connection;
    this.greeting ??= { ...client.getServerVersion(), protocol: client.getNegotiatedProtocolVersion() };
  }

  private watched(send: FetchLike): FetchLike {
    return async (address, init) => {
      const response = await send(address, init);
      if (init?.method === "POST") this.answer = response;
      // Once connected, a GET is only the optional stream of notices.
      if (init?.method === "POST" || !this.greeting) this.challenge ??= challengeOf(response);
      return response;
    };
  }
}
