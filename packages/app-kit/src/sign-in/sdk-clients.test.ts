import * as v2 from "@modelcontextprotocol/client";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as OldTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import express from "express";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { createApp, defineAction } from "../server/index.ts";
import { identify, listen, queryOf, ticketIn, travel } from "./product.test.fixture.ts";

const whoami = defineAction({
  title: "Who am I",
  description: "Names the user.",
  input: z.object({}),
  audience: ["model", "app"],
  effect: "read",
  run: (_, { user }) => ({ id: user.id }),
});

/** What a client keeps, and a person who allows it. */
function keeper(clientMetadata: object) {
  const kept: Record<string, any> = {};
  const slot = (read: string, write: string) => ({
    [read]: () => kept[read],
    [write]: (value: unknown) => void Object.assign(kept, { [read]: value }),
  });
  const redirectUrl = "http://127.0.0.1:33418/callback";
  const provider: any = {
    redirectUrl,
    clientMetadata: { client_name: "Test client", redirect_uris: [redirectUrl], ...clientMetadata },
    ...slot("clientInformation", "saveClientInformation"),
    ...slot("tokens", "saveTokens"),
    ...slot("codeVerifier", "saveCodeVerifier"),
    ...slot("discoveryState", "saveDiscoveryState"),
    invalidateCredentials: () => void delete kept.tokens,
    async redirectToAuthorization(url: URL) {
      const request = { headers: { cookie: "user=ada" }, redirect: "manual" } as const;
      const ticket = ticketIn(await (await fetch(url, request)).text());
      const body = new URLSearchParams({ ticket, answer: "allow" });
      kept.answer = queryOf(await fetch(new URL("consent", url), { ...request, method: "POST", body }));
    },
  };
  return { kept, provider };
}

const SDKS: Record<string, any> = {
  v2: {
    client: () => new v2.Client({ name: "new", version: "1" }, { versionNegotiation: { mode: "auto" } }),
    Transport: v2.StreamableHTTPClientTransport,
    answerOf: (query: Record<string, string>) => new URLSearchParams(query),
  },
  "1.x": {
    client: () => new OldClient({ name: "old", version: "1" }),
    Transport: OldTransport,
    answerOf: (query: Record<string, string>) => query.code,
  },
};

async function connected(sdkName: string, basePath: string, mount: string, metadata: object, send?: unknown) {
  const about = { name: "notes", title: "Notes", description: "Notes." };
  const app = await createApp({ ...about, actions: { whoami }, identify, database: ":memory:", basePath });
  onTestFinished(app.close);
  const product = express().use(express.json(), express.urlencoded()).use(mount, app.express());
  const base = (await listen(product)).origin + basePath.replace(/\/$/, "");
  const sdk = SDKS[sdkName];
  const { kept, provider } = keeper(metadata);
  const transport = () => new sdk.Transport(new URL(`${base}/mcp`), { authProvider: provider, fetch: send });

  const first = transport();
  await expect(sdk.client().connect(first)).rejects.toThrow(/unauthorized/i);
  await first.finishAuth(sdk.answerOf(kept.answer));
  const client = sdk.client();
  await client.connect(transport());
  onTestFinished(() => client.close());
  const revoke = () => {
    const body = new URLSearchParams({ ...kept.clientInformation, token: kept.tokens.refresh_token });
    return fetch(`${base}/oauth/revoke`, { method: "POST", body });
  };
  return { client, kept, base, revoke };
}

test.each([
  ["v2", "/api/notes", "/", {}],
  ["1.x", "/api/notes", "/", { token_endpoint_auth_method: "client_secret_post", scope: "read write" }],
  ["v2", "/", "/", { token_endpoint_auth_method: "none" }],
  ["1.x", "/", "/", {}],
  // As in Next.js, no well-known address at the root reaches the service.
  ["v2", "/api/notes", "/api", {}],
  ["1.x", "/api/notes", "/api", {}],
])("a %s client signs in at %s, mounted at %s, refreshes and is revoked", async (sdk, basePath, mount, metadata) => {
  const printed = (["warn", "info", "error"] as const).map((level) =>
    vi.spyOn(console, level).mockImplementation(() => {}),
  );
  const { client, kept, base, revoke } = await connected(sdk, basePath, mount, metadata);
  const call = () => client.callTool({ name: "whoami", arguments: {} });
  expect(kept.answer.iss).toBe(base);
  expect(await call()).toMatchObject({ structuredContent: { id: "ada" } });

  const before = kept.tokens;
  const headers = { authorization: `Bearer ${before.access_token}`, "content-type": "application/json" };
  expect((await fetch(`${base}/actions/whoami`, { method: "POST", body: "{}", headers })).status).toBe(401);

  travel(2);
  expect(await call()).toMatchObject({ structuredContent: { id: "ada" } });
  expect(kept.tokens.refresh_token).not.toBe(before.refresh_token);

  expect((await revoke()).status).toBe(200);
  await expect(call()).rejects.toThrow(/unauthorized/i);
  expect(printed.flatMap((spy) => spy.mock.calls).join()).not.toMatch(/oidc|oriel/);
});

test("a revoked client stops listening", async () => {
  const { client, revoke } = await connected("v2", "/api/notes", "/", {});
  const subscription = await client.listen({ resourcesListChanged: true });
  await revoke();
  expect(await subscription.closed).toBe("remote");
});

test.each(["v2", "1.x"])("a %s client stays connected when several calls find its token expired", async (sdk) => {
  // A 1.x client fails a call whose 401 arrives just after another's refresh, so all three get theirs together.
  const refused: Array<() => void> = [];
  async function together(url: URL, init: RequestInit) {
    const response = await fetch(url, init);
    if (response.status !== 401 || !String(init.body).includes("whoami")) return response;
    const whole = new Response(await response.text(), response);
    await new Promise<void>((resolve) => {
      if (refused.push(resolve) === 3) for (const release of refused.splice(0)) release();
    });
    return whole;
  }
  const { client } = await connected(sdk, "/api/notes", "/", {}, together);
  const call = () => client.callTool({ name: "whoami", arguments: {} });
  for (const hours of [2, 2]) {
    travel(hours);
    for (const result of await Promise.all([call(), call(), call()])) expect(result.structuredContent.id).toBe("ada");
  }
});
