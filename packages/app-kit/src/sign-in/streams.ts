import type { Channel } from "../database/processes.ts";
import { digestOf } from "./tables.ts";

/** A product may remove a user without telling us, and the notice of a revocation may be lost. */
const RECHECK_MS = 30_000;

/** The streams on which clients listen. They outlast the check of their request, so they are watched. */
export class Streams {
  readonly #open = new Set<{ connectionId: string; end(): void }>();
  readonly #others: Channel<string>;

  constructor(others: Channel<string>) {
    this.#others = others;
    others.listen((digest) => this.#end((id) => digestOf(id) === digest));
  }

  /** The same response, which ends with its connection, or once `holds` no longer does. */
  watch(response: Response, connectionId: string, holds: () => Promise<boolean>): Response {
    if (!response.body) return response;
    const reader = response.body.getReader();
    const stream = { connectionId, end: () => void reader.cancel().catch(() => {}) };
    const timer = setInterval(() => holds().then((held) => held || stream.end(), stream.end), RECHECK_MS).unref();
    const forget = () => {
      clearInterval(timer);
      this.#open.delete(stream);
    };
    this.#open.add(stream);
    reader.closed.then(forget, forget);
    const body = new ReadableStream({
      async pull(controller) {
        const { done, value } = await reader.read();
        if (done) controller.close();
        else controller.enqueue(value);
      },
      cancel: stream.end,
    });
    return new Response(body, response);
  }

  /** Ends the streams of one connection, in every process. */
  end(connectionId: string): void {
    this.#end((id) => id === connectionId);
    this.#others.send(digestOf(connectionId));
  }

  close(): void {
    this.#end(() => true);
  }

  #end(isMeant: (connectionId: string) => boolean): void {
    for (const stream of this.#open) if (isMeant(stream.connectionId)) stream.end();
  }
}
