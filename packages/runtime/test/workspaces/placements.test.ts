import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ResourceTemplate } from "@modelcontextprotocol/server";
import { openDatabase } from "@oriel/app-kit/internal/database";
import { expect, onTestFinished, test } from "vitest";
import { migrations, type Tables } from "../../src/storage/tables.ts";
import { ViewStore } from "../../src/views/view-store.ts";
import { boardEntry, inSidebar, install, refusal, routesIn } from "../support/installing.ts";
import { APP_URI, boardServer, boardWith, modernPartner } from "../support/partners.ts";
import { gate, scratchFile } from "../support/serve.ts";
import { startWorkspaceHost } from "../support/workspace-host.ts";

const preinstalled = true;
const GLOBAL = { entrypoints: [{ type: "global" }] };

test("a folder of JSON and YAML is read, and what is bad in it is dropped alone and logged", async () => {
  const { url } = await modernPartner();
  const yaml = scratchFile("a.yaml");
  writeFileSync(
    yaml,
    `servers:
  - name: com.example/tasks
    title: Tasks
    icons: [{ src: "javascript:alert(1)" }, { src: "https://example.com/t.png" }]
    remotes: [{ type: streamable-http, url: "${url}" }]
    _meta:
      ai.nimblebrain/host:
        host_version: "1.1"
        placements:
          - { slot: sidebar.apps, resourceUri: "${APP_URI}", label: Board, route: /Tasks//all/ }
          - { slot: toolbar, resourceUri: "ui://x" }
          - { slot: main, resourceUri: "ui://x" }
          - { slot: main, resourceUri: "ui://x/../y", route: y }
          - { slot: main, resourceUri: "ui://x", route: ../admin }
          - { slot: settings, resourceUri: "ui://late" }
          - { slot: settings, resourceUri: "ui://settings", priority: 1, route: ignored }
          - { slot: sidebar, resourceUri: "ui://own", route: own }
          - { slot: sidebar.bottom, resourceUri: "ui://help", route: help, icon: CircleHelp, size: full }
  - { name: future, remotes: [{ type: sse, url: "${url}" }], _meta: { ai.nimblebrain/host: { hostVersion: 2 } } }
  - { name: packaged, packages: [{ registryType: npm, identifier: x }] }
  - { name: process, oriel: { command: node } }
  - 7`,
  );
  const folder = dirname(yaml);
  const remotes = [{ type: "streamable-http", url }];
  writeFileSync(join(folder, "b.json"), JSON.stringify({ name: "org.other/tasks", remotes }, null, "\t"));
  writeFileSync(join(folder, "c.json"), '{ "name": ');
  const host = await startWorkspaceHost({ workspaces: { catalogue: folder } });
  const space = host.at("personal");

  expect(await space.json("/catalogue")).toEqual([
    { serverId: "tasks", title: "Tasks", iconUrl: "https://example.com/t.png", isInstalled: false },
  ]);
  const { app } = await install(space, { serverId: "tasks" });
  expect(app.placements).toEqual([
    { slot: "settings", label: "Tasks", target: { resourceUri: "ui://settings" } },
    { slot: "sidebar", label: "Board", route: "Tasks/all", target: { resourceUri: APP_URI } },
    { slot: "drawer", label: "help", route: "help", icon: "circle-help", target: { resourceUri: "ui://help" } },
    { slot: "page", label: "own", route: "own", target: { resourceUri: "ui://own" } },
  ]);
  const log = host.logs.join("\n");
  for (const field of ["[1].slot", "[2].route", "[3].resourceUri", "[4].route", "[5].slot"]) {
    expect(log).toContain(`"com.example/tasks" has a field that is not used. placements${field}`);
  }
  expect(log).toContain('"future" is left out. hostVersion');
  expect(log).toContain('"packaged" is left out. remotes');
  expect(log).toContain('"process" is left out. oriel.command');
  expect(log).toContain('"org.other/tasks" is left out. oriel.id: "com.example/tasks" already has');
  expect(log).toContain("number 5 is left out");
  expect(log).toContain("c.json is left out");
  await expect(startWorkspaceHost({ workspaces: { catalogue: join(folder, "none") } })).rejects.toThrow(/none cannot/);
});

