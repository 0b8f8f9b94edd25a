import { type Schema, walkSchema } from "@oriel/app-kit/internal/untrusted";

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const HEADER_TYPES: unknown[] = ["string", "integer", "boolean"];

/**
 * MCP has a client drop a tool that misuses `x-mcp-header`. The SDK does so only inside `listTools`, which loses a whole
 * list to one malformed tool.
 */
export function headerFault(inputSchema: Schema): string | undefined {
  const taken = new Set<string>();
  let fault: string | undefined;
  walkSchema(inputSchema, (schema, isField) => {
    const name = schema["x-mcp-header"];
    if (name === undefined) return;
    if (typeof name !== "string" || !HEADER_NAME.test(name)) fault ??= "is not a header's name";
    else if (!isField || !HEADER_TYPES.includes(schema.type)) fault ??= "is not on a string, integer or boolean field";
    else if (taken.has(name.toLowerCase())) fault ??= "is used twice";
    else taken.add(name.toLowerCase());
  });
  return fault && `an \`x-mcp-header\` ${fault}`;
}
