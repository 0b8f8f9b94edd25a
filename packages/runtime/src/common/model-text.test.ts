import { expect, test } from "vitest";
import { bounded, resultText } from "./model-text.ts";

const image = { type: "image" as const, mimeType: "image/png", data: "AAAA" };

test("the model reads the text, and structured content only when there is none", () => {
  const structuredContent = { seats: 3 };
  expect(resultText({ content: [{ type: "text", text: "Three" }], structuredContent })).toBe("Three");
  expect(resultText({ content: [image], structuredContent })).toBe('[image/png content, not shown]\n{"seats":3}');
  expect(resultText({ content: [] })).toBe("The tool returned no content.");
});

test("a long text is cut between characters, and says so", () => {
  expect(bounded("ab🙂cd", 3)).toBe("ab\n[Cut: 4 more characters are not shown.]");
});
