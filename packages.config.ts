import { defineConfig } from "vitest/config";

// These tests install from the registry, outside the checkout, and most of their time is npm's.
export default defineConfig({
  test: {
    include: ["tests/packages/*.test.ts"],
    globalSetup: ["tests/packages/pack-once.ts"],
    testTimeout: 600_000,
    hookTimeout: 600_000,
    maxWorkers: 2,
  },
});
