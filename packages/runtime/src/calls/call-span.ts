import type { CallToolResult } from "@modelcontextprotocol/client";
import { tracedToolCall } from "@oriel/app-kit/internal/operate";
import { NeedsPerson } from "./needs-person.ts";
import type { CallRequest } from "./tool-calls.ts";

/** A call to a partner as an MCP client's span. One that is put to the person has not failed. */
export async function tracedCall(request: CallRequest, call: () => Promise<CallToolResult>): Promise<CallToolResult> {
  const attributes = {
    "gen_ai.tool.call.id": request.toolCallId,
    "gen_ai.conversation.id": request.threadId || undefined,
    "oriel.server.id": request.server.id,
    "oriel.caller": request.caller,
  };
  const outcome = await tracedToolCall(request.name, { kind: "CLIENT", attributes, signal: request.signal }, (span) =>
    call().catch((error: unknown) => {
      if (!(error instanceof NeedsPerson)) throw error;
      span.setAttribute("oriel.waits_for", error.ask.kind);
      return error;
    }),
  );
  if (outcome instanceof NeedsPerson) throw outcome;
  return outcome;
}
