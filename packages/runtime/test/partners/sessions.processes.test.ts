import { NodeStreamableHTTPServerTransport } from "@modelcontextprotocol/node";
import { McpServer as LegacyServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { McpServer } from "@modelcontextprotocol/server";
import { afterEach, describe, expect, test, vi } from "vitest";
import { POSTGRES } from "../../../../tests/postgres.ts";
import { call, OUR_CHAT, startHost } from "../support/host.ts";
import { begin, comeBack, consent, hostOf, oauthPartner, signIn } from "../support/oauth-partner.ts";
import { ask, eventually, reaches, toolNames } from "../support/partner-checks.ts";
import {
  APP_TYPE,
  APP_URI,
  modernPartner,
  serverWith,
  sessionHandler,
  sessionPartner,
  text,
} from "../support/partners.ts";
import { sharedDatabase } from "../support/processes.ts";
import { gate, serve } from "../support/serve.ts";

afterEach(() => void vi.useRealTimers());

const SDKS: Record<string, any[]> = {
  "1.x": [LegacyServer, undefined],
  v2: [McpServer, NodeStreamableHTTPServerTransport],
};

async function setUp(sdk: string) {
  const [Server, Transport] = SDKS[sdk];
  const meeting = { ...gate(), ids: [] as number[] };
  const called: any[] = [];
  function counter() {
    const mcp = new Server({ name: "counter", version: "1" });
    let count = 0;
    const tool = (name: string, answer: (context: any) => unknown, more = {}) =>
      mcp.registerTool(name, more, async (context: any) => text(String(await answer(context))));
    tool("count", () => called.push(mcp.server) && ++count);
    tool("show", () => ++count, { _meta: { ui: { resourceUri: APP_URI } } });
    tool("unlock", () => void tool("secret", () => "secret"));
    tool("meet", async (context) => {
      const place = meeting.ids.push(context.requestId ?? context.mcpReq.id);
      if (place === 2) meeting.open();
      await meeting.opened;
      return place;
    });
    // With no related request, the question goes out on the session's one stream of notices.
    const form = { message: "Sure?", requestedSchema: { type: "object", properties: {} } };
    tool("confirm", async () => (await mcp.server.elicitInput(form)).action);
    mcp.registerResource("app", APP_URI, { mimeType: APP_TYPE }, async () => ({
      contents: [{ uri: APP_URI, mimeType: APP_TYPE, text: "<p>Hi</p>" }],
    }));
    return mcp;
  }
  const partner = await sessionPartner(0, counter, Transport);
  const database = await sharedDatabase();
  async function start() {
    const host = await startHost({ ...database.next(), servers: { s: { url: partner.url } } });
    await reaches(host, "ready", "nobody");
    return host;
  }
  return { partner, meeting, called, database, a: await start(), b: await start() };
}

describe.skipIf(!POSTGRES)("a session with a partner", () => {
  test.each(Object.keys(SDKS))("on SDK %s is one for all processes", async (sdk) => {
    const { partner, meeting, a, b } = await setUp(sdk);
    const atOnce = (tool: string) => Promise.all([ask(a, tool, "ann", "on-a"), ask(b, tool, "ann", "on-b")]);
    expect((await atOnce("s__count")).sort()).toEqual(["1", "2"]);
    expect((await atOnce("s__meet")).sort()).toEqual(["1", "2"]);
    expect(Math.abs(meeting.ids[0] - meeting.ids[1])).toBeGreaterThan(1_000_000);

    const chat = a.client("with-app");
    await chat.say(call("s__show"));
    const { id: viewId } = chat.activities("mcp-apps")[0];
    expect((await b.fromApp(viewId, "tools/call", { name: "count" })).result).toMatchObject(text("4"));
    expect(await ask(b, "s__count", "bob")).toBe("1");

    partner.sessions.clear();
    expect((await atOnce("s__count")).sort()).toEqual(["1", "2"]);
  });

  test.each(Object.keys(SDKS))("on SDK %s has one stream, which serves every process", async (sdk) => {
    const { partner, a, b } = await setUp(sdk);
    await ask(a, "s__count");
    await ask(b, "s__count");
    await ask(b, "s__unlock");
    await eventually(async () => {
      for (const host of [a, b]) expect(await toolNames(host)).toContain("s__secret");
    });

    async function confirmOnB(threadId: string) {
      const chat = b.client(threadId, "ann", OUR_CHAT);
      const turn = chat.say(call("s__confirm"));
      await eventually(() => expect(chat.asks).toHaveLength(1));
      await b.request(`/asks/${chat.asks[0].id}`, { body: { action: "decline" } });
      await turn;
      return chat.reply;
    }
    expect(await confirmOnB("while-a-listens")).toBe("decline");

    await a.oriel.close();
    // That of B's unused connection, and Ann's.
    await eventually(async () => {
      await ask(b, "s__show");
      expect(partner.streams.size).toBe(2);
    });
    expect(await confirmOnB("after-a-has-gone")).toBe("decline");
    expect(await ask(b, "s__secret")).toBe("secret");
  });

  test("is begun anew although several processes store ones that the server has forgotten", async () => {
    const { sessions, handle } = sessionHandler();
    const database = await sharedDatabase();
    let rivals = 0;
    const partner = await serve(async (req, res) => {
      if (!req.headers["mcp-session-id"] && rivals-- > 0) {
        await database.rows("insert into oriel_partner_sessions select * from forgotten on conflict do nothing");
      }
      await handle(req, res);
    });
    const host = await startHost({ ...database.next(), servers: { s: { url: partner.url } } });
    await ask(host, "s__count");
    await database.rows("create table forgotten as select * from oriel_partner_sessions");
    sessions.clear();
    rivals = 6;
    expect(await ask(host, "s__count")).toBe("1");
    expect(rivals).toBeLessThan(0);
  });

  test("refuses a question that comes while no process has a call open", async () => {
    const { partner, called, a } = await setUp("1.x");
    await eventually(() => expect(partner.streams.size).toBe(2));
    await ask(a, "s__count");
    const form = { message: "Sure?", requestedSchema: { type: "object", properties: {} } };
    await expect(called[0].elicitInput(form)).rejects.toThrow("nobody can be asked");
  });

  test("goes on while any process uses it, and ends when none has for half an hour", async () => {
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval", "Date"] });
    const { partner, database, a, b } = await setUp("1.x");
    const pass = (minutes: number) => {
      vi.setSystemTime(Date.now() + (minutes - 1) * 60_000);
      vi.advanceTimersByTime(60_000);
    };
    await ask(a, "s__count");
    pass(20);
    expect(await ask(b, "s__count")).toBe("2");
    const usedAt = async () => Number((await database.rows("select used_at from oriel_partner_sessions"))[0].used_at);
    await eventually(async () => expect(await usedAt()).toBeGreaterThan(Date.now() - 5 * 60_000));
    pass(20);
    expect([await ask(b, "s__count"), await ask(a, "s__count")]).toEqual(["3", "4"]);
    pass(31);
    await eventually(() => expect(partner.sessions.size).toBe(0));
    expect(await database.rows("select id from oriel_partner_sessions")).toEqual([]);
  });
});

describe.skipIf(!POSTGRES)("with several processes", () => {
  test("a refresh reaches them all", async () => {
    const tools: any = { one: () => text("1") };
    const partner = await modernPartner(() => serverWith(tools));
    const database = await sharedDatabase();
    const start = () => startHost({ ...database.next(), servers: { s: { url: partner.url } } });
    const [a, b] = [await start(), await start()];
    const all = (name: string) =>
      eventually(async () => {
        for (const host of [a, b]) expect(await toolNames(host)).toContain(name);
      });
    await all("s__one");
    tools.two = tools.one;
    await a.request("/servers/s/refresh?threadId=ann", { body: {} });
    await all("s__two");
    tools.three = tools.one;
    await a.oriel.servers.refresh("s");
    await all("s__three");
  });

  test("a signed-in session ends when its user disconnects on a process that never used it", async () => {
    const { sessions, handle } = sessionHandler();
    const partner = await oauthPartner({ handle });
    const database = await sharedDatabase();
    const [a, b] = [await hostOf(partner, database.next()), await hostOf(partner, database.next())];
    const count = async (host: typeof a) => {
      await reaches(host, "ready");
      return (await host.calls("crm__count")).reply;
    };
    await signIn(a);
    expect(await count(a)).toBe("1");
    await b.request("/servers/crm/sign-in?threadId=none", { method: "DELETE" });
    await eventually(() => expect([sessions.size, partner.open]).toEqual([0, 0]));

    await signIn(b);
    expect([await count(b), await count(a)]).toEqual(["1", "2"]);
    await eventually(() => expect(sessions.size).toBe(1));
  });

  test("a sign-in begins on one, returns to another and serves a third, until any disconnects it", async () => {
    const partner = await oauthPartner({ listsForAnybody: true });
    const database = await sharedDatabase();
    const start = () => hostOf(partner, database.next());
    const [a, b, c] = [await start(), await start(), await start()];
    const page = await c.pageEvents();
    const chat = await a.calls("crm__whoami");
    const { url, cookie } = await begin(a);
    expect((await comeBack(b, await consent(url, "ann@crm"), { cookie })).page).toContain("Connected to CRM");
    await eventually(() => expect(page).toContainEqual({ type: "server-changed", serverId: "crm" }));
    const resumed = c.client(chat.threadId, "ann", OUR_CHAT);
    await resumed.connectAgent();
    await resumed.answer("connected");
    expect(resumed.reply).toBe("ann@crm");

    const refreshes = () => partner.issuer.grants.filter((type) => type === "refresh_token").length;
    const everywhere = () => Promise.all([a, b, c].map((host) => host.whoami()));
    await everywhere();
    const before = refreshes();
    const held = gate();
    partner.issuer.beforeToken = () => held.opened;
    await partner.expireTokens();
    partner.requests.length = 0;
    const replies = everywhere();
    await eventually(() => expect(partner.requests.filter(({ isRefused }) => isRefused).length).toBe(3));
    held.open();
    expect([await replies, refreshes() - before]).toEqual([Array(3).fill("ann@crm"), 1]);

    // As a process leaves it that dies before it has asked the issuer.
    await database.rows(`update oriel_sign_ins set lease_until = ${Date.now() + 200}`);
    await partner.expireTokens();
    expect([await everywhere(), refreshes() - before]).toEqual([Array(3).fill("ann@crm"), 2]);

    // The first try to store the new tokens fails, when the old refresh token is spent already.
    await database.rows(`create sequence tries;
      alter table oriel_sign_ins add check (case when lease_until = 0 then nextval('tries') > 1 else true end) not valid`);
    await partner.expireTokens();
    expect([await everywhere(), refreshes() - before]).toEqual([Array(3).fill("ann@crm"), 3]);

    await a.request("/servers/crm/sign-in?threadId=none", { method: "DELETE" });
    expect((await c.calls("crm__whoami")).asks).toMatchObject([{ serverId: "crm" }]);
  });
});
