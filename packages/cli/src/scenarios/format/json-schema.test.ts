// biome-ignore-all lint/suspicious/noTemplateCurlyInString: scenario files name variables so
import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { z } from "zod";
import { bundledScenarios } from "../files.ts";
import { scenarioSchema } from "./schema.ts";

/** Turns each `shortForm` into an alternative. */
function withShortForms(_key: string, node: any) {
  if (!node?.shortForm) return node;
  const { shortForm, description, ...longForm } = node;
  return { description, anyOf: [shortForm === "item" ? longForm.items : shortForm, longForm] };
}

// Draft 7 is the newest that every version of yaml-language-server knows.
const TEXT = JSON.stringify(z.toJSONSchema(scenarioSchema, { io: "input", target: "draft-7" }), withShortForms, 1);
const accepts = new Ajv({ allowUnionTypes: true, validateFormats: false }).compile(JSON.parse(TEXT));

test("scenario.schema.json is current (to write it, run this file with -u)", async () => {
  await expect(`${TEXT}\n`).toMatchFileSnapshot("../../../scenario.schema.json");
});

test("it accepts every bundled scenario, and each points an editor at it", () => {
  const files = [...bundledScenarios().values()];
  expect(files.length).toBeGreaterThan(10);
  for (const file of files) {
    const source = readFileSync(file, "utf8");
    expect(source).toMatch(/^# yaml-language-server: \$schema=\.\.\/packages\/cli\/scenario\.schema\.json\n/);
    expect(accepts(parse(source)) || accepts.errors, file).toBe(true);
  }
});

const scenario = (more: string) =>
  parse(`{ description: a, model: [], steps: [expect: { reply: a }], ${more} }`, { uniqueKeys: false });

test.each([
  "servers: { a: 'http://localhost:${PORT}/mcp', b: { command: node, args: [a.js, 3], env: { A: 1 } } }",
  "data: [a.csv, { file: b.csv, dateOrder: dmy }]",
  "data: { file: b.csv, encoding: windows-1252 }",
  "data: a.csv, dashboard: { title: A, widgets: [{ id: a, type: text, text: Hi }] }",
  "canvas: { url: 'http://localhost/api/canvas', headers: { cookie: a } }, dashboard: Sales",
])("it accepts %s", (more) => expect(accepts(scenario(more)) || accepts.errors).toBe(true));

test.each([
  "steps: [relaod]",
  "steps: [{ send: a, reload: true }]",
  "steps: [expect: { replay: a }]",
  "steps: [expect: { canvas: { kpis: { a: many } } }]",
  "servers: { a: { comand: node } }",
])("it refuses %s", (more) => expect(accepts(scenario(more))).toBe(false));

test("every key has a description, apart from those of a dashboard's definition", () => {
  const { dashboard: _, ...properties } = JSON.parse(TEXT).properties;
  const lacking: string[] = [];
  JSON.stringify({ properties }, (key, node) => {
    if (key === "properties") lacking.push(...Object.keys(node).filter((name) => !node[name].description));
    return node;
  });
  expect(lacking).toEqual([]);
});
