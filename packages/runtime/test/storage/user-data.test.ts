import { existsSync, readFileSync } from "node:fs";
import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { expect, onTestFinished, test, vi } from "vitest";
import { ON_POSTGRES } from "../../../../tests/postgres.ts";
import { openBuiltIn } from "../support/built-in-app.ts";
import { rowCounts, rowsOf, tablesOf, withDatabase } from "../support/database.ts";
import { call, OUR_CHAT, startHost } from "../support/host.ts";
import { boardEntry, install } from "../support/installing.ts";
import { begin, comeBack, consent, oauthPartner, signIn } from "../support/oauth-partner.ts";
import { boardServer, serverWith, sessionPartner } from "../support/partners.ts";
import { gate, scratchFile } from "../support/serve.ts";
import { BOARD, connectClient, identify, recordsIn, startCanvas, startNotes } from "../support/whole-product.ts";
import { startWorkspaceHost } from "../support/workspace-host.ts";

const ZED = "z_d";
const MARKER = "marked-by-zed";

/** Every table, with the type of its records in an export. A new table needs a line in one of these three. */
const EXPORTED = {
  oriel_threads: "thread",
  oriel_messages: "message",
  oriel_views: "view",
  oriel_view_calls: "view-call",
  oriel_attachments: "attachment",
  oriel_approvals: "approval",
  oriel_sign_ins: "sign-in",
  oriel_workspaces: "membership",
  oriel_members: "membership",
  oriel_invitations: "invitation",
  oriel_shared_sign_ins: "shared-sign-in",
  oriel_installs: "install",
  oriel_reviews: "review",
  oriel_entry_points: "entry-points",
  oriel_files: "file",
  oriel_file_pieces: "file-piece",
  oriel_schedules: "task",
  oriel_schedule_runs: "task-run",
  oriel_oauth_connections: "client",
  oriel_app_state: "state",
  oriel_dashboards: "dashboard",
  oriel_dashboard_revisions: "revision",
  oriel_canvas_answers: "answer",
  oriel_canvas_pages: "answer-page",
};
/** Secrets and work under way, which are erased and not exported. */
const ERASED = ["oriel_oauth_records", "oriel_sign_in_records", "oriel_partner_sessions", "oriel_lifecycle_intents"];
/** These name no user. */
const IMPERSONAL = /migration|^oriel_(format|key|app_proofs|gateway_tickets|canvas_tickets|canvas_datasets)$/;

/** Each cell as text, with bytes decoded. */
const cellsOf = (database: string) =>
  Object.entries(rowsOf(database)).flatMap(([table, rows]) =>
    rows.flatMap((row: any) =>
      Object.entries(row).map(([column, value]: [string, any]) => {
        const bytes = ON_POSTGRES && column === "bytes" ? Buffer.from(value.slice(2), "hex") : value;
        return { table, column, text: String(column === "bytes" ? Buffer.from(bytes) : value) };
      }),
    ),
  );

