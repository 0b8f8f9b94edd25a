import { type AGUIEvent, EventType, type ToolCall } from "@ag-ui/client";
import { traced } from "@oriel/app-kit/internal/operate";
import { askToConnect, NeedsPerson } from "../calls/needs-person.ts";
import type { ToolCalls } from "../calls/tool-calls.ts";
import { originalArguments } from "../catalogue/assess-tool.ts";
import type { OwnTool } from "../catalogue/own-tool.ts";
import { CheckFailed } from "../catalogue/schema-checks.ts";
import { type Toolbox, unavailableText } from "../catalogue/toolbox.ts";
import { resultText } from "../common/model-text.ts";
import { unlessAborted } from "../common/unless-aborted.ts";
import type { OfferedTool } from "../partners/attached-server.ts";
import { requestFailure } from "../partners/failure.ts";
import type { ThreadContext } from "../partners/partners.ts";
import { askEvent } from "../threads/asks.ts";
import { resultEvent } from "../threads/events.ts";
import type { RunLog } from "../threads/run-log.ts";
import { appActivityEvent } from "../views/app-activity.ts";
import type { CallView, CallViews } from "../views/call-views.ts";
import { failureText } from "../views/view-reports.ts";
import type { Ask, ToolProgress, ToolResultMetadata } from "../wire/index.ts";
import { parseArguments } from "./parse-arguments.ts";

const LISTED_ALTERNATIVES = 30;

type Arguments = Record<string, unknown>;

export interface CallContext extends ThreadContext {
  calls: ToolCalls;
  toolbox: Toolbox;
  /** Every name that the model was offered. */
  offered: string[];
  views: CallViews;
  /** Whether the client can put a question to the person. */
  canAsk: boolean;
  unattended?: Set<string>;
  /** The asks that these calls have waited for. A new call has none, even if an agent gives it an earlier call's id. */
  asks: Ask[];
  log: RunLog;
  signal: AbortSignal;
}

type Card = Pick<ToolResultMetadata, "toolTitle" | "serverId" | "serverTitle">;

const failed = (call: ToolCall, text: string, card?: Card) => [resultEvent(call.id, `Error: ${text}`, "failed", card)];

function unknownToolText(name: string, { toolbox, offered }: CallContext): string {
  const server = toolbox.missing.find(({ id }) => name.startsWith(`${id}__`));
  if (server) return unavailableText(server);
  return `There is no tool "${name}". The tools are: ${offered.slice(0, LISTED_ALTERNATIVES).join(", ") || "none"}.`;
}

/** What the person has said about this call, if it had to wait for them. */
function answersTo(call: ToolCall, context: CallContext) {
  const asks = context.asks.filter(({ toolCallId }) => toolCallId === call.id);
  const approval = asks.find((ask) => ask.kind === "approval");
  return {
    approval: {
      answer: approval?.answer === "expired" ? undefined : approval?.answer,
      answeredDigest: approval?.digest,
    },
    connect: asks.find((ask) => ask.kind === "connect")?.answer,
  };
}

async function callPartner(call: ToolCall, tool: OfferedTool, written: Arguments, context: CallContext) {
  const input = originalArguments(written, tool.offer);
  const { user, threadId, signal, log, views } = context;
  const toolCallId = call.id;
  let opened: CallView | undefined;
  const making = context.calls.make({
    user,
    threadId,
    server: tool.server,
    caller: "model",
    name: tool.definition.name,
    args: input,
    toolCallId,
    signal,
    unattended: context.unattended,
    ...answersTo(call, context).approval,
    // Once the turn is stopped it closes its own asks, and may have been saved for the last time.
    showAsk: context.canAsk ? (id, ask) => signal.aborted || log.stream(askEvent(id, ask)) : undefined,
    async onAllowed() {
      opened = await views.of(call, tool);
      opened?.written(input);
    },
    onProgress({ progress, total, message }) {
      const value: ToolProgress = { toolCallId, progress, total, message };
      log.live.publish({ type: EventType.CUSTOM, name: "oriel.progress", value });
    },
  });
  const result = await unlessAborted(making, signal);
  return async () => {
    await opened?.record({ input, result });
    if (result.isError) return failed(call, resultText(result));
    if (!opened) return [resultEvent(toolCallId, resultText(result), "done")];

    const failure = await opened.pageFailure();
    const text = failure ? `${resultText(result)}\n[${failureText(failure)}]` : resultText(result);
    return [
      resultEvent(toolCallId, text, "done"),
      appActivityEvent(opened.view, toolCallId, { isReused: tool.server.reusesView }),
    ];
  };
}

function failureOf(error: unknown, serverTitle: string): string {
  const { message } = requestFailure(serverTitle, error);
  const text = error instanceof CheckFailed ? `${message} ${error.fault}` : message;
  return resultText({ content: [{ type: "text", text }] });
}

async function callOwn(call: ToolCall, tool: OwnTool, input: Arguments, context: CallContext) {
  const { user, threadId, calls, signal, canAsk } = context;
  const { title, server } = tool.about?.(input) ?? tool;
  const card = tool.about && { toolTitle: title, serverId: server?.id, serverTitle: server?.title };
  try {
    const attributes = {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": tool.name,
      "gen_ai.tool.call.id": call.id,
    };
    const work = () =>
      traced(`execute_tool ${tool.name}`, { attributes, signal }, async () => tool.answer(input, signal));
    const attempt = { user, threadId, caller: "model", name: tool.name, toolCallId: call.id, signal, canAsk } as const;
    const answering = server && tool.countsAsCall ? calls.attempt({ ...attempt, server }, work) : work();
    const answer = await unlessAborted(answering, signal);
    const { text, ...details } = typeof answer === "string" ? { text: answer } : answer;
    return async () => [resultEvent(call.id, text, "done", { ...card, ...details })];
  } catch (cause) {
    const error = canAsk && server ? askToConnect(server, cause) : cause;
    if (signal.aborted || error instanceof NeedsPerson) throw error;
    return async () => failed(call, failureOf(error, server?.title ?? title), card);
  }
}

/**
 * Answers one call of the model, or parks it with a question for the person. A failure is an answer too, so that the
 * model can explain it or try another way.
 */
export async function answerCall(call: ToolCall, context: CallContext): Promise<AGUIEvent[]> {
  const { name, arguments: written } = call.function;
  const tool = context.toolbox.tools.get(name) ?? context.toolbox.own.get(name);
  const { connect } = answersTo(call, context);
  if (connect === "deny") return failed(call, "The user chose not to sign in, so the call was not made.");
  if (!tool) return failed(call, unknownToolText(name, context));
  const input = parseArguments(written);
  if (!input) return failed(call, "The arguments must be one JSON object.");

  // In two steps, because a failure to store the result is no failure of the call, and must end the turn.
  let record: () => Promise<AGUIEvent[]>;
  try {
    record = await ("answer" in tool ? callOwn(call, tool, input, context) : callPartner(call, tool, input, context));
  } catch (error) {
    context.signal.throwIfAborted();
    if (error instanceof NeedsPerson) {
      const sent = "offer" in tool && error.ask.kind === "approval" ? originalArguments(input, tool.offer) : input;
      const ask = { ...error.ask, toolCallId: call.id, ...(sent !== input && { args: JSON.stringify(sent) }) };
      return [askEvent(`${call.id}:${ask.kind}`, ask)];
    }
    return failed(call, failureOf(error, tool.server?.title ?? tool.title));
  }
  return record();
}