test("the app that was installed first keeps a route across a restart, until it is removed", async () => {
  const catalogue = [
    boardEntry("a", { placements: [inSidebar("%54asks/"), inSidebar("a", { priority: 5 })] }),
    boardEntry("z", { placements: [inSidebar("tasks")] }),
  ];
  const options = { database: scratchFile("oriel.db"), workspaces: { catalogue } };
  const first = await startWorkspaceHost(options);
  for (const serverId of ["z", "a", "z"]) await install(first.at("personal"), { serverId });
  await first.oriel.close();

  const host = await startWorkspaceHost(options);
  const space = host.at("personal");
  expect(await routesIn(space)).toEqual(["a a", "z tasks"]);
  expect(await routesIn(space, "bob")).toEqual([]);
  await space.request("/apps");
  expect(host.logs.filter((line) => line.includes('"a" is left out. route: "Tasks" is held by "z"'))).toHaveLength(1);
  await space.request("/apps/z", { method: "DELETE" });
  expect(await routesIn(space)).toEqual(["a a Tasks"]);
});

test("loading a shell with 200 apps contacts none, and opening one contacts that one and calls no tool", async () => {
  const made: string[] = [];
  const calls: string[] = [];
  const catalogue = Array.from({ length: 200 }, (_, at) => {
    const server = () => made.push(`app${at}`) && boardServer(`app${at}`, calls);
    return boardEntry(`app${at}`, {}, { preinstalled, server });
  });
  const host = await startWorkspaceHost({ workspaces: { catalogue } });
  const space = host.at("personal");
  expect(await routesIn(space)).toHaveLength(200);
  expect([await space.json("/entry-points"), await space.json("/servers?tools=none")]).toEqual([[], []]);
  expect(made).toEqual([]);

  const body = { serverId: "app7", resourceUri: APP_URI };
  const { viewId } = await space.json("/views", { body });
  const document = await space.json(`/views/${viewId}`);
  expect(document.resource.html).toBe("<p>app7</p>");
  expect(document).not.toHaveProperty("tool");
  expect(await space.json("/servers?tools=none")).toMatchObject([{ serverId: "app7", status: "ready" }]);
  expect([made, calls]).toEqual([["app7"], []]);
  expect((await space.fromApp(viewId, "tools/call", { name: "move" })).result.content[0].text).toBe("app7 moved");
});

test("only a placed resource gets a view, and each member has their own state in it", async () => {
  const host = await startWorkspaceHost({ workspaces: { catalogue: boardEntry("board", {}, { preinstalled }) } });
  const ops = await host.createWorkspace();
  const body = { serverId: "board", resourceUri: APP_URI };
  const stateOf = async (space: ReturnType<typeof host.at>, user: string) =>
    (await space.json(`/views/${(await space.json("/views", { user, body })).viewId}`, { user })).state;

  const { viewId } = await ops.json("/views", { body });
  await ops.request(`/views/${viewId}/state`, { method: "PUT", body: { state: { tab: 2 } } });
  expect(await stateOf(ops, "ann")).toEqual({ tab: 2 });
  expect([await stateOf(ops, "bob"), await stateOf(host.at("personal"), "ann")]).toEqual([null, null]);

  const other = { ...body, resourceUri: "ui://board/secret" };
  expect(await refusal(ops.request("/views", { body: other }))).toBe("404 placement_not_found");
  expect(await refusal(host.request("/views", { body }))).toBe("404 placement_not_found");
  expect(await refusal(ops.request("/apps/board", { method: "DELETE" }))).toBe("409 app_not_removable");
});

