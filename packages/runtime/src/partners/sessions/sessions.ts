import type { JSONRPCMessage } from "@modelcontextprotocol/client";
import type { Logger, User } from "@oriel/app-kit";
import { keyOfUser } from "@oriel/app-kit/internal";
import type { Channel, Processes } from "@oriel/app-kit/internal/database";
import { digest } from "../../common/digest.ts";
import { ownerIdOf, packUser } from "../../membership.ts";
import type { Credential } from "../../sign-in/sign-ins.ts";
import type { Sealer } from "../../sign-in/vault.ts";
import type { Sql } from "../../storage/tables.ts";
import type { ServerEntry } from "../config/server-entries.ts";
import type { Connection } from "../connections/connection.ts";
import { isSessionUnusable, unavailable } from "../failure.ts";
import { type Handshake, type SessionFilter, SessionStore, type StoredSession } from "./session-store.ts";
import type { SharedSession } from "./shared-session.ts";

/**
 * After a server's restart, each other process may store its unused session, which the server has forgotten too.
 * Each of those costs two tries: one that loses the place to it, and one that removes it.
 */
const MAX_TRIES = 40;

/** How a server is reached, and under whose credential. */
export interface Reach {
  entry: ServerEntry;
  /** Set when the server is made for one user. */
  user?: User;
  credential?: Credential;
}

/** The stored sessions of one server under one credential. */
export interface SessionScope {
  id: string;
  /** The user's connection: in their stored session if the server still has it, and otherwise in a new one. */
  connect(user: User, ways: Ways): Promise<Connection>;
}

interface Ways {
  begin(): Promise<Connection>;
  join(handshake: Handshake): Promise<Connection>;
}

type Notice = { id: string; sealed: string } | { id: string; left: true } | { ended: string[] };

interface SessionsOptions {
  sql: Sql;
  processes: Processes;
  vault: Sealer;
  logger: Logger;
}

/** What borrowers' sessions have for a sign-in, so that they can end while the lender's own goes on. */
export const loanOf = (signInId: string) => `loan ${signInId}`;

/** Keeps partners' sessions in the database, so that every process, and the next one, goes on with the same. */
export class Sessions {
  /** By the row's id. */
  private readonly joined = new Map<string, Set<SharedSession>>();
  private readonly store: SessionStore;
  private readonly others: Channel<Notice>;
  private readonly options: SessionsOptions;

  constructor(options: SessionsOptions) {
    this.options = options;
    this.store = new SessionStore(options.sql, options.vault);
    this.others = options.processes.channel("partner sessions");
    this.others.listen((notice) => this.hear(notice));
  }

  /** Gives nothing for a server whose sessions cannot leave this process. */
  scopeOf(reach: Reach): SessionScope | undefined {
    const { entry, user, credential } = reach;
    const { config } = entry;
    if (!("url" in config) || config.type === "sse" || entry.isPassing) return undefined;
    // Only its text is the same in every process.
    const headers =
      typeof config.headers === "function" ? [String(config.headers), user && keyOfUser(user)] : undefined;
    const id = digest(entry.id, config.url, headers ?? config.headers, credential?.signIn?.id);
    const origin = { ...reach, scope: id, addressDigest: digest(config.url) };
    return { id, connect: (owner, ways) => this.connect(origin, owner, ways) };
  }

  /** The ids of the scopes in which a user has a session. */
  scopesOf(user: User): Promise<Set<string>> {
    return this.store.scopesOf(ownerIdOf(user));
  }

  /** Removes sessions, and has every process let go of them. Their servers are still to be told. */
  async take(filter: SessionFilter): Promise<StoredSession[]> {
    const taken = await this.store.take(filter);
    if (taken.length === 0) return taken;
    const notice = { ended: taken.map(({ id }) => id) };
    this.hear(notice);
    this.others.send(notice);
    return taken;
  }

  private async connect(origin: Reach & { scope: string; addressDigest: string }, user: User, ways: Ways) {
    const { entry, credential, scope, addressDigest } = origin;
    const signIn = credential?.signIn;
    const place = {
      owner_id: ownerIdOf(user),
      scope,
      server_id: entry.id,
      endpoint: digest(entry.endpointKey),
      sign_in_id: signIn?.borrows ? loanOf(signIn.borrows) : (signIn?.id ?? null),
    };
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      const stored = await this.stored(this.store.find(place.owner_id, scope));
      if (stored) {
        const joining = stored.secrets && ways.join(stored.secrets.handshake);
        const joined = await joining?.catch((error) => (isSessionUnusable(error) ? undefined : Promise.reject(error)));
        if (joined) return this.share(joined, stored.id, Number(stored.used_at));
        await this.stored(this.take({ id: stored.id }));
        continue;
      }
      const begun = await ways.begin();
      const { handshake } = begun;
      if (!handshake) return begun;
      let id: string | undefined;
      try {
        id = await this.stored(this.store.claim(place, { handshake, addressDigest, user: packUser(user) }));
      } finally {
        // Nothing has been called in it.
        if (!id) begun.retire();
      }
      if (id) return this.share(begun, id, Date.now());
    }
    throw unavailable("it keeps forgetting its sessions");
  }

  /** The database's failure must not pass for the server's. */
  private stored<Result>(query: Promise<Result>): Promise<Result> {
    return query.catch((error: unknown) => {
      this.options.logger.error("A partner's session could not be read or stored.", { error });
      throw unavailable("its session could not be read or stored", error);
    });
  }

  private share(connection: Connection, id: string, usedAt: number): Connection {
    const { processes, vault } = this.options;
    const siblings = () => [...(this.joined.get(id) ?? [])].filter((other) => other !== session);
    const session: SharedSession | undefined = connection.share(usedAt, {
      touch: (at) => this.stored(this.store.touch(id, at)).catch(() => true),
      passOn: (message) => {
        for (const sibling of siblings()) sibling.hear(message);
        if (processes.isShared) this.others.send({ id, sealed: vault.seal(id, message) });
        return processes.isShared || siblings().length > 0;
      },
      onGone: () => connection.retire(),
      onLeft: () => {
        if (!session || !this.joined.get(id)?.delete(session)) return;
        if (this.joined.get(id)?.size === 0) this.joined.delete(id);
        for (const sibling of siblings()) sibling.listen();
        this.others.send({ id, left: true });
      },
    });
    if (session) this.joined.set(id, (this.joined.get(id) ?? new Set()).add(session));
    return connection;
  }

  private hear(notice: Notice): void {
    if ("ended" in notice) {
      for (const id of notice.ended) for (const session of this.joined.get(id) ?? []) session.end();
      return;
    }
    for (const session of this.joined.get(notice.id) ?? []) {
      const message = "sealed" in notice && this.options.vault.open<JSONRPCMessage>(notice.id, notice.sealed);
      if (message) session.hear(message);
      else session.listen();
    }
  }
}
