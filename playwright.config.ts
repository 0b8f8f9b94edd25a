import { defineConfig } from "@playwright/test";
import which from "which";
import { chromiumOptions } from "./packages/cli/src/chromium.ts";

// The same engine with no windows around it saves about a second in each test. Scenarios keep the whole browser.
const shell = process.env.ORIEL_CHROMIUM ? null : which.sync("chromium-headless-shell", { nothrow: true });

export default defineConfig({
  forbidOnly: Boolean(process.env.CI),
  retries: 0,
  workers: 2,
  reporter: "list",
  timeout: 60_000,
  expect: { timeout: 15_000 },
  // The packages are compiled already.
  build: { external: ["**/dist/**"] },
  use: {
    browserName: "chromium",
    launchOptions: chromiumOptions(),
    viewport: { width: 1280, height: 800 },
    actionTimeout: 15_000,
    screenshot: "only-on-failure",
  },
  projects: [
    {
      name: "scenarios",
      testDir: "packages/cli/src/scenarios",
      testMatch: "*.spec.ts",
    },
    {
      name: "browser",
      testDir: "tests/browser",
      testMatch: "*.spec.ts",
      // No trace: it runs script in every frame, which the browser counts as a gesture there.
      use: { launchOptions: { ...chromiumOptions(), ...(shell && { executablePath: shell }) } },
    },
  ],
});
