import {
  computeScopeUnion,
  exchangeAuthorization,
  validateAuthorizationResponseIssuer,
} from "@modelcontextprotocol/client";
import { OrielError, type User } from "@oriel/app-kit";
import { RateLimit } from "@oriel/app-kit/internal";
import { ownerIdOf, userIdOf } from "../membership.ts";
import { type Authorization, authorize } from "./authorize.ts";
import { secretsOf } from "./grants.ts";
import { answeredWith, because, oauthReason } from "./oauth-failure.ts";
import type { OAuthServer } from "./oauth-server.ts";
import type { SignInServices } from "./services.ts";
import { randomSecret } from "./vault.ts";

export const FLOW_MS = 10 * 60_000;
const STARTS_PER_MINUTE = 30;

/** A sign-in that has begun, stored under its `state`. */
export interface Flow extends Authorization {
  userId: string;
  server: Omit<OAuthServer, "oauth">;
  /** The value of the cookie that marks the browser which began it. */
  browser: string;
  pageOrigin?: string;
}

interface Start {
  redirectUri: string;
  documentUrl?: string;
  pageOrigin?: string;
}

interface Visitor {
  /** Whoever the product recognises in this browser, if it can tell without a token. */
  userId?: string;
  browserOf(flow: Flow): string | undefined;
}

const turnedAway = (message: string) => new OrielError("sign_in_refused", message);

/** The way from Connect to stored tokens. */
export class Flows {
  /** Set by workspaces, whose member may be removed while they are at the partner's page. */
  hasLeft?: (ownerId: string) => Promise<boolean>;
  private readonly rate = new RateLimit();
  private readonly services: SignInServices;

  constructor(services: SignInServices) {
    this.services = services;
  }

  /** Gives nothing when the user's tokens are all that the server wants. */
  async begin(user: User, server: OAuthServer, start: Start): Promise<{ state: string; flow: Flow } | undefined> {
    const { grants, challenges, clients, guard, flows, attempts } = this.services;
    const grant = await grants.find(ownerIdOf(user), server);
    if (grant && grant.row.wanted_scope === null) return undefined;
    if (!this.rate.take(user.id, STARTS_PER_MINUTE)) {
      const message = `A user may begin ${STARTS_PER_MINUTE} sign-ins a minute. Try again later.`;
      throw new OrielError("rate_limited", message, { status: 429 });
    }

    const challenge = await challenges.last(server);
    const firstScope = server.oauth?.scopes?.join(" ") ?? challenge?.scope;
    const state = randomSecret();
    const options = {
      ...start,
      clients,
      state,
      fetchFn: guard.fetchFor(server.url, server),
      resourceMetadataUrl: challenge?.resourceMetadataUrl,
      scope: grant ? computeScopeUnion(grant.scope ?? firstScope, grant.row.wanted_scope ?? "") : firstScope,
      isRetry: (await attempts.get([ownerIdOf(user), server.url])) === true,
    };
    const begun = await this.explained(server, () => authorize(server, options));
    const { id, title, url } = server;
    const { pageOrigin } = start;
    const flow = { ...begun, userId: ownerIdOf(user), server: { id, title, url }, browser: randomSecret(), pageOrigin };
    await flows.put([state], flow, FLOW_MS);
    await attempts.put([ownerIdOf(user), server.url], true, FLOW_MS);
    return { state, flow };
  }

  async pending(state: string): Promise<Flow> {
    return this.required(await this.services.flows.get([state]));
  }

  async finish(answer: URLSearchParams, from: Visitor): Promise<{ flow: Flow; replacedId?: string }> {
    const { flows, attempts, grants, guard, notify } = this.services;
    // Spent whatever follows, so that a code that reached the wrong browser is of no use to anybody.
    const flow = this.required(await flows.take([answer.get("state") ?? ""]));
    const { userId, server, authority } = flow;
    if (from.browserOf(flow) !== flow.browser || (from.userId !== undefined && from.userId !== userIdOf(userId))) {
      throw turnedAway("This sign-in was begun in another browser or by another user, so nothing was connected.");
    }
    await attempts.take([userId, server.url]);
    if (await this.hasLeft?.(userId))
      throw turnedAway("You are no longer in that workspace, so nothing was connected.");

    const { metadata, issuer, client, redirectUri, resource } = authority;
    const iss = answer.get("iss") ?? undefined;
    const code = answer.get("code");
    const tokens = await this.explained(server, async () => {
      // Also for an error, which could be another issuer's.
      validateAuthorizationResponseIssuer({
        iss,
        expectedIssuer: metadata?.issuer,
        issParameterSupported: metadata?.authorization_response_iss_parameter_supported === true,
      });
      if (answer.get("error") === "access_denied") return undefined;
      if (!code) throw because(answeredWith(answer.get("error") ?? ""));
      return exchangeAuthorization(issuer, {
        metadata,
        iss,
        redirectUri,
        resource,
        clientInformation: client,
        authorizationCode: code,
        codeVerifier: flow.verifier,
        fetchFn: guard.fetchFor(server.url, authority),
      });
    });
    if (!tokens) throw turnedAway(`Access to ${server.title} was not allowed, so nothing was connected.`);

    const asked = new URL(flow.url).searchParams.get("scope") ?? undefined;
    const replaced = await grants.find(userId, server);
    await grants.add(userId, server, secretsOf(authority, tokens, asked));
    notify({ type: "server-changed", serverId: server.id }, [userId]);
    return { flow, replacedId: replaced?.row.id };
  }

  private required(flow: Flow | undefined): Flow {
    if (flow) return flow;
    throw turnedAway("This sign-in has expired or was used already. Choose Connect in the chat again.");
  }

  private async explained<Result>({ id, title }: Flow["server"], step: () => Promise<Result>): Promise<Result> {
    try {
      return await step();
    } catch (error) {
      const reason = oauthReason(error);
      this.services.logger.warn(`Signing in to the server "${id}" failed: ${reason}.`);
      throw because(`Signing in to ${title} failed: ${reason}.`);
    }
  }
}
