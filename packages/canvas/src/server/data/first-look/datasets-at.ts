import { parse } from "node:path";
import { OrielError } from "@oriel/app-kit";
import { consoleLogger } from "@oriel/app-kit/internal";
import { withBudget } from "../budget.ts";
import type { DatasetConfig, FileConfig } from "../config.ts";
import { listOf } from "../errors.ts";
import { distinctNames } from "../reading/names.ts";

const LIST_TIMEOUT_MS = 15_000;
const TABLES = `SELECT CASE WHEN pg_table_is_visible(c.oid) THEN relname ELSE nspname || '.' || relname END
  FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
  WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT relispartition AND nspname !~ '^(pg_|information_schema$)'
    AND has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT') ORDER BY 1`;
const EXAMPLE = "postgres://user:password@host/database#orders";

const refusal = (message: string) => new OrielError("invalid_dataset", message);

async function refuseWithTables(address: URL): Promise<never> {
  const { Postgres, reasonOf } = await import("../sources/postgres.ts");
  // A password can also be in the query.
  const shown = `${address.protocol}//${address.host}${address.pathname}`;
  const database = new Postgres(address.href, consoleLogger);
  const tables = await withBudget(LIST_TIMEOUT_MS, [], (budget) => database.read({ text: TABLES, values: [] }, budget))
    .catch((error) => Promise.reject(refusal(`${shown} cannot be read. ${reasonOf(error)}`)))
    .finally(() => database.close());
  if (tables.length === 0) throw refusal(`${shown} has no table that this user may read.`);
  throw refusal(
    `Name a table of ${shown} by ending the address in #${tables[0]}. It has: ${listOf(tables.map(String))}.`,
  );
}

/** No message quotes the address: where it is malformed, any part of it may be the password. */
async function tablesAt(place: string) {
  if (!/^postgres(ql)?:/i.test(place)) {
    throw refusal(`Only files and PostgreSQL addresses can be read. Download the file, or write ${EXAMPLE}.`);
  }
  const address = URL.parse(place);
  if (!address || `${address.pathname}${address.hash}`.includes("@")) {
    throw refusal(`The PostgreSQL address is malformed. Write ${EXAMPLE}, with %23 for # and %2F for / in a password.`);
  }
  const tables = (new URLSearchParams(`tables=${address.hash.slice(1)}`).get("tables") ?? "")
    .split(",")
    .filter(Boolean);
  address.hash = "";
  if (tables.length === 0) await refuseWithTables(address);
  return tables.map((table) => ({ name: table, config: { postgres: address.href, table } }));
}

function validName(name: string): string {
  const words = name
    .normalize()
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu);
  return [...(words?.join("_") ?? "data")].slice(0, 60).join("");
}

/**
 * Datasets for paths of files, and for addresses such as `postgres://host/shop#orders,sales.refunds`. They are named
 * after their files and tables. An address with no table is refused with a list of those that it has.
 */
export async function datasetsAt(
  places: readonly string[],
  optionsOf: (file: string) => Omit<FileConfig, "file"> = () => ({}),
): Promise<Record<string, DatasetConfig>> {
  const found: Array<{ name: string; config: DatasetConfig }> = [];
  for (const place of new Set(places)) {
    if (/:\/\/|^postgres(ql)?:|\bpassword=/i.test(place)) found.push(...(await tablesAt(place)));
    else found.push({ name: parse(place).name, config: { ...optionsOf(place), file: place } });
  }
  const names = distinctNames(found.map(({ name }) => validName(name)));
  return Object.fromEntries(found.map(({ config }, index) => [names[index], config]));
}
