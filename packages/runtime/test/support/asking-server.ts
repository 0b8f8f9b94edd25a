import { inputRequired, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";

const TRIP_FORM = {
  type: "object" as const,
  properties: {
    name: { type: "string" as const, minLength: 2 },
    seats: { type: "integer" as const, minimum: 1, default: 1 },
    cabin: { type: "string" as const, oneOf: [{ const: "y", title: "Economy" }] },
    extras: { type: "array" as const, items: { anyOf: [{ const: "bag", title: "A bag" }] } },
  },
  required: ["name"],
};

/** Each tool asks one question, and gives back the answer. The SDK asks in whichever way the connection's generation does. */
export function askingServer(server = new McpServer({ name: "trips", version: "1.0.0" })) {
  const asks = (name: string, question: (args: any) => any) =>
    server.registerTool(name, { inputSchema: z.looseObject({}) }, async (args, { mcpReq: { inputResponses } }) =>
      inputResponses?.answer
        ? { content: [{ type: "text", text: JSON.stringify(inputResponses.answer) }] }
        : inputRequired({ inputRequests: { answer: question(args) } }),
    );
  asks("book", ({ message = "Who travels?" }) => inputRequired.elicit({ message, requestedSchema: TRIP_FORM }));
  asks("pay", ({ url }) => inputRequired.elicitUrl({ message: "Pay there.", url }));
  return server;
}
