import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { UrlElicitationRequiredError } from "@modelcontextprotocol/server";
import { describe, expect, test, vi } from "vitest";
import { askingServer } from "../support/asking-server.ts";
import { call, OUR_CHAT, startHost } from "../support/host.ts";
import { boardServer, modernPartner, serverWith, sessionPartner, text } from "../support/partners.ts";

const until = <Value>(find: () => Value) => vi.waitUntil(find, { timeout: 10_000, interval: 5 });
const withArgs = (tool: string, args: object) => JSON.stringify([{ tool, args }]);

async function start(config: object) {
  const host = await startHost({ servers: { trips: { title: "Trips", ...config } as any } });
  /** Sends a message, and waits for the question that its call raises. */
  async function asked(message: string, threadId = "t1", user = "ann") {
    const person = host.client(threadId, user, OUR_CHAT);
    const turn = person.say(message);
    const ask = await until(() => person.asks.find(({ answer }) => !answer));
    const answer = (body: object, as = user) => host.request(`/asks/${ask.id}`, { body, user: as });
    return { person, turn, ask, answer };
  }
  return { ...host, asked };
}

const ENDPOINTS = {
  "the 2026 generation": async () => ({ url: (await modernPartner(() => askingServer())).url }),
  "a 2025 session": async () => ({ url: (await sessionPartner(0, askingServer)).url }),
  "a process": async () => ({
    command: process.execPath,
    args: ["--import", "tsx", join(import.meta.dirname, "../support/stdio-asking.ts")],
  }),
};

describe.each(Object.entries(ENDPOINTS))("over %s", (name, endpoint) => {
  test("a form waits past the server's time limit, takes only a fitting answer of its own user, and stores none", async () => {
    const { asked, json, client } = await start({ ...(await endpoint()), timeoutMs: 1000 });
    await until(async () => (await json("/servers?threadId=t1"))[0].status === "ready");
    const { person, turn, ask, answer } = await asked(call("trips__book"));
    expect(ask).toMatchObject({ kind: "form", serverTitle: "Trips", message: "Who travels?" });
    await sleep(1100);
    expect((await answer({ action: "accept", content: { name: "Bob" } }, "bob")).status).toBe(404);
    const wrong = await answer({ action: "accept", content: { name: "A", cabin: "j", extras: ["cat"] } });
    expect((await wrong.json()).message).toMatch(/name.*cabin.*extras/s);
    await answer({ action: "accept", content: { name: "Ann", extras: ["bag"] } });
    const events = await turn;
    expect(JSON.parse(person.reply!)).toEqual({
      action: "accept",
      content: { name: "Ann", seats: 1, extras: ["bag"] },
    });
    expect(events.filter((event) => event.name === "oriel.progress")).toEqual([]);
    const reopened = client();
    await reopened.connectAgent();
    const [stored] = reopened.asks;
    expect([stored.answer, JSON.stringify(stored).includes("Ann")]).toEqual(["accept", false]);
  });

  if (name === "a process") return;
  test("each question reaches the user and thread whose call raised it", async () => {
    const { asked } = await start(await endpoint());
    const places = [
      ["t1", "ann"],
      ["t2", "ann"],
      ["t3", "bob"],
    ] as const;
    const all = await Promise.all(
      places.map(([thread, user]) => asked(withArgs("trips__book", { message: thread }), thread, user)),
    );
    expect(all.map(({ ask }) => ask.message)).toEqual(["t1", "t2", "t3"]);
    for (const { answer, turn, person } of all) {
      await answer({ action: "decline" });
      await turn;
      expect(person.reply).toBe('{"action":"decline"}');
    }
  });
});

test("a link must be a web address, Stop expires it, and CopilotKit's own chat gets a refusal", async () => {
  const { asked, client, request } = await start(await ENDPOINTS["the 2026 generation"]());
  const { person, turn, ask, answer } = await asked(withArgs("trips__pay", { url: "https://pay.example/1" }));
  expect(ask).toMatchObject({ kind: "link", url: "https://pay.example/1" });
  await request("/agent/default/stop/t1", { body: {} });
  await turn;
  expect(person.asks[0].answer).toBe("expired");
  expect((await answer({ action: "accept" })).status).toBe(404);

  await person.say(withArgs("trips__pay", { url: "javascript:void 0" }));
  expect(person.reply).toContain("A link must be an http(s) address.");
  const stock = client("t2");
  await stock.say(call("trips__book"));
  expect(stock.reply).toContain("nobody can be asked here");
});

test("a call that a server turns away for a visit to its link is sent again after that visit", async () => {
  let calls = 0;
  const link = { mode: "url" as const, elicitationId: "1", message: "Link your card.", url: "https://pay.example/" };
  const pay = () => {
    if (calls++ === 0) throw new UrlElicitationRequiredError([link]);
    return text("paid");
  };
  const { asked } = await start({ server: () => serverWith({ pay }) });
  const { person, turn, answer } = await asked(call("trips__pay"));
  await answer({ action: "accept" });
  await turn;
  expect([person.reply, calls]).toEqual(["paid", 2]);
});

test("the question of an app's call goes to its user's pages alone", async () => {
  const { client, fromApp, pageEvents, request } = await start({ server: () => askingServer(boardServer()) });
  const person = client();
  await person.say(call("trips__show"));
  const viewId = person.activities("mcp-apps")[0].content.serverHash;
  const [ann, bob] = [await pageEvents(), await pageEvents("bob")];
  const answered = fromApp(viewId, "tools/call", { name: "book" });
  const event = await until(() => ann.find(({ type }) => type === "ask"));
  expect(event).toMatchObject({ viewId, ask: { kind: "form" } });
  await request(`/asks/${event.id}`, { body: { action: "cancel" } });
  expect((await answered).result.content[0].text).toBe('{"action":"cancel"}');
  expect(bob).toEqual([]);
});

test.each([
  ["2026", (factory: any) => modernPartner(factory)],
  ["2025", (factory: any) => sessionPartner(0, factory)],
])("in the %s generation progress shows, and Stop cancels the call at the partner", async (_, serve) => {
  let isCancelled = false;
  const slow = async (_args: unknown, { mcpReq }: any) => {
    const params = { progressToken: mcpReq._meta.progressToken, progress: 1, total: 4 };
    await mcpReq.notify({ method: "notifications/progress", params });
    await once(mcpReq.signal, "abort");
    isCancelled = true;
    return text("stopped");
  };
  const { client, request } = await start({ url: (await serve(() => serverWith({ slow }))).url });
  const person = client();
  const turn = person.say(call("trips__slow"));
  expect((await until(() => person.events.find(({ name }) => name === "oriel.progress"))).value.total).toBe(4);
  await request("/agent/default/stop/t1", { body: {} });
  await turn;
  await until(() => isCancelled);
});
