import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { expect, onTestFinished, test, vi } from "vitest";
import { CALLBACK, ORIGIN, product } from "../product.test.fixture.ts";

test.each([
  ["http://127.0.0.1/callback", "http://127.0.0.1:50123/callback", "127.0.0.1:50123"],
  ["http://localhost:3000/callback", "http://localhost:4000/callback", "localhost:4000"],
  ["vscode://vscode.mcp/authorize", "vscode://vscode.mcp/authorize", "vscode://"],
  ["cursor://claude.ai/callback", "cursor://claude.ai/callback", "cursor://"],
])("a client that registered %s may return to %s, whatever scopes it names", async (registered, redirect_uri, host) => {
  const { register, connect, refresh, signIn } = await product();
  const scope = "openid profile claudeai";
  const { client_id } = await register({ redirect_uris: [CALLBACK, registered], scope, grant_types: ["implicit"] });
  const tokens = await connect({ client_id, redirect_uri, scope });
  expect(tokens).toMatchObject({ token_type: "Bearer", scope: "mcp", expires_in: 3600 });
  expect(tokens.id_token).toBeUndefined();
  expect((await refresh(tokens, { scope })).status).toBe(200);
  expect(await signIn.clients({ id: "ada" })).toMatchObject([{ host, name: "Unnamed client" }]);
});

test("registration refuses what is unsafe or too large, and fetches nothing", async () => {
  const { register, post, logger } = await product();
  for (const uri of ["http://client.example/", "javascript:alert(1)", "data:text/html,a", `${CALLBACK}#a`, "a", 1]) {
    expect(await register({ redirect_uris: [uri] })).toMatchObject({ status: 400, error: "invalid_redirect_uri" });
  }
  expect((await register({ redirect_uris: undefined })).status).toBe(400);
  expect((await register({ client_name: "a".repeat(20_000) })).status).toBe(413);
  for (const body of ["[]", "{", ""])
    expect((await post("oauth/register", body)).error).toBe("invalid_client_metadata");
  const registered = await register({
    sector_identifier_uri: "https://client.example/sector",
    subject_type: "pairwise",
  });
  expect(registered.status).toBe(201);
  expect(registered.sector_identifier_uri).toBeUndefined();
  expect(logger.error).not.toHaveBeenCalled();
});

test("registration is limited by the minute, and only a client that was never used expires", async () => {
  vi.useFakeTimers({ toFake: ["Date", "setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const { register, connect, authorize } = await product();
  const [used, unused] = [await connect(), await register()];
  const flood = await Promise.all(Array.from({ length: 60 }, () => register()));
  expect(flood.filter(({ status }) => status === 429)).toHaveLength(2);
  vi.advanceTimersByTime(25 * 3_600_000);
  expect((await register()).status).toBe(201);
  expect((await authorize({ client_id: used.client_id })).status).toBe(200);
  expect((await authorize({ client_id: unused.client_id })).status).toBe(400);
});

const DOCUMENT = "https://client.example/client.json";

/** Names and answers are both made up, so nothing here opens a connection. */
async function publishing(documents: Record<string, object>) {
  const fetched: string[] = [];
  const network = {
    resolve: async (name: string) => [name === "inner.example" ? "10.0.0.1" : "93.184.215.14"],
    async fetch(address: string | URL) {
      fetched.push(String(address));
      const found = documents[String(address)];
      return found instanceof Response ? found : Response.json(found ?? {});
    },
  };
  return { fetched, ...(await product({ network })) };
}

test("a client may be the address of its metadata", async () => {
  const redirect_uris = ["http://localhost/callback"];
  const { authorize, connect, call, fetched } = await publishing({
    [DOCUMENT]: { client_id: DOCUMENT, client_name: "Code", redirect_uris, sector_identifier_uri: `${DOCUMENT}2` },
  });
  const asked = { client_id: DOCUMENT, redirect_uri: "http://localhost:5000/callback" };
  await authorize(asked, {});
  expect(fetched).toEqual([]);
  expect(await (await authorize(asked)).text()).toContain("Published by client.example");
  expect((await call((await connect(asked)).access_token)).id).toBe("ada");
  expect(fetched).toEqual([DOCUMENT]);
});

test("a document is refused at a private address, behind a redirect, when too large, or under another's name", async () => {
  const moved = new Response(null, { status: 302, headers: { location: "https://inner.example/a" } });
  const { authorize, fetched } = await publishing({
    [`${DOCUMENT}/moved`]: moved,
    [`${DOCUMENT}/large`]: { client_id: `${DOCUMENT}/large`, redirect_uris: [CALLBACK], more: "a".repeat(70_000) },
    [DOCUMENT]: { client_id: "https://claude.example/client.json", redirect_uris: [CALLBACK] },
  });
  const pageFor = async (client_id: string) => (await authorize({ client_id })).text();
  expect(await pageFor("https://inner.example/a")).toContain("inner.example is a private address");
  expect(await pageFor(`${DOCUMENT}/moved`)).toContain("fetch failed");
  expect(await pageFor(`${DOCUMENT}/large`)).toContain("larger than");
  expect(await pageFor(DOCUMENT)).toContain("does not match");
  expect(fetched.join()).not.toContain("inner.example");
});

test.each([
  ["https://client.example/keys", 200],
  ["https://inner.example/keys", 401],
])("a client that signs with the keys at %s gets %i", async (jwks_uri, status) => {
  const { publicKey, privateKey } = await generateKeyPair("ES256");
  const token_endpoint_auth_method = "private_key_jwt";
  const { consent, redeem, fetched } = await publishing({
    [DOCUMENT]: { client_id: DOCUMENT, redirect_uris: [CALLBACK], token_endpoint_auth_method, jwks_uri },
    [jwks_uri]: { keys: [await exportJWK(publicKey)] },
  });
  const { code } = await consent({ client_id: DOCUMENT });
  const client_assertion = await new SignJWT({
    iss: DOCUMENT,
    sub: DOCUMENT,
    aud: `${ORIGIN}/api/notes/oauth/token`,
    jti: "1",
  })
    .setProtectedHeader({ alg: "ES256" })
    .setExpirationTime("1m")
    .sign(privateKey);
  const client_assertion_type = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer";
  expect((await redeem({ client_id: DOCUMENT, code, client_assertion, client_assertion_type })).status).toBe(status);
  expect(fetched.join()).not.toContain("inner.example");
});
