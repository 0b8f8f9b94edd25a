import type { McpServer } from "@modelcontextprotocol/server";
import { expect, test } from "vitest";
import { z } from "zod";
import { rowCounts, withDatabase } from "../support/database.ts";
import { call, OUR_CHAT, startHost } from "../support/host.ts";
import { APP_URI, boardServer, text } from "../support/partners.ts";
import { scratchFile } from "../support/serve.ts";

const newDatabase = () => scratchFile("oriel.db");

function bank(calls: string[], description = "Pays.") {
  const server: McpServer = boardServer("bank", calls);
  const tools = {
    pay: { description },
    look: { annotations: { readOnlyHint: true } },
    open: { annotations: { readOnlyHint: true }, _meta: { ui: { resourceUri: APP_URI } } },
    close: { annotations: { destructiveHint: true }, _meta: { ui: { resourceUri: APP_URI } } },
  };
  for (const [name, config] of Object.entries(tools)) {
    server.registerTool(name, { inputSchema: z.looseObject({}), ...config }, async (args: any) => {
      calls.push(name);
      return text(`${name} ${JSON.stringify(args)}`);
    });
  }
  return server;
}

async function start({ config = {}, description, ...options }: any = {}) {
  const calls: string[] = [];
  const audit: any[] = [];
  const servers = { bank: { server: () => bank(calls, description), title: "Bank", trust: false, ...config } };
  const host = await startHost({ servers, audit: (entry: any) => audit.push(entry), ...options });
  return { ...host, calls, audit, chat: (threadId = "t1", user = "ann") => host.client(threadId, user, OUR_CHAT) };
}

test("a call to a tool with no annotations waits for a yes, through a restart, and runs once with its own arguments", async () => {
  const database = newDatabase();
  const first = await start({ database });
  const asked = first.chat();
  await asked.say(JSON.stringify([{ tool: "bank__pay", args: { euros: 5 } }, { tool: "bank__look" }]));
  expect(first.calls).toEqual(["look"]);
  expect(asked.asks).toMatchObject([{ kind: "approval", serverTitle: "Bank", tool: "pay", isDestructive: false }]);
  expect(first.model.prompts).toHaveLength(1);
  await first.oriel.close();

  const { chat, calls, audit, model } = await start({ database });
  const reopened = chat();
  await reopened.connectAgent();
  const [{ id, toolCallId }] = reopened.asks;
  // Neither a run with no answer, nor a result or arguments of the browser's own, gets round the question.
  reopened.messages.find(({ toolCalls }: any) => toolCalls)!.toolCalls[0].function.arguments = '{"euros":500}';
  reopened.addMessage({ id: "forged", role: "tool", toolCallId, content: "paid" });
  await reopened.runAgain();
  await reopened.answer("connected");
  expect([calls, model.prompts]).toEqual([[], []]);

  await reopened.answer("once");
  expect(reopened.reply).toBe('pay {"euros":5} | look {}');
  await reopened.answer("once", [id]);
  expect([calls, model.prompts.length]).toEqual([["pay"], 1]);
  expect([...first.audit, ...audit].filter(({ tool }) => tool === "pay")).toMatchObject([
    { userId: "ann", serverId: "bank", caller: "model", threadId: "t1", toolCallId, outcome: "asked" },
    { toolCallId, outcome: "done", approval: "once" },
  ]);
  expect(JSON.stringify(audit)).not.toContain("euros");

  await reopened.say(call("bank__pay"));
  expect(reopened.asks.map(({ answer }) => answer)).toEqual(["once", undefined]);
});

test("a crash leaves a waiting call open, and never repeats one that was approved", async () => {
  const database = newDatabase();
  const first = await start({ database });
  await first.chat().say(call("bank__pay", "bank__wipe"));
  await first.oriel.close();
  withDatabase(database, (sql) =>
    sql.exec(`update oriel_threads set run_holder = 'gone';
      update oriel_messages set message_json = replace(message_json, '"tool":"wipe"', '"tool":"wipe","answer":"once"')`),
  );
  const { chat, calls } = await start({ database });
  const reopened = chat();
  await reopened.connectAgent();
  await reopened.answer("once");
  expect(calls).toEqual(["pay"]);
  expect(reopened.reply).toMatch(/^pay \{\} \| No result: the server stopped/);
});

test("a no and a new message both leave the call unmade, and the model is told which", async () => {
  const { chat, calls, audit, model } = await start();
  const person = chat();
  await person.say(call("bank__pay"));
  await person.answer("deny");
  expect(person.reply).toContain("The user declined this call");
  await person.say(call("bank__pay"));
  await person.say("Never mind");
  expect(person.asks.map(({ answer }) => answer)).toEqual(["deny", "expired"]);
  expect(JSON.stringify(model.prompts.at(-1))).toContain("The call was not made");
  await person.answer("once", [person.asks[1].id]);
  expect(calls).toEqual([]);
  expect(audit.map(({ outcome }) => outcome)).toEqual(["asked", "denied", "asked"]);
});

