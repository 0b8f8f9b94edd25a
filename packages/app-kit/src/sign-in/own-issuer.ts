import { createRemoteJWKSet, decodeJwt, errors, type JWTPayload, jwtVerify } from "jose";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { messageOf, OrielError } from "../errors.ts";
import type { Logger } from "../logger.ts";
import { checkedUser } from "../user.ts";
import { type Authority, type Caller, invalidToken, NO_USER, type Refusal, WRONG_RESOURCE } from "./authority.ts";
import type { Connections } from "./connections.ts";
import { guardedFetch } from "./guarded-fetch.ts";
import { serverMetadataPaths } from "./metadata.ts";
import type { Claims, IssuerOptions } from "./options.ts";
import { digestOf } from "./tables.ts";

const CLOCK_TOLERANCE_S = 5;
const LISTED_MS = 30 * 86_400_000;
const EXPIRED = invalidToken("The token has expired.");
const UNSIGNED = invalidToken("The token is not a valid one of the issuer.");

const metadataSchema = z.object({ jwks_uri: z.url().optional(), introspection_endpoint: z.url().optional() });

/** The operator chose the issuer, so it may be on a private network. */
async function askIssuer(address: string, init?: RequestInit): Promise<Record<string, unknown>> {
  const response = await guardedFetch(address, init, { reach: "any" });
  if (!response.ok) throw new Error(`${address} answered HTTP ${response.status}.`);
  return (await response.json()) as Record<string, unknown>;
}

async function discover(issuer: string) {
  const { origin, pathname } = new URL(issuer);
  const failures: string[] = [];
  for (const path of serverMetadataPaths(pathname.replace(/\/$/, ""))) {
    const found = await askIssuer(origin + path).catch((error) => void failures.push(messageOf(error)));
    if (!found) continue;
    if (found.issuer !== issuer) throw new Error(`Its metadata names the issuer ${JSON.stringify(found.issuer)}.`);
    const { jwks_uri, introspection_endpoint } = metadataSchema.parse(found);
    return { keys: jwks_uri && createRemoteJWKSet(new URL(jwks_uri)), introspection_endpoint };
  }
  throw new Error(`It has no metadata. ${failures[0]}`);
}

function issuerOf(token: string): string | undefined {
  try {
    return decodeJwt(token).iss;
  } catch {
    return undefined;
  }
}

/** Trusts the tokens of the product's own authorization server. */
export function ownIssuer(options: IssuerOptions, connections: Connections, logger: Logger): Authority {
  const { issuer, audience, introspection, scopes = [] } = options;
  const { userOfClaims = ({ sub, name }) => ({ id: sub, ...(typeof name === "string" && { name }) }) } = options;
  // A signature costs more than the rest of a call.
  const verified = new LRUCache<string, JWTPayload>({ max: 10_000, ttl: 60_000 });
  let discovery: ReturnType<typeof discover> | undefined;
  const metadata = () =>
    (discovery ??= discover(issuer).catch((error) => {
      discovery = undefined;
      throw error;
    }));

  async function verify(token: string): Promise<JWTPayload | false> {
    const { keys } = await metadata();
    if (!keys) throw new Error("Its metadata has no jwks_uri.");
    try {
      const rules = { issuer, requiredClaims: ["exp"], clockTolerance: CLOCK_TOLERANCE_S };
      const { payload } = await jwtVerify(token, keys, rules);
      verified.set(digestOf(token), payload);
      return payload;
    } catch (error) {
      // Any other failure is in fetching the keys, and must not make a client throw a good token away.
      if (error instanceof errors.JOSEError && /^ERR_(JW[ST]_|JOSE_.*NOT_|JWKS_.*MATCHING)/.test(error.code))
        return false;
      throw error;
    }
  }

  async function introspect(token: string, { clientId, clientSecret }: NonNullable<typeof introspection>) {
    const { introspection_endpoint } = await metadata();
    if (!introspection_endpoint) throw new Error("Its metadata has no introspection_endpoint.");
    const credentials = btoa(`${encodeURIComponent(clientId)}:${encodeURIComponent(clientSecret)}`);
    const claims = await askIssuer(introspection_endpoint, {
      method: "POST",
      headers: { authorization: `Basic ${credentials}` },
      body: new URLSearchParams({ token, token_type_hint: "access_token" }),
    });
    return claims.active === true ? (claims as JWTPayload) : undefined;
  }

  /** False for a bad token of the issuer, and undefined for one that it does not know. */
  async function claimsOf(token: string): Promise<JWTPayload | false | undefined> {
    try {
      const known = verified.get(digestOf(token));
      if (known) return known;
      if (issuerOf(token) === issuer) return await verify(token);
      return introspection && (await introspect(token, introspection));
    } catch (error) {
      logger.error(`Cannot check tokens with the \`signIn.issuer\` ${issuer}. ${messageOf(error)}`);
      throw new OrielError("issuer_unavailable", "The sign-in service cannot be reached.", { status: 503 });
    }
  }

  function refusalOf(claims: JWTPayload, resource: string): Refusal | undefined {
    if (claims.exp !== undefined && (claims.exp + CLOCK_TOLERANCE_S) * 1000 <= Date.now()) return EXPIRED;
    if (![claims.aud].flat().includes(audience ?? resource)) return WRONG_RESOURCE;
    if (claims.cnf) return invalidToken("The token is bound to a key, and only bearer tokens are accepted.");
    if (typeof claims.sub !== "string") return invalidToken("The token names no user.");
    const granted = [claims.scope ?? claims.scp].flat().join(" ").split(" ");
    if (scopes.every((scope) => granted.includes(scope))) return undefined;
    return { error: "insufficient_scope", reason: "The token lacks a scope that this service needs." };
  }

  /** Lists the client for its user. Gives undefined if the token is older than a revocation. */
  async function connect(userId: string, claims: JWTPayload, resource: string): Promise<string | undefined> {
    const client = String(claims.client_id ?? claims.azp ?? claims.cid ?? "Unnamed client").slice(0, 200);
    // With `audience`, the origin may be forged, and must not lead around a revocation.
    const id = digestOf(JSON.stringify([userId, client, new URL(resource).pathname]));
    const known = await connections.find(id);
    if (known?.revoked_at && (claims.iat ?? 0) * 1000 <= known.revoked_at) return undefined;
    const expires_at = Math.max(Date.now() + LISTED_MS, Number(known?.expires_at ?? 0));
    if (!known) {
      const names = { name: client, client_id: client, host: new URL(issuer).host };
      await connections.add({ id, user_id: userId, snapshot: null, resource, expires_at, ...names });
    }
    // An erased user's revocation is kept without their id.
    if (!known?.connected_at) await connections.update(id, { connected_at: Date.now(), user_id: userId });
    await connections.seen({ id, last_seen_at: known?.last_seen_at ?? null }, { expires_at });
    return id;
  }

  async function check(token: string, resource: string): Promise<Caller | Refusal | undefined> {
    const claims = await claimsOf(token);
    if (!claims) return claims === false ? UNSIGNED : undefined;
    const refusal = refusalOf(claims, resource);
    if (refusal) return refusal;
    const found = await userOfClaims(claims as Claims);
    if (!found) return NO_USER;
    const user = checkedUser(found, "signIn.userOfClaims");
    const connectionId = await connect(user.id, claims, resource);
    if (!connectionId) return invalidToken("The token was revoked.");
    return { user, connectionId, holds: async () => "user" in ((await check(token, resource)) ?? {}) };
  }

  return { scopes, issuerAt: () => issuer, check, revoke: (id) => connections.block(id) };
}
