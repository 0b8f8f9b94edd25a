import { describe, expect, onTestFinished, test, vi } from "vitest";
import { newSchema, POSTGRES } from "../../../../tests/postgres.ts";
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
});

test("the address of a database that cannot be reached is named without its password", async () => {
  const opening = openDatabase("postgres://me:p@ss@127.0.0.1:1/db?password=other", { name: "s", migrations });
  await expect(opening).rejects.toThrow(
    "Cannot open the `database` at postgres://127.0.0.1:1/db. connect ECONNREFUSED",
  );
});
