import { setMaxListeners } from "node:events";
import { OrielError, type User } from "@oriel/app-kit";
import { messageOf } from "@oriel/app-kit/internal";
import { quoted } from "@oriel/app-kit/internal/untrusted";
import { logSetAside } from "../catalogue/set-aside.ts";
import { networkReason } from "../common/network-reason.ts";
import { ownerIdOf } from "../membership.ts";
import type { Credential } from "../sign-in/sign-ins.ts";
import type { ListName, PageEvent } from "../wire/index.ts";
import { Connection } from "./connections/connection.ts";
import { ConnectionPool } from "./connections/connection-pool.ts";
import type { Dialect } from "./connections/dialect.ts";
import { NoProcessFree } from "./connections/process-limit.ts";
import { shortWait } from "./connections/time-limit.ts";
import {
  describeFailure,
  isRefusal,
  isSessionLost,
  isSessionUnusable,
  isSignInRequired,
  isTimeout,
  partnerFault,
  signInError,
  unavailable,
} from "./failure.ts";
import { Health } from "./health.ts";
import type { PartnerOptions } from "./partner-options.ts";
import type { Handshake } from "./sessions/session-store.ts";
import type { PartnerTool } from "./tools/partner-tool.ts";

const LIST_MAX_AGE_MS = 60_000;

/** One server under one credential: its tool list, its connections, and whether it is available. */
export class Partner {
  /** Settles when the first attempt to connect ends, or has taken too long to wait for. */
  readonly firstContact: Promise<void>;
  /** The server lists nothing until the user signs in, which is no failure. */
  isSignedOut = false;
  /** As it stood when the server was last attached. */
  signIn: Credential["signIn"];
  /** When each user was last offered this server. */
  readonly users = new Map<string, number>();
  /** As its last connection found it. Unset until there has been one. */
  traits: Pick<Connection, "extensions" | "holdsState"> | undefined;
  /** Each hears what `notify` does. */
  readonly watchers = new Set<PartnerOptions["notify"]>();
  readonly pool: ConnectionPool;
  private listing: { tools: PartnerTool[]; at: number } | undefined;
  private dialect: Dialect | undefined;
  /** Also those that are retired, and still finishing their calls. */
  private readonly inUse = new Map<Promise<unknown>, Connection | undefined>();
  private readonly checks = new Map<Connection, Promise<void>>();
  private isRemoved = false;
  private readonly health: Health;
  private readonly closing = new AbortController();
  private readonly options: PartnerOptions;

  constructor(options: PartnerOptions) {
    this.options = options;
    this.pool = new ConnectionPool((owner, joins) => this.open(owner, joins), options.sessions);
    this.signIn = options.credential?.signIn;
    const { serverId, logger } = options;
    const onChanged = () => this.notify({ type: "server-changed", serverId });
    this.health = new Health({ serverId, logger, retry: () => void this.probe(), onChanged });
    setMaxListeners(0, this.closing.signal);
    this.firstContact = Promise.race([this.probe(), shortWait()]);
  }

  /** Why the last attempt to reach the server failed. */
  get failure(): string | undefined {
    return this.health.failure;
  }

  get hasAnswered(): boolean {
    return this.listing !== undefined;
  }

  /** The tools as last listed, at once. An old list is renewed in the background. */
  toolsFor(user: User): PartnerTool[] | undefined {
    const now = Date.now();
    this.users.set(ownerIdOf(user), now);
    const own = this.pool.ownedBy(ownerIdOf(user));
    if (own) {
      if (now - own.listedAt > LIST_MAX_AGE_MS) void this.check(own);
      return own.tools;
    }
    if (this.listing && now - this.listing.at > LIST_MAX_AGE_MS) {
      this.listing.at = now;
      void this.probe();
    }
    return this.listing?.tools;
  }

  /** Lists the tools now, for one owner or for all, and waits briefly for that. */
  async refresh(ownerId?: string): Promise<void> {
    const owned = ownerId ? [this.pool.ownedBy(ownerId) ?? []].flat() : this.pool.allOwned();
    const renewals = owned.map((connection) => this.check(connection));
    if (!ownerId || owned.length === 0 || this.failure) renewals.push(this.probe());
    await Promise.race([Promise.all(renewals), shortWait()]);
  }

