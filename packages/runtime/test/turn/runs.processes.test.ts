import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { POSTGRES } from "../../../../tests/postgres.ts";
import { PostgresSession } from "../../../app-kit/src/database/postgres-session.ts";
import { askingServer } from "../support/asking-server.ts";
import { call, OUR_CHAT, obedient } from "../support/host.ts";
import { boardServer, serverWith, text } from "../support/partners.ts";
import { gate } from "../support/serve.ts";
import { twoHosts, until } from "../support/two-hosts.ts";

const ANN = { id: "ann" };
const words = (count: number) => Array.from({ length: count }, (_, index) => `w${index}`).join(" ");
const contents = ({ messages }: any) => messages.map(({ content }: any) => content?.kind ?? content);
const message = (id: string) => ({ id, role: "user", content: id });

/** Answers "long" for longer than any test lasts. */
const script = (prompt: any) =>
  prompt.userText === "long" ? { text: words(5000), delayMs: 5 } : (obedient as any)(prompt);

async function streaming(host: any, threadId = "t1") {
  const client = host.client(threadId);
  const turn = client.say("long");
  await until(() => client.reply?.includes("w2"));
  return { client, turn };
}

async function joining(host: any, threadId = "t1") {
  const client = host.client(threadId);
  const ended = client.connectAgent();
  await until(() => client.reply);
  return { client, ended };
}

