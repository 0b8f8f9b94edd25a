import fc from "fast-check";
import { expect, test } from "vitest";
import { modelToolName } from "./tool-name.ts";

test("a plain name gets only its prefix", () => {
  expect([modelToolName("seats", "show-map"), modelToolName(undefined, "show-map")]).toEqual([
    "seats__show-map",
    "show-map",
  ]);
});

test("any names become portable, and stay distinct", () => {
  const name = fc.oneof(fc.string({ unit: "binary", maxLength: 100 }), fc.stringMatching(/^(x{70})?[a1./ _]{0,3}$/));
  const property = fc.property(
    fc.option(fc.constant("seats"), { nil: undefined }),
    fc.uniqueArray(name),
    (id, names) => {
      const seen = names.map((tool) => modelToolName(id, tool));
      for (const tool of seen) expect(tool).toMatch(/^[a-zA-Z_][a-zA-Z0-9_-]{0,63}$/);
      expect(new Set(seen).size).toBe(names.length);
    },
  );
  fc.assert(property, { seed: 7 });
});
