import { clipped, isPattern, type Schema } from "@oriel/app-kit/internal/untrusted";
import { keyword, type Shape, type TypeName, typeOfValue, valuesOf } from "./shapes.ts";

const MAX_ENUM = 500;
const MAX_NOTE = 300;

const isCount = (value: unknown) => Number.isSafeInteger(value) && (value as number) >= 0;
const BOUNDS = {
  minimum: Number.isFinite,
  maximum: Number.isFinite,
  exclusiveMinimum: Number.isFinite,
  exclusiveMaximum: Number.isFinite,
  multipleOf: (value: unknown) => Number.isFinite(value) && (value as number) > 0,
};

/** The constraints that every provider takes or ignores, each with the test of a legal value. */
const KEPT: Partial<Record<TypeName, Record<string, (value: unknown) => boolean>>> = {
  string: { minLength: isCount, maxLength: isCount },
  number: BOUNDS,
  integer: BOUNDS,
  array: { minItems: isCount, maxItems: isCount, uniqueItems: (value) => typeof value === "boolean" },
};

/** Constraints that some provider refuses, and that have no short wording. */
const LEFT_OUT = [
  "not",
  "if",
  "contains",
  "dependencies",
  "dependentRequired",
  "dependentSchemas",
  "patternProperties",
];

/** Look-arounds, named groups, back-references and Unicode classes, on which providers' engines differ. */
const EXOTIC_PATTERN = /\(\?[^:]|\\[pPku1-9]|\[\^?\]/;

const isShortText = (text: string) => text.length <= MAX_NOTE && text.isWellFormed();

export interface Constraints {
  kept: Schema;
  /** Sentences for the description, which stand in for keywords. */
  notes: string[];
  changes: string[];
}

/** What a shape says about values of one type, apart from the schemas within it. */
export function constraintsOf(shape: Shape, type: TypeName): Constraints {
  const result: Constraints = { kept: {}, notes: [], changes: [] };
  const inWords = (name: string, note: string, limit = MAX_NOTE) => {
    result.notes.push(clipped(note, limit));
    result.changes.push(`a value of \`${name}\` that some provider refuses is moved to the description`);
  };
  for (const [name, isLegal] of Object.entries(KEPT[type] ?? {})) {
    if (isLegal(keyword(shape, name))) result.kept[name] = keyword(shape, name);
  }
  for (const name of LEFT_OUT) if (keyword(shape, name) !== undefined) result.changes.push(`\`${name}\` is left out`);

  const kind = type === "integer" ? "number" : type;
  const values = [...new Set(valuesOf(shape))].filter((value) => typeOfValue(value) === kind);
  // Google takes only an enum of strings, none of them empty.
  const isPlain = (value: unknown) => typeof value === "string" && value !== "" && isShortText(value);
  if (values.length > 0 && type !== "null") {
    if (values.length <= MAX_ENUM && values.every(isPlain)) result.kept.enum = values;
    else inWords("enum", `One of: ${JSON.stringify(values).slice(1, -1)}.`, 4 * MAX_NOTE);
  }
  if (type !== "string") return result;

  const format = keyword(shape, "format");
  if (format === "date-time") result.kept.format = format;
  else if (typeof format === "string") inWords("format", `Format: ${format}.`);
  const pattern = keyword(shape, "pattern");
  if (typeof pattern !== "string") return result;
  if (isShortText(pattern) && !EXOTIC_PATTERN.test(pattern) && isPattern(pattern)) result.kept.pattern = pattern;
  else inWords("pattern", `Matches ${pattern}`);
  return result;
}

/** The `default` and `examples` of a shape, where they are short. */
export function samplesOf(shape: Shape): Schema {
  const isShort = (value: unknown) => {
    const json = JSON.stringify(value);
    return json !== undefined && json.length <= MAX_NOTE && !json.includes("\\ud");
  };
  const [fallback, examples] = [keyword(shape, "default"), keyword(shape, "examples")];
  return {
    ...(isShort(fallback) && { default: fallback }),
    ...(Array.isArray(examples) && isShort(examples) && { examples }),
  };
}
