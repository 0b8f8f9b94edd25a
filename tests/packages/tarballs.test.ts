import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { PUBLIC_PACKAGES } from "../../scripts/stage.js";
import { tarballOf } from "./project.ts";

/** Gives a program's stdout. The linters say there what they found, so a failure carries it too. */
const run = (command: string, ...args: string[]) =>
  promisify(execFile)(command, args).then(
    ({ stdout }) => stdout,
    (error) => Promise.reject(new Error(`${error.message}\n${error.stdout}`)),
  );

describe.each(PUBLIC_PACKAGES)("the tarball of %s", (name) => {
  test("passes publint", async () => {
    expect(await run("node_modules/.bin/publint", "--strict", "--level=warning", tarballOf(name))).toContain(
      "All good",
    );
  });

  test("has the right types for Node and for bundlers", async () => {
    const { exports } = JSON.parse(await run("tar", "-xzOf", tarballOf(name), "package/package.json"));
    const scripts = Object.keys(exports).filter((entry) => !entry.endsWith(".css"));
    const options = ["--profile=esm-only", "--no-definitely-typed", "--format=ascii", "--entrypoints", ...scripts];
    expect(await run("node_modules/.bin/attw", tarballOf(name), ...options)).toContain(`"@oriel/${name}"`);
  });

  test("holds its licence and README, and no source, test or leftover of the build", async () => {
    const files = (await run("tar", "-tzf", tarballOf(name))).trim().split("\n");
    expect(files).toEqual(expect.arrayContaining(["package/LICENSE", "package/README.md", "package/dist/index.js"]));
    expect(files.filter((file) => /\.(test|spec)\.|\.(map|tsbuildinfo)$|(?<!\.d)\.tsx?$|\/\./.test(file))).toEqual([]);
  });
});
