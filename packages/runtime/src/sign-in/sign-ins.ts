import { computeScopeUnion, type FetchLike, isStrictScopeSuperset } from "@modelcontextprotocol/client";
import type { User } from "@oriel/app-kit";
import { shuttingDown } from "@oriel/app-kit/internal";
import { digest } from "../common/digest.ts";
import { ownerIdOf } from "../membership.ts";
import type { ServerConfig } from "../partners/config/server-config.ts";
import { signInRequired } from "../partners/failure.ts";
import type { ServerSummary } from "../wire/index.ts";
import { challengeOf } from "./challenges.ts";
import { withCurrentSecret } from "./clients.ts";
import { Flows } from "./flows.ts";
import { type Grant, type GrantHead, isFor } from "./grants.ts";
import { type OAuthServer, oauthServer } from "./oauth-server.ts";
import { type SignInOptions, type SignInServices, signInServices } from "./services.ts";
import { Tokens } from "./tokens.ts";

const HOPELESS_MS = 60_000;

/** How a partner's requests are signed: with one user's tokens, or with none. */
export interface Credential {
  /** Absent for the credential that all who have not signed in share. */
  signIn?: {
    id: string;
    userId: string;
    serverId: string;
    isLacking: boolean;
    /** The id of another's sign-in, whose tokens this one uses. */
    borrows?: string;
    shared?: ServerSummary["sharedSignIn"];
  };
  /** The fetch that it gives throws `signInRequired` for a request that a sign-in would let through. */
  wrap(fetch: FetchLike): FetchLike;
}

export type Credentials = (serverId: string, config: ServerConfig) => Credential | undefined;

/** A sign-in that its owner lets others use. */
export interface Loan {
  row: GrantHead;
  /** The lender's name. */
  by?: string;
  /** Asked before each request, so that its end in another process holds at once. */
  holds(): Promise<boolean>;
}

type Send = (accessToken: string) => Promise<Response>;

const placeOf = ({ id, url }: OAuthServer) => `${id} ${digest(url)}`;
const byPlace = <Item>(items: Item[], rowOf: (item: Item) => GrantHead) =>
  new Map(items.map((item) => [`${rowOf(item).server_id} ${rowOf(item).address_digest}`, item]));

/** Users' OAuth sign-ins to partners. */
export class SignIns {
  readonly flows: Flows;
  /** Set by workspaces. */
  lender?: (user: User, servers: OAuthServer[]) => Promise<Loan[]>;
  readonly guard: SignInServices["guard"];
  private isClosed = false;
  private readonly tokens: Tokens;
  private readonly services: SignInServices;

  constructor(options: SignInOptions) {
    this.services = signInServices(options);
    this.guard = this.services.guard;
    this.flows = new Flows(this.services);
    this.tokens = new Tokens(this.services);
  }

  /** One query however many servers there are, and none when no server can take a sign-in. */
  async of(user: User, entries: Array<{ id: string; config: ServerConfig }>): Promise<Credentials> {
    if (this.isClosed) throw shuttingDown();
    const { grants } = this.services;
    const userId = ownerIdOf(user);
    const servers = entries.flatMap(({ id, config }) => oauthServer(id, config) ?? []);
    const [own, loans = []] =
      servers.length === 0 ? [[]] : await Promise.all([grants.heads(userId), this.lender?.(user, servers)]);
    const rows = byPlace(own, (row) => row);
    const lent = byPlace(loans, ({ row }) => row);
    const credentials = new Map<string, Credential>();
    for (const server of rows.size + lent.size > 0 ? servers : []) {
      const place = placeOf(server);
      const [mine, loan] = [rows.get(place), lent.get(place)];
      const row = mine && (await grants.isReadable(mine)) ? mine : loan?.row;
      if (!row) continue;
      const borrowed = row === mine ? undefined : loan;
      const whose = borrowed
        ? { id: `${row.id} ${userId}`, borrows: row.id, isLacking: false }
        : { id: row.id, isLacking: row.wanted_scope !== null };
      const shared = loan && { by: loan.by, isYours: loan.row.owner_id === userId };
      const signIn = { ...whose, userId, serverId: server.id, shared };
      credentials.set(server.id, { signIn, wrap: (fetch) => this.signing(fetch, server, row.id, borrowed) });
    }
    return (serverId, config) => credentials.get(serverId) ?? this.anonymous(serverId, config);
  }

