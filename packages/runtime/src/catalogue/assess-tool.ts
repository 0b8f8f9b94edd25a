import type { Tool } from "@modelcontextprotocol/client";
import { clipped, entriesOf, isDeeperThan, isRecord } from "@oriel/app-kit/internal/untrusted";
import { z } from "zod";
import { headerFault } from "./schema/header-fields.ts";
import { portableSchema } from "./schema/portable-schema.ts";

const MAX_DESCRIPTION = 8000;
export const MAX_LEVELS = 200;
const MAX_CHARACTERS = 1_000_000;

/** What the model is shown of a tool. */
export interface Offer {
  description: string;
  inputSchema: Tool["inputSchema"];
  /** The server's name for each field that had to be renamed. */
  renamed: Map<string, string>;
  /** In characters. */
  size: number;
}

export type Assessment =
  | { status: "offered" | "rewritten"; definition: Tool; offer: Offer; changes: string[] }
  /** With a `definition`, only the model goes without it: apps can still call it. */
  | { status: "set-aside"; definition?: Tool; reason: string };

/** Servers written in Go or Java often send null for what they leave out. */
const withoutNulls = (value: unknown) =>
  isRecord(value) ? Object.fromEntries(entriesOf(value).filter(([, field]) => field !== null)) : value;

const record = z.custom<Record<string, unknown>>(isRecord, "must be an object");
const text = z.string("must be text").optional();
const hint = z.boolean("must be true or false").optional();
const annotations = z.looseObject({ title: text, readOnlyHint: hint, destructiveHint: hint }, "must be an object");

const listedTool = z.preprocess(
  withoutNulls,
  z.looseObject(
    {
      name: z.string("must be text").min(1, "must not be empty"),
      title: text,
      description: text,
      inputSchema: z.preprocess((schema) => (schema === true ? {} : schema), record).optional(),
      outputSchema: record.optional().catch(undefined),
      annotations: z.preprocess(withoutNulls, annotations).optional(),
      _meta: record.optional(),
    },
    "must be an object",
  ),
);

function definitionOf(listed: unknown): Tool | string {
  if (isDeeperThan(listed, MAX_LEVELS)) return `it is nested more than ${MAX_LEVELS} levels deep`;
  if (JSON.stringify(listed ?? null).length > MAX_CHARACTERS) return "it is longer than 1,000,000 characters";
  const { data, error } = listedTool.safeParse(listed);
  if (error) {
    return error.issues
      .map(({ path, message }) => `${path.length ? `\`${path.join(".")}\`` : "it"} ${message}`)
      .join(", ");
  }
  const inputSchema = { type: "object", ...data.inputSchema };
  return headerFault(inputSchema) ?? ({ ...data, inputSchema } as Tool);
}

/** Says whether one entry of `tools/list`, as it came, is offered to the model, rewritten or set aside, and why. */
export function assessTool(listed: unknown): Assessment {
  const definition = definitionOf(listed);
  if (typeof definition === "string") return { status: "set-aside", reason: definition };
  const portable = portableSchema(definition.inputSchema);
  if ("reason" in portable) return { status: "set-aside", definition, reason: portable.reason };

  const { schema: inputSchema, note, renamed, changes } = portable;
  const words = definition.description || definition.title || definition.annotations?.title || definition.name;
  if (words.length > MAX_DESCRIPTION) changes.push("its description is cut to 8,000 characters");
  const description = [clipped(words, MAX_DESCRIPTION), note].filter(Boolean).join("\n");
  const offer = { description, inputSchema, renamed, size: description.length + JSON.stringify(inputSchema).length };
  return { status: changes.length > 0 ? "rewritten" : "offered", definition, offer, changes };
}

/** The model's arguments, under the server's own names. */
export function originalArguments<Value>(value: Value, offer: Offer): Value {
  if (offer.renamed.size === 0) return value;
  if (Array.isArray(value)) return value.map((item) => originalArguments(item, offer)) as Value;
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, field]) => [offer.renamed.get(name) ?? name, originalArguments(field, offer)]),
  ) as Value;
}
