import { AbstractAgent, HttpAgent } from "@ag-ui/client";
import express from "express";
import { from, map } from "rxjs";
import { expect, test } from "vitest";
import { startHost } from "../support/host.ts";
import { boardServer } from "../support/partners.ts";
import { closedPort, serve } from "../support/serve.ts";

const servers = { board: { server: () => boardServer() } };

const run = ({ threadId, runId }: any, events: object[], ending = {}) => [
  { type: "RUN_STARTED", threadId, runId },
  ...events,
  { type: "RUN_FINISHED", threadId, runId, ...ending },
];
const say = (delta: string) => ({ type: "TEXT_MESSAGE_CHUNK", messageId: crypto.randomUUID(), delta });
const ask = (toolCallName: string) => ({
  type: "TOOL_CALL_CHUNK",
  toolCallId: toolCallName,
  toolCallName,
  delta: "{}",
});

/** Calls the first tool that it is offered, then reports the result. */
function reporter(input: any) {
  const last = input.messages.at(-1);
  return run(input, [last.role === "tool" ? say(`Got ${last.content}`) : ask(input.tools[0].name)]);
}

function localAgent(events: (input: any) => object[]) {
  return new (class extends AbstractAgent {
    run(input: any) {
      return from(events(input) as any[]);
    }
  })();
}

test("a local agent is run again with the partner's answer, through its own middleware", async () => {
  const agent = localAgent(reporter).use((input, next) =>
    next.run(input).pipe(map((event: any) => (event.messageId ? { ...event, delta: `${event.delta}!` } : event))),
  );
  const client = (await startHost({ agent, servers })).client();
  await client.say("go");
  expect(client.reply).toBe("Got 3 cards!");
  expect(client.activities("mcp-apps")).toHaveLength(1);
});

test("a remote agent gets the tools, forwardedProps and its own headers, and never the user's", async () => {
  const requests: any[] = [];
  const { url } = await serve(
    express().use(express.json(), (req, res) => {
      requests.push(req);
      res.type("text/event-stream").send(
        reporter(req.body)
          .map((event) => `data: ${JSON.stringify(event)}\n\n`)
          .join(""),
      );
    }),
  );
  const host = await startHost({
    agent: ({ user }) => new HttpAgent({ url, headers: { "acting-for": user.id } }),
    servers,
  });
  const client = host.client("t1", "ann", { authorization: "Bearer SECRET" });
  await client.say("go", { forwardedProps: { plan: "gold" } });
  expect(client.reply).toBe("Got 3 cards");
  expect(requests.map(({ body }) => [body.threadId, body.forwardedProps.plan])).toEqual(Array(2).fill(["t1", "gold"]));
  expect(requests[0].headers["acting-for"]).toBe("ann");
  expect(JSON.stringify(requests.map(({ headers }) => headers))).not.toMatch(/SECRET|x-user|ticket/);
});

test("an agent's own tools and state are kept, and do not run it again", async () => {
  const inputs: any[] = [];
  const agent = localAgent((input) => {
    inputs.push(input);
    const result = { type: "TOOL_CALL_RESULT", messageId: "r", toolCallId: "own", content: "mine" };
    const state = [
      { type: "STATE_SNAPSHOT", snapshot: { steps: [1] } },
      { type: "STATE_DELTA", delta: [{ op: "add", path: "/steps/-", value: 2 }] },
    ];
    return run(input, inputs.length === 1 ? [ask("own"), result, ...state] : []);
  });
  const host = await startHost({ agent });
  await host.client().say("go");
  expect(inputs).toHaveLength(1);
  const reopened = await host.reopen();
  expect([reopened.results, reopened.state]).toEqual([["mine"], { steps: [1, 2] }]);
  await host.client().say("more");
  expect(inputs[1].state).toEqual({ steps: [1, 2] });
});

test("an agent's snapshot settles its own reply, and neither repeats nor drops the past", async () => {
  const agent = localAgent((input) => {
    const last = input.messages.at(-1);
    const renamed = input.messages.map((message: any) => ({ ...message, id: crypto.randomUUID() }));
    const toolCalls = [{ id: "c1", type: "function", function: { name: "board__show", arguments: "{}" } }];
    const said = last.role === "tool" ? { content: "Final" } : { toolCalls };
    const messages = [...renamed, { id: crypto.randomUUID(), role: "assistant", ...said }];
    return run(input, [say("Draft"), { type: "MESSAGES_SNAPSHOT", messages }]);
  });
  const host = await startHost({ agent, servers });
  const client = host.client();
  await client.say("go");
  expect(client.messages.map(({ role }) => role)).toEqual(["user", "assistant", "tool", "activity", "assistant"]);
  expect(client.reply).toBe("Final");
  expect((await host.reopen()).messages).toEqual(client.messages);
});

test("an agent may reuse a call's id in a later turn", async () => {
  const client = (await startHost({ agent: localAgent(reporter), servers })).client();
  await client.say("go");
  await client.say("again");
  expect(client.results).toEqual(["3 cards", "3 cards"]);
});

test("a snapshot in mid-reply leaves that reply alone", async () => {
  const first = say("Hello ");
  const agent = localAgent((input) =>
    run(input, [
      { type: "TEXT_MESSAGE_START", messageId: first.messageId },
      { ...first, type: "TEXT_MESSAGE_CONTENT" },
      { type: "MESSAGES_SNAPSHOT", messages: input.messages },
      { ...first, type: "TEXT_MESSAGE_CONTENT", delta: "world" },
      { type: "TEXT_MESSAGE_END", messageId: first.messageId },
    ]),
  );
  const host = await startHost({ agent });
  await host.client().say("go");
  expect((await host.reopen()).reply).toBe("Hello world");
});

test("an agent's interrupt survives a reload, and its answer reaches the agent", async () => {
  const outcome = { type: "interrupt", interrupts: [{ id: "i1", reason: "confirm" }] };
  const agent = localAgent((input) =>
    input.resume ? run(input, [say(input.resume[0].payload)]) : run(input, [], { outcome }),
  );
  const host = await startHost({ agent });
  await host.client().say("go");
  const client = await host.reopen();
  expect(client.pendingInterrupts).toEqual(outcome.interrupts);
  await client.runAgain({ resume: [{ interruptId: "i1", status: "resolved", payload: "yes" }] });
  expect(client.reply).toBe("yes");
  expect((await host.reopen()).pendingInterrupts).toEqual([]);
});

test.each([
  ["is down", async () => new HttpAgent({ url: (await closedPort()).url }), /the connection was refused/],
  [
    "answers 500",
    async () => new HttpAgent({ url: (await serve((_, res) => void res.writeHead(500).end())).url }),
    /HTTP 500/,
  ],
  [
    "breaks off",
    async () => localAgent((input) => run(input, [say("Half")]).slice(0, -1)),
    /ended before the run had finished/,
  ],
  [
    "reports an error",
    async () => localAgent(() => [{ type: "RUN_ERROR", message: "Out of credit" }]),
    /Out of credit/,
  ],
])("an agent that %s is named in the chat", async (_, agent, text) => {
  const client = (await startHost({ agent: await agent() })).client();
  expect((await client.say("go")).at(-1).type).toBe("RUN_ERROR");
  expect(client.notices).toEqual([{ kind: "error", text: expect.stringMatching(text) }]);
});
