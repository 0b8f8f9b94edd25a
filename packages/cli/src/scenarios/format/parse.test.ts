// biome-ignore-all lint/suspicious/noTemplateCurlyInString: scenario files name variables so
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { parseScenario } from "./parse.ts";
import { usesCanvas } from "./schema.ts";

const HEAD = ["description: A test", "model:", "  - text: Hello", "steps:", "  - expect: { reply: Hello }"];
const parse = (...lines: string[]) => parseScenario([...HEAD, ...lines].join("\n"), "a.yaml");

test("short forms are written out, and each step knows its line", () => {
  expect(parse("  - reload", "", "  - click: Send", "  - fill: { label: Share, value: 40 }").steps).toEqual([
    { line: 5, step: { expect: { reply: { contains: ["Hello"] } } } },
    { line: 6, step: { reload: true } },
    { line: 8, step: { click: { button: "Send" } } },
    { line: 9, step: { fill: { label: "Share", value: "40" } } },
  ]);
});

test.each([
  [["  - relaod"], /^a.yaml:6: steps: Unknown key "relaod". Use one of: send, click.*expect\.$/],
  [["  - expect:", "      reply: Hi", "      replay: Hi"], /^a.yaml:8: expect: Unknown key "replay"/],
  [["  - expect:", "      tool:", "        name: a", "        status: ok"], /^a.yaml:9: status: Use one of: done/],
  [["  - fill:", "      label: Share"], /^a.yaml:6: value: This is required/],
  [["  - click: { app: seats }"], /^a.yaml:6: click: Give exactly one of/],
  [["  - send: Hi", "    reload: true"], /^a.yaml:6: steps: A step does one thing/],
  [["  - expect: {}"], /^a.yaml:6: expect: Say what must be true/],
  [["  - expect: { page: { selector: h1 } }"], /^a.yaml:6: page: Give contains or lacks/],
  [["  - reload:"], /^a.yaml:6: reload: This step takes no value/],
  [["  - send: a: b"], /^a.yaml:6: .*needs quotes/],
  [["  - send: **Hi**"], /^a.yaml:6: Text that starts with \* needs quotes/],
  [["  - clickMark: { widget: top }"], /^a.yaml:6: key: This is required/],
  [["  - setVariable: { id: a, value: b, to: 3 }"], /^a.yaml:6: setVariable: Give value for a select, or from/],
  [["  - expect: { when: native }"], /^a.yaml:6: expect: Say what must be true/],
  [["  - expect:", "      canvas:", "        kpis:", "          total: many"], /^a.yaml:9: total: Give a number/],
  [["account: pilot"], /^a.yaml:6: account: Use one of: dispatcher, gate-agent/],
  [["down: [sets]"], /^a.yaml:6: down: Use one of: seats/],
  [["  - expect:"], /^a.yaml:6: expect: Give keys and values. The keys are: reply, /],
  [["servers:", "  shop: localhost:3001"], /^a.yaml:7: url: Give an address that starts with http/],
  [["servers:", "  shop: { command: node, headers: {} }"], /^a.yaml:7: shop: Give url and any headers, or command/],
  [["servers:", "  shop:", "    command: node", "    args: a.js"], /^a.yaml:9: args: Give a list/],
  [["canvas: http://localhost:${NO_SUCH_PORT}"], /^a.yaml:6: url: The environment variable NO_SUCH_PORT is not set.$/],
  [["canvas: http://localhost", "data: a.csv"], /^a.yaml:7: data: A product's canvas has its own data/],
  [
    ["dashboard:", "  title: A", "  widgets:", "    - { id: a, type: kpi, querry: {} }"],
    /^a.yaml:9: .*"querry".*query/,
  ],
])("%j is reported with its line", (lines, message) => {
  expect(() => parse(...lines)).toThrow(message);
});

test("a scenario that checks nothing is refused, and so is an empty file", () => {
  expect(() => parseScenario("description: a\nmodel: []\nsteps: [reload]", "a.yaml")).toThrow("a.yaml:3: steps: Add");
  expect(() => parseScenario("", "a.yaml")).toThrow("a.yaml:1: ");
});

test("a mistake's line is right wherever it is in the file", () => {
  const filler = fc.array(fc.constantFrom("", "# note", "  - reload", "  - send: |\n      two\n      lines"));
  fc.assert(
    fc.property(filler, filler, (before, after) => {
      const line = [...HEAD, ...before].join("\n").split("\n").length + 1;
      expect(() => parse(...before, "  - jump", ...after)).toThrow(`a.yaml:${line}: `);
    }),
    { seed: 1 },
  );
});

test("one source needs no list, with reading options too", () => {
  expect(parse("data: a.csv").data).toEqual([{ file: "a.csv" }]);
  expect(parse("data: { file: a.csv, dateOrder: dmy }").data).toEqual([{ file: "a.csv", dateOrder: "dmy" }]);
});

test("a variable in a setting comes from the environment", () => {
  vi.stubEnv("SHOP_PORT", "3001");
  expect(parse("servers:", "  shop: http://localhost:${SHOP_PORT}/mcp").servers).toEqual({
    shop: { url: "http://localhost:3001/mcp" },
  });
});

test("a canvas step or check makes a scenario one of the canvas's", () => {
  const steps = ["  - reload", "  - undo", "  - expect: { canvas: { chips: [] } }"];
  expect(steps.map((step) => usesCanvas(parse(step)))).toEqual([false, true, true]);
});