describe.skipIf(!POSTGRES)("with two processes", () => {
  test("a run is the only one, is published only to a listener, and is joined and stopped from the other", async () => {
    const { a, b } = await twoHosts({ script, servers: { board: { server: () => boardServer() } } });
    const sent = vi.spyOn(PostgresSession.prototype, "send");
    const first = await streaming(a);
    expect(await b.client().say("second")).toMatchObject([{ code: "THREAD_ALREADY_RUNNING" }]);
    expect(await b.core.threads.holderOf({ threadId: "t1", ownerId: ANN.id })).toBe(a.core.database.processes.id);
    expect(await b.core.runs.stop({ id: "bob" }, "t1")).toBe(false);
    expect(await b.core.runs.stop(ANN, "t1", "another run")).toBe(false);
    const waits = vi.spyOn(b.core.threads, "whenReleased");
    const opened = b.json("/views", { body: { serverId: "board", tool: "show", threadId: "t1" } });
    expect(JSON.stringify(sent.mock.calls)).not.toContain("TEXT_MESSAGE");

    await until(() => waits.mock.calls.length);
    const reader = await joining(b);
    const atJoin = reader.client.reply;
    await until(() => reader.client.reply.length > atJoin.length);
    expect(await b.json("/agent/default/stop/t1", { body: {} })).toMatchObject({ stopped: true });
    await Promise.all([first.turn, reader.ended, opened]);
    expect(reader.client.messages).toEqual(first.client.messages);
    const stored = await b.reopen();
    expect(contents(stored).slice(0, 3)).toEqual(["long", first.client.reply, "stopped"]);
    expect(stored.activities("mcp-apps")).toHaveLength(1);
    expect(waits).toHaveBeenCalledOnce();

    const [deleted, other] = await Promise.all([streaming(a, "t2"), streaming(a, "t3")]);
    await b.request("/threads/t2", { method: "DELETE" });
    await b.core.runs.stopAllOf(new Set(["ann"]));
    expect(a.core.runs.users()).toEqual([]);
    await Promise.all([deleted.turn, other.turn]);
    expect((await b.json("/threads")).threads.map(({ id }: any) => id)).toEqual(["t3", "t1"]);
  });

  test("a run whose process is cut off shows as interrupted, and then neither writes nor calls", async () => {
    const [held, calls] = [gate(), [] as string[]];
    const late = { text: "One moment", calls: [{ tool: "board__echo", until: held.opened }] };
    const { a, b, cable } = await twoHosts({
      script: (prompt) => (prompt.userText === "first" ? late : script(prompt)),
      servers: { board: { server: () => boardServer("board", calls) } },
    });
    const page = (await b.request("/events")).text();
    const turn = a.client().say("first");
    await until(() => a.model.prompts.length);
    const reader = await joining(b);
    cable.cut();
    await reader.ended;
    expect(reader.client.events.at(-1)).toMatchObject({ type: "RUN_ERROR", code: "RUN_LOST" });
    const next = await b.reopen();
    expect(next.notices).toMatchObject([{ kind: "interrupted" }]);
    await next.say("second");

    cable.mend();
    held.open();
    expect((await turn).at(-1)).toMatchObject({ type: "RUN_ERROR", message: expect.stringContaining("taken over") });
    expect(calls).toEqual([]);
    expect((await b.reopen()).messages).toEqual(next.messages);
    // It ends, since it may have missed events.
    await page;
  });

  test("a run that could not be saved frees its thread, and is saved once that works", async () => {
    const pay = async () => {
      await sql("alter table oriel_messages add constraint full_disk check (role <> 'tool')");
      return text("paid");
    };
    const { a, b, sql } = await twoHosts({ servers: { bank: { server: () => serverWith({ pay }) } } });
    const client = a.client();
    expect((await client.say(call("bank__pay"))).at(-1)).toMatchObject({ code: "TURN_FAILED" });
    expect(client.results).toEqual([]);
    expect((await b.reopen()).notices).toMatchObject([{ kind: "interrupted" }]);
    await sql("alter table oriel_messages drop constraint full_disk");
    const next = await b.reopen();
    expect(next.results).toEqual(["paid"]);
    await next.say("again");
    expect(next.reply).toBe("You said: again");
  });

  test("answers, a browser tool's result and an app's early call reach a turn from the other", async () => {
    const [written, calls] = [gate(), [] as string[]];
    const slow = { calls: [{ tool: "trips__show", pieces: 2, until: written.opened }] };
    const { a, b } = await twoHosts({
      script: (prompt) => (prompt.userText === "slow" && !prompt.results.length ? slow : script(prompt)),
      servers: {
        trips: { server: () => askingServer(boardServer()) },
        bank: { server: () => boardServer("bank", calls), trust: false },
      },
    });
    const person = a.client("t1", "ann", OUR_CHAT);
    const showing = person.say("slow");
    const { viewId } = (await until(() => person.events.find(({ toolCallName }) => toolCallName))).metadata.oriel;
    const asked = vi.spyOn(a.core.viewStore.writing, "get");
    const booking = b.fromApp(viewId, "tools/call", { name: "book" });
    await until(() => asked.mock.calls.length);
    const early = await a.pageEvents();
    written.open();
    await showing;

    const { id } = await until(() => early.find(({ type }) => type === "ask"));
    const reloaded = await a.pageEvents();
    await until(() => reloaded.some((event) => event.id === id));
    const answer = async (content: object, user = "ann") =>
      (await a.request(`/asks/${id}`, { user, body: { action: "accept", content } })).status;
    const name = "Ann";
    const statuses = [await answer({ name }, "bob"), await answer({}), await answer({ name }), await answer({ name })];
    expect(statuses).toEqual([404, 400, 204, 404]);
    expect((await booking).result.content[0].text).toContain('"name":"Ann"');

    await person.say(call("bank__wipe"));
    const forwardedProps = { oriel_answers: { [person.asks[0].id]: "once" } };
    await Promise.all([a, b].map((host) => host.run({ forwardedProps }, { headers: OUR_CHAT })));
    expect(calls).toEqual(["wipe"]);

    const tools = [{ name: "pick", description: "Picks", parameters: { type: "object" } }];
    const events = await a.run({ tools, messages: [{ ...message("m1"), content: call("pick") }] });
    const { toolCallId } = events.find(({ toolCallName }) => toolCallName);
    await b.run({ tools, messages: [{ id: "r1", role: "tool", toolCallId, content: "picked" }] });
    expect((await a.reopen()).reply).toBe("picked");
  });

  test("racing runs, joins and stops leave whole turns, one after another", async () => {
    const reply = words(12);
    const { a, b } = await twoHosts({ script: () => ({ text: reply, delayMs: 2 }) });
    const step = fc.record({
      kind: fc.constantFrom("run", "run", "join", "stop"),
      onA: fc.boolean(),
      afterMs: fc.constantFrom(0, 0, 0, 10, 45),
    });
    let races = 0;
    const accepted: string[] = [];
    const property = fc.asyncProperty(fc.array(step, { minLength: 5, maxLength: 10 }), async (steps) => {
      // A new thread is taken in another way than a stored one.
      const race = races++;
      const threadId = `t${Math.floor(race / 3)}`;
      if (race % 3 === 0) accepted.length = 0;
      const seen: any[][] = [];
      const play = async ({ kind, onA, afterMs }: (typeof steps)[number], index: number) => {
        const host = onA ? a : b;
        await new Promise((resolve) => setTimeout(resolve, afterMs));
        if (kind === "stop") return host.json(`/agent/default/stop/${threadId}`, { body: {} });
        if (kind === "join") return seen.push((await host.reopen(threadId)).messages);
        const id = `m${race}${index}`;
        const last = (await host.run({ threadId, messages: [message(id)] })).at(-1);
        if (last.type === "RUN_FINISHED") accepted.push(id);
        else expect(last.code).toBe("THREAD_ALREADY_RUNNING");
      };
      await Promise.all(steps.map(play));

      const stored = await a.reopen(threadId);
      const asked = stored.messages.filter(({ role }) => role === "user").map(({ id }) => id);
      expect(asked.sort()).toEqual(accepted.sort());
      expect(`${contents(stored).join("|")}|`).toMatch(
        new RegExp(`^(\\||(m\\d+\\|(${reply}|([w\\d ]*\\|)?stopped)\\|)+)$`),
      );
      for (const messages of seen) expect(messages).toEqual(stored.messages.slice(0, messages.length));
    });
    await fc.assert(property, { seed: 9, numRuns: 12, endOnFailure: true });
  });
});
