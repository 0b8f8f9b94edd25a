import { cpSync, existsSync, lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { ROOT } from "../../scripts/run.js";
import { COMMAND_PACKAGES, folderOf, manifestOf } from "../../scripts/stage.js";
import { createProject } from "./project.ts";

function lastChanges(folder: string) {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return new Set(paths.map((path) => `${path} ${lstatSync(join(folder, path)).mtimeMs}`));
}

test("the root's dependencies are those of the packages that the command loads", () => {
  const needed = COMMAND_PACKAGES.flatMap((name) => Object.entries(manifestOf(folderOf(name)).dependencies));
  const lines = (pairs: unknown[][]) => [...new Set(pairs.map((pair) => pair.join(" ")))].sort();
  expect(lines(Object.entries(manifestOf(ROOT).dependencies))).toEqual(
    lines(needed.filter(([name]) => !name.startsWith("@oriel/"))),
  );
});

test("installed from git, oriel serves the lab and plays a scenario, and leaves node_modules alone", async () => {
  const project = await createProject({});
  onTestFinished(() => project.remove());
  await project.install(`git+${pathToFileURL(ROOT)}`);
  const modules = join(project.path, "node_modules");
  expect(existsSync(join(modules, "oriel/packages/cli/scenario.schema.json"))).toBe(true);
  const before = lastChanges(modules);
  const oriel = join(modules, ".bin/oriel");

  const url = await project.start(oriel, ["lab", "--port", "0"], { ready: /http:\/\/[\w.]+:\d+(?=\s)/ });
  expect(await (await fetch(url)).text()).toContain("<script");
  expect(await project.run(oriel, ["test", "mcp-partner"])).toContain("1 passed");

  // The guide's files: a server, and a canvas in both modes, of the user's own.
  cpSync(join(ROOT, "packages/cli/test/project"), join(project.path, "scenarios"), { recursive: true });
  await project.run(oriel, ["new", "scenarios/new.yaml"]);
  expect(readFileSync(join(project.path, "scenarios/new.yaml"), "utf8")).toContain(
    "$schema=../node_modules/oriel/packages/cli/scenario.schema.json\n",
  );
  expect(await project.run(oriel, ["test"])).toMatch(/sales\.yaml.*native and viewer.*\n3 passed/s);

  expect([...lastChanges(modules)].filter((change) => !before.has(change))).toEqual([]);
});