  anonymous(serverId: string, config: ServerConfig): Credential | undefined {
    const server = oauthServer(serverId, config);
    if (!server) return undefined;
    const wrap = (fetch: FetchLike): FetchLike => {
      return async (address, init) => {
        const response = await fetch(address, init);
        const challenge = challengeOf(response);
        // When the product's own header is refused, that is for the operator to mend, and not for the user.
        if (!challenge || new Headers(init?.headers).has("authorization")) return response;
        if (!(await this.services.challenges.accept(server, challenge))) return response;
        await response.body?.cancel();
        throw signInRequired(server.title);
      };
    };
    return { wrap };
  }

  /** `config` is absent when the server is no longer attached. */
  async disconnect(ownerId: string, serverId: string, config: ServerConfig | undefined): Promise<void> {
    const { grants, notify } = this.services;
    const removed = await grants.remove(ownerId, serverId);
    notify({ type: "server-changed", serverId }, [ownerId]);
    const server = config && oauthServer(serverId, config);
    const revoke = (grant: Grant) => {
      const oauth = server && isFor(grant, server) ? server.oauth : undefined;
      return this.tokens.revoke(serverId, { ...grant, authority: withCurrentSecret(grant.authority, oauth) });
    };
    await Promise.all(removed.map(revoke));
  }

  close(): Promise<void> {
    this.isClosed = true;
    return this.tokens.close();
  }

  private signing(fetch: FetchLike, server: OAuthServer, id: string, loan: Loan | undefined): FetchLike {
    return async (address, init) => {
      if (loan && !(await loan.holds())) throw signInRequired(server.title);
      return this.sendSigned(server, id, loan !== undefined, (accessToken) => {
        const headers = new Headers(init?.headers);
        headers.set("authorization", `Bearer ${accessToken}`);
        return fetch(address, { ...init, headers });
      });
    };
  }

  /** Reads the tokens for each request, so that another process's refresh or disconnection holds at once. */
  private async sendSigned(server: OAuthServer, id: string, isBorrowed: boolean, send: Send): Promise<Response> {
    const { grants, challenges } = this.services;
    const required = (grant: Grant | undefined) => {
      if (!grant) throw signInRequired(server.title);
      return grant;
    };
    const stored = required(await grants.get(id));
    const isDue = stored.refreshToken !== undefined && Date.now() >= (stored.refreshAt ?? Infinity);
    const early = isDue ? this.tokens.refresh(server, stored) : undefined;
    // While the issuer is failing, the old token may still be good.
    let grant = early ? required(await early.catch(() => stored)) : stored;

    let response = await send(grant.accessToken);
    // A server that has just refused a new token must not have us fetch another for every request.
    const isHopeless = stored.row.wanted_scope === "" && Date.now() - stored.issuedAt < HOPELESS_MS;
    if (response.status === 401 && grant === stored && !isHopeless) {
      await response.body?.cancel();
      await challenges.follow(server, challengeOf(response) ?? {});
      // A server that answers 401 has not run the request, so it cannot run twice.
      grant = required(await (early ?? this.tokens.refresh(server, stored)));
      response = await send(grant.accessToken);
    }

    const challenge = challengeOf(response);
    if (!challenge) return response;
    // Asking again for scopes that the user has granted would go round in a circle.
    const missing = isStrictScopeSuperset(challenge.scope, grant.scope) ? challenge.scope : undefined;
    if (response.status === 403 && !missing) return response;
    await response.body?.cancel();
    await challenges.follow(server, challenge);
    // What a borrower wants beyond the lender's scopes, they must sign in for themselves.
    if (isBorrowed && missing) throw signInRequired(server.title);
    await grants.markLacking(grant, computeScopeUnion(grant.row.wanted_scope ?? "", missing));
    throw signInRequired(server.title);
  }
}
