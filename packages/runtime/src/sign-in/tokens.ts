import { setTimeout as sleep } from "node:timers/promises";
import { OAuthError, refreshAuthorization } from "@modelcontextprotocol/client";
import { withCurrentSecret } from "./clients.ts";
import { type Grant, type Secrets, secretsOf } from "./grants.ts";
import { OAUTH_TIMEOUT_MS } from "./guarded-fetch.ts";
import { because, oauthReason } from "./oauth-failure.ts";
import type { OAuthServer } from "./oauth-server.ts";
import { revoke } from "./revoke.ts";
import type { SignInServices } from "./services.ts";

/** Outlasts any request, so it runs out only when its holder has died. */
const LEASE_MS = 2 * OAUTH_TIMEOUT_MS;
const POLL_MS = 50;
const STORE_AGAIN_MS = 250;
const CLIENT_GONE = ["invalid_client", "unauthorized_client"];
const GRANT_GONE = ["invalid_grant", "invalid_scope", "invalid_target", "unsupported_grant_type", ...CLIENT_GONE];

/** Refreshes and revokes. A refresh token is spent once, however many calls and processes want a new access token. */
export class Tokens {
  private readonly refreshing = new Map<string, Promise<Grant | undefined>>();
  private readonly closing = new AbortController();
  private readonly services: SignInServices;

  constructor(services: SignInServices) {
    this.services = services;
  }

  /** Gives newer tokens than `stale`, or nothing when the sign-in is over. Throws when it may work later. */
  refresh(server: OAuthServer, stale: Grant): Promise<Grant | undefined> {
    const key = stale.row.sealed;
    const refresh = this.refreshing.get(key) ?? this.inTurn(server, stale).finally(() => this.refreshing.delete(key));
    this.refreshing.set(key, refresh);
    return refresh;
  }

  /** A failure is only logged: our copy of the tokens is gone either way. */
  async revoke(serverId: string, secrets: Secrets): Promise<void> {
    const { guard, logger } = this.services;
    await revoke(secrets, guard.fetchFor(secrets.authority.serverUrl, secrets.authority)).catch((error: unknown) =>
      logger.warn(`The server "${serverId}" did not revoke a user's tokens: ${oauthReason(error)}.`),
    );
  }

  /** Waits for refreshes under way, whose old tokens are spent and whose new ones must be stored. */
  async close(): Promise<void> {
    this.closing.abort();
    await Promise.allSettled(this.refreshing.values());
  }

  private async inTurn(server: OAuthServer, stale: Grant): Promise<Grant | undefined> {
    const { grants } = this.services;
    for (;;) {
      this.closing.signal.throwIfAborted();
      if (await grants.lease(stale, LEASE_MS)) return this.spend(server, stale);
      const current = await grants.get(stale.row.id);
      if (current?.row.sealed !== stale.row.sealed) return current;
      await sleep(POLL_MS);
    }
  }

  private async spend(server: OAuthServer, grant: Grant): Promise<Grant | undefined> {
    const { grants, clients, guard, logger } = this.services;
    const leasedUntil = Date.now() + LEASE_MS;
    const { refreshToken, scope } = grant;
    if (!refreshToken) return this.end(grant);
    const authority = withCurrentSecret(grant.authority, server.oauth);
    const { issuer, metadata, client, resource } = authority;
    let secrets: Secrets;
    try {
      const fetchFn = guard.fetchFor(server.url, server);
      const request = { metadata, clientInformation: client, refreshToken, resource, fetchFn };
      secrets = secretsOf(authority, await refreshAuthorization(issuer, request), scope);
    } catch (error) {
      const code = error instanceof OAuthError ? error.code : "";
      const isClientGone = CLIENT_GONE.includes(code);
      if (isClientGone) await clients.forget(authority);
      // A wrong secret in the product's options can be put right, and must not sign everybody out.
      const isMisconfigured = isClientGone && server.oauth?.clientId === client.client_id;
      if (GRANT_GONE.includes(code) && !isMisconfigured) return this.end(grant);
      await grants.release(grant);
      const reason = oauthReason(error);
      logger.warn(`Renewing a sign-in to the server "${server.id}" failed: ${reason}.`);
      throw because(`The sign-in to ${server.title} could not be renewed just now: ${reason}.`);
    }
    const renewed = await this.store(grant, secrets, leasedUntil);
    // Unless a new sign-in has taken its place, which may rest on the same consent at the issuer.
    const isDisconnected = !renewed && !(await grants.find(grant.row.owner_id, server));
    if (isDisconnected) await this.revoke(server.id, secrets);
    return renewed;
  }

  /** The old refresh token is spent, so an outage of the database must not cost the new one. */
  private async store(grant: Grant, secrets: Secrets, until: number): Promise<Grant | undefined> {
    for (;;) {
      try {
        return await this.services.grants.renew(grant, secrets);
      } catch (error) {
        if (Date.now() >= until || this.closing.signal.aborted) throw error;
        await sleep(STORE_AGAIN_MS);
      }
    }
  }

  private async end(grant: Grant): Promise<undefined> {
    await this.services.grants.end(grant);
    this.services.notify({ type: "server-changed", serverId: grant.row.server_id }, [grant.row.owner_id]);
  }
}
