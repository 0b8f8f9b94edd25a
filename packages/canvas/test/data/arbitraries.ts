import fc from "fast-check";
import type { Value } from "../../src/model/data.ts";
import type { Aggregate, Dimension, Filter, Measure, Sort } from "../../src/model/query.ts";
import { GRAINS, PARTS } from "../../src/model/time.ts";
import type { QueryRequest } from "../../src/server/data/engine.ts";
import type { Row } from "./reference.ts";

const { constantFrom: oneOf } = fc;
const maybe = <T>(arbitrary: fc.Arbitrary<T>) => fc.oneof(fc.constant(undefined), arbitrary);
const some = <T>(arbitrary: fc.Arbitrary<T>, maxLength: number, minLength = 0) =>
  fc.array(arbitrary, { minLength, maxLength });
const scaled = (most: number, divisor: number) => fc.integer({ min: -most, max: most }).map((units) => units / divisor);

const word = oneOf(
  "",
  "a",
  "A",
  "b",
  "B",
  "Z",
  "é",
  "É",
  "a b",
  "50%",
  "a_c",
  "it's",
  "\\",
  "😀",
  "ｚ",
  "null",
  "$1",
  '{",}',
);
const date = oneOf("2020-12-27", "2020-12-31", "2021-01-01", "2021-01-03", "2021-01-04", "2021-02-28", "2021-04-01");
const clock = oneOf("00:00:00", "00:00:01", "09:30:00", "09:30:15.5", "09:59:59", "23:59:59.999");
const time = fc.tuple(date, clock).map((parts) => parts.join("T"));

/** Floats are eighths, so that their sums are exact in any order. */
export const COLUMNS = {
  word: { type: "string", sql: "TEXT", value: word, operand: fc.oneof(word, oneOf("absent")) },
  whole: { type: "number", sql: "INTEGER", value: scaled(12, 1), operand: fc.oneof(scaled(26, 2), oneOf(1e40, -1e19)) },
  price: {
    type: "number",
    sql: "DECIMAL(9, 2)",
    value: scaled(15, 10),
    operand: fc.oneof(scaled(15, 10), scaled(1500, 1000)),
  },
  float: { type: "number", sql: "DOUBLE PRECISION", value: scaled(20, 8), operand: scaled(40, 16) },
  flag: { type: "boolean", sql: "BOOLEAN", value: fc.boolean(), operand: fc.boolean() },
  day: { type: "date", sql: "DATE", value: date, operand: fc.oneof(date, time) },
  time: { type: "timestamp", sql: "TIMESTAMP", value: time, operand: fc.oneof(date, time) },
} as const;

type Name = keyof typeof COLUMNS;
const NAMES = Object.keys(COLUMNS) as Name[];
const anyColumn = oneOf(...NAMES);
const numeric = oneOf("whole", "price", "float");

export const row: fc.Arbitrary<Row> = fc.record(
  Object.fromEntries(NAMES.map((name) => [name, fc.option<Value>(COLUMNS[name].value, { freq: 8 })])),
);

function conditionsOn(operand: fc.Arbitrary<any>, hasOrder: boolean) {
  const list = some(fc.option(operand), 9);
  const bounds = fc.dictionary(oneOf("gte", "gt", "lte", "lt"), operand, { minKeys: 1, maxKeys: 2 });
  const contains = oneOf("a", "É", "%", "_", "\\", "1", ".5", "0", "1t0", "RU");
  return fc.oneof(
    fc.record({ in: list }),
    fc.record({ notIn: list }),
    fc.record({ contains }),
    ...(hasOrder ? [bounds, bounds] : []),
  );
}

const PART_VALUES = {
  hour: [0, 9, 10, 23],
  weekday: [1, 4, 5, 7],
  day: [1, 3, 27, 31],
  month: [1, 2, 4, 12],
  quarter: [1, 2, 3, 4],
  year: [2020, 2021, 2022],
};

