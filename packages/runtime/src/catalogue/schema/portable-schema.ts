import type { Tool } from "@modelcontextprotocol/client";
import { clipped, isRecord, listOf, type Schema } from "@oriel/app-kit/internal/untrusted";
import { hashedName } from "../../partners/tools/tool-name.ts";
import { constraintsOf, samplesOf } from "./keywords.ts";
import {
  fieldsOf,
  keyword,
  type Place,
  placesOf,
  type Shape,
  Shapes,
  TooComplex,
  type TypeName,
  typesOf,
} from "./shapes.ts";
import { ANY_VALUE, described, unionOf } from "./unions.ts";

const MAX_SCHEMA_CHARACTERS = 40_000;
/** Keys and values. Google's provider refuses a schema with 10,000, counted in its own way. */
const MAX_NODES = 6000;
/** Anthropic's rule. The AI SDK refuses arguments that hold `__proto__`. */
const FIELD_NAME = /^(?!__proto__$)[\w.-]{1,64}$/;

interface Detail {
  /** How many levels of objects and arrays are described. */
  levels: number;
  /** The longest description. */
  words: number;
}

/** Tried in turn, until the result is small enough. */
const DETAILS: Detail[] = [
  { levels: 10, words: 2000 },
  { levels: 5, words: 300 },
  { levels: 3, words: 100 },
  { levels: 1, words: 60 },
  { levels: 1, words: 0 },
];

export interface PortableSchema {
  schema: Tool["inputSchema"];
  /** What the schema can no longer say about the arguments as a whole. */
  note?: string;
  /** The server's name for each field that had to be renamed. */
  renamed: Map<string, string>;
  changes: string[];
}

/** Writes a schema in the part of JSON Schema that Anthropic, OpenAI and Google all take. */
class Writer {
  private readonly renamed = new Map<string, string>();
  private readonly shapes: Shapes;
  private readonly source: Schema;
  private readonly detail: Detail;

  constructor(source: Schema, detail: Detail) {
    this.source = source;
    this.shapes = new Shapes(source);
    this.detail = detail;
  }

  write(): PortableSchema | undefined {
    const forms = this.shapes
      .of([{ schema: this.source, trail: [this.source] }])
      .filter((shape) => typesOf(shape)?.includes("object") ?? true)
      .flatMap<Schema>((shape) => this.typed(shape, "object", 0) ?? []);
    const [first] = forms;
    if (!first) return undefined;
    const { schema, note } = forms.length > 1 ? this.merged(forms) : { schema: first, note: undefined };
    return {
      schema: { type: "object", properties: {}, ...described(schema, this.words(this.source.description)) },
      note,
      renamed: this.renamed,
      changes: [...this.shapes.changes],
    };
  }

  /** Anthropic and OpenAI refuse a choice at the top, so it becomes one object with every field, and a sentence. */
  private merged(forms: Schema[]): { schema: Schema; note: string } {
    this.shapes.changes.add("a top-level `anyOf` or `oneOf` becomes one object with the fields of every choice");
    const choicesOf = (schema: Schema): Schema[] =>
      schema.anyOf ? (schema.anyOf as Schema[]).flatMap(choicesOf) : [schema];
    const fields = new Map<string, Schema[]>();
    const wordings = forms.map(({ properties = {}, required }) => {
      const names = Object.entries(properties as Record<string, Schema>).map(([name, field]) => {
        fields.set(name, [...(fields.get(name) ?? []), ...choicesOf(field)]);
        const only = listOf(field.enum).length === 1 ? `: ${JSON.stringify(listOf(field.enum)[0])}` : "";
        return `${name}${listOf(required).includes(name) ? "" : "?"}${only}`;
      });
      return `{ ${names.join(", ")} }`;
    });
    const required = [...fields.keys()].filter((name) => forms.every((form) => listOf(form.required).includes(name)));
    const properties = Object.fromEntries(Array.from(fields, ([name, choices]) => [name, unionOf(choices)]));
    return {
      schema: { properties, ...(required.length > 0 && { required }) },
      note: clipped(`The arguments take one of these forms: ${[...new Set(wordings)].join(" or ")}.`, 1000),
    };
  }

  private words(text: unknown): string | undefined {
    if (typeof text !== "string") return undefined;
    if (text.length > this.detail.words) this.shapes.changes.add("a long description of a field is cut");
    return this.detail.words > 0 ? clipped(text, this.detail.words) : undefined;
  }

