import { describe, expect, it, vi } from "vitest";
import { DuckDb } from "../../src/server/data/duckdb/duckdb.ts";
import { COUNT, open, POSTGRES, postgresSchema } from "./support.ts";

const PATIENCE = { timeout: 15_000 };
const columns = { name: { type: "string" } } as const;
const never = () => new Promise<never>(() => {});

describe("the time limit", () => {
  it("covers a scope and a function that never answer", async () => {
    const signals: AbortSignal[] = [];
    const rows = ({ signal }: { signal: AbortSignal }) => {
      signals.push(signal);
      return never();
    };
    for (const config of [{ rows }, { rows, scope: never }]) {
      const data = await open({ ...config, columns }, 20);
      await expect(data.count()).rejects.toMatchObject({ code: "query_timeout" });
    }
    await vi.waitFor(() => expect(signals.map(({ aborted }) => aborted)).toEqual([true]));
  });
});

describe("DuckDB", () => {
  it("interrupts what runs and drops what waits, so that the next statement has its turn", async () => {
    const database = await DuckDb.open();
    const budget = (signal: AbortSignal) => ({ signal, deadline: Number.POSITIVE_INFINITY });
    const endless = { text: "SELECT sum(hash(range)) FROM range(1e15::BIGINT)", values: [] };
    const stopped = Array.from({ length: 8 }, () => database.read(endless, budget(AbortSignal.timeout(50))));
    const settings = ["temp_directory", "autoinstall_known_extensions"].map((name) => `current_setting('${name}')`);
    const next = database.read({ text: `SELECT ${settings}`, values: [] }, budget(new AbortController().signal));
    expect(await Promise.allSettled(stopped)).toMatchObject(Array(8).fill({ reason: { name: "TimeoutError" } }));
    expect(await next).toEqual([["", false]]);
    await database.close();
  });

  it("refuses work once the engine has closed, and ends what was waiting", async () => {
    const data = await open({ rows: never, columns });
    const waiting = expect(data.count()).rejects.toMatchObject({ code: "closed" });
    await data.engine.close();
    await waiting;
    await expect(data.count()).rejects.toMatchObject({ code: "closed" });
  });
});

