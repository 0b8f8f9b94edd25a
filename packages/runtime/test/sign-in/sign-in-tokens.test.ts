import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { withDatabase } from "../support/database.ts";
import { begin, hostOf, oauthPartner, signIn, TOKEN_SECONDS } from "../support/oauth-partner.ts";
import { gate, scratchFile } from "../support/serve.ts";

afterEach(() => vi.useRealTimers());

const outliveToken = () => vi.setSystemTime(Date.now() + (TOKEN_SECONDS + 1) * 1000);

async function signedIn(options = {}) {
  const partner = await oauthPartner({ listsForAnybody: true });
  const host = await hostOf(partner, options);
  await host.whoami();
  await signIn(host);
  expect(await host.whoami()).toBe("ann@crm");
  const refreshes = () => partner.issuer.grants.filter((type) => type === "refresh_token").length;
  return { partner, host, refreshes };
}

describe("a refresh", () => {
  test("is silent, before a token that has run out is sent and after one is refused", async () => {
    const { partner, host, refreshes } = await signedIn();
    const refusals = () => partner.requests.filter(({ token, isRefused }) => token && isRefused).length;
    outliveToken();
    expect([await host.whoami(), refreshes(), refusals()]).toEqual(["ann@crm", 1, 0]);
    await partner.expireTokens();
    expect([await host.whoami(), refreshes(), refusals()]).toEqual(["ann@crm", 2, 1]);
  });

  test("happens once for ten calls at once, through two runtimes on one database", async () => {
    const database = scratchFile("oriel.db");
    const { partner, host, refreshes } = await signedIn({ database });
    const other = await hostOf(partner, { database });
    const held = gate();
    partner.issuer.beforeToken = () => held.opened;
    await partner.expireTokens();
    partner.requests.length = 0;

    const replies = Promise.all(Array.from({ length: 10 }, (_, index) => (index % 2 ? host : other).whoami()));
    await vi.waitFor(() => expect(partner.requests.filter(({ isRefused }) => isRefused)).toHaveLength(10), 10_000);
    held.open();
    expect(await replies).toEqual(Array(10).fill("ann@crm"));
    expect(refreshes()).toBe(1);
  });

  test("is taken over from a process that died with the lease", async () => {
    const database = scratchFile("oriel.db");
    const { host } = await signedIn({ database });
    withDatabase(database, (sqlite) => sqlite.exec(`update oriel_sign_ins set lease_until = ${Date.now() + 1000}`));
    outliveToken();
    expect(await host.whoami()).toBe("ann@crm");
  });

  test.each([
    ["an error page that repeats the token", (res: any, token: string) => res.status(503).send(`Bad ${token}`)],
    ["a cut connection", (res: any) => res.writeHead(200).destroy()],
  ])("that meets %s fails the call and keeps the sign-in", async (_, fail) => {
    const { partner, host } = await signedIn();
    const [token] = partner.issuer.refreshTokens;
    partner.issuer.beforeToken = (res) => fail(res, token);
    outliveToken();
    const chat = await host.calls("crm__whoami");
    expect(chat.reply).toContain("could not be renewed");
    expect(chat.asks).toEqual([]);
    expect(JSON.stringify([chat.events, host.logs])).not.toContain(token);
    partner.issuer.beforeToken = undefined;
    expect(await host.whoami()).toBe("ann@crm");
  });

  test("that the issuer refuses for good gives a Connect card", async () => {
    const { partner, host } = await signedIn();
    const { provider, refreshTokens } = partner.issuer;
    await (await provider.RefreshToken.find(refreshTokens[0]))!.destroy();
    outliveToken();
    const chat = await host.calls("crm__whoami");
    expect(chat.asks).toMatchObject([{ kind: "connect" }]);
    expect((await host.summary()).isSignedIn).toBeUndefined();
    await signIn(host);
    await chat.answer("connected");
    expect(chat.reply).toBe("ann@crm");
  });

  test("is not repeated at once for a server that refuses new tokens too", async () => {
    const { partner, host, refreshes } = await signedIn();
    partner.takesTokens = false;
    for (const _ of [1, 2, 3]) expect((await host.calls("crm__whoami")).asks).toMatchObject([{ kind: "connect" }]);
    expect(refreshes()).toBe(1);
    partner.takesTokens = true;
    expect(await host.whoami()).toBe("ann@crm");
  });

  test("that finds our registration forgotten leads to a new one", async () => {
    const { partner, host } = await signedIn();
    const { provider, clients } = partner.issuer;
    await (provider.Client as any).adapter.destroy(clients[0].clientId);
    outliveToken();
    await host.whoami();
    await signIn(host);
    expect(clients).toHaveLength(2);
  });

  test("under way when the user disconnects leaves nothing stored", async () => {
    const { partner, host } = await signedIn();
    const [reached, held] = [gate(), gate()];
    partner.issuer.beforeToken = () => {
      reached.open();
      return held.opened;
    };
    outliveToken();
    const reply = host.whoami();
    await reached.opened;
    await host.request("/servers/crm/sign-in", { method: "DELETE" });
    held.open();
    expect(await reply).not.toBe("ann@crm");
    expect((await host.summary()).isSignedIn).toBeUndefined();
  });
});