  /** Runs a request on the connection that is this user's to use. */
  async use<Result>(user: User, request: (connection: Connection) => Promise<Result>): Promise<Result> {
    if (this.isRemoved) throw unavailable("it has been removed");
    const attempt = async (again: boolean): Promise<Result> => {
      const connection = await this.connectionFor(user);
      const { answers } = connection;
      this.inUse.set(work, connection);
      try {
        const send = () => connection.use(request);
        const sent = this.options.inspector?.as(user, send) ?? send();
        this.pool.replaceIfWorn(connection);
        const result = await sent;
        if (this.failure && connection.answers > answers) this.health.answered();
        return result;
      } catch (error) {
        if (!(connection.holdsState && isSessionLost(error))) throw this.diagnosed(connection, error);
        connection.retire();
        // After a restart of the server, the unused session would be refused as well.
        this.pool.common?.retire();
        // A server that has forgotten the session turned the request away unread, so it cannot run twice.
        if (again) return attempt(false);
        throw error;
      }
    };
    const work = attempt(true);
    this.inUse.set(work, undefined);
    return work.finally(() => this.inUse.delete(work));
  }

  connectionFor(user: User): Promise<Connection> {
    const { failure } = this;
    this.users.set(ownerIdOf(user), Date.now());
    const connection = this.pool.for(user);
    if (!failure) return connection;
    return Promise.race([connection, shortWait().then(() => Promise.reject(unavailable(failure)))]);
  }

  forget(ownerId: string): void {
    this.users.delete(ownerId);
    this.pool.ownedBy(ownerId)?.retire();
  }

  /** Closes what nobody has used since `cutoff`, and says whether anybody still uses the server. */
  closeIdle(cutoff: number): boolean {
    for (const [userId, seenAt] of this.users) {
      const own = this.pool.ownedBy(userId);
      const activeAt = own?.isBusy ? Date.now() : Math.max(seenAt, own?.usedAt ?? 0);
      if (activeAt > cutoff) void own?.session?.usedAt(activeAt);
      else this.forget(userId);
    }
    const isUsed = this.users.size > 0 || this.inUse.size > 0;
    const { common } = this.pool;
    if (!isUsed && common && common.usedAt <= cutoff) common.retire();
    return isUsed;
  }

  /** Takes no more requests, and closes when those under way have ended. */
  async drain(): Promise<void> {
    this.isRemoved = true;
    this.health.stop();
    await Promise.allSettled(this.inUse.keys());
    await this.close();
  }

  async close(): Promise<void> {
    this.closing.abort();
    this.health.stop();
    const all = new Set([...this.pool.all(), ...this.inUse.values()]);
    await Promise.allSettled([...all].map(async (connection) => (await connection)?.close()));
  }

  private async open(owner: string | undefined, joins?: Handshake): Promise<Connection> {
    const { config, serverId, user, credential, inspector, processes, mistake, chosenFor } = this.options;
    if (this.closing.signal.aborted) throw unavailable("it has been removed");
    if (mistake) {
      this.health.failed(mistake);
      this.health.stop();
      throw unavailable(mistake);
    }
    const connection: Connection = new Connection(config, {
      credential,
      joins,
      extensions: this.options.extensions,
      onListChanged: (changed, list) => this.listChanged(changed, list),
      onTransport: (transport) =>
        inspector?.watchTransport(transport, serverId, (asker) => connection.owner ?? user?.id ?? asker ?? chosenFor),
      onSetAside: (item) => logSetAside(this.options.logger, serverId, item),
      onClosed: (closed) => {
        processes.release(serverId, closed);
        this.pool.forget(closed);
      },
    });
    connection.owner = owner;
    if (!joins) connection.dialect = this.dialect ?? connection.dialect;
    try {
      if ("command" in config) processes.admit(serverId, connection, config.maxProcesses);
      await connection.open(user, this.closing.signal);
    } catch (error) {
      // Giving up to close looks like a timeout, which would cost the others their session.
      if (joins && this.closing.signal.aborted) throw unavailable("it has been removed");
      throw joins && isSessionUnusable(error) ? error : this.notOpened(connection, error);
    }
    if (joins) {
      // Nobody else will take the unused one. The joined one's tools may be its user's alone, so they are not kept.
      if (user) this.pool.common?.retire();
      return connection;
    }
    this.dialect = connection.dialect;
    this.traits = { extensions: connection.extensions, holdsState: connection.holdsState };
    this.remember(connection);
    return connection;
  }

