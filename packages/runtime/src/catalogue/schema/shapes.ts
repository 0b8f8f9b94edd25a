import { entriesOf, isRecord, listOf, referencesIn, type Schema } from "@oriel/app-kit/internal/untrusted";

const TYPES = ["string", "number", "integer", "boolean", "object", "array", "null"] as const;
export type TypeName = (typeof TYPES)[number];

/** A schema, with the references that were followed to reach it. */
export interface Place {
  schema: unknown;
  trail: unknown[];
}

/** One way to satisfy a schema: parts that all apply, with no reference or choice left among them. */
export type Shape = Array<{ schema: Schema; trail: unknown[] }>;

/** Two choices that both apply multiply. Past this many combinations the second is left out. */
const MAX_COMBINATIONS = 64;
const MAX_STEPS = 20_000;
const MAX_TRAIL = 50;

/** Their cost is counted when they are followed, or is bounded. */
const WEIGHTLESS = ["properties", "items", "allOf", "anyOf", "oneOf", "$defs", "definitions", "description"];
const CHARACTERS_PER_STEP = 200;
const weights = new WeakMap<Schema, number>();

/** What it costs to read a schema's own keywords, since references can bring one long `enum` up again and again. */
function weightOf(schema: Schema): number {
  const own = () => Object.entries(schema).filter(([name]) => !WEIGHTLESS.includes(name));
  const weight = weights.get(schema) ?? JSON.stringify(own()).length / CHARACTERS_PER_STEP;
  weights.set(schema, weight);
  return weight;
}

export class TooComplex extends Error {}

/** Spells out references, `allOf`, `anyOf` and `oneOf`, within a fixed amount of work. */
export class Shapes {
  /** What had to change, in words for a server's author. */
  readonly changes = new Set<string>();
  private steps = 0;
  private readonly resolve: (reference: string) => unknown;

  constructor(root: Schema) {
    this.resolve = referencesIn(root);
  }

  spend(steps: number): void {
    this.steps += steps;
    if (this.steps > MAX_STEPS) throw new TooComplex();
  }

  /** The ways to satisfy all of these at once. None means that no value does. */
  of(places: Place[]): Shape[] {
    const shapes = places.reduce<Shape[]>((found, place) => this.both(found, this.expand(place)), [[]]);
    for (const shape of shapes) this.spend(shape.reduce((steps, { schema }) => steps + weightOf(schema), 1));
    return shapes;
  }

  private both(first: Shape[], second: Shape[]): Shape[] {
    if (first.length > 1 && second.length > 1 && first.length * second.length > MAX_COMBINATIONS) {
      this.changes.add("a choice with too many combinations is left out");
      return first;
    }
    return first.flatMap((left) =>
      second.map((right) => {
        this.spend((left.length + right.length) / 8);
        return [...left, ...right];
      }),
    );
  }

  private expand({ schema, trail }: Place, depth = 0): Shape[] {
    this.spend(isRecord(schema) ? 1 + weightOf(schema) : 1);
    if (depth > MAX_TRAIL) throw new TooComplex();
    if (!isRecord(schema)) return schema === false ? [] : [[]];
    const inner = (part: unknown) => this.expand({ schema: part, trail }, depth + 1);
    let shapes: Shape[] = [[{ schema, trail }]];
    const reference = schema.$ref ?? schema.$dynamicRef ?? schema.$recursiveRef;
    if (typeof reference === "string")
      shapes = this.both(shapes, this.expand(this.target(reference, trail), depth + 1));
    if (schema.allOf) this.changes.add("`allOf` is merged into one schema");
    for (const part of listOf(schema.allOf)) shapes = this.both(shapes, inner(part));
    for (const choice of [schema.anyOf, schema.oneOf]) {
      if (Array.isArray(choice)) shapes = this.both(shapes, choice.flatMap(inner));
    }
    // OpenAPI's way to allow null, which servers made from such a description keep.
    return schema.nullable === true ? [...shapes, [{ schema: { type: "null" }, trail }]] : shapes;
  }

