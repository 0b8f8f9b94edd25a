import { expect, test } from "vitest";
import { brokenLinks, targetOf } from "./links.ts";
import { find, pageOf, pages, plainText } from "./pages.ts";
import { snippetsOf, staleQuotes, typeErrors } from "./snippets.ts";

const FENCE = "```";
const sample = (...lines: string[]) => pageOf("docs/sample.md", lines.join("\n"));

const index = pageOf("docs/options.md");
const optionRows = find(index, "table")
  .filter(({ header }) => header[1]?.text === "Options")
  .flatMap(({ rows }) => rows)
  .map((cells) => ({
    subject: plainText(cells[0]!),
    names: find(cells[1]!, "codespan").map(({ text }) => text),
    paths: cells.flatMap((cell) => find(cell, "link")).map(({ href }) => targetOf(index, href).path),
  }));

test("every link, anchor, image and path leads somewhere", () => {
  const broken = sample(
    "# Top",
    "[a](#top) [b](runtime.md#options) [c](https://example.com) `packages/react`",
    "[a](#end) [b](runtime.md#end) ![c](images/none.png) `packages/rea`",
  );
  expect(brokenLinks(broken)).toEqual(
    ["#end", "runtime.md#end", "images/none.png", "packages/rea"].map((target) => `docs/sample.md: ${target}`),
  );
  expect(pages.flatMap(brokenLinks)).toEqual([]);
});

test("the README links to every page", () => {
  const readme = pageOf("README.md");
  const linked = find(readme, "link").map(({ href }) => targetOf(readme, href).path);
  expect(pages.map(({ path }) => path).filter((path) => path.startsWith("docs/") && !linked.includes(path))).toEqual(
    [],
  );
});

test("a block that names a file quotes it", () => {
  const quoting = (...lines: string[]) => staleQuotes(sample(`${FENCE}json file=tsconfig.base.json`, ...lines, FENCE));
  expect(quoting("{", "// …", '"strict": true,')).toEqual([]);
  expect(quoting("{", '"strict": true,')).toHaveLength(1);
  expect(quoting('"strict": true,', "// …", '"compilerOptions": {')).toHaveLength(1);
  expect(pages.flatMap(staleQuotes)).toEqual([]);
});

test("every other TypeScript block compiles, and the index of options has those of the types", () => {
  const wrong = sample("", `${FENCE}ts`, 'await createOriel({ model, identify, maxRounds: "2" });', FENCE);
  const rows = optionRows.map(({ subject, names }) => `"${subject}": { ${names.map((name) => `${name}: true`)} }`);
  const code = `({ ${rows} }) satisfies import("../../option-types.ts").OptionIndex;`;
  const errors = typeErrors([...[wrong, ...pages].flatMap(snippetsOf), { path: index.path, line: 1, code }]);
  // The one wrong block shows that the compiler ran, and that the types are not `any`.
  expect(errors).toEqual([expect.stringMatching(/^docs\/sample\.md:3 error TS2322/)]);
}, 60_000);

test("each option in the index is on a page that its row links to", () => {
  const missing = optionRows.flatMap(({ subject, names, paths }) => {
    const code = pages.filter(({ path }) => paths.includes(path)).flatMap((page) => find(page, "codespan"));
    const words = new Set(code.flatMap(({ text }) => text.split(/\W+/)));
    return names.filter((name) => !words.has(name)).map((name) => `${subject}: ${name}`);
  });
  expect(missing).toEqual([]);
});
