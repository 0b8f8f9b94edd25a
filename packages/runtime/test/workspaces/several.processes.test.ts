import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { POSTGRES } from "../../../../tests/postgres.ts";
import { openBuiltIn } from "../support/built-in-app.ts";
import { call } from "../support/host.ts";
import { ask, eventually } from "../support/partner-checks.ts";
import { modernPartner, serverWith, sessionPartner, text } from "../support/partners.ts";
import { sharedDatabase } from "../support/processes.ts";
import { gate } from "../support/serve.ts";
import { entry, facet, HANDLERS, install, NO_BUILT_INS, signallingServer } from "../support/signalling-server.ts";
import { startWorkspaceHost } from "../support/workspace-host.ts";

afterEach(() => void vi.useRealTimers());

async function setUp(options: object) {
  const database = await sharedDatabase();
  async function start() {
    const host = await startWorkspaceHost({ ...database.next(), ...options });
    return { ...host, ops: host.at("ops") };
  }
  const [a, b] = [await start(), await start()];
  await a.createWorkspace();
  return { a, b, database };
}

/** A tool that runs until it is let go or cancelled. */
function waiting() {
  const state = { ...gate(), calls: 0, cancelled: 0 };
  async function wait(_: unknown, { mcpReq: { signal } }: any) {
    state.calls++;
    signal.addEventListener("abort", () => state.cancelled++);
    await state.opened;
    return text("done");
  }
  onTestFinished(state.open);
  return { state, server: () => serverWith({ wait }) };
}

