import { randomUUID } from "node:crypto";
import { type AGUIEvent, EventType, type ToolCallStartEvent } from "@ag-ui/client";
import type { User } from "@oriel/app-kit";
import { originalArguments } from "../catalogue/assess-tool.ts";
import type { Toolbox } from "../catalogue/toolbox.ts";
import { adoptSnapshot } from "../threads/adopt-snapshot.ts";
import { closingEvents } from "../threads/open-spans.ts";
import type { RunLog } from "../threads/run-log.ts";
import type { CallViews } from "../views/call-views.ts";
import type { ToolCallMetadata } from "../wire/index.ts";
import { parseArguments } from "./parse-arguments.ts";

interface RoundContext {
  toolbox: Toolbox;
  user: User;
  views: CallViews;
}

function labelled(event: ToolCallStartEvent, { toolbox, user, views }: RoundContext, log: RunLog): AGUIEvent {
  const own = toolbox.own.get(event.toolCallName);
  if (own) {
    const { server, title: toolTitle } = own;
    const oriel: ToolCallMetadata = { serverId: server?.id, serverTitle: server?.title, toolTitle, hasView: false };
    return { ...event, metadata: { ...event.metadata, oriel } };
  }
  const tool = toolbox.tools.get(event.toolCallName);
  if (!tool) return event;
  const { server, title: toolTitle } = tool;
  // The session opens, and the app's page loads, while the model still writes. A failure shows when they are used.
  // An app would get the arguments at once, so it waits if the person may yet say no.
  const opened = server.needsApproval(tool, "model") ? undefined : views.open(event.toolCallId, tool);
  // The browser may ask any process for the view as soon as it hears of it.
  if (opened) log.live.holdUntil(opened.recorded);
  else server.partner.connectionFor(user).catch(() => {});
  const oriel: ToolCallMetadata = {
    serverId: server.id,
    serverTitle: server.title,
    toolTitle,
    hasView: tool.resourceUri !== undefined,
    viewId: opened?.view.id,
  };
  return { ...event, metadata: { ...event.metadata, oriel } };
}

function openIds(log: RunLog): Set<string> {
  const ids = closingEvents(log.live.events).flatMap((end) =>
    "toolCallId" in end ? end.toolCallId : "messageId" in end ? end.messageId : undefined,
  );
  return new Set(ids.filter((id) => id !== undefined));
}

/** Passes one round's events into the thread, with each partner call labelled for its card. */
export function forwardEvents(log: RunLog, round: RoundContext): (event: AGUIEvent) => void {
  const { transcript } = log;
  const roundStart = transcript.messages.length;
  const renamed = new Map<string, string>();

  /** Some providers number their calls afresh in every reply, and a thread's ids must not repeat. */
  function withUniqueId(event: AGUIEvent): AGUIEvent {
    if (
      event.type === EventType.TOOL_CALL_START &&
      transcript.hasCall(event.toolCallId) &&
      !transcript.isUnanswered(event.toolCallId)
    ) {
      renamed.set(event.toolCallId, `call_${randomUUID().replaceAll("-", "")}`);
    }
    if (renamed.size === 0) return event;
    if ("entityId" in event) return { ...event, entityId: renamed.get(event.entityId) ?? event.entityId };
    const toolCallId = "toolCallId" in event && renamed.get(event.toolCallId ?? "");
    return toolCallId ? ({ ...event, toolCallId } as AGUIEvent) : event;
  }

  return (received) => {
    const event = withUniqueId(received);
    const ended = event.type === EventType.TOOL_CALL_END && transcript.call(event.toolCallId);
    const tool = ended && round.toolbox.tools.get(ended.function.name);
    if (tool)
      round.views.get(ended.id)?.written(originalArguments(parseArguments(ended.function.arguments), tool.offer));
    if (event.type === EventType.MESSAGES_SNAPSHOT) {
      adoptSnapshot(transcript, event.messages, roundStart, openIds(log));
      log.streamSnapshot();
    } else {
      log.stream(event.type === EventType.TOOL_CALL_START ? labelled(event, round, log) : event);
    }
  };
}
