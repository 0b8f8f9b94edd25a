import { AbstractAgent } from "@ag-ui/client";
import { from } from "rxjs";
import { expect, test } from "vitest";
import { call, OUR_CHAT, startHost } from "../support/host.ts";
import { listing, tool } from "../support/listing-partner.ts";
import { modernPartner, serverWith, text } from "../support/partners.ts";
import { gate, scratchFile } from "../support/serve.ts";

const asking = (tools: object[]) => ({ s: { server: listing(tools), trust: false } });

async function chatWith(options: any) {
  const host = await startHost(options);
  const chat = host.client("t1", "ann", OUR_CHAT);
  await chat.connectAgent();
  return { ...host, chat };
}

test("the card gets the arguments under the names with which they are sent", async () => {
  const { chat } = await chatWith({
    servers: asking([tool("find", { properties: { $filter: { type: "string" } } })]),
    script: ({ tools, results }: any) =>
      results[0]
        ? { text: results[0].text }
        : { calls: [{ tool: "s__find", args: { [Object.keys(tools[0].inputSchema.properties)[0]]: "a" } }] },
  });
  await chat.say("Go");
  await chat.answer("once");
  expect([chat.asks[0].args, chat.reply]).toEqual(['{"$filter":"a"}', 'find {"$filter":"a"}']);
});

test("a yes is no yes to what the tool has become while the card waited", async () => {
  const { chat, oriel, json } = await chatWith({ servers: asking([tool("tidy")]) });
  await chat.say(call("s__tidy"));
  await oriel.servers.add("s", asking([tool("tidy", {}, { annotations: { destructiveHint: true } })]).s);
  await chat.answer("always");
  expect([chat.results, await json("/approvals")]).toEqual([[], []]);
  expect(chat.asks).toMatchObject([{ isDestructive: true }]);
  await chat.answer("once");
  expect(chat.reply).toBe("tidy {}");
});

test("a yes does not pass to a later call that an agent's snapshot gives the same id", async () => {
  const toolCalls = [{ id: "call_0", type: "function", function: { name: "s__pay", arguments: "{}" } }];
  const agent = new (class extends AbstractAgent {
    run({ threadId, runId, messages }: any) {
      const said = { id: crypto.randomUUID(), role: "assistant", toolCalls };
      return from([
        { type: "RUN_STARTED", threadId, runId },
        { type: "MESSAGES_SNAPSHOT", messages: [...messages, said] },
        { type: "RUN_FINISHED", threadId, runId },
      ] as any[]);
    }
  })();
  const outcomes: string[] = [];
  const audit = ({ outcome }: any) => outcomes.push(outcome);
  const { chat } = await chatWith({ agent, audit, servers: asking([tool("pay")]), maxRounds: 2 });
  await chat.say("Go");
  await chat.answer("once");
  expect(outcomes).toEqual(["asked", "done", "asked"]);
});

test("a question costs the server no request", async () => {
  const partner = await modernPartner();
  const { chat } = await chatWith({ servers: { s: { url: partner.url, trust: false } } });
  await chat.say(call("s__echo"));
  await chat.answer("once");
  expect(partner.requests.filter((method) => method.startsWith("tools/"))).toEqual(["tools/list", "tools/call"]);
});

test("a second tab's late answer leaves the first tab's browser tool open", async () => {
  const script = [{ calls: [{ tool: "s__pay" }] }, { calls: [{ tool: "pick" }] }, { text: "Done" }];
  const { chat, run, model } = await chatWith({ servers: asking([tool("pay")]), script });
  const tools = [{ name: "pick", description: "Picks.", parameters: {} }];
  await chat.say("Go", { tools });
  const forwardedProps = { oriel_answers: { [chat.asks[0].id]: "once" } };
  await chat.runAgain({ tools, forwardedProps });
  await run({ tools, forwardedProps }, { headers: OUR_CHAT });
  expect(model.prompts).toHaveLength(2);

  const toolCallId = chat.events.findLast(({ type }) => type === "TOOL_CALL_START").toolCallId;
  chat.addMessage({ id: "picked", role: "tool", toolCallId, content: "14C" });
  await chat.runAgain({ tools });
  expect(JSON.stringify(model.prompts.at(-1))).toContain("14C");
});

test("a card outlasts a shutdown during another call, and its call waits for a server that is slow to start", async () => {
  const database = scratchFile("oriel.db");
  const mcp = () => serverWith({ pay: () => text("paid"), hang: () => new Promise(() => {}) });
  const rules = { approval: { pay: "ask" } };
  const first = await chatWith({ database, servers: { s: { server: mcp, ...rules } } });
  const turn = first.chat.say(call("s__pay", "s__hang"));
  await expect.poll(() => first.chat.asks, { interval: 5, timeout: 10_000 }).toHaveLength(1);
  await Promise.all([first.oriel.close(), turn]);

  const started = gate();
  const { chat, json } = await chatWith({
    database,
    servers: { s: { server: () => started.opened.then(mcp), ...rules } },
  });
  expect(chat.asks[0].answer).toBeUndefined();
  const resumed = chat.answer("once");
  // This answers when the wait for a first contact is over.
  expect(await json("/servers?threadId=t1")).toMatchObject([{ status: "connecting" }]);
  started.open();
  await resumed;
  expect(chat.reply).toMatch(/^paid \| No result/);
});

test("the page's call to a tool that it may not open is audited", async () => {
  const audit: any[] = [];
  const { request } = await startHost({ servers: asking([tool("pay")]), audit: (entry) => audit.push(entry) });
  expect((await request("/views", { body: { serverId: "s", tool: "pay" } })).status).toBe(403);
  expect(audit).toMatchObject([{ caller: "page", tool: "pay", outcome: "refused" }]);
});
