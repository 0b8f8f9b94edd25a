import type { Budget } from "../budget.ts";
import type { Statistics } from "../sql/select.ts";
import type { Database } from "../sql/statement.ts";

/** A negative `n_distinct` is a share of the rows, and 0 means unknown. A parent's figures include its children's. */
const COLUMNS = `SELECT DISTINCT ON (stats.attname) stats.attname,
    1 + CASE WHEN n_distinct > 0 THEN n_distinct ELSE -n_distinct * reltuples END,
    CASE WHEN atttypid = ANY (CAST('{date,timestamp,timestamptz}' AS regtype[])) THEN
      (SELECT max(day) - min(day) + 2 FROM unnest(CAST(CAST(histogram_bounds AS TEXT) AS DATE[])) AS day WHERE isfinite(day))
    WHEN atttypid = ANY (CAST('{int2,int4,int8,float4,float8,numeric}' AS regtype[])) THEN
      (SELECT max(bound) - min(bound) FROM unnest(CAST(CAST(histogram_bounds AS TEXT) AS NUMERIC[])) AS bound
        WHERE abs(bound) < 'infinity')
    END,
    reltuples
  FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
    JOIN pg_stats AS stats ON schemaname = nspname AND tablename = relname
    JOIN pg_attribute AS own ON attrelid = pg_class.oid AND own.attname = stats.attname
  WHERE pg_class.oid = to_regclass($1) AND n_distinct <> 0 AND reltuples > 0
  ORDER BY stats.attname, inherited DESC`;

const INDEXES = `SELECT json_agg(attname) FROM pg_index JOIN pg_attribute ON attrelid = indrelid AND attnum = ANY (indkey)
  WHERE indrelid = to_regclass($1) GROUP BY indexrelid`;

/** Nothing for a view, a table that was never analysed, or one under row security. */
export async function statisticsOf(database: Database, table: string, budget: Budget): Promise<Statistics | undefined> {
  const read = (text: string) => database.read({ text, values: [table] }, budget);
  const columns = await read(COLUMNS);
  if (columns.length === 0) return undefined;
  return {
    rows: Number(columns[0]?.[3]),
    columns: new Map(
      columns.map(([name, size, span]) => [String(name), { size: Number(size), span: Number(span ?? size) }]),
    ),
    indexes: (await read(INDEXES)).map(([names]) => JSON.parse(String(names))),
  };
}
