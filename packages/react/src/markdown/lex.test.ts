import fc from "fast-check";
import { expect, test } from "vitest";
import { growingLexer, lex } from "./lex.ts";
import { closeOpenMarks } from "./open-marks.ts";

const pieces = fc.constantFrom(
  ...["\n", "\n\n", "\n\n", "\n\n", "\r\n", " ", "  ", "    ", "\t", "a", "a b", "1", ". ", "- ", "* ", "1. ", "[ ] "],
  ...[
    "# ",
    "> ",
    "---",
    "===",
    "```",
    "~~~",
    "`",
    "**",
    "| a | b |\n",
    "|-|-|\n",
    "<div>",
    "<pre>",
    "</pre>",
    "<!--",
    "-->",
  ],
  ...["[a]", "[a](", "https://a.test", ")", "\n[a]: https://a.test", "\\"],
);

test("each state of a growing text gives the tokens that reading it whole does", () => {
  const property = fc.property(
    fc.array(pieces, { maxLength: 30, size: "max" }),
    fc.integer({ min: 1, max: 4 }),
    (parts, step) => {
      const [text, lexGrowing] = [parts.join(""), growingLexer()];
      for (let length = 0; length < text.length + step; length += step) {
        const state = closeOpenMarks(text.slice(0, length));
        expect(JSON.stringify(lexGrowing(state))).toBe(JSON.stringify(lex(state)));
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test("finished blocks are not read again, unless the text is replaced", () => {
  const lexGrowing = growingLexer();
  const [first] = lexGrowing("- One\n\nTwo\nThr").tokens;
  expect(lexGrowing("- One\n\nTwo\nThree").tokens[0]).toBe(first);
  expect(lexGrowing("Other").tokens).toMatchObject([{ raw: "Other" }]);
});
