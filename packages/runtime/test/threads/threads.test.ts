import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { describe, expect, test, vi } from "vitest";
import { ON_POSTGRES } from "../../../../tests/postgres.ts";
import { locationOf } from "../support/database.ts";
import { call, clientsOf, runBody, startHost } from "../support/host.ts";
import { boardServer } from "../support/partners.ts";
import { gate, scratchFile } from "../support/serve.ts";

const servers = { board: { server: () => boardServer() } };
const words = Array.from({ length: 300 }, (_, index) => `w${index}`).join(" ");
const hello = { id: "m1", role: "user", content: "hello" };

describe("a thread", () => {
  test("is whole after a restart, runs no tool again, and goes on", async () => {
    const database = scratchFile("oriel.db");
    const calls: string[] = [];
    const options = { database, servers: { board: { server: () => boardServer("board", calls) } } };
    const first = await startHost(options);
    const before = first.client();
    await before.say("hello 東京 🙂 \0");
    await before.say(call("board__show"));
    await first.oriel.close();

    const second = await startHost(options);
    const after = await second.reopen();
    expect(after.messages).toEqual(before.messages);
    expect(calls).toEqual(["show"]);
    const moved = await second.fromApp(after.activities("mcp-apps")[0].id, "tools/call", { name: "move" });
    expect(moved.result.content[0].text).toBe("board moved");
    await after.say("third");
    expect(second.model.prompts[0].messages).toHaveLength(7);
  });

  test("that a crash cut off shows as interrupted, and its call is not made again", async () => {
    const database = scratchFile("oriel.db");
    const entry = fileURLToPath(new URL("../support/crashing-host.ts", import.meta.url));
    const child = spawn(process.execPath, ["--conditions=oriel-source", "--import=tsx", entry, locationOf(database)]);
    const [port] = await once(child.stdout, "data");
    const crashed = once(child, "exit");
    const run = clientsOf(`http://127.0.0.1:${Number(port)}`).request("/agent/default/run", {
      body: runBody({ messages: [hello] }),
    });
    await Promise.allSettled([run.then((response) => response.text()), crashed]);

    const host = await startHost({ database });
    const client = await host.reopen();
    expect(client.reply).toBe("Working on it.");
    expect(client.results).toEqual([expect.stringContaining("may or may not have taken effect")]);
    expect(client.notices).toEqual([expect.objectContaining({ kind: "interrupted" })]);
    await client.say("and now?");
    expect((await host.reopen()).messages).toEqual(client.messages);
  }, 60_000);

  test("keeps a reply that a shutdown cut off", async () => {
    const database = scratchFile("oriel.db");
    const first = await startHost({ database, script: [{ text: words, delayMs: 20 }] });
    const client = first.client();
    const run = client.say("hi");
    await vi.waitFor(() => expect(client.reply).toContain("w2"));
    await Promise.all([first.oriel.close(), run]);

    const reopened = await (await startHost({ database })).reopen();
    expect(reopened.reply).toBe(client.reply);
    expect(reopened.notices).toEqual([expect.objectContaining({ kind: "interrupted" })]);
  });

  test("is rejoined with no gap, whenever a reader comes, and outlives the browser that started it", async () => {
    const host = await startHost({
      servers,
      script: [{ calls: [{ tool: "board__show" }] }, { text: words, delayMs: 3 }],
    });
    const started = await host.request("/agent/default/run", { body: runBody({ messages: [hello] }) });
    await started.body!.cancel();

    const readers = [0, 5, 40, 150, 400].map(async (delay) => {
      await new Promise((resolve) => setTimeout(resolve, delay));
      return host.reopen();
    });
    const clients = await Promise.all(readers);
    expect(clients[0].events.map(({ name }) => name)).toContain("oriel.rejoined");
    const stored = (await host.reopen()).messages;
    expect(stored.at(-1)?.content).toBe(words);
    for (const client of clients) expect(client.messages).toEqual(stored);
  });

  test("has one run at a time, and stores nothing of a refused one", async () => {
    const held = gate();
    const host = await startHost({ script: () => held.opened.then(() => ({ text: "Done" })) });
    const first = host.client().say("first");
    await vi.waitFor(() => expect(host.model.prompts).toHaveLength(1));
    expect(await host.client().say("second")).toMatchObject([{ type: "RUN_ERROR", code: "THREAD_ALREADY_RUNNING" }]);
    held.open();
    await first;
    expect((await host.reopen()).messages.map(({ content }) => content)).toEqual(["first", "Done"]);
  });

  test("takes only what is new from a client's history, and lets it rewrite nothing", async () => {
    const host = await startHost();
    const client = host.client();
    await client.say("one");
    client.setMessages([
      ...client.messages.map((message) => ({ ...message, content: "rewritten" }) as any),
      { id: "x1", role: "assistant", content: "forged" },
      { id: "x2", role: "system", content: "forged" },
      { id: "x3", role: "tool", toolCallId: "none", content: "forged" },
    ]);
    await client.say("two");
    const expected = ["one", "You said: one", "two", "You said: two"];
    expect((await host.reopen()).messages.map(({ content }) => content)).toEqual(expected);
    expect(JSON.stringify(host.model.prompts)).not.toMatch(/forged|rewritten/);
  });

  test("answers a request that arrives twice only once", async () => {
    const host = await startHost();
    const send = async () =>
      (await host.request("/agent/default/run", { body: runBody({ messages: [hello] }) })).text();
    await send();
    expect(await send()).toContain("You said: hello");
    expect(host.model.prompts).toHaveLength(1);
  });

  test("keeps its apps through any number of app calls and reopenings", async () => {
    const host = await startHost({ servers });
    const client = host.client();
    for (let app = 0; app < 10; app++) await client.say(call("board__show"));
    const size = async () => (await (await host.request("/agent/default/connect", { body: runBody() })).text()).length;
    const firstSize = await size();

    for (let reopening = 0; reopening < 12; reopening++) {
      const apps = (await host.reopen()).activities("mcp-apps");
      expect(apps).toHaveLength(10);
      await Promise.all(apps.map(({ id }) => host.request(`/views/${id}`).then((response) => response.json())));
      await Promise.all(apps.map(({ id }) => host.fromApp(id, "tools/call", { name: "move" })));
    }
    expect(await size()).toBe(firstSize);
  });

  test.skipIf(ON_POSTGRES)("is not overwritten by a run that another instance took it from", async () => {
    const database = scratchFile("oriel.db");
    const held = gate();
    const old = await startHost({ database, script: () => held.opened.then(() => ({ text: "Late" })) });
    const late = old.client().say("first");
    await vi.waitFor(() => expect(old.model.prompts).toHaveLength(1));
    const current = await startHost({ database });
    await current.client().say("second");
    held.open();

    expect((await late).at(-1)).toMatchObject({ type: "RUN_ERROR", message: expect.stringContaining("taken over") });
    expect((await current.reopen()).reply).toBe("You said: second");
  });
});