describe.skipIf(!POSTGRES)("PostgreSQL", () => {
  async function slowView(timeoutMs: number) {
    const { schema, pool } = await postgresSchema();
    await pool.query("CREATE VIEW slow AS SELECT 1 AS n FROM pg_sleep(600)");
    const active = `SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND query LIKE '%${schema}%'`;
    const running = (count: number) =>
      vi.waitFor(async () => expect((await pool.query(active)).rowCount).toBe(count), PATIENCE);
    return { pool, active, running, data: await open({ postgres: pool, table: `${schema}.slow` }, timeoutMs) };
  }
  const ten = Array.from({ length: 10 }, (_, index) => ({ measures: [{ ...COUNT, as: `n${index}` }] }));

  it("times out queries that run and queries that wait, and stops them on the server", async () => {
    const { data, running } = await slowView(200);
    expect(await data.settle(ten)).toMatchObject(Array(10).fill({ reason: { code: "query_timeout" } }));
    await running(0);
  });

  it("runs four at once, and cancels them when the caller gives up", async () => {
    const { data, running } = await slowView(600_000);
    const caller = new AbortController();
    const outcomes = data.settle(ten, { signal: caller.signal });
    await running(4);
    caller.abort();
    expect(await outcomes).toMatchObject(Array(10).fill({ reason: { name: "AbortError" } }));
    await running(0);
  });

  it("survives a lost connection", async () => {
    const { data, running, pool, active } = await slowView(600_000);
    const failed = expect(data.count()).rejects.toMatchObject({ code: "query_failed" });
    await running(1);
    await pool.query(`SELECT pg_terminate_backend(pid) FROM (${active}) AS sleeping`);
    await failed;
  });

  it("cannot write, and leaves the product's pool open and as it was", async () => {
    const { pool } = await postgresSchema(1);
    await pool.query("CREATE SEQUENCE ids; CREATE VIEW writing AS SELECT nextval('ids') AS id");
    const data = await open({ postgres: pool, table: "writing" });
    await expect(data.rows({})).rejects.toMatchObject({ code: "query_failed" });
    expect(data.logs).toEqual([expect.stringContaining("read-only transaction")]);
    await data.engine.close();
    const after = "SELECT nextval('ids')::int AS id, current_setting('statement_timeout') AS limit";
    expect((await pool.query(after)).rows).toEqual([{ id: 1, limit: "0" }]);
  });

  it("keeps answers until they are refreshed", async () => {
    const { schema, pool } = await postgresSchema();
    await pool.query("CREATE TYPE mood AS ENUM ('z', 'a'); CREATE TABLE t (m mood, c char(3), price money, j jsonb)");
    const data = await open({ postgres: POSTGRES, table: `${schema}.t` });
    expect(await data.rows({})).toEqual([]);
    await pool.query(`INSERT INTO t VALUES ('z', 'x', 1.5, '[1]'), ('a', NULL, NULL, NULL)`);
    expect(await data.rows({})).toEqual([]);
    await data.engine.refresh("data");
    expect(await data.rows({})).toEqual([
      ["a", null, null, null],
      ["z", "x", 1.5, "[1]"],
    ]);
    expect(data.changes).toEqual(["data"]);
  });

  it("can use an index for a filter on any kind of key", async () => {
    const { pool } = await postgresSchema(1);
    const id = "0b7e1c1e-5f0a-4b57-9d55-3f1f4a9c2d10";
    const kinds = { uuid: { in: [id] }, int: { in: [1] }, text: { in: ["a"] }, numeric: { gt: 1 } };
    const times = { timestamptz: { gte: "2024-01-01" }, timestamp: { lt: "2024-01-01" }, date: { in: ["2024-01-01"] } };
    await pool.query("SET enable_seqscan = off");
    for (const [type, conditions] of Object.entries({ ...kinds, ...times })) {
      await pool.query(`CREATE TABLE of_${type} (x ${type} PRIMARY KEY)`);
      const data = await open({ postgres: pool, table: `of_${type}`, timeZone: "Asia/Tokyo" });
      await data.count([{ column: "x", ...conditions }]);
      const { text, values } = data.statements[0]!;
      expect(JSON.stringify((await pool.query(`EXPLAIN ${text}`, values)).rows)).toContain("Index Cond");
    }
  });

  it("shares scans with the answers of plain queries, but not for many groups or where an index serves", async () => {
    const { pool } = await postgresSchema();
    await pool.query(`CREATE TABLE t AS SELECT n, n % 7 AS few, 'w' || n % 5 AS word, n % 3 AS keyed,
        TIMESTAMPTZ '1990-01-01Z' + n * INTERVAL '5 hours' AS at FROM generate_series(1, 40000) AS n;
      CREATE INDEX ON t (keyed); CREATE VIEW v AS SELECT * FROM t; ANALYZE t`);
    const [table, view] = await Promise.all(
      ["t", "v"].map((name) => open({ postgres: pool, table: name, timeZone: "Asia/Kolkata" })),
    );
    const measures = [{ op: "avg", column: "few" } as const];
    const queries = [
      { dimensions: [{ column: "word" }], measures },
      { dimensions: [{ column: "n", bin: 1000 }], measures },
      { dimensions: [{ column: "at", part: "hour" as const }], measures },
      { dimensions: [{ column: "at", grain: "year" as const }], measures },
      { dimensions: [{ column: "n" }], measures },
      { dimensions: [{ column: "keyed" }], measures: [{ op: "count" } as const] },
      { measures: [{ op: "max", column: "keyed" } as const] },
    ];
    expect(await table!.settle(queries)).toEqual(await view!.settle(queries));
    const paths = ({ statements }: NonNullable<typeof table>) =>
      statements.map(({ path, answers }) => `${path} ${answers}`);
    expect(paths(table!)).toEqual(["shared 3", "shared 1", "shared 1", "plain 1", "plain 1"]);
    expect(paths(view!)).toEqual(Array(7).fill("plain 1"));
    expect(table!.logs).toEqual([]);
  });

  it("takes a dashboard's subtotals in two scans that can run in parallel", async () => {
    const { pool } = await postgresSchema(1);
    await pool.query(`CREATE TABLE t AS SELECT n % 300 AS amount, 'w' || n % 11 AS word,
        TIMESTAMP '2020-01-01' + n * INTERVAL '1 minute' AS at FROM generate_series(1, 40000) AS n;
      CREATE VIEW v AS SELECT * FROM t; ANALYZE t; SET min_parallel_table_scan_size = 0; SET parallel_setup_cost = 0`);
    const [table, view] = await Promise.all(["t", "v"].map((name) => open({ postgres: pool, table: name })));
    const hours = { column: "at", grain: "hour" } as const;
    const queries = [{ column: "word" }, { column: "amount", bin: 100 }, hours].map((dimension) => ({
      dimensions: [dimension],
      measures: [COUNT],
    }));
    expect(await table!.settle(queries)).toEqual(await view!.settle(queries));
    expect(table!.statements.map(({ path }) => path)).toEqual(["shared", "shared"]);
    for (const { text, values } of table!.statements) {
      expect(JSON.stringify((await pool.query(`EXPLAIN ${text}`, values)).rows)).toContain("Partial HashAggregate");
    }
  });

  it("names a table that is missing, and a column of another type", async () => {
    const { pool } = await postgresSchema();
    await pool.query("CREATE TABLE t (n text)");
    await expect(open({ postgres: pool, table: "gone" })).rejects.toThrow(/^The dataset "data".*does not exist/);
    await expect(open({ postgres: pool, table: "t", columns: { n: { type: "number" } } })).rejects.toThrow("in a view");
  });
});
