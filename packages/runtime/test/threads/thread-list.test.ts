import { readFileSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { ON_POSTGRES } from "../../../../tests/postgres.ts";
import { rowCounts, withDatabase } from "../support/database.ts";
import { call, OUR_CHAT, obedient, startHost } from "../support/host.ts";
import { boardServer, PNG, text } from "../support/partners.ts";
import { scratchFile } from "../support/serve.ts";

const servers = { board: { server: () => boardServer() } };
const user = (id: string, content = id) => ({ id, role: "user", content });

describe("the thread list", () => {
  test("has a user's own threads, newest first, in pages, titled by their first message", async () => {
    const host = await startHost();
    for (let n = 10; n < 45; n++) await host.run({ threadId: `t:${n}`, messages: [user(`Thread ${n}`)] });
    await host.run({ threadId: "t:10", messages: [user("later")] });
    await host.run({ threadId: "long", messages: [user("m", ` a\n\0b  ${"🙂".repeat(100)}`)] }, { user: "bob" });

    const first = await host.json("/threads");
    const second = await host.json(`/threads?cursor=${encodeURIComponent(first.cursor)}`);
    expect([first.threads.length, second.cursor]).toEqual([30, undefined]);
    const numbers = [10, ...Array.from({ length: 34 }, (_, index) => 44 - index)];
    expect([...first.threads, ...second.threads].map(({ title }) => title)).toEqual(numbers.map((n) => `Thread ${n}`));
    expect((await host.json("/threads", { user: "bob" })).threads).toMatchObject([
      { title: `a b ${"🙂".repeat(38)}…` },
    ]);
    expect(host.model.prompts).toHaveLength(37);
    expect((await host.request("/threads?cursor=soon")).status).toBe(400);
  });

  test("is searched in titles and messages, whatever their case or accents, and never in tool results", async () => {
    const host = await startHost({
      servers,
      script: (prompt) => (prompt.results.length > 0 ? {} : (obedient as any)(prompt)),
    });
    await host.client("t1").say(`${"Größe ".repeat(20)}we fly to ZÜRICH and 東京 on Monday`);
    await host.client("t2").say("100% sure");
    await host.client("t3").say(call("board__show"));
    await host.client("t4", "bob").say("Zürich");
    await host.request("/threads/t2", { method: "PATCH", body: { title: " Été\nplans " } });
    const search = async (words: string) => (await host.json(`/threads?search=${encodeURIComponent(words)}`)).threads;
    const found = async (words: string) => (await search(words)).map(({ id }: any) => id).join();

    expect(await search("zurich")).toMatchObject([
      { id: "t1", excerpt: "…Größe Größe we fly to ZÜRICH and 東京 on Monday" },
    ]);
    expect(await search("ETE")).toEqual([{ id: "t2", title: "Été plans", updatedAt: expect.any(Number) }]);
    const cases = {
      "monday 東京": "t1",
      "monday sure": "",
      "%": "t2",
      "1_0": "",
      "3 cards": "",
      role: "",
      " ": "t3,t2,t1",
    };
    for (const [words, ids] of Object.entries(cases)) expect(await found(words), words).toBe(ids);
  });

  test("keeps a given title through later turns, and refuses a blank one or an unknown thread", async () => {
    const host = await startHost();
    const client = host.client();
    await client.say("one");
    const rename = async (title: string, id = "t1") =>
      (await host.request(`/threads/${id}`, { method: "PATCH", body: { title } })).status;
    expect([await rename("Mine"), await rename(" "), await rename("x".repeat(201)), await rename("a", "none")]).toEqual(
      [204, 400, 400, 404],
    );
    await client.say("two");
    expect((await host.json("/threads")).threads).toMatchObject([{ title: "Mine" }]);
  });
});

test("deleting a thread stops its turn and leaves no row in any table, whatever arrives later", async () => {
  const database = scratchFile("oriel.db");
  const script = [{ calls: [{ tool: "board__show" }] }, { text: "word ".repeat(1000), delayMs: 20 }];
  const host = await startHost({ database, servers, script });
  const client = host.client();
  const file = await (await host.upload("a.png", "image/png", PNG)).json();
  await host.upload("unsent.txt", "text/plain", "unsent");
  const run = client.sayWithFiles("look", [file]);
  await vi.waitFor(() => expect(client.reply).toContain("word"));
  const view = `/views/${client.activities("mcp-apps")[0].id}`;
  await host.request(`${view}/state`, { method: "PUT", body: { state: { a: 1 } } });
  await host.request(`${view}/context`, { method: "PUT", body: text("Card 2") });
  expect(Object.keys(rowCounts(database))).toHaveLength(5);

  expect((await host.request("/threads/t1", { method: "DELETE" })).status).toBe(204);
  expect((await run).at(-1).type).toBe("RUN_FINISHED");
  for (const messages of [[], [{ id: "late", role: "tool", toolCallId: "c", content: "late" }]]) {
    expect(await host.run({ messages })).toMatchObject([{ code: "TURN_REFUSED" }]);
  }
  expect((await host.request(`${view}/state`, { method: "PUT", body: { state: {} } })).status).toBe(404);
  expect((await host.request("/threads/t1", { method: "DELETE" })).status).toBe(204);
  await host.oriel.close();
  expect(rowCounts(database)).toEqual({});
});

test("another user gets a 404 from every route of a thread and of its apps, and changes nothing", async () => {
  const host = await startHost({ servers });
  const client = host.client();
  const file = await (await host.upload("a.png", "image/png", PNG)).json();
  await client.say(call("board__show"));
  const { serverHash, toolCallId } = client.activities("mcp-apps")[0].content;
  const routes: Array<[string, string, object?]> = [
    ["GET", `/views/${serverHash}/html`],
    ["GET", `/views/${serverHash}/calls/${toolCallId}`],
    ["PUT", `/views/${serverHash}/state`, { state: {} }],
    ["PUT", `/views/${serverHash}/failure`, { failure: null }],
    ["POST", "/views", { serverId: "board", tool: "show", threadId: "t1" }],
    ["GET", "/entry-points?threadId=t1"],
    ["GET", "/threads/t1/messages"],
    ["POST", "/threads/t1/attachments?name=a.json", {}],
    ["GET", `/threads/t1/attachments/${file.id}`],
    ["PATCH", "/threads/t1", { title: "Taken" }],
    ["DELETE", "/threads/t1"],
  ];
  for (const [method, path, body] of routes) {
    const status = async (user: string | null) => (await host.request(path, { method, body, user })).status;
    expect([await status(null), await status("bob")], path).toEqual([401, 404]);
    expect(await status("ann"), path).toBeLessThan(300);
  }
});

test("our chat gets a long thread in pages of whole turns, live or stored, and CopilotKit's gets all of it", async () => {
  const host = await startHost({ servers });
  for (let turn = 0; turn < 30; turn++)
    await host.run({ messages: [user(`m${turn}`, call("board__show", "board__echo"))] });
  const whole = await host.reopen();
  const viewId = whole.activities("mcp-apps")[0].id;
  await host.request(`/views/${viewId}/context`, { method: "PUT", body: text("Card 2") });
  expect(whole.messages).toHaveLength(180);
  expect(whole.events.map(({ name }) => name)).not.toContain("oriel.thread");

  const ours = host.client("t1", "ann", OUR_CHAT);
  await ours.connectAgent();
  const info = {
    name: "oriel.thread",
    value: { hasEarlier: true, contexts: [{ viewId, serverTitle: "board", text: "Card 2" }] },
  };
  expect(ours.events.slice(1, 3)).toMatchObject([info, { type: "MESSAGES_SNAPSHOT" }]);
  const pages: any[][] = [ours.events[2].messages];
  for (let hasEarlier = true; hasEarlier; ) {
    const page = await host.json(`/threads/t1/messages?before=${pages[0][0].id}`);
    pages.unshift(page.messages);
    hasEarlier = page.hasEarlier;
  }
  expect(pages.map((page) => [page.length, page[0].id])).toEqual([
    [60, "m0"],
    [60, "m10"],
    [60, "m20"],
  ]);
  expect(pages.flat().map(({ id }) => id)).toEqual(whole.messages.map(({ id }) => id));
  expect((await host.request("/threads/t1/messages?before=none")).status).toBe(404);

  const live = await host.run({ forwardedProps: { oriel_rewind: { after: "m29" } } }, { headers: OUR_CHAT });
  expect(live[1]).toMatchObject(info);
  expect([live[2].messages.length, live[2].messages[0].id]).toEqual([61, "m19"]);
}, 30_000);

test("opening a long thread in our chat reads nothing before its newest page", async () => {
  const database = scratchFile("oriel.db");
  const host = await startHost({ database });
  await host.run({ messages: Array.from({ length: 100 }, (_, n) => user(`m${n}`)) });
  withDatabase(database, (sqlite) =>
    sqlite.exec("update oriel_messages set message_json = 'unreadable' where position < 41"),
  );
  const ours = host.client("t1", "ann", OUR_CHAT);
  await ours.connectAgent();
  expect(ours.messages).toHaveLength(60);
});

test.skipIf(ON_POSTGRES)("a database of the first release opens whole, with titles, search and paging", async () => {
  const database = scratchFile("oriel.db");
  withDatabase(database, (sqlite) =>
    sqlite.exec(readFileSync(new URL("../fixtures/schema-001.sql", import.meta.url), "utf8")),
  );
  const host = await startHost({ database, servers });
  const excerpt = "Plan the trip to Zürich";
  expect(await host.json("/threads?search=zurich")).toEqual({
    threads: [{ id: "t1", title: excerpt, excerpt, updatedAt: 1798950922389 }],
  });
  expect((await host.json("/threads", { user: "bob" })).threads).toMatchObject([{ id: "t2", title: "Hello" }]);

  const client = await host.reopen();
  expect(client.messages).toHaveLength(7);
  const [app] = client.activities("mcp-apps");
  const result = { ...text("3 cards"), structuredContent: { cards: "STRUCTURED" }, _meta: { note: "PRIVATE" } };
  expect(app.content.result).toEqual(result);
  expect(await host.json(`/views/${app.id}`)).toMatchObject({ tool: { name: "show" }, input: {}, result, state: null });
  expect((await host.fromApp(app.id, "tools/call", { name: "move" })).result).toEqual(text("board moved"));
  expect((await host.json(`/threads/t1/messages?before=${client.messages[2].id}`)).messages).toEqual(
    client.messages.slice(0, 2),
  );
  await client.say("and?");
  expect(host.model.prompts[0].system).toContain("Card 2 is selected");

  await host.request("/threads/t1", { method: "DELETE" });
  expect(rowCounts(database)).toEqual({ oriel_threads: 1, oriel_messages: 2 });
});