describe("credentials", () => {
  test("are in no file, event, prompt or log, and the key is in a private file", async () => {
    const database = scratchFile("oriel.db");
    const inspected: unknown[] = [];
    const { partner, host } = await signedIn({ database, inspect: (event: unknown) => inspected.push(event) });
    outliveToken();
    const chat = await host.calls("crm__whoami");
    const folder = dirname(database);
    const files = readdirSync(folder).filter((name) => !name.endsWith(".key"));
    const stored = files.map((name) => readFileSync(join(folder, name), "latin1")).join();
    const seen = JSON.stringify([chat.events, host.model.prompts, host.logs, inspected, await host.summary()]);
    const secrets = [...partner.issuer.secrets, readFileSync(`${database}.key`, "utf8").trim()];
    expect(secrets).toHaveLength(7);
    for (const secret of secrets) expect((stored + seen).includes(secret)).toBe(false);
    expect(statSync(`${database}.key`).mode & 0o777).toBe(0o600);
  });

  test.each([
    ["lost", (path: string) => rmSync(path)],
    ["damaged", (path: string) => writeFileSync(path, "")],
  ])("need a new sign-in once the key is %s, and the log says so once", async (_, spoil) => {
    const database = scratchFile("oriel.db");
    const { partner, host: before } = await signedIn({ database });
    await before.oriel.close();
    spoil(`${database}.key`);
    const host = await hostOf(partner, { database });
    expect((await host.calls("crm__whoami")).asks).toMatchObject([{ kind: "connect" }]);
    await signIn(host);
    expect(await host.whoami()).toBe("ann@crm");
    expect(host.logs.filter((line) => line.includes("encryption key"))).toHaveLength(1);
  });

  test("open again when a wrong key is put right", async () => {
    const database = scratchFile("oriel.db");
    const encryptionKey = "a".repeat(32);
    const { partner } = await signedIn({ database, encryptionKey });
    expect(
      (await (await hostOf(partner, { database, encryptionKey: "b".repeat(32) })).summary()).isSignedIn,
    ).toBeUndefined();
    expect(await (await hostOf(partner, { database, encryptionKey })).whoami()).toBe("ann@crm");
    expect(readdirSync(dirname(database))).not.toContain("oriel.db.key");
  });

  test("do not open in another user's row", async () => {
    const database = scratchFile("oriel.db");
    const { host } = await signedIn({ database });
    withDatabase(database, (sqlite) => sqlite.exec("update oriel_sign_ins set owner_id = 'bob'"));
    expect((await host.summary("bob")).isSignedIn).toBeUndefined();
    expect((await begin(host, "bob")).url).toBeDefined();
  });
});
