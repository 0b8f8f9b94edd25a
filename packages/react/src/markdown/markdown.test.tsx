import fc from "fast-check";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { Markdown } from "./markdown.tsx";
import { closeOpenMarks } from "./open-marks.ts";
import { plainText } from "./plain-text.ts";

const html = (text: string, streaming = false) => renderToStaticMarkup(<Markdown text={text} streaming={streaming} />);

test("GFM becomes elements", () => {
  expect(html("# A\n\n3. ~~b~~ `<c>`")).toBe(
    '<h3>A</h3><ol start="3"><li><del>b</del> <code>&lt;c&gt;</code></li></ol>',
  );
  expect(html("| a |\n|-:|\n| 1<br>2 |")).toContain('<td data-align="right">1<br/>2</td>');
  expect(html("- [x] done")).toMatch(/<input type="checkbox"[^>]*checked[^>]*>done/);
  expect(html("[a][1]\n\n[1]: mailto:a@example.com")).toContain('href="mailto:a@example.com"');
});

test("a reply is read out without its marks, and a very long one only in part", () => {
  expect(plainText("# A\n\n- **b** &amp; `c`")).toBe("A b & c");
  expect(plainText("word ".repeat(20_000))).toBe(`${"word ".repeat(2000)}…`);
});

test("character references are decoded once, and never in code", () => {
  expect(html("&amp;lt; &#x41; &rarr; &constructor; `&amp;`")).toBe(
    "<p>&amp;lt; A → &amp;constructor; <code>&amp;amp;</code></p>",
  );
  expect(html("&#38;lt;")).toBe("<p>&amp;lt;</p>");
});

test("no text yields an active element, a handler or a link that is not web or mail", () => {
  const pieces = fc.constantFrom(
    ...["[a](", "![a](", ")", "<", ">", "[1]: ", "[a][1]", "\n", "\n\n", " ", '"', "`", "**", "- ", "|"],
    ...["javascript:x", "JAVA\tscript:x", "&#106;avascript:x", "data:text/html,x", "//a.test", "https://a.test"],
    ...["<script>", "<img src=x onerror=x>", "<a href=x>", "<iframe>", "<style>", "<svg onload=x>"],
  );
  const property = fc.property(fc.array(pieces, { maxLength: 14 }), fc.boolean(), (parts, streaming) => {
    const markup = html(parts.join(""), streaming);
    expect(markup).not.toMatch(/<(script|img|iframe|style|svg|link)/);
    expect(markup.replace(/"[^"]*"/g, "")).not.toMatch(/<[^>]* on\w+=/);
    for (const [, href] of markup.matchAll(/ href="([^"]*)"/g)) expect(href).toMatch(/^(https?|mailto):/);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("a streaming reply shows no raw marks and links to no half address", () => {
  const reply = "Flight **OR 101** leaves `B7`. See [the board](https://example.com/board) **now**.";
  for (let length = 1; length <= reply.length; length++) {
    const markup = html(reply.slice(0, length), true);
    expect(markup, reply.slice(0, length)).not.toMatch(/\*|`|\]\(/);
    for (const [, href] of markup.matchAll(/ href="([^"]*)"/g)) expect(href).toBe("https://example.com/board");
  }
});

test("open code and finished lines are left as they are", () => {
  const property = fc.property(fc.array(fc.constantFrom("**", "*", "a", " ", "[a](", "\n")), (parts) => {
    const text = parts.join("");
    expect(closeOpenMarks(`\`\`\`\n${text}`)).toBe(`\`\`\`\n${text}`);
    expect(closeOpenMarks(`${text}\n`)).toBe(`${text}\n`);
  });
  fc.assert(property, { seed: 1 });
});
