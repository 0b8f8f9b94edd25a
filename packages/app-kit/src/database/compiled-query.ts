import { randomUUID } from "node:crypto";
import type { Compilable, CompiledQuery, Kysely, QueryResult } from "kysely";

/**
 * A query on a path that every request takes, where compiling it would cost more than SQLite's answer. `build` runs once
 * for each database, on stand-ins, so it may only pass its values on. Every call must give the same fields.
 */
export function compiledQuery<Tables, Values extends object, Row>(
  build: (sql: Kysely<Tables>, values: Values) => Compilable<Row>,
): (sql: Kysely<Tables>, values: Values) => Promise<QueryResult<Row>> {
  const compiled = new WeakMap<object, { query: CompiledQuery<Row>; fields: Array<keyof Values | undefined> }>();

  function compile(sql: Kysely<Tables>, values: Values) {
    const standIns = Object.keys(values).map((field) => [field as keyof Values, randomUUID()] as const);
    const query = build(sql, Object.fromEntries(standIns) as Values).compile();
    return { query, fields: query.parameters.map((value) => standIns.find(([, standIn]) => standIn === value)?.[0]) };
  }

  return (sql, values) => {
    // A database's transactions share its adapter.
    const { adapter } = sql.getExecutor();
    const known = compiled.get(adapter) ?? compile(sql, values);
    compiled.set(adapter, known);
    const { query, fields } = known;
    const parameters = fields.map((field, index) => (field === undefined ? query.parameters[index] : values[field]));
    return sql.executeQuery({ ...query, parameters });
  };
}
