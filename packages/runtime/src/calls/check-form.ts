import type { ElicitRequestFormParams } from "@modelcontextprotocol/client";
import { parseInput } from "@oriel/app-kit/internal";
import { z } from "zod";
import type { InputAnswer } from "../wire/index.ts";

type Content = NonNullable<InputAnswer["content"]>;

/** What the person entered, with the form's defaults, if it fits the form. */
export function checkForm({ properties, required }: ElicitRequestFormParams["requestedSchema"], content: Content) {
  // Only these keywords, of which the SDK has checked each field's. A `pattern` of the server's could stall the process.
  const form = { type: "object", properties, required, additionalProperties: false };
  const schema = z.fromJSONSchema(JSON.parse(JSON.stringify(form, withoutPatterns)));
  return parseInput(schema, content, { code: "invalid_answer", subject: "answer" }) as Content;
}

function withoutPatterns(key: string, value: unknown): unknown {
  return key === "pattern" && typeof value === "string" ? undefined : value;
}
