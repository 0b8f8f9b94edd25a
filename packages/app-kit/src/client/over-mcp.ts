import type { CallToolResult } from "@modelcontextprotocol/server";
import { messageOf, OrielError } from "../errors.ts";
import type { CallAction, CallOptions } from "./action-client.ts";

export type CallTool = (
  params: { name: string; arguments: Record<string, unknown> },
  options?: CallOptions,
) => Promise<CallToolResult>;

export function textOf({ content = [] }: CallToolResult): string {
  return content.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n");
}

/** What a call threw, as an error that is fit to show. */
export const asError = (cause: unknown) =>
  OrielError.isInstance(cause) ? cause : new OrielError("unreachable", messageOf(cause), { cause });

export function failureOf(result: CallToolResult): OrielError {
  const fields = result.structuredContent as { error?: { code?: string } } | undefined;
  return new OrielError(fields?.error?.code ?? "refused", textOf(result));
}

/** Makes each call as a tool call, and gives back what the action returned or threw. */
export function overMcp(callTool: CallTool): CallAction {
  return async (name, input, options) => {
    const params = { name, arguments: (input ?? {}) as Record<string, unknown> };
    const result = await callTool(params, options).catch((cause) => {
      options?.signal?.throwIfAborted();
      throw asError(cause);
    });
    if (result.isError) throw failureOf(result);
    if (!result.structuredContent) throw new OrielError("no_data", `This host passed on no data from ${name}.`);
    return result.structuredContent;
  };
}
