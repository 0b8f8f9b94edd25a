import { generateKeyPairSync } from "node:crypto";
import { decodeJwt, SignJWT, UnsecuredJWT } from "jose";
import { expect, test, vi } from "vitest";
import { Provider } from "./built-in/library.ts";
import type { IssuerOptions } from "./options.ts";
import { CALLBACK, listen, ORIGIN, product, RESOURCE, travel } from "./product.test.fixture.ts";

const newKey = () => generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey;
const ADA = { id: "ada" };

async function withIssuer(options: Partial<IssuerOptions> = {}, lifeS = 600) {
  const { server, origin: issuer } = await listen();
  // It warns that it keeps its tokens in memory.
  vi.spyOn(console, "warn").mockImplementation(() => {});
  const provider = new Provider(issuer, {
    jwks: { keys: [newKey().export({ format: "jwk" })] },
    clientDefaults: { id_token_signed_response_alg: "ES256", redirect_uris: [CALLBACK] },
    clients: ["claude", "notes"].map((client_id) => ({ client_id, client_secret: "a secret" })),
    features: { devInteractions: { enabled: false }, introspection: { enabled: true, allowedPolicy: () => true } },
    extraTokenClaims: () => ({ tenant: "north" }),
    ttl: { AccessToken: lifeS, Grant: 600 },
  });
  const serve = provider.callback();
  const state = { isDown: false };
  server.on("request", (req, res) => (state.isDown ? res.writeHead(503).end() : serve(req, res)));

  async function issue({ audience = RESOURCE, scope = "notes", accessTokenFormat = "jwt" } = {}) {
    const client = await provider.Client.find("claude");
    const grantId = await new provider.Grant({ accountId: "ada", clientId: "claude" }).save();
    const resourceServer = { audience, scope, accessTokenFormat, jwt: { sign: { alg: "ES256" } } };
    return new provider.AccessToken({ accountId: "ada", client, grantId, scope, resourceServer } as any).save();
  }
  return { issuer, provider, issue, state, ...(await product({ signIn: { issuer, publicUrl: ORIGIN, ...options } })) };
}

test("clients are sent to the issuer, whose tokens pass only with its signature, our audience and time left", async () => {
  const { issuer, issue, call, send, signIn } = await withIssuer({ scopes: ["notes"] });
  const metadata = await (await send("/.well-known/oauth-protected-resource/api/notes/mcp")).json();
  expect(metadata).toMatchObject({ authorization_servers: [issuer], scopes_supported: ["notes"] });
  expect(signIn.handles("/api/notes/oauth/token")).toBe(false);
  const token = await issue();
  expect(await call(token)).toEqual({ status: 200, id: "ada" });

  const claims = decodeJwt(token);
  const elsewhere = await issue({ audience: "https://other.example/api/notes/mcp" });
  const forged = await new SignJWT(claims).setProtectedHeader({ alg: "ES256" }).sign(newKey());
  const symmetric = await new SignJWT(claims).setProtectedHeader({ alg: "HS256" }).sign(new Uint8Array(32));
  for (const bad of [elsewhere, forged, symmetric, new UnsecuredJWT(claims).encode(), "nonsense"]) {
    expect((await call(bad, "mcp", { cookie: "user=ada", "x-forwarded-host": "other.example" })).status).toBe(401);
  }
  expect((await call(token, "mcp/sales")).status).toBe(401);
  expect(await call(await issue({ scope: "mail" }))).toMatchObject({ status: 403, code: "insufficient_scope" });
  travel(1);
  expect(await call(token)).toMatchObject({ status: 401, message: "The token has expired." });
});

test("an opaque token is put to the issuer, and userOfClaims makes the user of its claims", async () => {
  let isMember = true;
  const { issue, call, provider } = await withIssuer({
    introspection: { clientId: "notes", clientSecret: "a secret" },
    userOfClaims: ({ sub, tenant }) => (isMember ? { id: sub, tenant } : null),
  });
  const token = await issue({ accessTokenFormat: "opaque" });
  expect(await call(token)).toEqual({ status: 200, id: "ada", tenant: "north" });
  expect((await call(token, "mcp/sales")).status).toBe(401);
  await (await provider.AccessToken.find(token))?.destroy();
  expect((await call(token)).status).toBe(401);
  isMember = false;
  expect((await call(await issue())).status).toBe(401);
});

test("an issuer that is down costs no client its token", async () => {
  const { issue, call, state, logger } = await withIssuer();
  const token = await issue();
  state.isDown = true;
  expect(await call(token)).toMatchObject({ status: 503, code: "issuer_unavailable" });
  expect(logger.error).toHaveBeenCalledWith(expect.stringContaining("HTTP 503"));
  state.isDown = false;
  expect((await call(token)).status).toBe(200);
});

test("a client of the issuer is listed, and revoking refuses the tokens that it has", async () => {
  const { issue, call, signIn, listenWith } = await withIssuer();
  const token = await issue();
  const stream = await listenWith(token);
  const clients = await signIn.clients(ADA);
  expect(clients).toMatchObject([{ name: "claude", lastSeenAt: expect.any(Number) }]);
  await signIn.revoke(ADA, clients[0]?.id ?? "");
  expect(await stream.text()).toBe("");
  expect((await call(token)).status).toBe(401);
  expect(await signIn.clients(ADA)).toEqual([]);
  travel(0.01);
  expect((await call(await issue())).status).toBe(200);
  expect((await call(token)).status).toBe(401);
});

test("a revoked token stays refused, however long it lasts", async () => {
  const { issue, call, signIn } = await withIssuer({}, 365 * 86_400);
  const token = await issue();
  await call(token);
  await signIn.revoke(ADA, (await signIn.clients(ADA))[0]?.id ?? "");
  travel(1);
  expect((await call(await issue())).status).toBe(200);
  travel(60 * 24);
  expect(await call(token)).toMatchObject({ status: 401, message: "The token was revoked." });
});

test("an erased user's token stays refused, and a newer one connects as theirs", async () => {
  const { issue, call, signIn } = await withIssuer();
  const token = await issue();
  await call(token);
  await signIn.keeper.erase(ADA.id);
  expect(await signIn.keeper.records(ADA.id)[Symbol.asyncIterator]().next()).toMatchObject({ done: true });
  expect((await call(token)).status).toBe(401);
  travel(0.01);
  expect((await call(await issue())).status).toBe(200);
  expect(await signIn.clients(ADA)).toHaveLength(1);
});
