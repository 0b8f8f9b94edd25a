import type { Context } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { z } from "zod";
import { messageOf, OrielError } from "../errors.ts";
import { parseInput } from "../parse-input.ts";

const MAX_BODY_MIB = 8;
/** Deeper values overflow the stack of whatever clones or serialises them later. */
const MAX_DEPTH = 100;
/** A value of two bytes costs a hundred once it is parsed, and a thousand once a schema has found fault with it. */
const MAX_VALUES = 100_000;

const limitSize = bodyLimit({
  maxSize: MAX_BODY_MIB * 2 ** 20,
  onError: () => {
    throw new OrielError("too_large", `The request is larger than ${MAX_BODY_MIB} MiB.`, { status: 413 });
  },
});

/** Where the string that opens at `start` closes, or else the end of the text. */
function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let slashes = 0;
    while (text[at - slashes - 1] === "\\") slashes++;
    if (slashes % 2 === 0) return at;
  }
  return text.length;
}

/** Judges the text, because parsing it is what would take the memory. */
function requireBoundedJson(text: string): void {
  let [depth, values] = [0, 1];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = endOfString(text, at);
    else if (character === ",") values++;
    else if (character === "]" || character === "}") depth--;
    else if (character === "[" || character === "{") {
      depth++;
      values++;
    }
    if (depth > MAX_DEPTH) throw new OrielError("too_deep", `The request is nested deeper than ${MAX_DEPTH} levels.`);
    if (values > MAX_VALUES) {
      const message = `The request holds more than ${MAX_VALUES.toLocaleString("en")} values.`;
      throw new OrielError("too_large", message, { status: 413 });
    }
  }
}

/** Reads a JSON body of bounded size and depth. An empty body reads as `undefined`. */
export async function readJson<Schema extends z.ZodType>(context: Context, schema: Schema): Promise<z.output<Schema>> {
  await limitSize(context, async () => {});
  const text = await context.req.text();
  requireBoundedJson(text);
  let value: unknown;
  try {
    value = text ? JSON.parse(text) : undefined;
  } catch (cause) {
    throw new OrielError("invalid_json", `The request is not JSON. ${messageOf(cause)}`, { cause });
  }
  return parseInput(schema, value, { code: "invalid_request", subject: "request" });
}
