import { expect, test } from "vitest";
import { closedPort } from "../../../runtime/test/support/serve.ts";
import { tool, writtenServer } from "../../../runtime/test/support/written-server.ts";
import { oriel } from "../../test/oriel.ts";
import { endpointOf } from "./target.ts";

const doctor = (...words: string[]) => oriel("doctor", ...words);

test("a fault exits with 1, and a warning only under --strict", async () => {
  const { url } = await writtenServer({ tools: [tool("mute", { description: "" })] });
  const warned = await doctor(url);
  expect(warned.status).toBe(0);
  expect(warned.out).toMatch(/! Tools .*\n +Warning .*no description.*· mute\n +Fix .*Found no faults and 1 warning/s);
  expect((await doctor(url, "--strict")).status).toBe(1);
  const down = await doctor((await closedPort()).url, "--json");
  expect([down.status, JSON.parse(down.out).faults]).toEqual([1, 1]);
});

test.each([
  [[], "missing required argument"],
  [["localhost:3001/mcp"], "starts with http://"],
  [["http://127.0.0.1/mcp", "-H", "Authorization:", "Bearer", "SECRET"], "one quoted word"],
  [["http://127.0.0.1/mcp", "-H", "Key: SECRET\nmore"], "one line"],
  [["http://127.0.0.1/mcp", "--headers=Key: SECRET"], "unknown option '--headers'"],
  [["http://127.0.0.1/mcp", "--env", "KEY=SECRET"], "--env goes with a command"],
  [["server", "--header", "Key: SECRET"], "--header goes with an address"],
  [["server", "--env", "SECRET-value"], "NAME=value"],
  [["server", "--timeout", "soon"], "number of seconds"],
])("%j is a mistake in the command, which exits with 2 and repeats no key", async (words, message) => {
  const { status, out, err } = await doctor(...words);
  expect([status, out]).toEqual([2, ""]);
  expect(err).toContain(message);
  expect(err).not.toContain("SECRET");
});

test("a variable is given, or passed on from the shell by its name", () => {
  expect(endpointOf(["node", "a.js"], { env: ["A=1=2", "B"] }, { B: "mine", C: "kept" })).toEqual({
    command: "node",
    args: ["a.js"],
    env: { A: "1=2", B: "mine" },
  });
});
