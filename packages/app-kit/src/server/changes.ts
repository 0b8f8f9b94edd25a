import { EventEmitter } from "node:events";
import type { Channel, Processes } from "../database/processes.ts";
import { OpenLimit } from "../open-limit.ts";
import type { User } from "../user.ts";

const MAX_STREAMS_OF_A_USER = 200;
const EVERYBODY = Symbol("everybody");

export type ListName = "tools" | "resources";

/** One user, or those who pass a test. */
export type Whom = User | ((user: User) => boolean);

interface Notice {
  userId?: string;
  list: ListName;
}

/** Tells a user's open pages and MCP clients, in every process, that something of theirs has changed. */
export class Changes {
  /** Of pages and of MCP clients together. */
  readonly streamLimit = new OpenLimit(MAX_STREAMS_OF_A_USER, "streams of changes open");
  readonly #events = new EventEmitter().setMaxListeners(0);
  readonly #streams = new Set<() => void>();
  readonly #others: Channel<Notice>;

  /** `lists` are those that can change. */
  constructor(processes: Processes, app: string, lists: ListName[]) {
    this.#others = processes.channel(`changes ${app}`);
    this.#others.listen(({ userId, list }) => this.#tell(userId === undefined ? undefined : { id: userId }, list));
    processes.onGap(() => {
      for (const list of lists) this.#tell(undefined, list);
    });
  }

  subscribe(user: User, listener: (list: ListName) => void): () => void {
    const topic = `user ${user.id}`;
    const ifMeant = (list: ListName, isMeant?: (user: User) => boolean) => (isMeant?.(user) ?? true) && listener(list);
    this.#events.on(topic, listener).on(EVERYBODY, ifMeant);
    return () => this.#events.off(topic, listener).off(EVERYBODY, ifMeant);
  }

  announce(whom?: Whom, list: ListName = "resources"): void {
    this.#tell(whom, list);
    // A test cannot travel, so other processes tell everybody. A notice holds no data, and costs one read.
    this.#others.send({ userId: typeof whom === "object" ? whom.id : undefined, list });
  }

  announceHere(whom: Whom): void {
    this.#tell(whom, "resources");
  }

  #tell(whom: Whom | undefined, list: ListName): void {
    if (typeof whom === "object") this.#events.emit(`user ${whom.id}`, list);
    else this.#events.emit(EVERYBODY, list, whom);
  }

  /** An event as the stream opens and on each change. It says nothing more: the page reads with its own login. */
  streamFor(user: User): Response {
    const release = this.streamLimit.hold(user.id);
    let stop = () => {};
    const body = new ReadableStream<Uint8Array>({
      start: (stream) => {
        // One unread event says as much as many.
        const send = () => void (stream.desiredSize && stream.enqueue(Buffer.from("data: changed\n\n")));
        const unsubscribe = this.subscribe(user, send);
        const end = () => {
          stop();
          stream.close();
        };
        stop = () => {
          release();
          unsubscribe();
          this.#streams.delete(end);
        };
        this.#streams.add(end);
        send();
      },
      cancel: () => stop(),
    });
    const headers = { "Content-Type": "text/event-stream", "Cache-Control": "no-store, no-transform" };
    return new Response(body, { headers: { ...headers, "X-Accel-Buffering": "no" } });
  }

  close(): void {
    for (const end of this.#streams) end();
  }
}
