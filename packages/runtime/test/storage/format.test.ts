import { readFileSync, writeFileSync } from "node:fs";
import { openDatabase } from "@oriel/app-kit/internal/database";
import { expect, onTestFinished, test } from "vitest";
import { ON_POSTGRES } from "../../../../tests/postgres.ts";
import { FORMAT } from "../../../app-kit/src/database/format.ts";
import { counter } from "../../../app-kit/test/support.ts";
import { SALES_BOARD, startSales } from "../../../canvas/test/support/sales.ts";
import { Grants } from "../../src/sign-in/grants.ts";
import { Vault } from "../../src/sign-in/vault.ts";
import { migrations, type Tables } from "../../src/storage/tables.ts";
import { openBuiltIn } from "../support/built-in-app.ts";
import { dumpSchema, rowCounts, tablesOf, withDatabase } from "../support/database.ts";
import { call } from "../support/host.ts";
import { boardServer, PNG } from "../support/partners.ts";
import { scratchFile } from "../support/serve.ts";
import { startWorkspaceHost } from "../support/workspace-host.ts";

const ANN = { id: "ann" };
const CRM = { id: "crm", url: "https://crm.example/mcp" };
const TITLE = "Zürich 🙂";
const ODD = "a\0b\ud800";
const encryptionKey = "fixture".repeat(5);

const fixtureOf = (format: number) =>
  new URL(`../fixtures/format-${format}.${ON_POSTGRES ? "postgres" : "sqlite"}.sql`, import.meta.url);

/** Every service, on one database. */
async function openAll(database: string) {
  const host = await startWorkspaceHost({
    database,
    encryptionKey,
    servers: { board: { server: () => boardServer() } },
  });
  const sales = await startSales({ database });
  onTestFinished(sales.close);
  const { app } = await counter({ database });
  const { sql, close } = await openDatabase<Tables>(database, { name: "oriel_runtime", migrations });
  onTestFinished(close);
  const grants = new Grants(sql, new Vault({ database, encryptionKey, logger: console }));
  return { host, canvas: sales.canvas.as(ANN), counter: app.as(ANN), grants };
}

function dump(database: string): string {
  if (ON_POSTGRES) return dumpSchema(database);
  const column = (query: string) =>
    withDatabase(database, (it) => it.prepare(query).all()).map((row) => Object.values(row as object)[0]);
  const inserts = tablesOf(database).flatMap((table) => {
    const values = column(`select name from pragma_table_info('${table}')`).map((name) => `quote("${name}")`);
    return column(`select 'insert into ${table} values (' || ${values.join(" || ', ' || ")} || ')' from ${table}`);
  });
  const schema = column("select sql from sqlite_master where sql is not null");
  return `${["pragma foreign_keys = off", "begin", ...schema, ...inserts, "commit"].join(";\n")};\n`;
}

const migrationsIn = (database: string) =>
  tablesOf(database)
    .filter((table) => table.endsWith("_migrations"))
    .flatMap((table) =>
      withDatabase(database, (it) => it.prepare(`select '${table}' as service, name from ${table}`).all()),
    )
    .map((row) => Object.values(row as object).join(" "))
    .sort();

test.runIf(process.env.ORIEL_WRITE_FIXTURE)("writes the fixture of this format", async () => {
  const database = scratchFile("oriel.db");
  const { host, canvas, counter, grants } = await openAll(database);
  const chat = host.client();
  await chat.sayWithFiles(TITLE, [await (await host.upload("a.png", "image/png", PNG)).json()]);
  await chat.say(call("board__show"));
  await host.request(`/views/${chat.activities("mcp-apps")[0].id}/state`, { method: "PUT", body: { state: { ODD } } });
  const ops = await host.createWorkspace();
  await ops.request("/files?name=notes.txt", { body: TITLE });
  const task = { name: "Briefing", prompt: TITLE, cron: "0 9 1 1 *", timeZone: "UTC" };
  const schedules = await openBuiltIn(ops, "schedules");
  await schedules("change_own_task", { id: (await schedules("create_own_task", task)).id, isPaused: true });
  await canvas.canvas_create(SALES_BOARD);
  await counter.add({ by: 7 });
  await grants.add(ODD, CRM, { accessToken: "token" } as any);
  await host.oriel.close();
  writeFileSync(
    fixtureOf(FORMAT),
    `-- Written by format.test.ts. Never change it after its release.\n${dump(database)}`,
  );
});

test.each(Array.from({ length: FORMAT }, (_, index) => index + 1))("data of format %i opens whole", async (format) => {
  const database = scratchFile("oriel.db");
  withDatabase(database, (it) => it.exec(readFileSync(fixtureOf(format), "utf8")));
  const before = { rows: rowCounts(database), migrations: migrationsIn(database) };
  const { host, canvas, counter, grants } = await openAll(database);
  if (format === FORMAT) {
    expect(migrationsIn(database), "A new migration needs a fixture: see docs/testing.md").toEqual(before.migrations);
  }
  expect(rowCounts(database)).toMatchObject(before.rows);

  expect((await host.json("/threads?search=zurich")).threads).toMatchObject([{ id: "t1", title: TITLE }]);
  const chat = await host.reopen();
  expect(chat.results).toEqual(["3 cards"]);
  const [file] = (chat.messages[0] as any).metadata.orielAttachments;
  expect(Buffer.from(await (await host.request(`/threads/t1/attachments/${file.id}`)).arrayBuffer())).toEqual(PNG);
  expect(await host.json(`/views/${chat.activities("mcp-apps")[0].id}`)).toMatchObject({ state: { ODD } });
  await chat.say("more");
  expect(chat.reply).toBe("You said: more");

  const ops = host.at("ops");
  const { files } = await (await openBuiltIn(ops, "files", "bob"))("list_files");
  expect(await (await ops.request(`/files/${files[0].id}`, { user: "bob" })).text()).toBe(TITLE);
  const { tasks } = await (await openBuiltIn(ops, "schedules"))("list_tasks");
  expect(tasks).toMatchObject([{ name: "Briefing", state: "paused" }]);
  const [{ id: dashboardId }] = (await canvas.canvas_list({})).dashboards;
  expect((await canvas.canvas_get({ dashboardId })).dashboard).toMatchObject(SALES_BOARD);
  expect(await counter.read({})).toEqual({ total: 7 });
  expect(await grants.find(ODD, CRM)).toMatchObject({ accessToken: "token" });
});