test("a placement's view outlasts any number of other views", async () => {
  const database = await openDatabase<Tables>(":memory:", { name: "oriel_runtime", migrations });
  onTestFinished(() => database.close());
  const store = new ViewStore(database.sql);
  const view = { ownerId: "ann", threadId: null, serverId: "board", serverTitle: "Board", resourceUri: APP_URI };
  const tool = { name: "show", inputSchema: { type: "object" as const } };
  await store.place({ ...view, id: "placed" });
  for (let n = 0; n <= 200; n++) await store.record({ ...view, id: `v${n}` }, { toolCallId: "c", tool });
  expect(await database.sql.selectFrom("oriel_views").select("id").execute()).toHaveLength(201);
  expect(await store.find("placed")).toBeDefined();
});

test("an entry with a built-in app's id takes its place", async () => {
  const host = await startWorkspaceHost({
    workspaces: { catalogue: boardEntry("files", { placements: [inSidebar("drive", { slot: "sidebar" })] }) },
  });
  const files = (await host.at("personal").json("/apps")).filter(({ serverId }: any) => serverId === "files");
  expect(files).toMatchObject([{ source: "built-in", placements: [{ slot: "sidebar", route: "drive" }] }]);
});

test("a global entry point gets a place once its server answers, and has it at once after a restart", async () => {
  let answers = gate();
  const server = () => answers.opened.then(() => boardWith({ home: [GLOBAL] }));
  const options = { database: scratchFile("oriel.db"), servers: { seats: { server } } };
  const first = await startWorkspaceHost(options);
  const events = await first.at("personal").pageEvents();
  expect(await routesIn(first.at("personal"))).toEqual(["seats"]);
  answers.open();
  await expect.poll(() => events).toContainEqual({ type: "apps-changed" });
  expect(await routesIn(first.at("personal"))).toEqual(["seats seats/home"]);
  await first.oriel.close();

  answers = gate();
  expect(await routesIn((await startWorkspaceHost(options)).at("personal"))).toEqual(["seats seats/home"]);
});

test("an address is located by a placement or by one app's template", async () => {
  const withTemplates = (templates: Record<string, Record<string, unknown>>) => () => {
    const server = boardServer();
    for (const [uri, _meta] of Object.entries(templates)) {
      server.registerResource(uri, new ResourceTemplate(uri, { list: undefined }), { _meta }, () => ({ contents: [] }));
    }
    return server;
  };
  const detail = { slot: "main", resourceUri: "ui://detail", route: "detail" };
  const link = { "ai.nimblebrain/view": "ui://detail", "ai.nimblebrain/link": true };
  const tasks = withTemplates({ "task://{id}": link, "both://{id}": {} });
  const greedy = withTemplates({ "{+all}": {}, "both://{id}": {}, "artifact://{id}": {} });
  const catalogue = [
    boardEntry("tasks", { placements: [inSidebar("all"), detail] }, { preinstalled, server: tasks }),
    boardEntry("greedy", {}, { preinstalled, server: greedy }),
  ];
  const space = (await startWorkspaceHost({ workspaces: { catalogue } })).at("personal");
  const locate = (uri: string) => space.json(`/locate?uri=${uri}`);

  expect(await locate("task://7")).toEqual({
    serverId: "tasks",
    route: "detail",
    target: "task://7",
    isLinkable: true,
  });
  expect(await locate("ui://detail")).toEqual({ serverId: "tasks", route: "detail" });
  expect(await locate(`${APP_URI}&from=greedy`)).toEqual({ serverId: "greedy", route: "greedy" });
  for (const uri of [APP_URI, "both://1"]) {
    expect(await refusal(space.request(`/locate?uri=${uri}`))).toBe("409 uri_ambiguous");
  }
  for (const uri of ["task://7/8", "artifact://1"]) {
    expect(await refusal(space.request(`/locate?uri=${uri}`))).toBe("404 uri_not_found");
  }
});
