import { listOf, type Schema } from "@oriel/app-kit/internal/untrusted";

const NULL = { type: "null" };
const FLAT_VALUES = ["string", "number", "boolean", "object"].map((type) => ({ type }));

/** Google wants a type everywhere, and it and OpenAI want `items` on every array, so "anything" is spelt out. */
export const ANY_VALUE: Schema[] = [...FLAT_VALUES, { type: "array", items: { anyOf: FLAT_VALUES } }, NULL];

export function described(schema: Schema, ...texts: unknown[]): Schema {
  const description = [...new Set([...texts, schema.description])].filter(Boolean).join(" ");
  return description ? { ...schema, description } : schema;
}

/** Without repeats, and with choices that differ only in their `enum` made one. */
function distinct(choices: Schema[]): Schema[] {
  const found = new Map<string, { choice: Schema; values: Set<unknown> }>();
  for (const choice of choices) {
    const key = JSON.stringify({ ...choice, enum: choice.enum && true });
    const alike = found.get(key) ?? { choice, values: new Set() };
    for (const value of listOf(choice.enum)) alike.values.add(value);
    found.set(key, alike);
  }
  return Array.from(found.values(), ({ choice, values }) => (choice.enum ? { ...choice, enum: [...values] } : choice));
}

/**
 * One schema for a list of choices, or nothing for none. Google refuses any keyword beside `anyOf`, so the description
 * goes on the first choice. Its provider folds "this or null" into one schema, so null is paired with that choice too.
 */
export function unionOf(choices: Schema[], { description, ...samples }: Schema = {}): Schema | undefined {
  const [first, ...others] = choices.length > 1 ? distinct(choices.filter(({ type }) => type !== "null")) : choices;
  if (!first) return choices.length > 0 ? described(NULL, description) : undefined;
  const isNullable = first.type !== "null" && choices.some(({ type }) => type === "null");
  const inner = described({ ...first, ...samples }, description);
  const head = isNullable ? { anyOf: [inner, NULL] } : inner;
  return others.length > 0 ? { anyOf: [head, ...others] } : head;
}