describe.skipIf(!POSTGRES)("workspaces in two processes", () => {
  test("a member who is removed on one loses their turn, request, stream and session on the other", async () => {
    // The periodic check must not be what finds it.
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
    const { state, server } = waiting();
    const partner = await sessionPartner();
    const { a, b, database } = await setUp({
      servers: { w: { server }, s: { url: partner.url } },
      workspaces: { builtIn: { conversations: false, schedules: false } },
    });
    const elsewhere = await b.at("personal").pageEvents("bob");
    const stream = (await b.ops.request("/events", { user: "bob" })).text();
    await ask(b.ops, "s__count", "bob");
    const sessions = partner.sessions.size;
    const turn = b.ops.client("t", "bob").say(call("w__wait"));
    const body = new ReadableStream({ start: (upload) => upload.enqueue(Buffer.from("Half")) });
    const init = { method: "POST", headers: { "x-user": "bob" }, body, duplex: "half" };
    const upload = b.oriel.fetch(new Request(`${b.origin}/api/oriel/w/ops/files?name=a.txt`, init as any));
    await eventually(() => expect(state.calls).toBe(1));

    await a.ops.request("/members/bob", { method: "DELETE" });
    expect((await b.ops.request("/threads", { user: "bob" })).status).toBe(404);
    expect((await upload).status).toBe(409);
    expect(await stream).toContain("workspaces-changed");
    await turn.catch(() => {});
    await eventually(() => {
      expect([state.cancelled, partner.sessions.size]).toEqual([1, sessions - 1]);
      expect(elsewhere).toContainEqual({ type: "workspaces-changed" });
    });
    expect(await database.rows("select id from oriel_partner_sessions")).toEqual([]);
  });

  test("an app is reviewed on one and installed on the other, is told once, and goes from both", async () => {
    const told: string[] = [];
    const behaviour = {
      tools: HANDLERS,
      resources: [facet("open")],
      count: (): number => 1,
      call: (name: string, args: any) => void told.push(args.reason ?? name),
    };
    const partner = await modernPartner(() => signallingServer(behaviour));
    const { a, b } = await setUp({ workspaces: { ...NO_BUILT_INS, catalogue: entry("tasks", partner.url) } });
    await install({ json: (path, options) => (path === "/reviews" ? a : b).ops.json(path, options) }, "tasks");
    const counts = (count: number) =>
      eventually(async () => {
        for (const { ops } of [a, b]) expect((await ops.json("/facets")).facets).toMatchObject([{ count }]);
      });
    await counts(1);
    const page = await a.ops.pageEvents();
    behaviour.count = () => 2;
    partner.notify.resourcesChanged();
    await counts(2);
    await eventually(() => expect(page).toContainEqual({ type: "facets-changed" }));

    await a.ops.request("/apps/tasks", { method: "DELETE" });
    expect([await b.ops.json("/servers?threadId=t"), (await b.ops.json("/facets")).facets]).toEqual([[], []]);
    await eventually(() => expect(told.filter((event) => event !== "resume")).toEqual(["install", "goodbye"]));
  });

  test("an app's sessions end with its removal, also those that the removing process never saw", async () => {
    const partner = await sessionPartner();
    const catalogue = entry("counter", partner.url, {}, { trust: true });
    const { a, b, database } = await setUp({ workspaces: { ...NO_BUILT_INS, catalogue } });
    await install(a.ops, "counter");
    expect(await ask(b.ops, "counter__count", "bob")).toBe("1");
    await b.oriel.close();
    await a.ops.request("/apps/counter", { method: "DELETE" });
    await eventually(() => expect(partner.sessions.size).toBe(0));
    expect(await database.rows("select id from oriel_partner_sessions")).toEqual([]);
  });

  test("a new file refreshes its own workspace's views on the other, and no other workspace's", async () => {
    const { a, b } = await setUp({ workspaces: { builtIn: { conversations: false, schedules: false } } });
    const [inOps, inOwn] = [await b.ops.pageEvents(), await b.at("personal").pageEvents()];
    for (const space of [b.at("personal"), b.ops]) await openBuiltIn(space, "files");
    const changes = (page: any[]) => page.filter(({ type }) => type === "list-changed");
    await a.ops.request("/files?name=a.txt", { body: "Hello" });
    await eventually(() =>
      expect(changes(inOps)).toEqual([{ type: "list-changed", serverId: "files", list: "resources" }]),
    );
    expect(changes(inOwn)).toEqual([]);
  });

  test("a task fires once, is stopped from either, and has its grace when its process shuts down", async () => {
    vi.useFakeTimers({ toFake: ["Date", "setInterval", "clearInterval"], now: new Date("2030-05-01T08:59:50Z") });
    const { state, server } = waiting();
    const builtIn = { conversations: false, files: false };
    const { a, b } = await setUp({ servers: { w: { server } }, workspaces: { builtIn }, shutdownGraceMs: 20_000 });
    const [onA, onB] = [await openBuiltIn(a.ops, "schedules"), await openBuiltIn(b.ops, "schedules")];
    const task = { name: "Wait", prompt: call("w__wait"), cron: "0 9 * * *", timeZone: "UTC" };
    const statuses = async (app: any, id: string) =>
      (await app("get_task", { id })).runs.map(({ status }: any) => status);
    const prompts = () => [a, b].map(({ model }) => model.prompts.length);

    const due = await onA("create_own_task", task);
    vi.setSystemTime("2030-05-01T09:00Z");
    vi.advanceTimersByTime(5000);
    await eventually(() => expect(state.calls).toBe(1));
    expect(await statuses(onB, due.id)).toEqual(["running"]);
    const before = prompts();
    await (before[0] ? onB : onA)("delete_own_task", { id: due.id });
    await eventually(() => expect(state.cancelled).toBe(1));

    const { id } = await onA("create_own_task", task);
    const asked = await Promise.allSettled([onA, onB].map((app) => app("run_task", { id })));
    expect(asked.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
    await eventually(() => expect(state.calls).toBe(2));
    const [runner, other] = prompts()[0] > before[0] ? [a, onB] : [b, onA];
    const closed = runner.oriel.close();
    expect(await statuses(other, id)).toEqual(["running"]);
    state.open();
    await closed;
    expect([await statuses(other, id), state.calls]).toEqual([["done"], 2]);
  });

  test("shutting down while a task's end is being recorded survives a failing database", async () => {
    const { a, b, database } = await setUp({ workspaces: { builtIn: { conversations: false, files: false } } });
    await b.oriel.close();
    await database.rows(`create function slowly() returns trigger language plpgsql as $$
      begin perform pg_sleep(2); return new; end $$;
      create trigger slowly before update on oriel_schedule_runs for each row when (new.status = 'done')
      execute function slowly()`);
    const app = await openBuiltIn(a.ops, "schedules");
    const { id } = await app("create_own_task", { name: "Hi", prompt: "Hi", cron: "0 9 1 1 *", timeZone: "UTC" });
    await app("run_task", { id });
    const ended = "select 1 from oriel_threads join oriel_schedule_runs using (id) where run_holder is null";
    await eventually(async () => expect(await database.rows(ended)).toHaveLength(1));
    await database.rows("alter table oriel_threads rename run_holder to unreadable");
    await a.oriel.close();
    expect(await database.rows("select status from oriel_schedule_runs")).toEqual([{ status: "done" }]);
  });

  test("a 2025 client's approval and cancellation reach the process that has its call", async () => {
    const { state, server } = waiting();
    const { a, b } = await setUp({ servers: { w: { server, approval: { wait: "ask" } } }, workspaces: NO_BUILT_INS });
    const balanced = (url: string | URL, init?: RequestInit) =>
      fetch(String(init?.body).includes('"tools/call"') ? url : String(url).replace(a.origin, b.origin), init);
    const client = new Client({ name: "outside", version: "1" }, { capabilities: { elicitation: {} } });
    client.setRequestHandler(ElicitRequestSchema, () => ({ action: "accept", content: { approve: true } }));
    const options = { fetch: balanced, requestInit: { headers: { "x-user": "bob" } } };
    await client.connect(new StreamableHTTPClientTransport(new URL(`${a.origin}/api/oriel/mcp/ops`), options));
    onTestFinished(() => client.close());

    const cancel = new AbortController();
    const cancelled = client.callTool({ name: "w__wait" }, undefined, cancel).catch(() => {});
    await eventually(() => expect(state.calls).toBe(1));
    cancel.abort();
    await cancelled;
    await eventually(() => expect(state.cancelled).toBe(1));
    state.open();
    expect(await client.callTool({ name: "w__wait" })).toMatchObject(text("done"));
  });
});
