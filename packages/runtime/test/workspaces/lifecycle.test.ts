import { McpServer } from "@modelcontextprotocol/server";
import { afterEach, expect, test, vi } from "vitest";
import { copyDatabase, rowCounts, withDatabase } from "../support/database.ts";
import { call } from "../support/host.ts";
import { oauthPartner, signIn } from "../support/oauth-partner.ts";
import { modernPartner, text } from "../support/partners.ts";
import { gate, scratchFile } from "../support/serve.ts";
import {
  entry,
  HANDLERS,
  handler,
  install,
  LIFECYCLE,
  NO_BUILT_INS,
  signallingServer,
  tool,
} from "../support/signalling-server.ts";
import { startWorkspaceHost } from "../support/workspace-host.ts";

afterEach(() => void vi.useRealTimers());

const until = (check: () => unknown) => vi.waitFor(check, { timeout: 10_000, interval: 5 });
const PAGE = "ui://tasks/main";
const FAILURE = { ...text("no"), isError: true };
const encryptionKey = Buffer.alloc(32, 7).toString("base64");

async function setUp({ declared = {}, ...given }: any = {}) {
  const calls: string[] = [];
  const contexts: any[] = [];
  const state: { answer?: (name: string) => unknown } = {};
  const behaviour = {
    tools: [...HANDLERS, tool("ping", { annotations: { readOnlyHint: true } })],
    call(name: string, args: any, context: unknown) {
      calls.push([name, ...Object.values(args)].join(" "));
      contexts.push(context);
      return state.answer?.(name);
    },
    ...given,
  };
  const partner = await modernPartner(() => signallingServer(behaviour));
  const file = scratchFile("oriel.db");
  const audits: any[] = [];
  async function open(database = file) {
    const workspaces = { ...NO_BUILT_INS, catalogue: entry("tasks", partner.url, declared) as any };
    const host = await startWorkspaceHost({ database, encryptionKey, workspaces, audit: (it) => audits.push(it) });
    return { ...host, ops: host.at("ops") };
  }
  const host = await open();
  await host.createWorkspace();
  const owed = (database = file) => rowCounts(database).oriel_lifecycle_intents ?? 0;
  const heard = (...expected: string[]) => until(() => expect(calls).toEqual(expected));
  return { host, ops: host.ops, open, file, owed, heard, calls, contexts, audits, state, partner, behaviour };
}

const remove = (workspace: any, path = "/apps/tasks") => workspace.request(path, { method: "DELETE" });

test("a server hears of its install, of each new process and of its removal, and only from the host", async () => {
  const declared = { placements: [{ slot: "sidebar.apps", resourceUri: PAGE, route: "tasks" }] };
  const { host, ops, open, owed, heard, calls, contexts, audits } = await setUp({ declared });
  const { review, message } = await install(ops, "tasks");
  expect(review.tools.map(({ name }: any) => name)).toEqual(["ping"]);
  expect(message).toBe("hello done");
  await install(ops, "tasks");

  const chat = ops.client("t1", "bob");
  await chat.say(call("tasks__ping", "tasks__goodbye"));
  const { viewId } = await ops.json("/views", { body: { serverId: "tasks", resourceUri: PAGE } });
  expect((await ops.fromApp(viewId, "tools/call", { name: "goodbye" })).error.message).toContain("host_only_tool");
  expect((await ops.fromApp(viewId, "tools/list")).result.tools).toHaveLength(1);
  expect(calls).toEqual(["hello install", "ping"]);
  const { workspaceId } = contexts[0];
  // It is not trusted, so it learns nothing of the member.
  expect(contexts).toEqual(
    ["host", "person"].map((principal) => ({ principal, workspaceId, now: expect.any(String) })),
  );
  await host.oriel.close();

  const next = await open();
  await Promise.all([next.ops.json("/facets"), next.ops.json("/servers", { user: "bob" })]);
  await heard("hello install", "ping", "hello resume");
  await next.ops.json("/facets");
  expect((await remove(next.ops)).status).toBe(204);
  expect(calls.slice(3)).toEqual(["goodbye"]);
  expect(contexts[3].workspaceId).toBe(workspaceId);
  expect(owed()).toBe(0);
  const byHost = audits.filter(({ caller }) => caller === "host");
  expect(byHost.map(({ tool, outcome }) => `${tool} ${outcome}`)).toEqual(["hello done", "hello done", "goodbye done"]);
});

test("events that closing cut off are delivered by the next process, in order", async () => {
  const { host, ops, open, owed, heard, state } = await setUp();
  const hang = (tool: string) => {
    state.answer = (name) => (name === tool ? gate().opened : undefined);
  };
  hang("hello");
  void install(ops, "tasks").catch(() => {});
  await heard("hello install");
  await host.oriel.close();

  hang("goodbye");
  const second = await open();
  await heard("hello install", "hello install");
  void remove(second.ops).catch(() => {});
  await heard("hello install", "hello install", "goodbye");
  void install(second.ops, "tasks").catch(() => {});
  await until(() => expect(owed()).toBe(2));
  await second.oriel.close();

  hang("nothing");
  await open();
  await heard("hello install", "hello install", "goodbye", "goodbye", "hello install");
  await until(() => expect(owed()).toBe(0));
});

