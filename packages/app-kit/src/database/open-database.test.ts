import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inspect } from "node:util";
import { sql } from "kysely";
import Sqlite from "libsql";
import { afterAll, expect, test } from "vitest";
import { openDatabase } from "./open-database.ts";

const folder = mkdtempSync(join(tmpdir(), "oriel-"));
afterAll(() => rmSync(folder, { recursive: true }));

const logger = { info() {}, warn() {}, error() {} };
const table = (name: string) => ({ up: (db: any) => db.schema.createTable(name).addColumn("n", "integer").execute() });

test("two services share one file, and the first to close leaves it open for the other", async () => {
  const path = join(folder, "nested", "shared.db");
  const [a, b] = await Promise.all(
    ["a", "b"].map((name) => openDatabase<any>(path, { name, migrations: { 1: table(name) } })),
  );
  await a.close();
  await b.sql.insertInto("b").values({ n: 1 }).execute();
  expect(await b.sql.selectFrom("b").selectAll().execute()).toEqual([{ n: 1 }]);
  await b.close();
});

test("Git passes over a database and its key in a folder that Oriel made, and over nothing else", async () => {
  const product = mkdtempSync(join(folder, "product-"));
  const git = (...args: string[]) => execFileSync("git", args, { cwd: product, encoding: "utf8", stdio: "pipe" });
  git("init");
  const database = await openDatabase(join(product, "data/oriel.db"), { name: "a", migrations: { 1: table("a") } });
  for (const name of ["oriel.db.key", "oriel.key", "sales.csv"]) writeFileSync(join(product, "data", name), "");
  expect(git("ls-files", "--others", "--exclude-standard")).toBe("data/sales.csv\n");
  await database.close();
});

test("a migration that fails leaves nothing behind", async () => {
  const path = join(folder, "half.db");
  const half = {
    up: (db: any) =>
      table("a")
        .up(db)
        .then(() => Promise.reject(new Error("Disk full"))),
  };
  await expect(openDatabase(path, { name: "s", migrations: { 1: half } })).rejects.toThrow("Disk full");
  const database = await openDatabase<any>(path, { name: "s", migrations: { 1: table("a") } });
  expect(await database.sql.selectFrom("a").selectAll().execute()).toEqual([]);
  await database.close();
});

test("a database from a newer release is refused", async () => {
  const path = join(folder, "newer.db");
  await (await openDatabase(path, { name: "s", migrations: { 1: table("a"), 2: table("b") } })).close();
  await expect(openDatabase(path, { name: "s", migrations: { 1: table("a") } })).rejects.toThrow("A newer release");
});

test("another process cannot overtake a migration", async () => {
  const path = join(folder, "raced.db");
  async function up(db: any) {
    const other = new Sqlite(path);
    expect(() => other.exec("pragma busy_timeout = 0; create table other (n)")).toThrow("locked");
    other.close();
    await table("a").up(db);
  }
  await (await openDatabase<any>(path, { name: "a", migrations: { 1: { up } } })).close();
});

test.each(["delete", "wal"])(
  "a newer format is refused by any service, and no byte changes (%s journal)",
  async (mode) => {
    const [source, path] = [join(folder, `${mode}-source.db`), join(folder, `${mode} #?.db`)];
    const newer = new Sqlite(source);
    newer.exec(
      `pragma journal_mode = ${mode}; create table oriel_format (version); insert into oriel_format values (99)`,
    );
    // As a crash leaves it, with the log not yet moved into the file.
    const endings = mode === "wal" ? ["", "-wal"] : [""];
    for (const ending of endings) copyFileSync(source + ending, path + ending);
    await expect(openDatabase(path, { name: "s", migrations: { 1: table("a") } })).rejects.toThrow("format 99");
    for (const ending of endings) expect(readFileSync(path + ending).equals(readFileSync(source + ending))).toBe(true);
    newer.close();
  },
);

test("a full disk is named, undoes the transaction, and is over once there is room", async () => {
  const database = await openDatabase<any>(join(folder, "full.db"), {
    name: "s",
    migrations: { 1: table("a") },
    logger,
  });
  const write = () =>
    database.sql.transaction().execute(async (transaction) => {
      for (const n of [1, "x".repeat(100_000)]) await transaction.insertInto("a").values({ n }).execute();
    });
  await sql`pragma max_page_count = 1`.execute(database.sql);
  await expect(write()).rejects.toMatchObject({ status: 503, message: expect.stringContaining("is full") });
  await sql`pragma max_page_count = 1000`.execute(database.sql);
  await write();
  expect(await database.sql.selectFrom("a").selectAll().execute()).toHaveLength(2);
  await database.close();
});

test.each([
  ["me:s3cr@et@127.0.0.1:1/db?password=s3cret", "at postgres://127.0.0.1:1/db. connect ECONNREFUSED"],
  ["127.0.0.1:1/db?password=a@s3cret", "at its postgres:// address."],
  ["me:s3cr/et@127.0.0.1:1/db", "at its postgres:// address."],
  ["me:s3cret@127.0.0.1:1/db?pool_size=0", "`pool_size` must be"],
])("postgres://%s fails without showing its password", async (rest, expected) => {
  const error = await openDatabase(`postgres://${rest}`, { name: "s", migrations: {}, logger }).catch((it) => it);
  expect(error.message).toContain(expected);
  expect(inspect(error)).not.toContain("s3cr");
});
