import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import { sql } from "kysely";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { newSchema, POSTGRES } from "../../../../tests/postgres.ts";
import { lock } from "./lock.ts";
import { openDatabase } from "./open-database.ts";

const migrations = { 1: { up: (db: any) => db.schema.createTable("a").addColumn("n", "integer").execute() } };
const UNAVAILABLE = { code: "database_unavailable", status: 503 };

/** A database behind a network that the test can break. */
async function start(timeoutMs = 15_000) {
  const schema = await newSchema();
  const url = new URL(schema.address());
  const target = { host: url.hostname, port: Number(url.port || 5432) };
  const sockets = new Set<Socket>();
  let state = "up";
  const proxy = createServer({ allowHalfOpen: true }, (near) => {
    if (state === "down") return near.destroy();
    const far = connect(target);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from.setNoDelay());
      from.on("error", () => {}).on("data", (data) => state === "silent" || to.write(data));
      from.on("end", () => state === "silent" || to.end());
    }
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  function turn(next: "up" | "down" | "silent") {
    state = next;
    if (next !== "silent") for (const socket of sockets) socket.destroy();
  }
  url.host = `127.0.0.1:${(proxy.address() as any).port}`;
  const logger = { info() {}, warn() {}, error: vi.fn() };
  const open = (address: string) => openDatabase<any>(address, { name: "s", migrations, logger });
  const direct = await open(schema.address("direct"));
  const database = await open(`${url.href}&timeout_ms=${timeoutMs}`);
  onTestFinished(async () => {
    await Promise.all([database.close(), direct.close()]);
    turn("down");
    proxy.close();
    await schema.drop();
  });
  const write = () => database.sql.transaction().execute((it) => it.insertInto("a").values({ n: 1 }).execute());
  return { schema, database, direct, turn, write, logger, password: url.password };
}

describe.skipIf(!POSTGRES)("a database that", () => {
  test.each(["down", "silent"] as const)(
    "is %s fails every request, is logged once, and is used again",
    async (state) => {
      const { turn, write, logger, password } = await start(state === "silent" ? 1500 : undefined);
      logger.error.mockClear();
      turn(state);
      const failures = await Promise.all(Array.from({ length: 25 }, () => write().catch((error) => error)));
      expect(failures).toMatchObject(failures.map(() => UNAVAILABLE));
      expect(logger.error.mock.calls).toEqual([[expect.stringContaining("is unavailable. ")]]);
      expect(logger.error.mock.calls[0][0]).not.toContain(`${password}@`);
      turn("up");
      await vi.waitFor(write, 10_000);
    },
  );

  test("is silent does not hold up closing", async () => {
    const { turn, database } = await start();
    turn("silent");
    await expect(database.close()).resolves.toBeUndefined();
  });

  test("has dropped an idle connection fails no request", async () => {
    const { direct, schema } = await start();
    const address = new URL(schema.address("direct"));
    const cut = sql`select pg_terminate_backend(pid) from pg_stat_activity
      where application_name = ${address.searchParams.get("application_name")} and pid != pg_backend_pid()`;
    const read = () => direct.sql.selectFrom("a").selectAll().execute();
    await Promise.all([read(), read(), read(), read()]);
    await cut.execute(direct.sql);
    expect(await Promise.all([read(), read(), read(), read()])).toEqual([[], [], [], []]);
  });

  test.each([
    ["full", "disk_full"],
    ["read-only", "read_only_sql_transaction"],
  ])("is %s says so, and still serves reads", async (word, condition) => {
    const { direct } = await start();
    const failure = sql.raw(`do 'begin raise ${condition}; end'`).execute(direct.sql);
    await expect(failure).rejects.toMatchObject({ ...UNAVAILABLE, message: expect.stringContaining(`is ${word}.`) });
    expect(await direct.sql.selectFrom("a").selectAll().execute()).toEqual([]);
  });

  test("hears no more from a process frees that one's locks", async () => {
    const { database, direct } = await start(1500);
    const frozen = database.sql.transaction().execute(async (transaction) => {
      await lock(transaction, "key");
      await direct.sql.transaction().execute((other) => lock(other, "key"));
    });
    await expect(frozen).rejects.toMatchObject(UNAVAILABLE);
  });
});