  private target(reference: string, trail: unknown[]): Place {
    const schema = this.resolve(reference);
    if (schema === undefined) {
      this.changes.add("a `$ref` that points outside the schema, or at nothing, becomes any value");
      return { schema: true, trail };
    }
    if (!isRecord(schema) || !trail.includes(schema)) {
      this.changes.add("`$ref` is written out in place");
      return { schema, trail: [...trail, schema] };
    }
    this.changes.add("a recursive `$ref` is described in words where it repeats");
    const name = reference.split("/").at(-1);
    const description = `Recursive: it has the same form as the enclosing ${name === "#" ? "arguments" : name}.`;
    return { schema: { type: schema.type, description }, trail };
  }
}

/** The first value that any part gives a keyword, so that what stands beside a `$ref` wins. */
export function keyword(shape: Shape, name: string): unknown {
  return shape.find(({ schema }) => schema[name] !== undefined)?.schema[name];
}

/** Where each part's keyword leads. */
export function placesOf(shape: Shape, name: string): Place[] {
  return shape.flatMap(({ schema, trail }) => (schema[name] === undefined ? [] : [{ schema: schema[name], trail }]));
}

export function typeOfValue(value: unknown): TypeName {
  return value === null ? "null" : Array.isArray(value) ? "array" : (typeof value as TypeName);
}

export function valuesOf(shape: Shape): unknown[] | undefined {
  const constant = keyword(shape, "const");
  const values = constant === undefined ? keyword(shape, "enum") : [constant];
  return Array.isArray(values) ? values : undefined;
}

const TELLING_KEYWORDS: Array<[TypeName, string[]]> = [
  ["object", ["properties", "required", "additionalProperties", "patternProperties"]],
  ["array", ["items", "prefixItems"]],
  ["string", ["pattern", "minLength", "maxLength"]],
  ["number", ["minimum", "maximum"]],
];

/** The types that a shape allows, or nothing when it does not say. */
export function typesOf(shape: Shape): TypeName[] | undefined {
  const declared = shape
    .map(({ schema }) => TYPES.filter((type) => [schema.type].flat().includes(type)))
    .filter((types) => types.length > 0);
  const values = valuesOf(shape);
  if (values) declared.push([...new Set(values.map(typeOfValue))]);
  if (declared.length === 0) {
    const told = TELLING_KEYWORDS.filter(([, names]) => names.some((name) => keyword(shape, name) !== undefined));
    return told.length > 0 ? told.map(([type]) => type) : undefined;
  }
  const allows = (type: TypeName) =>
    declared.every((types) => types.includes(type) || (type === "integer" && types.includes("number")));
  return TYPES.filter((type) => allows(type) && !(type === "integer" && allows("number")));
}

/** An object's fields, each with all the schemas that apply to it. */
export function fieldsOf(shape: Shape): { fields: Map<string, Place[]>; required: Set<string> } {
  const fields = new Map<string, Place[]>();
  for (const { schema, trail } of shape) {
    for (const [name, field] of entriesOf(schema.properties)) {
      fields.set(name, [...(fields.get(name) ?? []), { schema: field, trail }]);
    }
  }
  // A field that only a condition brings in is shown as optional, or the model would never learn of it.
  for (const { schema, trail } of shape) {
    const branches = [schema.then, schema.else, ...entriesOf(schema.dependentSchemas).map(([, branch]) => branch)];
    for (const [name, field] of branches.filter(isRecord).flatMap(({ properties }) => entriesOf(properties))) {
      if (!fields.has(name)) fields.set(name, [{ schema: field, trail }]);
    }
  }
  const required = new Set(
    shape.flatMap(({ schema }) => listOf(schema.required)).filter((name) => typeof name === "string"),
  );
  // Google refuses a required field that is not described.
  for (const name of required) if (!fields.has(name)) fields.set(name, []);
  return { fields, required };
}
