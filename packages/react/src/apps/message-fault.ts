const MAX_DEPTH = 100;
const MAX_VALUES = 100_000;
/** Room for a download of some tens of megabytes. */
const MAX_CHARACTERS = 100_000_000;

const isFields = (value: unknown) => value === undefined || Object.prototype.toString.call(value) === "[object Object]";

/** The bridge would drop these with no answer. */
function shapeFault(params?: { _meta?: unknown }): string | undefined {
  if (!isFields(params) || !isFields(params?._meta)) return "needs an object as its `params`, and as their `_meta`";
  const { progressToken: token = "" } = Object(params?._meta);
  if (typeof token === "string" || Number.isSafeInteger(token)) return undefined;
  return "needs a string or an integer as its `progressToken`";
}

/**
 * Why the host does not read an app's message, if it does not. A few posted bytes can hold a cycle, a list of four
 * billion holes, or one value a billion times over, on which a schema or `JSON.stringify` would freeze the page.
 */
export function faultOf(message: { params?: { _meta?: unknown } }): string | undefined {
  let [values, characters] = [0, 0];
  function walk(value: unknown, depth: number): string | undefined {
    if (typeof value === "string" || value instanceof String) characters += value.length;
    if (characters > MAX_CHARACTERS) return `holds more than ${MAX_CHARACTERS} characters`;
    if (typeof value !== "object" || value === null || value instanceof String) return undefined;
    if (depth === MAX_DEPTH) return `is nested deeper than ${MAX_DEPTH} levels`;
    const isList = Array.isArray(value) || ArrayBuffer.isView(value);
    values += isList ? (Object(value).length ?? 0) : Object.keys(value).length;
    if (values > MAX_VALUES) return `holds more than ${MAX_VALUES} values`;
    for (const [key, inner] of Object.entries(value)) {
      characters += key.length;
      const fault = walk(inner, depth + 1);
      if (fault) return fault;
    }
    return undefined;
  }
  return walk(message, 0) ?? shapeFault(message.params);
}
