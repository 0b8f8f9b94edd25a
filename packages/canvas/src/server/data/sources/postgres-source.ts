import pg from "pg";
import { withBudget } from "../budget.ts";
import type { PostgresConfig } from "../config.ts";
import { quoted } from "../errors.ts";
import { declaredField, type Field, type Storage, storedField } from "../sql/fields.ts";
import type { Relation } from "../sql/select.ts";
import { identifier, literal } from "../sql/statement.ts";
import { type Postgres, reasonOf } from "./postgres.ts";
import { statisticsOf } from "./postgres-statistics.ts";
import { configOf, expireEvery, newId, requireDeclared, type Source, type SourceContext } from "./source.ts";

/** Starting up is no query, so a tight limit on queries does not apply to it. */
const DESCRIBE_TIMEOUT_MS = 15_000;
const { builtins } = pg.types;
const INTEGER = { kind: "exact", scale: 0 } as const;

const STORAGE = new Map<number, Storage>([
  [builtins.TEXT, { kind: "text" }],
  [builtins.VARCHAR, { kind: "text" }],
  [builtins.BOOL, { kind: "boolean" }],
  [builtins.INT2, { ...INTEGER, bits: 16 }],
  [builtins.INT4, { ...INTEGER, bits: 32 }],
  [builtins.INT8, INTEGER],
  [builtins.NUMERIC, { kind: "numeric" }],
  [builtins.FLOAT4, { kind: "real" }],
  [builtins.FLOAT8, { kind: "float" }],
  [builtins.DATE, { kind: "date" }],
  [builtins.TIMESTAMP, { kind: "timestamp" }],
  [builtins.TIMESTAMPTZ, { kind: "instant" }],
  [builtins.UUID, { kind: "uuid" }],
]);

function fieldFor({ name, dataTypeID }: pg.FieldDef, config: PostgresConfig, timeZone: string): Field {
  // Qualified, so that a column can never be taken for one of the result's.
  const sql = `source.${identifier(name)}`;
  const stored: Field =
    dataTypeID === builtins.MONEY
      ? { type: "number", scale: "numeric", sql: `CAST(${sql} AS NUMERIC)` }
      : storedField(sql, STORAGE.get(dataTypeID) ?? { kind: "other" }, timeZone);
  const type = configOf(config.columns, name)?.type;
  const field = declaredField(stored, type);
  if (field) return field;
  throw new Error(`The column ${quoted(name)} is a ${stored.type}, not a ${type}. Convert it in a view.`);
}

export async function openPostgres(
  config: PostgresConfig,
  database: Postgres,
  context: SourceContext,
): Promise<Source> {
  const { timeZone, closing } = context;
  const name = config.table.split(".").map(identifier).join(".");
  const table = `${name} AS source`;
  /** They only choose between ways to the same answer, so the rows are read without them if need be. */
  const statistics = () =>
    withBudget(DESCRIBE_TIMEOUT_MS, [closing], (budget) => statisticsOf(database, name, budget)).catch((error) => {
      if (!closing.aborted) context.logger.warn(`The statistics of ${config.table} could not be read.`, { error });
      return undefined;
    });

  async function describe(): Promise<Relation> {
    try {
      // The last column makes sure that the server knows the zone.
      const text = `SELECT *, timezone(${literal(timeZone)}, TIMESTAMPTZ 'epoch') FROM ${table} LIMIT 0`;
      const result = await withBudget(DESCRIBE_TIMEOUT_MS, [closing], (budget) =>
        database.query({ text, values: [] }, budget),
      );
      const found = result.fields.slice(0, -1);
      const fields = new Map(found.map((field) => [field.name, fieldFor(field, config, timeZone)]));
      requireDeclared(config.columns, [...fields.keys()]);
      return { dialect: "postgres", table, fields, statistics: await statistics() };
    } catch (cause) {
      throw new Error(`The table ${config.table} cannot be read. ${reasonOf(cause)}`, { cause });
    }
  }

  let snapshot = { id: newId(), relation: await describe(), database };
  let described = snapshot.id;

  function expire(relation = snapshot.relation): void {
    snapshot = { id: newId(), relation, database };
    context.changed();
  }

  return {
    types: () => snapshot.relation.fields,
    read(_, work) {
      const { id, relation } = snapshot;
      // Only when asked, so that an idle dataset sends nothing. No query waits for them.
      if (described !== id) void statistics().then((found) => (relation.statistics = found));
      described = id;
      return work(snapshot);
    },
    refresh: async () => expire(await describe()),
    close: expireEvery(config.refreshSeconds, () => expire()),
  };
}
