import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseSync } from "vite";
import { expect, test } from "vitest";

const PACKAGES = ["app-kit", "canvas", "react", "runtime"];

const read = (path: string) => readFileSync(path, "utf8");

/** What a module exports, such as `createOriel` and `type Oriel`. Only the source knows the types. */
function exportsOf(file: string): string[] {
  const entries = parseSync(file, read(file)).module.staticExports.flatMap(({ entries }) => entries);
  return entries.flatMap(({ exportName, moduleRequest, isType }) => {
    if (exportName.name) return isType ? `type ${exportName.name}` : exportName.name;
    return exportsOf(join(dirname(file), moduleRequest!.value));
  });
}

const entryPoints = PACKAGES.flatMap((folder) => {
  const { name, exports } = JSON.parse(read(`packages/${folder}/package.json`));
  return Object.entries<any>(exports)
    .filter(([path, target]) => target["oriel-source"] && !path.startsWith("./internal"))
    .map(([path, target]) => ({
      entry: name + path.slice(1),
      names: exportsOf(join("packages", folder, target["oriel-source"])).sort(),
    }));
});

test("the public exports are those of the snapshot, which `npx vitest run tests/exports -u` renews", async () => {
  const text = entryPoints.map(({ entry, names }) => `${[entry, ...names].join("\n  ")}\n`).join("\n");
  await expect(text).toMatchFileSnapshot("exports.txt");
});

test("docs/exports.md lists each entry point's exports, and no others", () => {
  const sections = read("docs/exports.md").matchAll(/^### `(.+)`\n\n((?:\|.*\n)+)/gm);
  const documented = Array.from(sections, ([, entry, table]) => {
    const firstColumn = table!.match(/^\|[^|]*/gm)!.join();
    return [entry, new Set(firstColumn.match(/(?<=`)\w+(?=`)/g))];
  });
  const exported = entryPoints.map(({ entry, names }) => [entry, new Set(names.map((name) => name.split(" ").at(-1)))]);
  expect(Object.fromEntries(documented)).toEqual(Object.fromEntries(exported));
});
