import { describe, expect, onTestFinished, test, vi } from "vitest";
import { newSchema, POSTGRES, run } from "../../../../tests/postgres.ts";
import { openDatabase } from "./open-database.ts";

const migrations = { 1: { up: (db: any) => db.schema.createTable("a").addColumn("n", "bigint").execute() } };
const logger = { info() {}, warn() {}, error() {} };

async function start(...names: string[]) {
  const schema = await newSchema();
  const all = await Promise.all(
    names.map((name) => openDatabase<any>(schema.address(name), { name: "s", migrations, logger })),
  );
  onTestFinished(async () => {
    for (const database of all) await database.close();
    await schema.drop();
  });
  return { schema, all };
}

describe.skipIf(!POSTGRES)("on PostgreSQL", () => {
  test("messages of any size reach the other processes of that schema only, in order", async () => {
    const [[a, b], [stranger]] = (await Promise.all([start("a", "b"), start("a")])).map(({ all }) => all);
    const heard: unknown[][] = [[], [], []];
    for (const [index, { processes }] of [a, b, stranger].entries()) {
      processes.channel("news").listen((message) => heard[index].push(message));
    }
    const messages = ["same", "same", "🙂\0".repeat(20_000), "a".repeat(50_000), { n: 1 }];
    for (const message of messages) a.processes.channel("news").send(message);
    await vi.waitFor(() => expect(heard[1]).toEqual(messages), 10_000);
    expect([heard[0], heard[2]]).toEqual([[], []]);
  });

  test("four processes that start at once on an empty database migrate it once", async () => {
    const { all } = await start("a", "b", "c", "d");
    expect(await all[3].sql.selectFrom("s_migrations").select("name").execute()).toEqual([{ name: "1" }]);
  });

  test("a database from a newer release gains no table from a service that is new to it", async () => {
    const { schema, all } = await start("a");
    await all[0].sql.updateTable("oriel_format").set({ version: 99 }).execute();
    await expect(openDatabase(schema.address("b"), { name: "other", migrations: {} })).rejects.toThrow("format 99");
    const tables = all[0].sql.selectFrom("pg_tables").select("tablename").where("schemaname", "=", schema.name);
    expect(await tables.execute()).toHaveLength(3);
  });

  test("a database that is not UTF-8 is refused", async () => {
    const url = new URL(POSTGRES);
    const name = `latin_${process.pid}_${Date.now()}`;
    await run(`create database ${name} encoding 'LATIN1' locale 'C' locale_provider libc template template0`);
    onTestFinished(() => run(`drop database ${name} with (force)`));
    url.pathname = name;
    await expect(openDatabase(url.href, { name: "s", migrations })).rejects.toThrow("Its encoding is LATIN1");
  });

  test("a process is alive until it closes, and again after its connections were cut", async () => {
    const { schema, all } = await start("a", "b");
    const [a, b] = all;
    const gaps = all.map(({ processes }) => new Promise<void>((resolve) => processes.onGap(resolve)));
    await schema.cut("a");
    await Promise.all(gaps);
    expect(await b.processes.isAlive(a.processes.id)).toBe(true);
    await a.close();
    expect(await b.processes.isAlive(a.processes.id)).toBe(false);
  });

  test("when all are cut off, as by a restart, none takes another for dead before it can be back", async () => {
    const { schema, all } = await start("a", "b", "c");
    const [a, b, c] = all;
    await c.close();
    const back = new Promise<void>((resolve) => b.processes.onGap(resolve));
    await schema.cut("b");
    await back;
    await schema.cut("a");
    const answers = await Promise.all([a, c].map(({ processes }) => b.processes.isAlive(processes.id)));
    expect(answers).toEqual([true, false]);
  });
});
