import { onTestFinished } from "vitest";
import { scratchFile } from "../../../packages/runtime/test/support/serve.ts";
import { newSchema } from "../../postgres.ts";
import { IS_SHORT } from "./settings.ts";

export const DATABASES = ["SQLite", "PostgreSQL"] as const;
/** For a test that only the full run repeats on SQLite. */
export const SLOW_TEST_DATABASES = DATABASES.slice(IS_SHORT ? 1 : 0);

/** The `database` option for an empty database, which lasts as long as the test. */
export async function newDatabase(kind: (typeof DATABASES)[number]): Promise<string> {
  if (kind === "SQLite") return scratchFile("oriel.db");
  const schema = await newSchema();
  onTestFinished(schema.drop);
  return schema.address();
}
