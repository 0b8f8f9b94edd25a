import { writeFileSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import { createOriel, OrielError } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing/index.ts";
import { scratchFile } from "../support/serve.ts";

const valid = { model: scriptedModel([]), identify: () => null, database: ":memory:" };

afterEach(() => void vi.unstubAllEnvs());

test.each([
  [{ identify: undefined }, /identify: must be a function/],
  [{ server: {} }, /no field "server".*servers/],
  [{ model: undefined }, /either `model` or `agent`/],
  [{ agent: () => null }, /either `model` or `agent`/],
  [{ model: undefined, agent: "https://agent.example" }, /agent: must be an AG-UI agent/],
  [{ model: "claude" }, /Invalid `model` "claude". Use "anthropic\/<model>"/],
  [{ model: "anthropic/x" }, /needs ANTHROPIC_API_KEY/],
  [{ model: { baseURL: "localhost:11434", model: "x" } }, /`model`. baseURL: must be an http/],
  [{ servers: [{ url: "https://a.example" }] }, /servers: must be an object/],
  [{ servers: { seats: { url: "partner.example" } } }, /servers.seats.url: must be an http/],
  [{ servers: { seats: { url: "https://a:b@partner.example" } } }, /servers.seats.url: must hold no password/],
  [{ servers: { seats: {} } }, /servers.seats: needs exactly one of/],
  [{ servers: { seats: { command: "x", headers: {} } } }, /servers.seats.headers: goes only with `url`/],
  [{ servers: { seats: { url: "https://a.example", headers: { a: "b\nc" } } } }, /headers.a: must be one line/],
  [
    { servers: { seats: { url: "https://a.example", includes: [] } } },
    /servers.seats: There is no field "includes".*include,/,
  ],
  [{ servers: { seats: "https://a.example" } }, /servers.seats: must be an object, such as \{ url/],
  [{ servers: { a__b: { url: "https://a.example" } } }, /servers.a__b: a server's id starts with a letter/],
  [{ allowedOrigins: ["*"] }, /allowedOrigins\[0\]: must be an origin/],
  [{ maxRounds: 0 }, /maxRounds/],
  [{ basePath: "api/" }, /basePath: must be a path/],
  [
    { database: "mysql://user:hunter2@db/x" },
    /database: must be the path of a SQLite file, a postgres:\/\/ address or ":memory:"$/,
  ],
])("%o fails at start-up and names itself", async (options, message) => {
  vi.stubEnv("ANTHROPIC_API_KEY", undefined);
  const error = await createOriel({ ...valid, ...options } as any).catch((thrown) => thrown);
  expect(OrielError.isInstance(error) && error.code).toBe("invalid_option");
  expect(error.message).toMatch(message);
});

test("a file that is not a database is named", async () => {
  const database = scratchFile("notes.txt");
  writeFileSync(database, "These are somebody's notes, and long enough to be read as a header.".repeat(5));
  await expect(createOriel({ ...valid, database })).rejects.toThrow(
    /Cannot open the `database` at .*notes.txt.*not a database/,
  );
});

test("in production, a `database` from a variable that is unset is refused", async () => {
  vi.stubEnv("NODE_ENV", "production");
  await expect(createOriel({ ...valid, database: undefined })).rejects.toThrow(
    "`database` is undefined. Set the variable",
  );
});
