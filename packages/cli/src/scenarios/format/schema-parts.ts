import { z } from "zod";

const SCALAR = { type: ["string", "number"] };

/**
 * Lets a file give a bare value where the schema has a longer form. Zod cannot tell what a preprocessor takes, so
 * `shortForm` says it for the JSON Schema.
 */
export function shorthand<Schema extends z.ZodType>(
  expand: (value: string) => unknown,
  schema: Schema,
  shortForm: object = SCALAR,
) {
  return z
    .preprocess((value) => (SCALAR.type.includes(typeof value) ? expand(`${value}`) : value), schema)
    .meta({ shortForm });
}

/** A list, for which one item may stand alone. */
export function oneOrMore<Item extends z.ZodType>(item: Item) {
  return z
    .preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item).min(1, "Give at least one."))
    .meta({ shortForm: "item" });
}

export const countOf = (value: object, keys = Object.keys(value)) => keys.filter((key) => key in value).length;

// YAML reads `40` as a number.
export const text = shorthand(String, z.string().min(1, "This must not be empty."), { type: "number" });
export const texts = oneOrMore(text);
export const wording = {
  contains: texts.optional().describe("Text that must be there, or a list of texts."),
  lacks: texts.optional().describe("Text that must not be there, or a list of texts."),
};
export const textCheck = z
  .preprocess(
    (value) => (typeof value === "object" && !Array.isArray(value) ? value : { contains: value }),
    z.strictObject(wording).refine((check) => countOf(check) > 0, "Give contains or lacks."),
  )
  .meta({ shortForm: { anyOf: [SCALAR, { type: "array", items: SCALAR }] } });

export const bare = z.literal(true, "This step takes no value. Write its name alone, with no colon.");