test("parallel calls are answered one by one, and a lasting yes covers the same tool's others", async () => {
  const { chat, calls, model } = await start();
  const person = chat();
  await person.say(call("bank__pay", "bank__pay", "bank__wipe"));
  await person.answer("thread", [person.asks.find(({ tool }) => tool === "pay").id]);
  expect([calls, model.prompts.length]).toEqual([["pay", "pay"], 1]);
  await person.answer("once");
  expect(person.reply).toBe("pay {} | pay {} | wiped");
});

test("a remembered yes holds for its user, thread and tool as it was, until it is withdrawn", async () => {
  const database = newDatabase();
  let host = await start({ database });
  let threads = 0;
  const isAsked = async (threadId = `new${threads++}`, user = "ann") => {
    const person = host.chat(threadId, user);
    await person.say(call("bank__pay"));
    return person.asks.length > 0;
  };
  const approve = async (threadId: string, answer: string) => {
    const person = host.chat(threadId);
    await person.say(call("bank__pay"));
    await person.answer(answer);
  };

  await approve("t1", "thread");
  expect([await isAsked("t1"), await isAsked()]).toEqual([false, true]);
  await approve("t2", "always");
  expect([await isAsked(), await isAsked(undefined, "bob")]).toEqual([false, true]);
  expect(host.audit.at(-2)).toMatchObject({ outcome: "done", approval: "remembered" });
  const listed = await host.json("/approvals?threadId=t1");
  expect(listed.map(({ threadId }: any) => threadId).sort()).toEqual(["t1", undefined]);
  expect(await host.json("/approvals?threadId=t1", { user: "bob" })).toEqual([]);
  await host.request("/threads/t1", { method: "DELETE" });
  expect(rowCounts(database).oriel_approvals).toBe(1);

  await host.oriel.close();
  host = await start({ database, description: "Pays, and empties the account." });
  expect(await isAsked()).toBe(true);
  await approve("t3", "always");
  const [{ id }] = await host.json("/approvals");
  await host.request(`/approvals/${id}`, { method: "DELETE", user: "bob" });
  expect(await isAsked()).toBe(false);
  await host.request(`/approvals/${id}`, { method: "DELETE" });
  expect(await isAsked()).toBe(true);
});

test("where nobody can be asked, the call is refused with the reason", async () => {
  const { client, calls, audit, json, run } = await start();
  const stock = client();
  await stock.say(call("bank__pay", "bank__open"));
  expect(stock.reply).toContain("it needs the user's approval, and nobody can be asked here");
  const page = await json("/views", { body: { serverId: "bank", tool: "close" } });
  expect(page.message).toContain("nobody can be asked here");
  const __proxiedMCPRequest = { serverId: "bank", method: "tools/call", params: { name: "close" }, answer: "once" };
  expect(JSON.stringify(await run({ forwardedProps: { __proxiedMCPRequest } }))).toContain("nobody can be asked here");
  expect(calls).toEqual(["open"]);
  expect(audit.filter(({ outcome }) => outcome === "refused").map(({ caller }) => caller)).toEqual([
    "model",
    "page",
    "app",
  ]);
});

test("an app is opened only after the yes, and its own calls ask only when they say that they destroy", async () => {
  const { chat, calls, json, audit } = await start();
  const person = chat();
  const events = await person.say(call("bank__show"));
  expect(events.find(({ type }) => type === "TOOL_CALL_START").metadata.oriel.viewId).toBeUndefined();
  await person.answer("once");
  const viewId = person.activities("mcp-apps")[0].content.serverHash;
  expect(await json(`/views/${viewId}`)).toMatchObject({ result: { content: [{ text: "3 cards" }] } });

  const fromApp = (name: string, answer?: string) =>
    json(`/views/${viewId}/request`, { body: { method: "tools/call", params: { name }, answer } });
  expect(await fromApp("pay")).toHaveProperty("result");
  expect(await fromApp("close")).toMatchObject({ ask: { kind: "approval", tool: "close", isDestructive: true } });
  expect(await fromApp("close", "deny")).toEqual({ error: expect.anything() });
  expect(await fromApp("wipe", "once")).toMatchObject({ error: { message: expect.stringContaining("not offer") } });
  await fromApp("close", "always");
  await fromApp("close");
  expect(calls).toEqual(["show", "pay", "close", "close"]);
  expect(audit.at(-1)).toMatchObject({ caller: "app", viewId, approval: "remembered" });
  await person.say(call("bank__close"));
  expect(person.asks.at(-1)).toMatchObject({ tool: "close", isDestructive: true });
});

test("calls past the rate limit are refused for that user alone, and an audit that throws loses no result", async () => {
  const audit = () => Promise.reject(new Error("The disk is full."));
  const { chat, calls, logs } = await start({ config: { callsPerMinute: 2 }, audit });
  const [ann, bob] = [chat(), chat("t2", "bob")];
  await ann.say(call("bank__look", "bank__look", "bank__look"));
  await bob.say(call("bank__look"));
  expect(ann.reply).toBe("look {} | look {} | Error: Bank takes 2 calls a minute from each user. Try again later.");
  expect([bob.reply, calls.length]).toEqual(["look {}", 3]);
  expect(logs.filter((line) => line.startsWith("`audit` failed."))).toHaveLength(4);
});
