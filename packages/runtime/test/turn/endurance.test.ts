import { AbstractAgent } from "@ag-ui/client";
import { Subject } from "rxjs";
import { expect, test, vi } from "vitest";
import { ThreadStore } from "../../src/threads/thread-store.ts";
import { call, runBody, startHost } from "../support/host.ts";
import { boardServer, serverWith, text } from "../support/partners.ts";
import { gate } from "../support/serve.ts";
import { hostWithCore, until } from "../support/two-hosts.ts";

/** A runtime whose agent says what the test tells it to. */
async function puppetHost() {
  const events = new Subject<any>();
  const agent = new (class extends AbstractAgent {
    run = () => events;
    clone = () => this;
  })();
  const host = await startHost({ agent });
  const run = { threadId: "t1", runId: "r1" };
  return {
    ...host,
    reopen: () => host.reopen(),
    async speak(...said: object[]) {
      await until(() => events.observed);
      for (const event of [{ type: "RUN_STARTED", ...run }, ...said, { type: "RUN_FINISHED", ...run }])
        events.next(event);
      events.complete();
    },
  };
}

test("closing refuses new turns at once, and serves the running ones until they end", async () => {
  const [held, waiting] = [gate(), vi.fn()];
  const wait = () => waiting() ?? held.opened.then(() => text("waited"));
  const servers = { board: { server: () => serverWith({ wait }, boardServer()) } };
  const host = await startHost({ servers, shutdownGraceMs: 60_000 });
  const client = host.client();
  await client.say(call("board__show"));
  const turns = [client.say(call("board__wait")), host.client("t2").say(call("board__wait"))];
  await until(() => waiting.mock.calls.length === 2);

  const closed = host.oriel.close();
  const refused = await host.request("/agent/default/run", { body: runBody({ threadId: "t3" }) });
  expect([refused.status, (await refused.json()).code]).toEqual([503, "closed"]);
  const moved = await host.fromApp(client.activities("mcp-apps")[0].id, "tools/call", { name: "move" });
  expect(moved).toEqual({ result: text("board moved") });
  expect(await host.json("/agent/default/stop/t2", { body: {} })).toMatchObject({ stopped: true });
  held.open();
  await Promise.all([closed, ...turns]);
  expect([client.reply, client.notices]).toEqual(["waited", []]);
});

test("a page that stops reading has its stream ended", async () => {
  const { oriel, core } = await hostWithCore();
  const page = await oriel.fetch(new Request("http://localhost/api/oriel/events", { headers: { "x-user": "ann" } }));
  const event = { type: "data-changed", serverId: "a", tool: "a".repeat(1_000_000) } as const;
  for (let count = 0; count < 10; count++) core.pages.send(event);
  expect((await page.text()).length).toBeLessThan(5_000_000);
});

test("the result of an agent's own tool is not shown unless it is stored, and is stored once that works", async () => {
  const { client, speak, reopen } = await puppetHost();
  const person = client();
  const turn = person.say("go");
  await until(() => person.events.length);
  const save = vi.spyOn(ThreadStore.prototype, "save").mockRejectedValue(new Error("Disk full"));
  await speak(
    { type: "TOOL_CALL_CHUNK", toolCallId: "c1", toolCallName: "pay", delta: "{}" },
    { type: "TOOL_CALL_RESULT", toolCallId: "c1", messageId: "r1", content: "paid" },
  );
  expect((await turn).at(-1)).toMatchObject({ code: "TURN_FAILED" });
  expect(person.results).toEqual([]);
  expect((await reopen()).notices).toMatchObject([{ kind: "interrupted" }]);
  save.mockRestore();
  expect((await reopen()).results).toEqual(["paid"]);
});