test("after a crash, a deleted workspace's `removing` waits for the lease and is then sent by one process", async () => {
  const { host, ops, open, file, owed, heard, calls, state } = await setUp();
  await install(ops, "tasks");
  state.answer = () => gate().opened;
  void remove(ops, "").catch(() => {});
  await heard("hello install", "goodbye");
  // The file as a process that was killed at this moment would leave it.
  const crashed = scratchFile("crashed.db");
  copyDatabase(file, crashed);
  await host.oriel.close();

  state.answer = undefined;
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"], shouldAdvanceTime: true });
  const [{ ops: reopened }] = [await open(crashed), await open(crashed)];
  expect(await reopened.json("/apps")).toEqual([]);
  await vi.advanceTimersByTimeAsync(1000);
  expect(calls).toHaveLength(2);
  await vi.advanceTimersByTimeAsync(30_000);
  await until(() => expect(owed(crashed)).toBe(0));
  expect(calls).toEqual(["hello install", "goodbye", "goodbye"]);
});

test("a failure never fails an install, and is tried again after a pause or when the tools change", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"], shouldAdvanceTime: true });
  const { host, ops, owed, calls, state, partner, file } = await setUp();
  state.answer = () => FAILURE;
  expect(await install(ops, "tasks")).toMatchObject({ app: { serverId: "tasks" } });
  expect(host.logs.join()).toContain('"tasks" did not get `ready`, and it will be sent again');
  await vi.advanceTimersByTimeAsync(1000);
  await until(() => expect(calls.length).toBeGreaterThan(1));

  const change = (set: string) =>
    withDatabase(file, (it) => it.prepare(`update oriel_lifecycle_intents set ${set}`).run());
  await until(() => expect(change("due_at = 9e15 where leased_until = 0").changes).toBe(1));
  state.answer = (name) => (name === "goodbye" ? FAILURE : undefined);
  partner.notify.toolsChanged();
  await until(() => expect(owed()).toBe(0));

  await remove(ops);
  expect(owed()).toBe(1);
  expect((await install(ops, "tasks")).message).toBe("hello done");
  expect(calls.slice(-3)).toEqual(["goodbye", "goodbye", "hello install"]);

  await remove(ops);
  change("created_at = 0");
  await vi.advanceTimersByTimeAsync(1000);
  await until(() => expect(owed()).toBe(0));
  expect(host.logs.join()).toContain("did not get `removing`, and it is given up");
});

test("`ready` waits for a sign-in, and that sign-in outlasts the workspace until `removing` has arrived", async () => {
  const calls: string[] = [];
  const { url, issuer } = await oauthPartner({
    base() {
      const server = new McpServer(
        { name: "crm", version: "1" },
        { capabilities: { extensions: { [LIFECYCLE]: {} } } },
      );
      for (const event of ["ready", "removing"]) {
        const answer = () => (calls.push(event) === 2 ? FAILURE : text("ok"));
        server.registerTool(event, { _meta: { [LIFECYCLE]: { event } } }, answer);
      }
      return server;
    },
  });
  const database = scratchFile("oriel.db");
  const workspaces = { ...NO_BUILT_INS, catalogue: entry("crm", url) as any };
  const host = await startWorkspaceHost({ database, encryptionKey, workspaces });
  const ops = await host.createWorkspace();
  await install(ops, "crm");
  expect((await ops.json("/facets")).facets).toMatchObject([{ status: "signed-out", level: "critical" }]);
  await signIn(ops);
  await ops.json("/servers");
  await until(() => expect(rowCounts(database).oriel_lifecycle_intents).toBeUndefined());

  await remove(ops, "");
  await host.oriel.close();
  withDatabase(database, (it) => it.exec("update oriel_lifecycle_intents set due_at = 0"));
  expect(rowCounts(database)).toMatchObject({ oriel_sign_ins: 1, oriel_lifecycle_intents: 1 });
  await startWorkspaceHost({ database, encryptionKey, workspaces });
  await until(() => expect(rowCounts(database).oriel_lifecycle_intents).toBeUndefined());
  expect(calls).toEqual(["ready", "removing", "removing"]);
  expect(rowCounts(database).oriel_sign_ins).toBeUndefined();
  expect(await issuer.provider.RefreshToken.find(issuer.refreshTokens.at(-1)!)).toBeUndefined();
});

test("a bad handler is named in the review and never called, and the deprecated form works", async () => {
  const tools = [
    handler("a", "ready"),
    handler("b", "ready"),
    handler("c", "removing", { required: ["x"] }),
    handler("d", "x"),
  ];
  const { ops, calls, behaviour } = await setUp({ tools, declared: { lifecycle: { on_ready: "start" } } });
  const { review } = await install(ops, "tasks");
  const causes = ["a .*same `event`", "b .*same `event`", "c .*`required`", 'd .*"x"'];
  expect(review.warnings).toEqual(causes.map((cause) => expect.stringMatching(cause)));
  await remove(ops);
  expect(calls).toEqual([]);

  Object.assign(behaviour, { extensions: [], tools: [tool("start")] });
  expect(await install(ops, "tasks")).toMatchObject({ review: { tools: [] }, message: "start done" });
  expect(calls).toEqual(["start install"]);
});
