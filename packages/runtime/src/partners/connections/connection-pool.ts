import type { User } from "@oriel/app-kit";
import { ownerIdOf } from "../../membership.ts";
import type { Handshake } from "../sessions/session-store.ts";
import type { SessionScope } from "../sessions/sessions.ts";
import type { Connection } from "./connection.ts";

/**
 * The SDK joins each request's signal to its transport's, and Node 20 keeps a record of that for as long as the
 * transport lasts. A shared connection of a busy runtime is never idle, so nothing else would end it.
 */
const MOST_ANSWERS = 10_000;

/**
 * Whose each of one partner's connections is. The `common` one lists the tools for everybody. When it is stateless
 * everybody also calls through it; otherwise the first user who calls takes it, still unused, for their own,
 * unless they have a stored session.
 */
export class ConnectionPool {
  common: Connection | undefined;
  private opening: Promise<Connection> | undefined;
  private holdsState = false;
  private readonly owned = new Map<string, { connection?: Connection; ready: Promise<Connection> }>();
  private readonly connect: (owner: string | undefined, joins?: Handshake) => Promise<Connection>;
  private readonly sessions: SessionScope | undefined;

  constructor(connect: ConnectionPool["connect"], sessions: SessionScope | undefined) {
    this.connect = connect;
    this.sessions = sessions;
  }

  /** The scope in which this user may have a stored session that no connection here is in. */
  unjoinedScope(userId: string): string | undefined {
    return this.holdsState && !this.owned.has(userId) ? this.sessions?.id : undefined;
  }

  ownedBy(userId: string): Connection | undefined {
    return this.owned.get(userId)?.connection;
  }

  allOwned(): Connection[] {
    return [...this.owned.values()].flatMap(({ connection }) => connection ?? []);
  }

  /** Also those that are still opening. */
  all(): Array<Connection | Promise<Connection> | undefined> {
    return [this.common, this.opening, ...[...this.owned.values()].map(({ ready }) => ready)];
  }

  async for(user: User): Promise<Connection> {
    const userId = ownerIdOf(user);
    // A connection that is still opening is likely to be ready sooner than a new one.
    if (!this.owned.has(userId) && (!this.holdsState || this.opening)) {
      const connection = await this.openCommon();
      if (!this.holdsState) return connection;
    }
    return (this.owned.get(userId) ?? this.own(user)).ready;
  }

  async openCommon(): Promise<Connection> {
    if (this.common) return this.common;
    this.opening ??= this.open(undefined).finally(() => {
      this.opening = undefined;
    });
    return this.opening;
  }

  /** Call it while the connection is busy, so that it stays open for those who were just given it. */
  replaceIfWorn(connection: Connection): void {
    if (connection !== this.common || connection.answers < MOST_ANSWERS) return;
    connection.retire();
    // `connect` records its own failure.
    this.openCommon().catch(() => {});
  }

  forget(closed: Connection): void {
    if (closed === this.common) this.common = undefined;
    if (closed.owner !== undefined && this.ownedBy(closed.owner) === closed) this.owned.delete(closed.owner);
  }

  private own(user: User) {
    const userId = ownerIdOf(user);
    const entry: { connection?: Connection; ready: Promise<Connection> } = {
      connection: this.sessions ? undefined : this.common,
      ready:
        this.sessions?.connect(user, {
          begin: () => this.begin(userId),
          join: (joins) => this.connect(userId, joins),
        }) ?? this.begin(userId),
    };
    this.owned.set(userId, entry);
    const drop = () => this.owned.get(userId) === entry && this.owned.delete(userId);
    entry.ready.then((connection) => (connection.closed ? drop() : Object.assign(entry, { connection })), drop);
    return entry;
  }

  private async begin(userId: string): Promise<Connection> {
    const unused = this.common;
    this.common = undefined;
    return unused ? Object.assign(unused, { owner: userId, usedAt: Date.now() }) : this.open(userId);
  }

  private async open(owner: string | undefined): Promise<Connection> {
    const connection = await this.connect(owner);
    if (owner === undefined && !connection.closed) this.common = connection;
    this.holdsState = connection.holdsState;
    return connection;
  }
}
