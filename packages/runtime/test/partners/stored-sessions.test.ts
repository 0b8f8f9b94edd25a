import type { McpServer } from "@modelcontextprotocol/server";
import { afterEach, expect, test, vi } from "vitest";
import { rowsOf } from "../support/database.ts";
import { call, OUR_CHAT, startHost } from "../support/host.ts";
import { ask, eventually, MAY_HAVE_RUN, reaches, toolNames } from "../support/partner-checks.ts";
import { serverWith, sessionPartner, text } from "../support/partners.ts";
import { scratchFile } from "../support/serve.ts";

afterEach(() => void vi.useRealTimers());

async function setUp(factory?: () => unknown) {
  const partner = await sessionPartner(0, factory);
  const database = scratchFile("oriel.db");
  const start = (config = {}) => startHost({ database, servers: { s: { url: partner.url, ...config } } });
  return { partner, database, start };
}

test("a session outlives a restart with its own tools, stays its user's, and is stored sealed", async () => {
  const { partner, database, start } = await setUp();
  const first = await start();
  await ask(first, "s__count");
  await ask(first, "s__unlock");
  await first.oriel.close();
  const [sessionId, ...others] = partner.sessions.keys();
  expect(others).toEqual([]);
  expect(JSON.stringify([rowsOf(database), first.logs])).not.toContain(sessionId);

  const second = await start();
  expect(await toolNames(second)).toContain("s__secret");
  expect(await toolNames(second, "bob")).not.toContain("s__secret");
  expect([await ask(second, "s__count"), await ask(second, "s__count", "bob")]).toEqual(["2", "1"]);
  await second.oriel.servers.remove("s");
  expect(partner.sessions.size).toBe(0);
});

test("a session is not used under another credential, and is ended when nobody comes back to it", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval", "Date"] });
  const { partner, start } = await setUp();
  const first = await start({ headers: { authorization: "old" } });
  await ask(first, "s__count");
  await first.oriel.close();
  const second = await start({ headers: ({ user }: any) => ({ authorization: user.id }) });
  expect(await ask(second, "s__count")).toBe("1");
  await second.oriel.close();
  expect(partner.sessions.size).toBe(2);

  await start({ headers: ({ user }: any) => ({ authorization: `ending for ${user.id}` }) });
  vi.setSystemTime(Date.now() + 30 * 60_000);
  vi.advanceTimersByTime(60_000);
  await eventually(() => expect(partner.sessions.size).toBe(0));
  expect(partner.tokens.slice(-2)).toEqual(["ending for ann", "ending for ann"]);
});

test("a question outside its call's stream reaches the user when two connections are in one session", async () => {
  function asking() {
    const form = { message: "Sure?", requestedSchema: { type: "object" as const, properties: {} } };
    const confirm = async () => text((await mcp.server.elicitInput(form)).action);
    const mcp: McpServer = serverWith({ confirm, ping: () => text("pong") });
    return mcp;
  }
  const { partner, database } = await setUp(asking);
  // A new function for each turn means a new connection.
  const host = await startHost({ database, servers: () => ({ s: { url: partner.url, headers: () => ({}) } }) });
  await ask(host, "s__ping");
  const chat = host.client("asked", "ann", OUR_CHAT);
  const turn = chat.say(call("s__confirm"));
  await eventually(() => expect(chat.asks).toHaveLength(1));
  await host.request(`/asks/${chat.asks[0].id}`, { body: { action: "decline" } });
  await turn;
  expect(chat.reply).toBe("decline");
});

test("a call whose session ends in mid-answer gives a clear error, and is not sent again", async () => {
  const pay = vi.fn(async (_, { mcpReq }) => {
    const params = { progressToken: mcpReq._meta.progressToken, progress: 1 };
    await mcpReq.notify({ method: "notifications/progress", params });
    for (const transport of partner.sessions.values()) await transport.close();
    partner.sessions.clear();
    return new Promise(() => {});
  });
  const { partner, start }: any = await setUp(() => serverWith({ pay }));
  const host = await start();
  await reaches(host, "ready");
  expect(await ask(host, "s__pay")).toContain(`it closed the connection with no answer. ${MAY_HAVE_RUN}`);
  expect(pay).toHaveBeenCalledTimes(1);
});
