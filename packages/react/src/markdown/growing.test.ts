import fc from "fast-check";
import type { Tokens } from "marked";
import {
  type ComponentProps,
  cloneElement,
  createElement,
  Fragment,
  isValidElement,
  type PropsWithChildren,
  type ReactNode,
} from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { highlight } from "./highlight.tsx";
import type { Kept } from "./kept.tsx";
import { growingLexer, lex } from "./lex.ts";
import { closeOpenMarks } from "./open-marks.ts";
import { renderBlocks } from "./render-tokens.tsx";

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

const texts = fc.array(pieces, { maxLength: 24, size: "max" }).map((parts) => parts.join(""));
const statesOf = (text: string) => [...[...text].map((_, end) => closeOpenMarks(text.slice(0, end))), text];
const RUNS = { seed: 1, numRuns: 100 };

test("each state of a growing text gives the tokens that reading it whole does", () => {
  const property = fc.property(texts, (text) => {
    const lexGrowing = growingLexer();
    for (const state of statesOf(text)) expect(JSON.stringify(lexGrowing(state))).toBe(JSON.stringify(lex(state)));
  });
  fc.assert(property, RUNS);
});

/** Does as React would with `Kept`: a part that has the place and the source of one in `kept` stays as it was. */
function update(node: ReactNode, kept: Map<string, [string, ReactNode]>, place = ""): ReactNode {
  if (Array.isArray(node))
    return createElement(Fragment, null, ...node.map((child, index) => update(child, kept, `${place}/${index}`)));
  if (!isValidElement<Partial<ComponentProps<typeof Kept>> & PropsWithChildren>(node)) return node;
  const { source = "", render, children } = node.props;
  if (!render) return children ? cloneElement(node, {}, update(children, kept, place)) : node;
  if (kept.get(place)?.[0] !== source) kept.set(place, [source, update(render(), kept, `${place}>`)]);
  return kept.get(place)?.[1];
}

test("the parts that are kept show what rendering them again would", () => {
  const starts = fc.constantFrom("", "- a\n- b\n", "| a | b |\n|-|-:|\n| c | d |\n");
  const property = fc.property(starts, texts, (start, text) => {
    const kept = new Map();
    // With a definition, everything is rendered afresh.
    const states = statesOf(start + text)
      .map(lex)
      .filter(({ links }) => Object.keys(links).length === 0);
    for (const tokens of states) {
      const blocks = renderBlocks(tokens);
      expect(renderToStaticMarkup(update(blocks, kept))).toBe(renderToStaticMarkup(blocks));
    }
  });
  fc.assert(property, { ...RUNS, numRuns: RUNS.numRuns / 4 });
});

test("finished blocks and items are not read again, unless the text is replaced", () => {
  const lexGrowing = growingLexer();
  const [first] = lexGrowing("- One\n\nTwo\nThr");
  expect(lexGrowing("- One\n\nTwo\nThree")[0]).toBe(first);
  const firstSpan = (text: string) => (lexGrowing(text)[0] as Tokens.Table).rows[0]?.[0]?.tokens[0] ?? text;
  expect(firstSpan("|a|\n|-|\n|b|\n|c")).toBe(firstSpan("|a|\n|-|\n|b|\n|cd"));
  expect(lexGrowing("Other").map(({ raw }) => raw)).toEqual(["Other"]);
});

test("long code is cut into boxes that hold every character, each in its own colour", () => {
  const lines = fc.array(fc.constantFrom("let a = 1;", "/*", "*/", "\n", "\n\n", "x".repeat(400)), {
    maxLength: 40,
    size: "max",
  });
  const boxes = (code: string) => renderToStaticMarkup(highlight(code, "js"));
  const property = fc.property(lines, (parts) => {
    expect(boxes(parts.join("")).replace(/<[^>]*>/g, "")).toBe(parts.join(""));
  });
  fc.assert(property, RUNS);
  expect(boxes(`/*${"x".repeat(1000)}\n\ny*/`)).toMatch(/x<\/span><\/span>\n<[^>]*code-part"><[^>]*"cmnt">\ny\*\//);
});
