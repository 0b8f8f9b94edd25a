import { OrielError } from "@oriel/app-kit";
import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";
import type { z } from "zod";
import { type Scenario, scenarioSchema } from "./schema.ts";

/** Where the entry at a path starts. For one that is missing, where its nearest parent does. */
function offsetOf(node: unknown, [key, ...rest]: PropertyKey[], fallback: number): number {
  const pair = isMap(node) ? node.items.find((item) => isScalar(item.key) && item.key.value === key) : undefined;
  const item = isSeq(node) && typeof key === "number" ? node.items[key] : undefined;
  const start = pair?.key ?? item;
  return isNode(start) && start.range ? offsetOf(pair?.value ?? item, rest, start.range[0]) : fallback;
}

const QUOTE_ADVICE = 'Text that contains ": " needs quotes, and keys that belong together need the same indent.';

const KINDS: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: 'a list, with "- " before each item',
  object: "keys and values",
  record: "keys and values",
};

/** Zod's messages, in the words of someone who writes YAML. */
const explain: z.core.$ZodErrorMap = (issue) => {
  const keys = Object.keys((issue.inst as z.ZodObject | undefined)?.shape ?? {}).join(", ");
  if (issue.code === "unrecognized_keys") return `Unknown key "${issue.keys[0]}". Use one of: ${keys}.`;
  const required = issue.input === undefined ? "This is required. " : "";
  if (issue.code === "invalid_value") return `${required}Use one of: ${issue.values.join(", ")}.`;
  if (issue.code !== "invalid_type") return undefined;
  return `${required}Give ${KINDS[issue.expected] ?? issue.expected}${keys && `. The keys are: ${keys}`}.`;
};

/** Reads a scenario's YAML. The error has one line for each mistake, as `file:line: what is wrong`. */
export function parseScenario(source: string, file: string): Scenario {
  const lines = new LineCounter();
  const document = parseDocument(source, { lineCounter: lines, prettyErrors: false });
  const lineOf = (path: PropertyKey[]) => lines.linePos(offsetOf(document.contents, path, 0)).line;
  const refuse = (mistakes: Array<{ line: number; message: string }>) =>
    new OrielError("invalid_scenario", mistakes.map(({ line, message }) => `${file}:${line}: ${message}`).join("\n"));

  // Later syntax errors mostly follow from the first.
  const [broken] = document.errors;
  if (broken) {
    const advice = broken.code === "BLOCK_AS_IMPLICIT_KEY" ? `. ${QUOTE_ADVICE}` : "";
    throw refuse([{ line: lines.linePos(broken.pos[0]).line, message: broken.message + advice }]);
  }

  // Unquoted markdown, such as `text: **Done**`, is an alias to YAML, and the parser lets it through.
  visit(document, {
    Alias(_key, alias) {
      if (alias.resolve(document)) return;
      const message = "Text that starts with * needs quotes.";
      throw refuse([{ line: lines.linePos(alias.range?.[0] ?? 0).line, message }]);
    },
  });

  const parsed = scenarioSchema.safeParse(document.toJS(), { error: explain });
  if (!parsed.success) {
    // A misspelt key also leaves its object incomplete, which is the same mistake.
    const issues = parsed.error.issues.filter(
      (issue, index, all) => `${issue.path}` !== all[index - 1]?.path.toString(),
    );
    throw refuse(
      issues.map((issue) => ({
        line: lineOf(issue.code === "unrecognized_keys" ? [...issue.path, ...issue.keys] : issue.path),
        message: [issue.path.findLast((key) => typeof key === "string"), issue.message].filter(Boolean).join(": "),
      })),
    );
  }
  const steps = parsed.data.steps.map((step, index) => ({ line: lineOf(["steps", index]), step }));
  return { ...parsed.data, file, steps, lineOf };
}