  private notOpened(connection: Connection, error: unknown): unknown {
    // The server is well for those who have a process.
    if (error instanceof NoProcessFree && this.listing && !this.failure) return unavailable(error.message, error);
    this.dialect = undefined;
    if (!isSignInRequired(error)) return unavailable(this.failed(connection, error), error);
    // An empty list, which is renewed like any other, in case the server opens up.
    this.remember({ tools: [] }, true);
    return signInError(error);
  }

  /** Keeps the list of a connection that nobody has called through, so it tells nothing about any user. */
  private remember({ tools }: Pick<Connection, "tools">, isSignedOut = false): void {
    const { serverId } = this.options;
    if (this.listing && isSignedOut !== this.isSignedOut) this.notify({ type: "server-changed", serverId });
    this.isSignedOut = isSignedOut;
    this.listing = { tools, at: Date.now() };
    this.health.answered();
  }

  private listChanged(connection: Connection, list: ListName): void {
    if (connection === this.pool.common && connection.listedAt > 0) this.remember(connection);
    this.notify({ type: "list-changed", serverId: this.options.serverId, list }, connection.owner);
  }

  private notify(event: PageEvent, owner?: string): void {
    for (const hear of [this.options.notify, ...this.watchers]) hear(event, owner);
  }

  /** `open` records its own failure. */
  private async probe(): Promise<void> {
    const { common } = this.pool;
    await (common ? this.check(common) : this.pool.openCommon().catch(() => {}));
  }

  /** Lists the tools again, which is also the test of a connection. One that cannot list is replaced. */
  private check(connection: Connection): Promise<void> {
    const run = async () => {
      const before = connection.tools;
      try {
        await connection.listTools();
        if (before !== connection.tools) this.listChanged(connection, "tools");
        else if (connection === this.pool.common) this.remember(connection);
      } catch (error) {
        const isCommon = connection === this.pool.common;
        // A user's session outlives a passing fault.
        if (isCommon || isSessionLost(error) || isTimeout(error)) connection.retire();
        if (isCommon && !isSessionLost(error) && !isSignInRequired(error)) this.failed(connection, error);
        else await this.probe();
      }
    };
    const check = this.checks.get(connection) ?? run().finally(() => this.checks.delete(connection));
    this.checks.set(connection, check);
    return check;
  }

  /** A failed request may be the fault of one tool, so the server is judged by whether it can still list them. */
  private diagnosed(connection: Connection, error: unknown): unknown {
    const { serverId, logger } = this.options;
    const { closed, stderr } = connection;
    if (this.closing.signal.aborted || isRefusal(error) || OrielError.isInstance(error)) return error;
    if (closed && stderr) logger.warn(`A process of the server "${serverId}" ended during a request.`, { stderr });
    if (networkReason(error)) this.failed(connection, error);
    else void (closed ? this.probe() : this.check(connection));
    return error;
  }

  private failed({ stderr, secrets }: Connection, error: unknown): string {
    const isOwnCode = "server" in this.options.config && !partnerFault(error);
    // The reason goes into the system prompt of everybody who has this server.
    const described = isRefusal(error) ? `its own words are ${quoted(error.message, 300)}` : describeFailure(error);
    const reason = isOwnCode ? "it failed to start" : described;
    const cause = isOwnCode ? messageOf(error) : partnerFault(error)?.detail;
    this.health.failed(reason, {
      ...(cause && { cause: secrets.hide(cause, { isError: true }) }),
      ...(stderr && { stderr }),
    });
    return reason;
  }
}
