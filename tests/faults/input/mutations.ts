// Bad input, made from a valid example by one change, so that it gets past every check but the one under test.
import fc from "fast-check";

type Path = Array<string | number>;
export interface Mutant<Value> {
  value: Value;
  /** What was changed, for a failure's message. */
  change: string;
}

const nested = (levels: number, wrap: (inner: unknown) => unknown) => Array.from({ length: levels }).reduce(wrap, 1);
const ODD_KEYS = ["__proto__", "constructor", "toString", "toJSON", "length", "", "\0", "\ud800"];
const ODD_TEXTS = [
  ...ODD_KEYS,
  ...[
    "a\0b",
    "a\udc00",
    " ",
    "\r\nx: y",
    "\u202e",
    "😀",
    "..",
    "../../a",
    "%",
    "%zz",
    "_%\\",
    "'\";--",
    "<b>",
    "(",
    "*",
  ],
  ...["-1", "1e999", "NaN", "null", "0000-00-00", "99999999999999999999:a", "1:\0"],
];
const ODD_NUMBERS = [0, -1, 0.5, 2 ** 31, 2 ** 53 - 1, 2 ** 53, 1e308, -1e308, 5e-324];

/** Within the limits of a request, so each reaches the code behind them. */
const HEAVY: Record<string, () => unknown> = {
  "a long text": () => "x".repeat(2 ** 20),
  "a text of 5,000 random letters": () =>
    fc
      .sample(fc.integer({ min: 97, max: 122 }), { numRuns: 5000, seed: 1 })
      .map((code) => String.fromCharCode(code))
      .join(""),
  "many words": () => "a ".repeat(100_000),
  "deep lists": () => nested(90, (inner) => [inner]),
  "deep objects": () => nested(90, (inner) => ({ a: inner })),
  "many objects": () => Array(45_000).fill({}),
  "many numbers": () => Array(95_000).fill(1),
  "many keys": () => Object.fromEntries(Array.from({ length: 45_000 }, (_, at) => [`k${at}`, 1])),
};

const shown = (value: unknown) => JSON.stringify(value)?.slice(0, 80);
const named = <Value>(values: fc.Arbitrary<Value>) => values.map((value) => ({ value, change: `${shown(value)}` }));

export const oddText = fc.constantFrom(...ODD_TEXTS);
const anyValue: fc.Arbitrary<Mutant<unknown>> = fc.oneof(
  { weight: 5, arbitrary: named(oddText) },
  { weight: 2, arbitrary: named(fc.constantFrom(...ODD_NUMBERS)) },
  {
    weight: 3,
    arbitrary: named(fc.constantFrom<unknown>(undefined, null, true, [], {}, [null], [[]], { toString: 1 })),
  },
  { weight: 1, arbitrary: named(fc.jsonValue({ maxDepth: 2 })) },
  {
    weight: 2,
    arbitrary: fc.constantFrom(...Object.keys(HEAVY)).map((change) => ({ value: HEAVY[change](), change })),
  },
);

export function pathsIn(value: unknown, path: Path = []): Path[] {
  if (typeof value !== "object" || value === null) return [path];
  return [path, ...Object.entries(value).flatMap(([key, inner]) => pathsIn(inner, [...path, key]))];
}

/** A copy. Its keys are defined and not assigned, so `__proto__` is a key like any other. */
function changed(value: any, [key, ...rest]: Path, change: (old: any) => unknown): unknown {
  if (key === undefined) return change(value);
  const inner = changed(value[key], rest, change);
  return Array.isArray(value) ? value.with(Number(key), inner) : { ...value, [key]: inner };
}

export function mutantsOf(example: unknown): fc.Arbitrary<Mutant<unknown>> {
  const at = fc.constantFrom(...pathsIn(example));
  const edit = (path: Path, change: string, how: (old: any) => unknown) => ({
    value: changed(example, path, how),
    change: `${path.join(".") || "the whole"} ${change}`,
  });
  const replaced = fc.tuple(at, anyValue).map(([path, { value, change }]) => edit(path, `= ${change}`, () => value));
  const extended = fc
    .tuple(at, oddText, fc.constantFrom(...ODD_KEYS), anyValue)
    .map(([path, text, key, { value, change }]) =>
      edit(path, `+ ${shown(text)}, or ${shown(key)}: ${change}`, (old) => {
        if (Array.isArray(old)) return [...old, ...old, value];
        return typeof old === "object" ? { ...old, [key]: value } : old + text;
      }),
    );
  return fc.oneof({ weight: 2, arbitrary: replaced }, { weight: 1, arbitrary: extended });
}

/** Text that is no longer JSON, or a form, or UTF-8. */
export function brokenBytes(text: string): fc.Arbitrary<Mutant<Buffer>> {
  const bytes = Buffer.from(text);
  const at = fc.nat({ max: bytes.length });
  const spliced = fc.tuple(at, fc.uint8Array({ minLength: 1, maxLength: 4 })).map(([index, extra]) => ({
    value: Buffer.concat([bytes.subarray(0, index), extra, bytes.subarray(index)]),
    change: `bytes ${Buffer.from(extra).toString("hex")} at ${index}`,
  }));
  const cut = at.map((index) => ({ value: bytes.subarray(0, index), change: `cut at ${index}` }));
  const other = fc.constantFrom("\ufeff{}", "1e999", "[]", "null", `${text}${text}`, `[${text},${text}]`);
  return fc.oneof(
    spliced,
    cut,
    other.map((whole) => ({ value: Buffer.from(whole), change: `the body ${whole.slice(0, 20)}` })),
  );
}

/** How a bug of ours reads when it is passed on as if it were a reason. */
export const SLIP =
  /Its log has the cause|Cannot (read|convert|set) |is not (a function|iterable)|call stack|Internal (server )?error/i;
