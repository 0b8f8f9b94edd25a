import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";

// The pages and their fixtures are those of the browser tests, which only Playwright's runner can use.
test("bad messages from a real app's frame leave the chat and the shell working", { timeout: 900_000 }, async () => {
  const args = ["node_modules/@playwright/test/cli.js", "test", "--config", import.meta.dirname];
  // Vitest sets it, and the pages would be built for it.
  const { NODE_ENV: _, ...env } = process.env;
  const { code, stdout, stderr } = await promisify(execFile)(process.execPath, args, { env }).catch(
    (failure) => failure,
  );
  expect(code, stdout + stderr).toBeUndefined();
  expect(stdout).toContain("2 passed");
});
