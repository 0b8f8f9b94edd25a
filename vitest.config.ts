import { defineConfig } from "vitest/config";

// Unit tests read the packages' sources, so they need no build.
const conditions = ["oriel-source", "node"];

export default defineConfig({
  resolve: { conditions },
  ssr: { resolve: { conditions } },
  test: {
    include: [
      "{packages,lab,scripts}/**/*.test.{ts,tsx}",
      "tests/exports/*.test.ts",
      "tests/faults/access/coverage.test.ts",
      "tests/docs/*.test.ts",
    ],
    exclude: ["**/node_modules/**", "**/dist/**"],
    testTimeout: 20_000,
    hookTimeout: 60_000,
    // The default leaves a core idle, which is half of a small machine.
    maxWorkers: "100%",
    // Loading CopilotKit and DuckDB afresh for each file would take a third of the run.
    isolate: false,
    setupFiles: ["tests/fresh-modules.ts"],
    restoreMocks: true,
    unstubEnvs: true,
    unstubGlobals: true,
  },
});