test("an export has all of a user and no secret, and after erasing no table has anything of them", async () => {
  const database = scratchFile("oriel.db");
  const ttl = { AccessToken: 600, Grant: 600, RefreshToken: 600, Interaction: 600, Session: 600 };
  const [crm, counter] = [await oauthPartner({ listsForAnybody: true, issuer: { ttl } }), await sessionPartner()];
  const host = await startWorkspaceHost({
    database,
    identify,
    servers: {
      crm: { url: crm.url, title: "CRM" },
      counter: { url: counter.url },
      board: { server: () => boardServer(), approval: { wipe: "ask" } },
    },
    workspaces: { catalogue: [boardEntry("kanban"), boardEntry("later")] },
  });
  const [canvas, notes] = [await startCanvas({ database }), await startNotes({ database })];
  const services = [host.oriel, canvas, notes];
  const ops = await host.createWorkspace("Ops", { members: [] });
  await ops.request(`/members/${ZED}`, { method: "PUT", body: { role: "admin" } });

  async function fill(user: string, words: string) {
    const own = host.at("personal");
    for (const [name, place] of Object.entries({ plain: host, own })) {
      const chat = place.client(`${name}-${user}`, user, OUR_CHAT);
      const file: any = await (await place.upload("a.txt", "text/plain", words, chat.threadId, user)).json();
      await chat.sayWithFiles(words, [file]);
    }
    await own.request("/files?name=a.txt", { user, body: words, headers: { "content-type": "text/plain" } });
    await notes.as({ id: user }).write({ text: words });
    const { dashboardId } = await canvas.as({ id: user }).canvas_create({ title: words, ...BOARD } as any);
    return dashboardId;
  }
  // Ids that a pattern, a prefix, a suffix or a change of case would take for Zed's.
  const others = ["zed", "z_d2", "oz_d", "Z_D"];
  for (const user of others) await fill(user, "another's words");
  const exportOf = async (user: string) =>
    (await Promise.all(services.map((service) => recordsIn(service.exportUser(user))))).flatMap((all) => all.slice(1));
  const before = await Promise.all(others.map(exportOf));

  const dashboardId = await fill(ZED, MARKER);
  const asZed = { user: ZED };
  const chat = ops.client("shared", ZED, OUR_CHAT);
  await chat.say(JSON.stringify([{ tool: "board__show", args: { MARKER } }, { tool: "counter__count" }]));
  await chat.say(call("board__wipe"));
  await chat.answer("always");
  await chat.say(call("crm__whoami"));
  await signIn(ops, ZED);
  await ops.request("/apps/crm/shared-sign-in", { ...asZed, method: "PUT" });
  const unfinished = await begin(host, ZED);
  await ops.request("/invitations", { ...asZed, body: { role: "member" } });
  await ops.request("/files?name=b.txt", { ...asZed, body: MARKER, headers: { "content-type": "text/plain" } });
  await install({ ...ops, json: (path, options) => ops.json(path, { ...options, ...asZed }) }, { serverId: "kanban" });
  await ops.json("/reviews", { ...asZed, body: { serverId: "later" } });
  const schedules = await openBuiltIn(ops, "schedules", ZED);
  const task = await schedules("create_own_task", { name: MARKER, prompt: MARKER, cron: "0 9 1 1 *", timeZone: "UTC" });
  await schedules("run_task", { id: task.id });
  await vi.waitFor(
    async () => expect((await schedules("get_task", { id: task.id })).runs[0].status).toBe("done"),
    10_000,
  );
  // An event that a server which is down has not taken yet.
  const [{ id: opsId }]: any[] = rowsOf(database).oriel_workspaces.filter(({ slug }: any) => slug === "ops");
  withDatabase(database, (outside) =>
    outside.exec(`
      insert into oriel_lifecycle_intents (id, workspace_id, server_id, position, event, owner_id, sealed_subject, attempts, is_settled, created_at, due_at, leased_until)
      values ('owed', '${opsId}', 'gone', 1, 'removing', '\u001f${opsId}\u001f${ZED}', 'sealed', 1, 0, 0, ${Date.now() + 3_600_000}, 0)`),
  );
  const clients = [
    await connectClient(host.oriel, ZED, "http://localhost/api/oriel/mcp/ops"),
    await connectClient(canvas, ZED, "http://localhost/api/canvas/mcp"),
    await connectClient(notes, ZED, "http://localhost/api/notes/mcp"),
  ];
  const [near, far] = InMemoryTransport.createLinkedPair();
  await canvas.mcpServer({ user: { id: ZED } }).connect(far);
  const viewer = new Client({ name: "test", version: "1" });
  await viewer.connect(near);
  onTestFinished(() => viewer.close());
  await viewer.callTool({ name: "canvas_query_data", arguments: { dashboardId } });

  const personal = [...Object.keys(EXPORTED), ...ERASED].sort();
  expect(
    tablesOf(database)
      .filter((table) => !IMPERSONAL.test(table))
      .sort(),
  ).toEqual(personal);
  const filled = rowCounts(database);
  const [head, ...rest] = await recordsIn(host.oriel.exportUser(ZED));
  expect(head).toEqual({ type: "export", format: 1, service: "oriel", userId: ZED, at: expect.any(String) });
  expect(rest.at(-1)).toEqual({ type: "end", records: rest.length - 1 });
  const exported = await exportOf(ZED);
  expect(new Set(exported.map(({ type }) => type))).toEqual(new Set([...Object.values(EXPORTED), "end"]));
  const base64 = Buffer.from(MARKER).toString("base64");
  expect(exported).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ type: "thread", id: "shared", workspaceId: opsId }),
      expect.objectContaining({ threadId: `plain-${ZED}`, message: expect.objectContaining({ content: MARKER }) }),
      expect.objectContaining({ type: "attachment", name: "a.txt", bytes: base64 }),
      expect.objectContaining({ type: "file-piece", bytes: base64 }),
      { type: "state", name: "note", value: MARKER },
    ]),
  );
  const hidden = cellsOf(database).filter(
    ({ column, text }) => /sealed|digest|snapshot/.test(column) && text.length > 10,
  );
  const secrets = [...crm.issuer.secrets, ...counter.sessions.keys(), ...clients.map(({ token }) => token)];
  const written = JSON.stringify(exported);
  expect([...secrets, ...hidden.map(({ text }) => text), "another's"].filter((text) => written.includes(text))).toEqual(
    [],
  );
  const sessions = counter.sessions.size;

  for (const service of [...services, ...services]) await service.eraseUser(ZED);

  const namesZed = ({ text }) => text.includes(MARKER) || /(?<!o)z_d(?!2)/.test(text);
  expect(cellsOf(database).filter(namesZed)).toEqual([]);
  const left = rowCounts(database);
  expect(personal.filter((table) => (left[table] ?? 0) >= (filled[table] ?? 0))).toEqual(["oriel_installs"]);
  for (const file of ON_POSTGRES ? [] : [database, `${database}-wal`].filter(existsSync)) {
    expect(readFileSync(file).includes(MARKER), file).toBe(false);
  }
  expect(await Promise.all(others.map(exportOf))).toEqual(before);
  expect((await exportOf(ZED)).map(({ records }) => records)).toEqual([0, 0, 0]);
  expect(await Promise.all(clients.map(({ isAdmitted }) => isAdmitted()))).toEqual([false, false, false]);
  expect(await crm.issuer.provider.AccessToken.find(crm.issuer.accessTokens.at(-1)!)).toBeUndefined();
  expect(counter.sessions.size).toBeLessThan(sessions);
  const late = await comeBack(host, await consent(unfinished.url, "zed@crm"), { cookie: unfinished.cookie });
  expect(late.page).not.toContain("Connected");
  expect((await ops.json("/apps")).map(({ serverId }) => serverId)).toContain("kanban");
}, 60_000);

