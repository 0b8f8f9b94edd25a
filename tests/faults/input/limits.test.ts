import { expect, onTestFinished, test, vi } from "vitest";
import { runBody, startHost } from "../../../packages/runtime/test/support/host.ts";
import { boardServer } from "../../../packages/runtime/test/support/partners.ts";
import { gate, scratchFile } from "../../../packages/runtime/test/support/serve.ts";
import { openProduct } from "../access/product.js";
import { joinCanvas, ticketOf } from "../access/sockets.ts";
import { rpc } from "../access/wire.ts";
import { CANVAS, CHAT, furnish, NOTES, surroundings } from "../access/world.ts";

const MOST = 200;
const many = <Each>(length: number, make: (index: number) => Each) =>
  Promise.all(Array.from({ length }, (_, at) => make(at)));
const soon = (check: () => Promise<unknown>) => vi.waitUntil(check, { timeout: 30_000 });

/** Posts or gets, and gives the first piece of a stream that stays open until `leave`. */
async function hold(url: string, user: string, body?: object, more = {}) {
  const left = new AbortController();
  onTestFinished(() => left.abort());
  const headers = {
    "x-user": user,
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
    ...more,
  };
  const response = await fetch(url, {
    method: body ? "POST" : "GET",
    body: JSON.stringify(body),
    headers,
    signal: left.signal,
  });
  const { value } = await response.body!.getReader().read();
  // The response is kept, since collecting it would close the stream.
  return { response, isRefused: Buffer.from(value!).includes("which is the most"), leave: () => left.abort() };
}

/** Ann gets her share and no more, which costs Eve nothing, and gets one back by leaving. */
async function expectLimited(open: (user: string, index: number) => ReturnType<typeof hold>) {
  const held = await many(MOST, (index) => open("ann", index));
  expect(held.filter(({ isRefused }) => isRefused)).toEqual([]);
  expect((await open("ann", MOST)).isRefused).toBe(true);
  expect((await open("eve", MOST)).isRefused).toBe(false);
  return held;
}

test("a user's streams and sockets are limited, and come back when they close", async () => {
  const product = await openProduct(await surroundings(scratchFile("oriel.db")), { info() {}, warn() {}, error() {} });
  onTestFinished(product.close);
  const world = await furnish(product);
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const listen = rpc("subscriptions/listen", { _meta, notifications: { resourcesListChanged: true } });
  const modern = { "mcp-protocol-version": "2026-07-28", "mcp-method": "subscriptions/listen" };
  for (const open of [
    (user: string) => hold(`${world.url}${CHAT}/events`, user),
    (user: string) => hold(`${world.url}${NOTES}/changes`, user),
    (user: string) => hold(`${world.url}${CANVAS}/mcp`, user, listen, modern),
  ]) {
    (await expectLimited(open))[0].leave();
    await soon(async () => !(await open("ann")).isRefused);
  }

  const join = async () => joinCanvas(world, { ticket: await ticketOf(world) });
  const sockets = await many(MOST, join);
  expect(sockets.filter(({ isAdmitted }) => !isAdmitted)).toEqual([]);
  expect((await join()).heard.at(-1)).toContain("200 dashboards open");
  sockets[0].socket.close();
  await soon(async () => (await join()).isAdmitted);
});

test("a user's running turns are limited, and so are the pages that follow one", async () => {
  const model = gate();
  const host = await startHost({ script: () => model.opened.then(() => ({ text: "Done." })) });
  onTestFinished(model.open);
  const agent = (route: string, user: string, index: number) =>
    hold(
      `${host.origin}${CHAT}/agent/default/${route}`,
      user,
      runBody({ threadId: `${user}${index}`, messages: [{ id: "m", role: "user", content: "Go" }] }),
    );
  const turns = await expectLimited((user, index) => agent("run", user, index));
  const follow = (user: string) => agent("connect", user, 0);
  (await expectLimited(follow))[0].leave();
  await soon(async () => !(await follow("ann")).isRefused);

  turns[1].leave();
  expect((await agent("run", "ann", MOST)).isRefused, "A turn goes on without its page.").toBe(true);
  model.open();
  await soon(async () => !(await agent("run", "ann", MOST)).isRefused);
});

test("an app's requests that are not tool calls have a rate, and a user's unanswered requests a number", async () => {
  const { oriel, json } = await startHost({ servers: { board: { server: () => boardServer() } } });
  const { viewId } = await json("/views", { body: { serverId: "board", tool: "show", threadId: "t1" } });
  const ask = (method: string, path: string, body: BodyInit) =>
    oriel.fetch(
      new Request(`http://localhost${CHAT}/views/${viewId}${path}`, {
        method,
        body,
        headers: { "x-user": "ann" },
        duplex: "half",
      } as RequestInit),
    );
  const request = async (method: string, params = {}) =>
    (await ask("POST", "/request", JSON.stringify({ method, params }))).json();

  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  for (let round = 0; round < 12; round++) {
    expect((await many(500, () => request("tools/list"))).filter(({ error }) => error)).toEqual([]);
  }
  expect((await request("resources/list")).error.message).toContain("6000 requests a minute");
  expect((await ask("PUT", "/state", '{"state":{}}')).status).toBe(429);
  expect(await request("tools/call", { name: "move" })).toHaveProperty("result");
  vi.advanceTimersByTime(60_000);
  vi.useRealTimers();
  expect((await ask("PUT", "/state", '{"state":{}}')).status).toBe(204);

  const bodies = gate();
  const slow = () => new ReadableStream({ start: (body) => bodies.opened.then(() => body.close()) });
  const waiting = Array.from({ length: 1001 }, () => ask("PUT", "/state", slow()));
  expect((await (await Promise.race(waiting)).json()).message).toContain("1000 requests under way");
  bodies.open();
  await Promise.all(waiting);
  expect((await ask("PUT", "/state", '{"state":{}}')).status).toBe(204);
});

test("a run with very many faults is refused before CopilotKit describes each", async () => {
  const { json } = await startHost();
  const faults = Array(40_000).fill({});
  for (const fields of [
    { context: faults },
    { tools: faults },
    { messages: faults },
    { messages: [{ id: "m", role: "user", content: faults }] },
  ]) {
    const { message } = await json("/agent/default/run", { body: runBody(fields) });
    expect(message).toMatch(new RegExp(`^Invalid request\\. ${Object.keys(fields)}: .*1000`));
  }
});
