import { expect, test } from "vitest";
import { call, startHost } from "../support/host.ts";
import { hostOf, oauthPartner, signIn } from "../support/oauth-partner.ts";
import { boardServer, modernPartner, serverWith, sessionPartner, text } from "../support/partners.ts";
import { EVENTS_TYPE, event, rawPartner, reply } from "../support/raw-partner.ts";
import { closedPort, gate } from "../support/serve.ts";

async function inspected(servers: any) {
  const seen: any[] = [];
  const host = await startHost({ servers, inspect: (event) => seen.push(event) });
  const calls = () => seen.filter(({ message }) => message?.method === "tools/call");
  const answersTo = (request: any) =>
    seen.filter(
      ({ direction, connectionId, message }) =>
        direction === "received" && connectionId === request.connectionId && message.id === request.message.id,
    );
  return { ...host, seen, calls, answersTo };
}

test("a run's events come in order, and each request has one answer on any transport, without its headers", async () => {
  const { client, seen, calls, answersTo } = await inspected({
    modern: { url: (await modernPartner()).url, headers: { authorization: "Bearer SECRET" } },
    older: { url: (await sessionPartner()).url },
    own: { server: () => boardServer() },
  });
  const events = await client().say(call("modern__echo", "older__count", "own__echo"));

  const run = seen.filter(({ type }) => type === "run");
  expect(run.map(({ event }) => event.type)).toEqual(events.map(({ type }) => type));
  expect(run[0]).toMatchObject({ userId: "ann", threadId: "t1", runId: events[0].runId });
  expect(calls().map(({ serverId, userId }) => `${serverId} ${userId}`)).toEqual(
    expect.arrayContaining(["modern ann", "older ann", "own ann"]),
  );
  const discovery = seen.find(({ serverId }) => serverId === "modern");
  expect(discovery).toMatchObject({ userId: undefined, message: { method: "server/discover" } });
  for (const request of [discovery, ...calls()]) {
    expect(answersTo(request).map(({ userId }) => userId)).toEqual([request.userId]);
  }
  expect(JSON.stringify(seen)).not.toContain("SECRET");
});

test("on a shared connection, calls that overlap keep their own users, with their progress and logs", async () => {
  const both = gate();
  let waiting = 0;
  const wait = async ({ who }: any, { mcpReq }: any) => {
    if (++waiting === 2) both.open();
    await both.opened;
    const { progressToken } = mcpReq._meta;
    await mcpReq.notify({ method: "notifications/progress", params: { progressToken, progress: 1, message: who } });
    await mcpReq.notify({ method: "notifications/note", params: { who } });
    return text(who);
  };
  const { client, seen, calls } = await inspected({
    p: { url: (await modernPartner(() => serverWith({ wait }))).url },
  });
  const ask = (user: string) =>
    client(user, user).say(JSON.stringify([{ tool: "p__wait", args: { who: `${user}!` } }]));
  await Promise.all([ask("ann"), ask("bob")]);

  expect(new Set(calls().map(({ connectionId }) => connectionId)).size).toBe(1);
  for (const user of ["ann", "bob"]) {
    const about = seen.filter(({ type, message }) => type === "mcp" && JSON.stringify(message).includes(`${user}!`));
    expect(about.map(({ userId }) => userId)).toEqual([user, user, user, user]);
  }
});

test("all traffic under a user's sign-in is that user's, its tool list included", async () => {
  const seen: any[] = [];
  const host = await hostOf(await oauthPartner(), { inspect: (event: unknown) => seen.push(event) } as any);
  await signIn(host);
  await host.calls("crm__whoami");
  const answers = seen.filter(({ direction }) => direction === "received");
  expect(JSON.stringify(answers)).toContain("ann@crm");
  expect(new Set(answers.map(({ userId }) => userId))).toEqual(new Set(["ann"]));
});

test("a request that is stopped, or cannot be sent, says why it has no answer", async () => {
  const started = gate();
  const hang = () => new Promise(started.open);
  const { client, request, seen, calls } = await inspected({
    p: { url: (await modernPartner(() => serverWith({ hang }))).url },
    down: { url: (await closedPort()).url },
  });
  const turn = client().say(call("p__hang"));
  await started.opened;
  await request("/agent/default/stop/t1", { body: {} });
  await turn;
  expect(calls().at(-1)).toMatchObject({ userId: "ann", failure: "it was cancelled" });
  expect(seen).toContainEqual(expect.objectContaining({ serverId: "down", failure: "the connection was refused" }));
});

test("discovery under headers that a `servers` function chose is that user's", async () => {
  const { url } = await modernPartner();
  const { client, seen } = await inspected(({ user }: any) => ({ own: { url, headers: { "x-user": user.id } } }));
  await client().say("hi");
  expect(seen.map(({ message }) => message?.method)).toContain("tools/list");
  expect(new Set(seen.map(({ userId }) => userId))).toEqual(new Set(["ann"]));
});

test("our answer to a server's request is not taken for another user's request with the same id", async () => {
  const [held, answered] = [gate(), gate()];
  let annsId: number;
  const done = { result: text("done") };
  const { url } = await rawPartner({
    async good(res, message, req) {
      annsId = message.id;
      held.open();
      await answered.opened;
      reply(done)(res, message, req);
    },
    bad: (res, { id }) =>
      res.writeHead(200, EVENTS_TYPE).end(event({ id: annsId, method: "ping" }) + event({ id, ...done })),
  });
  const { client, seen } = await inspected({ p: { url } });
  const anns = client().say(call("p__good"));
  await held.opened;
  await client("t2", "bob").say(call("p__bad"));
  answered.open();
  await anns;
  expect(seen.filter(({ direction, message }) => direction === "sent" && !message.method)).toMatchObject([
    { userId: "bob" },
  ]);
});

const broken = () => {
  throw new Error("broken");
};

test.each([
  ["throws", broken],
  ["rejects", async () => broken()],
])("a hook that %s is logged, and the turn goes on", async (_, inspect) => {
  const { client, logs } = await startHost({ servers: { own: { server: () => boardServer() } }, inspect });
  const chat = client();
  await chat.say(call("own__echo"));
  expect(chat.reply).toBe("board {}");
  expect(logs.join()).toContain("`inspect` failed.");
});
