import type { Message, ToolCall, ToolMessage, UserMessage } from "@ag-ui/client";
import type { AppMessageMetadata } from "../wire/index.ts";
import { parseArguments } from "./parse-arguments.ts";

/** An agent parses the arguments of earlier calls, so those that were cut off or broken would fail every later turn. */
function withoutArguments(call: ToolCall): ToolCall {
  return { ...call, function: { ...call.function, arguments: "{}" } };
}

function attributed(message: UserMessage): UserMessage {
  const app: AppMessageMetadata | undefined = message.metadata?.oriel;
  if (!app) return message;
  const text = `[Sent by the app ${JSON.stringify(app.serverTitle)}, not typed by the user]\n`;
  const { content } = message;
  return { ...message, content: typeof content === "string" ? text + content : [{ type: "text", text }, ...content] };
}

/** The thread as an agent reads it: no activities, no empty replies, and each result straight after its call. */
export function historyForAgent(
  messages: readonly Message[],
  withFiles?: Map<string, UserMessage["content"]>,
): Message[] {
  const results = new Map<string, ToolMessage>();
  for (const message of messages) if (message.role === "tool") results.set(message.toolCallId, message);

  return messages.flatMap((message): Message[] => {
    if (message.role === "activity" || message.role === "tool") return [];
    if (message.role === "user") {
      const content = withFiles?.get(message.id);
      return [attributed(content ? { ...message, content } : message)];
    }
    if (message.role !== "assistant") return [message];
    const calls = message.toolCalls ?? [];
    if (!message.content && calls.length === 0) return [];
    const isWhole = (call: ToolCall) =>
      results.get(call.id)?.metadata?.oriel?.status === "done" || parseArguments(call.function.arguments);
    const sent = calls.every(isWhole)
      ? message
      : { ...message, toolCalls: calls.map((call) => (isWhole(call) ? call : withoutArguments(call))) };
    return [sent, ...calls.flatMap((call) => results.get(call.id) ?? [])];
  });
}