test("in every tenant, a last admin's workspace passes to its oldest member, and one with nobody left goes", async () => {
  const database = scratchFile("oriel.db");
  const host = await startWorkspaceHost({
    database,
    identify: ({ headers }) => ({ id: headers.get("x-user")!, tenant: headers.get("x-tenant") ?? "one" }),
    workspaces: { tenantOf: ({ tenant }: any) => tenant },
  });
  const ops = await host.createWorkspace("Ops", { members: ["bob", "cat"] });
  await host.createWorkspace("Alone", { members: [] });
  await host.at("personal").client("t1", "ann", { "x-tenant": "two" }).say("Mine");
  await ops.client("t2", "cat").say("Hello");

  await host.oriel.eraseUser("ann");

  const { oriel_workspaces, oriel_members, oriel_threads }: any = rowsOf(database);
  expect(oriel_workspaces.map(({ slug }) => slug)).toEqual(["ops"]);
  expect(oriel_members.map(({ user_id, role }) => `${user_id} ${role}`).sort()).toEqual(["bob admin", "cat member"]);
  expect(oriel_threads.map(({ id }) => id)).toEqual(["t2"]);
  expect((await ops.reopen("t2", "cat")).reply).toBe("You said: Hello");
});

test("a workspace's last member is erased without what former members left in it", async () => {
  const database = scratchFile("oriel.db");
  const host = await startWorkspaceHost({ database });
  const ops = await host.createWorkspace("Ops", { members: ["bob", "cat", "dan"] });
  await ops.client("t1", "bob").say("Mine");
  await ops.request("/files?name=a.txt", { user: "cat", body: "Mine", headers: { "content-type": "text/plain" } });
  for (const user of ["bob", "cat", "dan"]) await ops.request(`/members/${user}`, { method: "DELETE" });
  const typesOf = async (user: string) => (await recordsIn(host.oriel.exportUser(user))).map(({ type }) => type);

  await host.oriel.eraseUser("ann");
  expect(await typesOf("bob")).toContain("thread");
  await host.oriel.eraseUser("bob");
  expect(await typesOf("cat")).toContain("file");
  await host.oriel.eraseUser("cat");
  expect(rowCounts(database)).toEqual({});
});

test("erasing stops a running turn, and one that failed halfway is finished by the next", async () => {
  const database = scratchFile("oriel.db");
  const called = gate();
  const hang = () => new Promise(() => called.open());
  const host = await startHost({ database, servers: { slow: { server: () => serverWith({ hang }) } } });
  await host.upload("a.txt", "text/plain", "Mine");
  const turn = host.client().say(call("slow__hang"));
  await called.opened;
  const rename = (from: string, to: string) =>
    withDatabase(database, (outside) => outside.exec(`alter table oriel_attachments rename ${from} to ${to}`));

  rename("id", "lost");
  await expect(host.oriel.eraseUser("ann")).rejects.toThrow();
  await turn;
  expect(rowCounts(database)).toEqual({ oriel_attachments: 1 });
  rename("lost", "id");
  await host.oriel.eraseUser("ann");
  expect(rowCounts(database)).toEqual({});
  await expect(host.oriel.eraseUser({ id: "ann" } as any)).rejects.toThrow("Give the user's `id`");
});
