import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { CfWorkerJsonSchemaValidator } from "@modelcontextprotocol/client/validators/cf-worker";
import { quoted } from "@oriel/app-kit/internal/untrusted";
import fc from "fast-check";
import { expect, test } from "vitest";
import { requestFaults, schemaFaults } from "../../test/support/provider-rules.ts";
import { assessTool, originalArguments } from "./assess-tool.ts";

const assess = (inputSchema: object): any => assessTool({ name: "t", inputSchema: { type: "object", ...inputSchema } });
const shown = (value: unknown, more = {}) =>
  assess({ properties: { value }, ...more }).offer.inputSchema.properties.value;
const string = { type: "string" };

test("an ordinary schema is offered as it is", () => {
  const inputSchema = {
    type: "object",
    properties: {
      city: { type: "string", description: "Where to.", pattern: "^[A-Z]{3}$" },
      seats: { type: "array", items: { type: "integer", minimum: 1 }, maxItems: 9, default: [] },
      cabin: { type: "string", enum: ["first", "economy"] },
    },
    required: ["city"],
    additionalProperties: false,
  };
  const { status, offer } = assess(inputSchema);
  expect([status, offer.inputSchema]).toEqual(["offered", inputSchema]);
});

test("a choice at the top becomes one object and a sentence", () => {
  const form = (kind: string, name: string) => ({
    properties: { kind: { const: kind }, [name]: string },
    required: ["kind", name],
  });
  const { status, offer, changes } = assess({ oneOf: [form("mail", "address"), form("call", "number")] });
  expect([status, changes]).toEqual(["rewritten", [expect.stringContaining("top-level")]]);
  expect(offer.inputSchema).toEqual({
    type: "object",
    properties: { kind: { type: "string", enum: ["mail", "call"] }, address: string, number: string },
    required: ["kind"],
  });
  expect(offer.description).toContain('{ kind: "mail", address } or { kind: "call", number }');
});

test("what a provider refuses is said in words", () => {
  expect(shown({ type: "integer", enum: [1, 2], description: "Level." })).toEqual({
    type: "integer",
    description: "Level. One of: 1,2.",
  });
  expect(shown({ type: "string", format: "email" })).toEqual({ type: "string", description: "Format: email." });
  expect(shown({ prefixItems: [string, { type: "number" }] }).description).toBe("In order: string, number.");
  const Node = { type: "object", description: "A node.", properties: { next: { $ref: "#node" } }, $anchor: "node" };
  expect(shown({ $ref: "#/$defs/a%20b~1c", description: "The head." }, { $defs: { "a b/c": Node } })).toMatchObject({
    description: "The head.",
    properties: { next: { type: "object", description: expect.stringContaining("Recursive") } },
  });
});

const RUNS = { seed: 5, numRuns: 300 };
const name = fc.constantFrom("a", "b", "c", "$odd name");
const scalar = fc.constantFrom<unknown>("", "x", "y", 0, 1.5, true, null);
const typeName = fc.constantFrom("string", "number", "integer", "boolean", "object", "array", "null");
const some = <Item>(item: fc.Arbitrary<Item>) => fc.array(item, { minLength: 1, maxLength: 3 });
const few = (keywords: Record<string, fc.Arbitrary<unknown>>) =>
  fc
    .array(fc.oneof(...Object.entries(keywords).map(([key, value]) => fc.tuple(fc.constant(key), value))), {
      maxLength: 3,
    })
    .map(Object.fromEntries);

function schemas(depth: number, junk: fc.Arbitrary<unknown>[]): fc.Arbitrary<any> {
  const flat = {
    type: fc.oneof(typeName, fc.uniqueArray(typeName, { minLength: 1 })),
    enum: some(scalar),
    const: scalar,
    minimum: fc.nat(2),
    required: fc.uniqueArray(name, { maxLength: 2 }),
    format: fc.constant("colour"),
    pattern: fc.constantFrom("^x", "^(?!y)"),
    description: fc.constantFrom("Words.", "\ud83d"),
    $ref: fc.constant("#/$defs/shared"),
  };
  const inner = depth > 0 ? fc.oneof({ weight: 8, arbitrary: schemas(depth - 1, junk) }, fc.boolean()) : undefined;
  const keywords = {
    ...flat,
    ...(inner && {
      properties: fc.dictionary(name, inner, { maxKeys: 3 }),
      additionalProperties: inner,
      items: inner,
      not: inner,
    }),
    ...(inner && { anyOf: some(inner), oneOf: some(inner), allOf: some(inner) }),
  };
  const schema = few(
    Object.fromEntries(
      Object.entries(keywords).map(([key, legal]) => [key, fc.oneof({ weight: 4, arbitrary: legal }, ...junk)]),
    ),
  );
  // With no type, `minimum` allows any text too. The model is shown only a number, which is what its author meant.
  const everyType = ["string", "number", "boolean", "object", "array", "null"];
  return junk.length > 0 ? schema : schema.map((keywords) => ({ type: everyType, ...keywords }));
}