  /** A value that has any of these shapes. */
  private value(shapes: Shape[], level: number): Schema | undefined {
    const shared = shapes[0]?.filter((part) => shapes.every((shape) => shape.includes(part))) ?? [];
    const description = this.words(keyword(shared, "description"));
    const choices = shapes.flatMap((shape) => {
      const types = typesOf(shape);
      this.shapes.spend((types ?? ANY_VALUE).length);
      if (!types) this.shapes.changes.add("a value with no type becomes a choice of every type");
      if (shape.some(({ schema }) => listOf(schema.type).length > 1)) {
        this.shapes.changes.add("a list of types becomes `anyOf`");
      }
      const own = shape.filter((part) => !shared.includes(part));
      const [first, ...others] = types?.flatMap<Schema>((type) => this.typed(shape, type, level) ?? []) ?? ANY_VALUE;
      return first
        ? [described(first, this.words(keyword(own, "description") ?? keyword(own, "title"))), ...others]
        : [];
    });
    return unionOf(choices, { description, ...samplesOf(shapes[0] ?? []) });
  }

  private typed(shape: Shape, type: TypeName, level: number): Schema | undefined {
    const { kept, notes, changes } = constraintsOf(shape, type);
    for (const change of changes) this.shapes.changes.add(change);
    const schema = described({ type, ...kept }, ...notes);
    if (type !== "object" && type !== "array") return schema;
    if (level >= this.detail.levels) {
      this.shapes.changes.add(`what lies more than ${this.detail.levels} levels deep is not described`);
      return type === "array" ? { ...schema, items: unionOf(ANY_VALUE) } : schema;
    }
    return type === "array" ? this.array(shape, schema, level + 1) : this.object(shape, schema, level + 1);
  }

  private array(shape: Shape, schema: Schema, level: number): Schema {
    const tuple = [...placesOf(shape, "prefixItems"), ...placesOf(shape, "items")].find((at) =>
      Array.isArray(at.schema),
    );
    if (!tuple) {
      const items = this.value(this.shapes.of(placesOf(shape, "items")), level);
      return items ? { ...schema, items } : { ...schema, items: { type: "string" }, maxItems: 0 };
    }
    this.shapes.changes.add("a tuple becomes a list of any of its members");
    const members = listOf(tuple.schema).map((member) => this.shapes.of([{ schema: member, trail: tuple.trail }]));
    const rest = [...placesOf(shape, "items"), ...placesOf(shape, "additionalItems")].filter((at) =>
      isRecord(at.schema),
    );
    const items = this.value([...members.flat(), ...rest.flatMap((at) => this.shapes.of([at]))], level);
    const order = members.map((shapes) => shapes.flatMap((member) => typesOf(member) ?? "any").join(" or "));
    return described({ ...schema, items: items ?? unionOf(ANY_VALUE) }, this.words(`In order: ${order.join(", ")}.`));
  }

  private object(shape: Shape, schema: Schema, level: number): Schema | undefined {
    const { fields, required } = fieldsOf(shape);
    const properties: Schema = {};
    for (const [name, places] of fields) {
      const field = this.value(this.shapes.of(places), level);
      if (field) properties[this.fieldName(name)] = field;
      else if (required.has(name)) return undefined;
    }
    const others: Place[] = keyword(shape, "patternProperties") ? [] : placesOf(shape, "additionalProperties");
    const isFree = others.every((at) => at.schema !== false && Object.keys(Object(at.schema)).length === 0);
    return {
      ...schema,
      ...(fields.size > 0 && { properties }),
      ...(required.size > 0 && { required: Array.from(required, (name) => this.fieldName(name)) }),
      ...(others.length > 0 && {
        additionalProperties: isFree || (this.value(this.shapes.of(others), level) ?? false),
      }),
    };
  }

  private fieldName(name: string): string {
    if (FIELD_NAME.test(name)) return name;
    this.shapes.changes.add("a field whose name some provider refuses is renamed, and named back in each call");
    const alias = hashedName(name);
    this.renamed.set(alias, name);
    return alias;
  }
}

function isSmall(schema: Schema): boolean {
  let nodes = 0;
  const json = JSON.stringify(schema, function count(_, value) {
    nodes += Array.isArray(this) ? 1 : 2;
    return value;
  });
  return nodes <= MAX_NODES && json.length <= MAX_SCHEMA_CHARACTERS;
}

/** The schema that the model is shown, or why there is none. It may allow more than the original does. */
export function portableSchema(source: Schema): PortableSchema | { reason: string } {
  for (const detail of DETAILS) {
    try {
      const written = new Writer(source, detail).write();
      if (!written) return { reason: "no object fits its input schema" };
      if (isSmall(written.schema)) return written;
    } catch (error) {
      if (!(error instanceof TooComplex)) throw error;
    }
  }
  return { reason: "its input schema is too large or too tangled, even with only its top level described" };
}
