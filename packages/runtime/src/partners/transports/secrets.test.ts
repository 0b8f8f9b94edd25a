import { expect, test } from "vitest";
import type { ServerConfig } from "../config/server-config.ts";
import { Secrets } from "./secrets.ts";

const KEY = "k3y-0123456789";
const url = "https://partner.example/mcp";

test.each<[string, ServerConfig, boolean]>([
  ["a header", { url, headers: { "X-API-Key": KEY } }, true],
  ["a cookie", { url, headers: { Cookie: `theme=dark; session=${KEY}` } }, true],
  ["a query", { url: `${url}?v=2&access_token=${KEY}` }, true],
  ["an argument after its flag", { command: "x", args: ["--api-key", KEY] }, true],
  ["an argument with its flag", { command: "x", args: [`--token=${KEY}`] }, true],
  ["a header as an argument", { command: "x", args: ["--header", `Authorization: Bearer ${KEY}`] }, true],
  ["an address as an argument", { command: "x", args: [`postgres://app:${KEY}@db/app`] }, true],
  ["an address as a variable", { command: "x", env: { DATABASE_URL: `postgres://app:${KEY}@db/app` } }, true],
  ["a path", { url: `${url}/${KEY}` }, false],
  ["a variable with a plain name", { command: "x", env: { WORKSPACE: KEY } }, false],
])("a key in %s is hidden in errors, and in results if it is named as one", (_, config, isHiddenInResults) => {
  const secrets = new Secrets(config);
  expect(secrets.hide(`No ${KEY}.`, { isError: true })).toBe("No [hidden].");
  expect(secrets.hide(KEY, { isError: false })).toBe(isHiddenInResults ? "[hidden]" : KEY);
});

test("paths among the arguments and short values are left in an error", () => {
  const secrets = new Secrets({ command: "npx", args: ["-y", "/srv/shared/files"], env: { DEBUG: "true" } });
  const error = "It is true that /srv/shared/files is missing.";
  expect(secrets.hide(error, { isError: true })).toBe(error);
});
