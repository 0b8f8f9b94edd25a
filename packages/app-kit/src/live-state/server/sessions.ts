import { hash } from "node:crypto";
import type { Tool } from "@modelcontextprotocol/server";
import { LRUCache } from "lru-cache";
import type { ToolSource } from "../../actions/tool-source.ts";
import { OrielError, publicError, shuttingDown } from "../../errors.ts";
import type { User } from "../../user.ts";
import { keyOfUser } from "../../user-key.ts";
import { Consumer } from "../consumer/consumer.ts";
import { nodeWebSocketTransport, unixSocketTransport } from "../consumer/node-transports.ts";
import type { Transport } from "../consumer/transport.ts";
import { LiveSession } from "./live-session.ts";
import type { Options } from "./options.ts";

type Outlets = Parameters<NonNullable<ToolSource["start"]>>;

const digestOf = (tools: Tool[]) => hash("sha256", JSON.stringify(tools), "base64");

/** The open connections to a provider: one for each user, or one for all if the state is shared. */
export class Sessions {
  readonly #options: Options;
  readonly #outlets: Outlets;
  readonly #open = new Map<string, { session: LiveSession; idle: NodeJS.Timeout }>();
  /** The tools that clients last heard of. It outlives a connection, so that the next is no news by itself. */
  readonly #told = new LRUCache<string, string>({ max: 10_000 });
  /** A host may still hold the tools of an earlier connection, where a name was not marked destructive. */
  readonly #names = new LRUCache<string, Map<string, string>>({ max: 10_000, memoMethod: () => new Map() });
  #isClosed = false;

  constructor(options: Options, ...outlets: Outlets) {
    this.#options = options;
    this.#outlets = outlets;
  }

  of(user: User): LiveSession {
    if (this.#isClosed) throw shuttingDown();
    const key = this.#keyOf(user);
    const { session, idle } = this.#open.get(key) ?? this.#connect(key, user);
    idle.refresh();
    return session;
  }

  /** For a client, which is told when they come to differ. */
  toolsOf(user: User): Tool[] {
    const tools = this.of(user).listTools();
    this.#told.set(this.#keyOf(user), digestOf(tools));
    return tools;
  }

  close(): void {
    this.#isClosed = true;
    for (const key of this.#open.keys()) this.#end(key);
  }

  /** All of the user counts, symbols too: the same id in another tenant, role or workspace may see another tree. */
  #keyOf(user: User): string {
    return this.#options.shared ? "" : keyOfUser(user);
  }

  #connect(key: string, user: User) {
    const { shared, projection, idleMs, maxConnections } = this.#options;
    const [announce, logger, reserved, isShared] = this.#outlets;
    if (this.#open.size >= maxConnections) {
      const message = `The app has its limit of ${maxConnections} connections to the provider open. Try again later.`;
      throw new OrielError("too_many_connections", message, { status: 503 });
    }
    const whom = shared ? undefined : user;
    const session: LiveSession = new LiveSession(new Consumer({ transport: this.#transportFor(whom) }), {
      reserved,
      isShared,
      names: this.#names.memo(key),
      projection,
      onProblem: (message) => logger.warn(message),
      onState: () => announce("resources", whom),
      onTools: () => {
        const [before, now] = [this.#told.get(key), digestOf(session.listTools())];
        if (before === undefined || before === now) return;
        this.#told.set(key, now);
        announce("tools", whom);
      },
    });
    const entry = { session, idle: setTimeout(() => this.#end(key), idleMs).unref() };
    this.#open.set(key, entry);
    return entry;
  }

  /** The product is asked again at each reconnection, so a token in its address can be short-lived. */
  #transportFor(user: User | undefined): Transport {
    const { provider } = this.#options;
    const find = async () => (typeof provider === "string" ? provider : provider(user && { user }));
    return async (link) => {
      const found = await find().catch((error) => {
        throw publicError(error, this.#outlets[1], "Finding the provider");
      });
      link.signal.throwIfAborted();
      if (typeof found === "function") return found(link);
      if (typeof found !== "string") throw new Error("`provider` returned neither an address nor a transport.");
      // Any other URL is refused there, in words that do not quote it.
      return (found.includes("://") ? nodeWebSocketTransport : unixSocketTransport)(found)(link);
    };
  }

  #end(key: string): void {
    const entry = this.#open.get(key);
    this.#open.delete(key);
    clearTimeout(entry?.idle);
    entry?.session.close();
  }
}