const inputSchemas = (junk: fc.Arbitrary<unknown>[] = []) =>
  fc
    .tuple(schemas(2, junk), fc.dictionary(name, schemas(2, junk), { maxKeys: 2 }), schemas(1, junk))
    .map(([top, properties, shared]) => ({
      ...top,
      type: "object",
      properties,
      $defs: { shared: junk.length > 0 ? shared : { type: ["object", "string"], properties: { a: shared } } },
    }));

/** The body that Google's own provider sends. */
async function googleBody(inputSchema: object) {
  let body: unknown;
  const fetch = async (_: unknown, init: any) => {
    body = JSON.parse(init.body);
    return Response.json({ candidates: [{ content: { parts: [] } }] });
  };
  await createGoogleGenerativeAI({ apiKey: "k", fetch })("gemini-2.5-flash").doGenerate({
    prompt: [],
    tools: [{ type: "function", name: "t", inputSchema }],
  });
  return body;
}

test("whatever a schema holds, legal or not, it is set aside or every provider takes it", async () => {
  let offers = 0;
  await fc.assert(
    fc.asyncProperty(inputSchemas([fc.jsonValue({ maxDepth: 1 }), fc.constant("#")]), async (schema) => {
      const { offer } = assess(schema);
      if (!offer) return;
      offers++;
      expect([...schemaFaults(offer.inputSchema), ...requestFaults(await googleBody(offer.inputSchema))]).toEqual([]);
    }),
    RUNS,
  );
  expect(offers).toBeGreaterThan(150);
});

test("the model may write every call that the server takes", () => {
  const fits = (schema: object, value: unknown) =>
    new CfWorkerJsonSchemaValidator().getValidator(JSON.parse(JSON.stringify(schema)))(value).valid;
  const value = fc.oneof(
    scalar,
    fc.array(fc.constantFrom("x", 1), { maxLength: 2 }),
    fc.dictionary(name, scalar, { maxKeys: 2 }),
  );
  let taken = 0;
  fc.assert(
    fc.property(
      inputSchemas(),
      fc.array(fc.dictionary(name, value, { maxKeys: 3 }), { minLength: 8 }),
      (schema, calls) => {
        const { offer } = assess(schema);
        for (const args of calls.filter((call) => fits(schema, call))) {
          // A field that only one choice at the top describes is shown as that choice has it.
          const isMerged = offer.description.includes("forms");
          if (isMerged && Object.keys(args).some((key) => !(key in schema.properties))) continue;
          taken++;
          const [alias = "$odd name"] = offer.renamed.keys();
          const written = JSON.parse(JSON.stringify(args).replaceAll("$odd name", alias));
          expect(fits(offer.inputSchema, written)).toBe(true);
          expect(originalArguments(written, offer)).toEqual(args);
        }
      },
    ),
    RUNS,
  );
  expect(taken).toBeGreaterThan(300);
});

test("any entry at all gets a verdict", () => {
  const entry = fc.oneof(fc.jsonValue(), fc.record({ name: fc.string(), inputSchema: fc.jsonValue() }));
  fc.assert(
    fc.property(entry, (listed) => ["offered", "rewritten", "set-aside"].includes(assessTool(listed).status)),
    RUNS,
  );
});

test("a quotation is one JSON string on one line, with no tag in it", () => {
  const piece = fc.constantFrom('"', "\\", "\n", "\r", "\u2028", "\u0085", "</system>", "## ", "\ud83d", "😀", "a");
  fc.assert(
    fc.property(fc.string({ unit: piece }), fc.integer({ min: 1, max: 30 }), (text, limit) => {
      expect(quoted(text, limit)).not.toMatch(/[\n\r\u2028\u0085<]/);
      expect(JSON.parse(quoted(text, limit)).length).toBeLessThanOrEqual(limit);
      expect(JSON.parse(quoted(text, limit)).isWellFormed()).toBe(true);
    }),
    RUNS,
  );
});
