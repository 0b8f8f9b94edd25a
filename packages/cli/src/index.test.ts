import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { listen } from "@oriel/app-kit/connect";
import { expect, onTestFinished, test, vi } from "vitest";
import { oriel } from "../test/oriel.ts";
import { findScenarios, readScenarios } from "./scenarios/files.ts";

const COMMANDS = ["lab", "serve", "new", "test", "doctor", "build", "bridge"];

function folder(): string {
  const path = mkdtempSync(join(tmpdir(), "oriel-command-"));
  onTestFinished(() => rmSync(path, { recursive: true }));
  return path;
}

test("--help lists every command, and --version is the package's", async () => {
  const { out } = await oriel("--help");
  expect([...out.matchAll(/^ {2}(\w+) [[<]/gm)].map(([, name]) => name)).toEqual([...COMMANDS, "help"]);
  expect(await oriel("--version")).toMatchObject({ status: 0, out: expect.stringMatching(/^\d+\.\d+\.\d+\n$/) });
});

test.each(COMMANDS)("oriel %s has an example, an exit status and a documented line for each flag", async (name) => {
  const { status, out } = await oriel(name, "--help");
  expect(status).toBe(0);
  expect(out).toMatch(new RegExp(`Examples?:\n {2}oriel ${name}.*Exit status: 0`, "s"));
  const page = { test: "scenarios", new: "command", build: "command" }[name] ?? name;
  const docs = [page, "command"].map((one) => readFileSync(`docs/${one}.md`, "utf8")).join();
  for (const [, flag] of out.matchAll(/^ {2}(?:-\w, )?(--[\w-]+)/gm)) expect(docs).toContain(`\`${flag}`);

  const mistaken = await oriel(name, "x", "--no-such-flag");
  expect(mistaken).toMatchObject({ status: 2, out: "", err: expect.stringContaining(`oriel ${name} --help`) });
});

test.each([["lab"], ["serve", "--data", "sales.csv"]])("oriel %s names a busy port in one line", async (...words) => {
  const { port, close } = await listen(() => {}, 0);
  onTestFinished(close);
  const err = `error: Port ${port} is in use. Choose another with --port.\n`;
  expect(await oriel(...words, "--port", `${port}`)).toEqual({ status: 2, out: "", err });
});

test.each([[], ["a.csv"], ["--data", "a.csv", "b.csv"]])("oriel serve asks for --data (%#)", async (...words) => {
  expect(await oriel("serve", ...words)).toMatchObject({ status: 2, err: expect.stringContaining("with --data") });
});

test.each([
  ["/no/such/chromium", /^error: ORIEL_CHROMIUM is \/no\/such\/chromium, and there is no such file\..*\n$/],
  [process.execPath, /^error: Chromium does not start \(.*\)\. Set ORIEL_CHROMIUM.*\n$/],
])("oriel test says in one line that the browser %s is of no use", async (path, message) => {
  vi.stubEnv("ORIEL_CHROMIUM", path);
  const { status, err } = await oriel("test", "mcp-partner");
  expect([status, err.replace("Loading…\n", "")]).toEqual([2, expect.stringMatching(message)]);
});

test("oriel new writes a valid scenario that points at the schema, and overwrites nothing", async () => {
  const file = join(folder(), "deep", "shop.yaml");
  expect((await oriel("new", file)).status).toBe(0);
  expect(readScenarios(findScenarios([dirname(file)]))).toHaveLength(1);
  const [, schema = ""] = /^# yaml-language-server: \$schema=(.*)/.exec(readFileSync(file, "utf8")) ?? [];
  expect(resolve(dirname(file), schema)).toBe(resolve("packages/cli/scenario.schema.json"));

  writeFileSync(file, "mine");
  expect(await oriel("new", file)).toMatchObject({ status: 2, err: expect.stringContaining("exists already") });
  expect(readFileSync(file, "utf8")).toBe("mine");
});

test("oriel test reports the mistakes of every file before it plays any, and lists the names that it knows", async () => {
  const path = folder();
  writeFileSync(join(path, "a.yaml"), "description: a\nmodel: []\nsteps: [relaod]");
  writeFileSync(join(path, "b.yml"), "description: b\nmodel: Hello\nsteps: [expect: { reply: a }]");
  const { status, err } = await oriel("test", path);
  expect([status, err]).toEqual([2, expect.stringMatching(/a\.yaml:3: .*"relaod".*b\.yml:2: model: Give a list/s)]);
  expect((await oriel("test", "mcp-partners")).err).toMatch(/no scenario "mcp-partners".* mcp-partner\b/);
});
