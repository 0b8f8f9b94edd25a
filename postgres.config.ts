import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import base from "./vitest.config.ts";

if (!process.env.ORIEL_TEST_POSTGRES) {
  throw new Error("ORIEL_TEST_POSTGRES names no database. Run `npm run test:postgres`, which starts one.");
}

/** They are about models, partners or options, and add no query to the others'. */
const STORING_LITTLE = "agents,catalogue,doctor-*,facets,history,inspect,options,providers,sampling,skills,tool-search";

// The suites that store anything, with a PostgreSQL schema wherever they name a SQLite file.
export default defineConfig({
  ...base,
  resolve: {
    ...base.resolve,
    alias: [
      { find: /^\.\/sqlite\.ts$/, replacement: fileURLToPath(new URL("tests/in-place-of-sqlite.ts", import.meta.url)) },
    ],
  },
  test: {
    ...base.test,
    include: [
      "{packages,lab}/**/*.processes.test.ts",
      "packages/runtime/test/!(partners)/*.test.ts",
      "packages/{app-kit,canvas}/test/*.test.ts",
      "packages/app-kit/src/database/values.test.ts",
      "packages/app-kit/src/{sign-in,connect}/**/*.test.ts",
      "packages/canvas/src/session/*.test.ts",
    ],
    exclude: [
      ...(base.test?.exclude ?? []),
      `**/test/**/{${STORING_LITTLE}}.test.ts`,
      // It calls tools by their bare names, which end in a digest on PostgreSQL, and fakes the driver's timers too.
      "**/live-state-server.test.ts",
    ],
    env: { ORIEL_TEST_STORAGE: "postgres" },
    globalSetup: ["tests/postgres-database.ts"],
    testTimeout: 60_000,
    // Each worker may hold some forty connections.
    maxWorkers: 2,
  },
});
