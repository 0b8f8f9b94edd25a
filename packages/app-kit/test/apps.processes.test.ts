import { createSecretLogin } from "@oriel/app-kit/connect";
import { Provider } from "@oriel/app-kit/live-state";
import { liveState } from "@oriel/app-kit/live-state/server";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { newSchema, POSTGRES } from "../../../tests/postgres.ts";
import { withProofs } from "../src/client/with-proofs.ts";
import { AddressChecker } from "../src/connect/address-checker.ts";
import { SYNC_TOOL } from "../src/live-state/wire.ts";
import { product, queryOf, ticketIn } from "../src/sign-in/product.test.fixture.ts";
import { ADA, counter } from "./support.ts";

const soon = (check: () => unknown) => vi.waitFor(check, { timeout: 15_000, interval: 10 });

/** Processes that start together on one schema. */
async function start<One>(names: string, open: (database: string, name: string) => Promise<One>) {
  const schema = await newSchema();
  onTestFinished(schema.drop);
  return { schema, all: await Promise.all([...names].map((name) => open(schema.address(name), name))) };
}

describe.skipIf(!POSTGRES)("apps on one PostgreSQL", () => {
  test("state is written by all, a proof is spent once, and a change reaches the others' pages and clients", async () => {
    const { schema, all } = await start("ab", (database) => counter({ database }));
    const [a, b] = all;
    const [atA, atB] = [await a.connect(), await b.connect()];
    const heard = vi.fn();
    atB.setNotificationHandler("notifications/resources/list_changed", heard);
    await atB.listen({ resourcesListChanged: true });
    await a.app.as(ADA).add({ by: 1 });
    await soon(() => expect(heard).toHaveBeenCalled());

    await Promise.all(Array.from({ length: 20 }, (_, index) => all[index % 2].app.as(ADA).add({ by: 1 })));
    const spendTwice = withProofs(
      async (call) => {
        if (call.name !== "pay") return atA.callTool(call);
        return (await Promise.all([atB.callTool(call), atA.callTool(call)])).find(({ isError }) => !isError);
      },
      ["pay"],
    );
    await spendTwice({ name: "pay", arguments: { by: 100 } });
    expect(await b.app.as(ADA).read({})).toEqual({ total: 121 });

    const page = (await b.send("changes", {}, "bo")).body!.getReader();
    await page.read();
    for (const cause of [() => a.app.changed(({ id }) => id === "bo"), () => schema.cut("b")]) {
      await cause();
      expect((await page.read()).done).toBe(false);
    }
  });

  test("each step of a sign-in may reach another, and a code, a consent and an address check count once", async () => {
    const [a, b, c] = (await start("abc", (database) => product({ database }))).all;
    const { client_id } = await c.register();
    const ticket = ticketIn(await (await a.authorize({ client_id })).text());
    const codes = (await Promise.all([b.answer(ticket), c.answer(ticket)])).flatMap((one) => queryOf(one).code ?? []);
    expect(codes).toHaveLength(1);
    const renewed = await a.refresh({ client_id, ...(await c.redeem({ client_id, code: codes[0] })) });
    expect(await b.call(renewed.access_token)).toMatchObject({ status: 200, id: "ada" });

    const stream = await b.listenWith(renewed.access_token);
    await c.signIn.revoke(ADA, (await a.signIn.clients(ADA))[0].id);
    expect((await b.call(renewed.access_token)).status).toBe(401);
    expect((await a.refresh({ client_id, ...renewed })).error).toBe("invalid_grant");
    expect(await stream.text()).toBe("");

    const { code } = await a.consent({ client_id });
    const redeemed = await Promise.all([a, b, c].map((one) => one.redeem({ client_id, code })));
    expect(redeemed.filter(({ status }) => status === 200).length).toBeLessThanOrEqual(1);

    // No connection is opened: the word is handed to the other process.
    const origin = "https://tunnel.example";
    const far = new AddressChecker("/proof", b.signIn.checks);
    const fetch = (url) => far.arrive(String(url).split("/").at(-1)!, origin).then(() => new Response());
    const near = new AddressChecker("/proof", a.signIn.checks, { fetch, resolve: async () => ["93.184.216.34"] });
    expect((await near.check(origin)).ok).toBe(true);
  });

  test("a printed secret and its session work in all, until the process that printed it ends", async () => {
    const { all } = await start("ab", (database) =>
      createSecretLogin({ title: "N", users: [ADA], basePath: "/", database }),
    );
    for (const login of all) onTestFinished(login.close);
    const [a, b] = all;
    const at = (path: string, headers = {}, body?: object) =>
      new Request(`http://localhost${path}`, { headers, ...(body && { method: "POST", body: JSON.stringify(body) }) });
    const { key } = await (await b.fetch(at("/sign-in/session", {}, { secret: a.secrets[0].secret }))).json();
    const owner = { "oriel-key": key };
    const { address } = await (await a.fetch(at("/sign-in/pass", owner, { next: "/connect" }))).json();
    expect((await Promise.all(all.map((login) => login.identify(at(address))))).filter(Boolean)).toEqual([ADA]);
    expect(await b.identify(at("/", owner))).toEqual(ADA);
    await a.close();
    expect(await b.identify(at("/", owner))).toBeNull();
  });

  test("a live tool's name means one action in all, and a view is not sent the same tree by each", async () => {
    const node = (id: string) => ({ id, type: "card", actions: { remove: { dangerous: id === "risky", run() {} } } });
    const [a, b] = (
      await start("ab", (database, name) => {
        const children = [node(name === "a" ? "safe" : "risky"), node(name === "a" ? "risky" : "safe")];
        const provider = new Provider({
          id: "board",
          name: "Board",
          tree: () => ({ id: "board", type: "board", children }),
        });
        return counter({
          database,
          live: liveState({ title: "Board", description: "Cards.", provider: () => provider.transport() }),
        });
      })
    ).all;
    async function namesAt(one) {
      const { tools } = await (await one.connect()).listTools();
      const live = tools.filter(({ name }) => name.startsWith("remove"));
      return Object.fromEntries(live.map(({ name, annotations }) => [name, annotations.destructiveHint]));
    }
    const names = await namesAt(a);
    expect(Object.values(names).sort()).toEqual([false, true]);
    expect(await namesAt(b)).toEqual(names);

    // Each user has a connection, and so a log, of their own.
    const { cursor, page } = await a.app.as(ADA)[SYNC_TOOL]({});
    const again = await a.app.as({ id: "bo" })[SYNC_TOOL]({ cursor });
    const other = await b.app.as(ADA)[SYNC_TOOL]({ cursor });
    expect([page, again.page, other.page].map(Boolean)).toEqual([true, false, true]);
  });
});