const withPart = fc.oneof(
  fc.record({ column: oneOf("time"), part: oneOf(...PARTS) }),
  fc.record({ column: oneOf("day"), part: oneOf(...PARTS.slice(1)) }),
);

export const filter: fc.Arbitrary<Filter> = fc.oneof(
  {
    weight: 5,
    arbitrary: anyColumn.chain((column) =>
      conditionsOn(COLUMNS[column].operand, column !== "flag").map((conditions) => ({ column, ...conditions })),
    ),
  },
  withPart.chain((subject) =>
    conditionsOn(oneOf(...PART_VALUES[subject.part]), true).map((conditions) => ({ ...subject, ...conditions })),
  ),
);

export const dimension: fc.Arbitrary<Dimension> = fc.oneof(
  fc.record({ column: anyColumn }),
  withPart,
  fc.record({ column: oneOf("time"), grain: oneOf(...GRAINS) }),
  fc.record({ column: oneOf("day"), grain: oneOf(...GRAINS.slice(2)) }),
  fc.record({ column: numeric, bin: oneOf(0.1, 0.2, 0.25, 0.3, 1, 2.5, 10) }),
);

const only = maybe(some(filter, 1));
const figure: fc.Arbitrary<Aggregate> = fc.oneof(
  fc.record({ op: oneOf("count"), column: maybe(anyColumn), where: only }),
  fc.record({ op: oneOf("sum", "avg", "min", "max"), column: numeric, where: only }),
);
const measure: fc.Arbitrary<Measure> = fc.oneof(
  { weight: 4, arbitrary: figure },
  fc.tuple(figure, figure).map(([top, per]) => ({ ...top, per })),
  fc.record({ op: oneOf("min", "max", "countDistinct"), column: oneOf("word", "day", "time"), where: only }),
  fc.record({ op: oneOf("median", "p90", "p95", "p99"), column: numeric, where: only }),
);

/** Figures that are rounded can tie in one evaluation and not in another, so nothing is sorted by them. */
const isExact = ({ op, per }: Measure) => !per && ["count", "countDistinct", "sum", "min", "max"].includes(op);

const shape = fc.oneof(
  fc.uniqueArray(anyColumn, { minLength: 1, maxLength: 3 }).map((columns) => ({ fields: { columns }, names: columns })),
  {
    weight: 5,
    arbitrary: fc.tuple(some(dimension, 2), some(measure, 2, 1)).map(([keys, figures]) => {
      const dimensions = keys.map((key, index) => ({ ...key, as: `d${index}` }));
      const measures = figures.map((one, index) => ({ ...one, as: `m${index}` }));
      const names = [...dimensions, ...measures.filter(isExact)].map(({ as }) => as);
      return { fields: { dimensions, measures }, names };
    }),
  },
);

export const request: fc.Arbitrary<QueryRequest> = shape.chain(({ fields, names }) => {
  const sort: fc.Arbitrary<Sort | undefined> =
    names.length > 0 ? maybe(some(fc.record({ by: oneOf<string>(...names), descending: fc.boolean() }), 2)) : oneOf([]);
  const query = fc.record({ sort, limit: maybe(fc.integer({ min: 1, max: 12 })), filters: only });
  return fc.record({
    query: query.map((rest) => ({ dataset: "data", ...fields, ...rest })),
    order: sort,
    maxRows: oneOf(1, 4, 500),
    offset: maybe(oneOf(0, 3, 40)),
  });
});

/** A SELECT of these rows that both databases understand. */
export function selectOf(rows: readonly Row[]): string {
  const text = (value: unknown) => (value === null ? "NULL" : `'${String(value).replaceAll("'", "''")}'`);
  return `SELECT ${NAMES.map((name) => `CAST("${name}" AS ${COLUMNS[name].sql}) AS "${name}"`)}
    FROM (VALUES ${rows.map((one) => `(${NAMES.map((name) => text(one[name]))})`)})
    AS given(${NAMES.map((name) => `"${name}"`)})`;
}
