import { type Logger, OrielError, type User } from "@oriel/app-kit";
import { type Servers, serverIdSchema } from "./server-config.ts";
import { ServerEntries, type ServerEntry } from "./server-entries.ts";

export interface ThreadContext {
  user: User;
  /** Empty for an app outside any conversation. */
  threadId: string;
}

export type ServersOption = Servers | ((context: ThreadContext) => Servers | Promise<Servers>);

/** Which servers the product gives a thread. Nothing here contacts one. */
export class ProductServers {
  /** The servers of every thread. */
  readonly fixed = new Map<string, ServerEntry>();
  private readonly entries = new ServerEntries();
  private readonly badIds = new Set<string>();
  private readonly servers: ServersOption;
  private readonly logger: Logger;

  constructor(servers: ServersOption, logger: Logger) {
    this.servers = servers;
    this.logger = logger;
  }

  /** A function's entry comes before a fixed one with the same id. */
  async entriesOf(context: ThreadContext, only?: string): Promise<ServerEntry[]> {
    const { servers } = this;
    const given: unknown = typeof servers === "function" ? await servers(context) : {};
    if (typeof given !== "object" || given === null || Array.isArray(given)) {
      throw new OrielError("invalid_option", "`servers` must return an object of servers, keyed by their ids.");
    }
    const isWanted = (id: string) => only === undefined || id === only;
    const own = Object.entries(given).filter(([id, config]) => config && isWanted(id) && this.isValidId(id));
    const ownIds = new Set(own.map(([id]) => id));
    const fixed = [...this.fixed.values()].filter(({ id }) => isWanted(id) && !ownIds.has(id));
    return [...fixed, ...own.map(([id, config]) => this.entries.of(id, config))];
  }

  forget(cutoff: number): void {
    this.entries.forget(cutoff);
    if (this.badIds.size > 1000) this.badIds.clear();
  }

  private isValidId(id: string): boolean {
    const problem = serverIdSchema.safeParse(id).error?.issues[0]?.message;
    if (problem === undefined) return true;
    if (!this.badIds.has(id)) this.logger.warn(`The server ${JSON.stringify(id)} is left out: ${problem}.`);
    this.badIds.add(id);
    return false;
  }
}
