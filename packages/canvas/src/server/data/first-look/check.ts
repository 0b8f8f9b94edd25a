import type { Logger } from "@oriel/app-kit";
import { consoleLogger, parseInput } from "@oriel/app-kit/internal";
import { withBudget } from "../budget.ts";
import { type DatasetConfig, datasetsSchema } from "../config.ts";
import { quoted } from "../errors.ts";
import { Databases } from "../sources/databases.ts";
import { configOf, invalidDataset, type Snapshot } from "../sources/source.ts";
import { type Field, inByteOrder } from "../sql/fields.ts";
import { type Cell, toValue } from "../values/cells.ts";
import { withoutTrailingZeros } from "../values/decimals.ts";

const TIMEOUT_MS = 600_000;
const DECIMAL_DIGITS = 38;

type Ask = (...aggregates: string[]) => Promise<Cell[]>;

/**
 * Adding floats gives a result that depends on their order, so their printed digits are added as decimals. Only a
 * column that spans more digits than a decimal has is rounded, each value by itself.
 */
async function sumOf(ask: Ask, { sql, scale }: Field, largest: number, count: number): Promise<string> {
  const digits = Math.ceil(Math.log10(largest) + Math.log10(count)) + 1;
  const isExact = scale === "numeric" || (typeof scale === "number" && digits + scale <= DECIMAL_DIGITS);
  const power = isExact || largest === 0 || (digits > -10 && digits <= DECIMAL_DIGITS) ? 0 : Math.min(digits - 20, 308);
  const places = Math.min(DECIMAL_DIGITS - 1, DECIMAL_DIGITS - digits + power);
  const term = `CAST(CAST(${power ? `${sql} / 1e${power}` : sql} AS TEXT) AS DECIMAL(${DECIMAL_DIGITS}, ${places}))`;
  const sum = withoutTrailingZeros(String((await ask(`sum(${isExact ? sql : term})`))[0]));
  return power ? Number(`${sum}e${power}`).toPrecision(15) : sum;
}

async function factsOf(ask: Ask, field: Field, { relation }: Snapshot): Promise<string[]> {
  const { type, sql } = field;
  const value = type === "boolean" ? `CAST(${sql} AS INTEGER)` : inByteOrder(sql, type, relation.dialect);
  const extra = type === "string" ? `count(DISTINCT ${value})` : type === "boolean" ? `sum(${value})` : "0";
  const [rows, filled, min, max, more] = await ask(
    "count(*)",
    `count(${sql})`,
    `min(${value})`,
    `max(${value})`,
    extra,
  );
  const [count, missing] = [Number(filled), Number(rows) - Number(filled)];
  const gaps = missing > 0 ? [`${missing} missing`] : [];
  if (count === 0) return gaps;
  if (type === "boolean") return [`${more} true`, `${count - Number(more)} false`, ...gaps];
  const ends = [min, max].map((end) => toValue(end, type));
  if (type === "string") return [ends.map(quoted).join(" to "), `${more} distinct`, ...gaps];
  if (type !== "number") return [ends.join(" to "), ...gaps];
  const largest = Math.max(...ends.map((end) => Math.abs(Number(end))));
  return [ends.join(" to "), `sum ${await sumOf(ask, field, largest, count)}`, ...gaps];
}

async function reportOn(snapshot: Snapshot, { columns }: DatasetConfig): Promise<string> {
  const { database, relation } = snapshot;
  const ask: Ask = async (...aggregates) => {
    const text = `SELECT ${aggregates.join(", ")} FROM ${relation.table}`;
    return (await withBudget(TIMEOUT_MS, [], (budget) => database.read({ text, values: [] }, budget)))[0] ?? [];
  };
  const keyOf = (name: string) => Buffer.from(`${name.toLowerCase()}\0${name}`);
  const fields = [...relation.fields]
    .filter(([name]) => configOf(columns, name))
    .sort(([a], [b]) => Buffer.compare(keyOf(a), keyOf(b)));
  const [rows] = await ask("count(*)");
  const lines = [`${rows} ${Number(rows) === 1 ? "row" : "rows"}`];
  for (const [name, field] of fields) {
    lines.push(`  ${name}: ${[field.type, ...(await factsOf(ask, field, snapshot))].join(", ")}`);
  }
  return lines.join("\n");
}

/**
 * Reads each dataset, and says how: its rows, then its columns by name, each with its type and range. A report depends
 * only on the data. It is for the data's owner, so no row scope applies.
 */
export async function checkDatasets(
  datasets: Record<string, DatasetConfig>,
  logger: Logger = consoleLogger,
): Promise<string[]> {
  const configs = parseInput(datasetsSchema, datasets, { code: "invalid_option", subject: "datasets" });
  const databases = new Databases();
  const closing = new AbortController();
  const { signal } = closing;
  const reports: string[] = [];
  try {
    for (const [name, config] of Object.entries(configs)) {
      const { timeZone = "UTC" } = config;
      const context = { name, timeZone, timeoutMs: TIMEOUT_MS, logger, closing: signal, changed() {} };
      const refuse = (cause: unknown) => Promise.reject(invalidDataset(name, cause));
      const source = await databases.openSource(config, context).catch(refuse);
      const reader = { user: { id: "owner" }, scopeColumns: [], signal };
      const report = source.read(reader, (snapshot) => reportOn(snapshot, config));
      reports.push(await report.catch(refuse).finally(source.close));
    }
    return reports;
  } finally {
    closing.abort();
    await databases.close();
  }
}
