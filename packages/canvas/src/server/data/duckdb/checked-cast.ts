import type { Reading } from "../reading/context.ts";
import type { Grid, GridColumn } from "../reading/grid.ts";
import { type TypedColumn, typedColumns } from "../reading/typed-columns.ts";
import { literal } from "../sql/statement.ts";
import { storageFor } from "./stage-grid.ts";
import { matches, type SqlStorage } from "./text-columns.ts";

/** Later rows may have more decimal places than the first ones. */
const SPARE_SCALE = 6;
const CLOCK = String.raw`[1-9]\d{3}-\d\d-\d\d[T ]([01]\d|2[0-3]):\d\d(:[0-5]\d(\.\d{1,6})?)?`;
/** With no more digits than a double prints. */
const FLOAT = String.raw`-?(0\.0*[1-9]\d{0,16}|0|[1-9](\d{0,14}|[\d.]{1,17}))(e-?\d\d?)?`;

type Cast = SqlStorage & { value: string; test?: string; isDressed?: boolean };

/** How DuckDB reads a column into `field`. The text of a value that fails the test goes into `odd`. */
export interface Plan extends Cast {
  source: GridColumn;
  /** What the first rows show, unless they are in doubt. */
  column?: TypedColumn;
  raw: string;
  field: string;
  odd?: string;
  /** SQL reads none of it: each distinct value is parsed once. */
  isListed: boolean;
}

const exampleOf = ({ source, values }: TypedColumn) => source.words[values.findIndex(Boolean)] ?? "";

/** For numbers with a currency, a unit or thousands separators, where the first values show that they have them. */
function dressedCast(column: TypedColumn, raw: string, stored: SqlStorage): Cast | undefined {
  const { source, convention, format } = column;
  const [mark, separator] = convention === "comma" ? [",", "."] : [".", ","];
  const group = [separator, " ", "\u00a0", "\u202f"].find((each) => {
    const grouped = new RegExp(`\\d[${each}]\\d{3}`);
    return source.words.some((word) => grouped.test(word));
  });
  if ((!format && !group) || stored.storage.kind !== "exact") return undefined;
  const [before = "", after = ""] = exampleOf(column)
    .replace("-", "")
    .split(/\d(?:.*\d)?/);
  if (/[-+−(]/.test(before + after) || /[.,]$/.test(before) || /^[.,]/.test(after)) return undefined;
  const { scale } = stored.storage;
  // Only marks that the first values have are allowed, since a first 1.234 further on would be in doubt.
  const whole = `(0|[1-9]\\d*${group ? `|[1-9]\\d{0,2}([${group}]\\d{3})+` : ""})`;
  const fraction = scale > 0 ? `([${mark}]\\d{1,${scale}})?` : "";
  const bare = [before, after, group].reduce<string>(
    (text, part) => (part ? `replace(${text}, ${literal(part)}, '')` : text),
    raw,
  );
  return {
    ...stored,
    isDressed: true,
    value: `TRY_CAST(replace(${bare}, ',', '.') AS ${stored.sqlType})`,
    test: matches(raw, `-?\\Q${before}\\E${whole}${fraction}\\Q${after}\\E`),
  };
}

function numberCast(column: TypedColumn, raw: string, printed: string): Cast {
  const found = storageFor(column);
  const scale = found.storage.kind === "exact" ? found.storage.scale : undefined;
  const stored: SqlStorage =
    scale && scale < SPARE_SCALE && found.sqlType.startsWith("DECIMAL(18")
      ? { sqlType: `DECIMAL(18, ${SPARE_SCALE})`, storage: { kind: "exact", scale: SPARE_SCALE } }
      : found;
  const hasCommas = column.convention === "comma";
  const dressed = scale === undefined ? undefined : dressedCast(column, raw, stored);
  if (dressed) return dressed;
  const text = hasCommas ? `replace(${raw}, ',', '.')` : raw;
  const test =
    scale === undefined ? matches(text, FLOAT) : scale > 0 ? `prefix(${printed}, ${text})` : `${printed} = ${text}`;
  return {
    ...stored,
    value: `TRY_CAST(${text} AS ${stored.sqlType})`,
    test: hasCommas ? `NOT contains(${raw}, '.') AND ${test}` : test,
  };
}

/**
 * SQL that reads the text `raw` as the column's first values are written, and a test of `raw` and the `result`.
 * DuckDB's casts round, and take 007, 1_000 and 0x1F, so a value must print back as it was written, or match a pattern.
 */
function checkedCast(column: TypedColumn, raw: string, result: string, timeZone: string): Cast | undefined {
  const { type, format } = column;
  const printed = `CAST(${result} AS TEXT)`;
  if (type === "number") return format?.style === "percent" ? undefined : numberCast(column, raw, printed);
  const stored = storageFor(column);
  const checked = (test: string, value = `TRY_CAST(${raw} AS ${stored.sqlType})`) => ({ ...stored, value, test });
  const example = exampleOf(column);

  if (type === "string") return { ...stored, value: raw };
  // The other words that DuckDB takes, such as "t" and "yes", are shorter.
  if (type === "boolean") return checked(`strlen(${raw}) > 3 AND ${result} IS NOT NULL`);
  // The first rows of a file in the order of time seldom show whether the day or the month comes first.
  if (!/^\d{4}-/.test(example)) return undefined;
  if (type === "date") return checked(`strlen(${raw}) = 10 AND ${printed} = ${raw}`);
  const isClock = (zone = "") => `(${matches(raw, CLOCK + zone)} AND ${result} IS NOT NULL)`;
  if (example.endsWith("Z")) {
    const utc = `TRY_CAST(rtrim(${raw}, 'Z') AS TIMESTAMP)`;
    return checked(isClock("Z"), timeZone === "UTC" ? utc : `timezone(${literal(timeZone)}, timezone('UTC', ${utc}))`);
  }
  if (example.includes("T")) return checked(isClock());
  // Printing costs a third of what the pattern does.
  return checked(`CASE WHEN strlen(${raw}) = 19 THEN ${printed} = ${raw} ELSE ${isClock()} END`);
}

/** For a column that SQL cannot read, or that turned out not to be what its first rows showed. */
export function listedPlan({ source, column, raw, field }: Pick<Plan, "source" | "column" | "raw" | "field">): Plan {
  const none = { value: "CAST(NULL AS INTEGER)", sqlType: "INTEGER", storage: { kind: "exact", scale: 0 } } as const;
  const shown = column?.type === "string" ? undefined : column;
  return { ...none, source, column: shown, raw, field, odd: `${field}_odd`, test: "FALSE", isListed: true };
}

export function planFor(head: Grid, source: GridColumn, field: string, reading: Reading): Plan {
  const raw = `field${head.columns.indexOf(source)}`;
  const { missing = [] } = reading.options;
  let column: TypedColumn | undefined;
  try {
    [column] = typedColumns(head, [source], { ...reading, note() {} });
  } catch {
    // The rest of the file may settle it.
  }
  const isUnseen = source.words.length === 1 && !source.hidden && source.type !== "string";
  const cast = column && !isUnseen ? checkedCast(column, raw, field, reading.timeZone) : undefined;
  const names = { source, column, raw, field };
  if (!cast) return listedPlan(names);
  if (!cast.test) return { ...names, ...cast, isListed: false };
  const test = [cast.test, ...missing.map((word) => `${raw} <> ${literal(word)}`)].join(" AND ");
  return { ...names, ...cast, test, odd: `${field}_odd`, isListed: false };
}
