import { type AGUIEvent, EventType, type Message } from "@ag-ui/client";
import { concatMap, from, mergeAll, type OperatorFunction } from "rxjs";
import type { AppActivity } from "../wire/index.ts";
import type { View, ViewStore } from "./view-store.ts";

const APP_ACTIVITY = "mcp-apps";
/** A larger call would hold up the reply behind it, so the chat fetches that one. */
const MAX_SENT_CALL_LENGTH = 32_000;

/** The result stays out of the message, which the browser would otherwise copy with every token. */
export function appActivityEvent(
  view: View,
  toolCallId: string,
  { isReused, toolTitle }: { isReused: boolean; toolTitle?: string },
): AGUIEvent {
  const { id, serverId, serverTitle, resourceUri } = view;
  const content = {
    serverId,
    serverHash: id,
    serverTitle,
    toolCallId,
    resourceUri,
    ...(toolTitle && { toolTitle }),
  } satisfies AppActivity;
  const messageId = isReused ? `${toolCallId}:app` : id;
  return { type: EventType.ACTIVITY_SNAPSHOT, messageId, activityType: APP_ACTIVITY, content };
}

/** Partial, because an agent may write such an activity too. */
export function appOf(message: Message): Partial<AppActivity> | undefined {
  return message.role === "activity" && message.activityType === APP_ACTIVITY ? message.content : undefined;
}

async function callOf(content: Partial<AppActivity>, threadId: string, views: ViewStore) {
  const view = await views.find(String(content.serverHash));
  return view?.threadId === threadId ? views.call(view.id, String(content.toolCallId)) : undefined;
}

/** For our own chat: sends a small call ahead of its activity, which saves the app a round trip. */
export function withSmallCalls(threadId: string, views: ViewStore): OperatorFunction<AGUIEvent, AGUIEvent> {
  return concatMap((event) => {
    if (event.type !== EventType.ACTIVITY_SNAPSHOT || event.activityType !== APP_ACTIVITY) return [event];
    const events = callOf(event.content, threadId, views).then(
      (value): AGUIEvent[] =>
        value?.input && value.result && JSON.stringify(value).length <= MAX_SENT_CALL_LENGTH
          ? [{ type: EventType.CUSTOM, name: "oriel.call", value }, event]
          : [event],
      // The chat asks for it then, and shows that failure.
      () => [event],
    );
    return from(events).pipe(mergeAll());
  });
}

/** Puts each app's input and result into its activity, which is where CopilotKit's own chat looks for them. */
export async function withAppResults(event: AGUIEvent, threadId: string, views: ViewStore): Promise<AGUIEvent> {
  async function fill<Activity extends { activityType: string; content: Partial<AppActivity> }>(activity: Activity) {
    const { activityType, content } = activity;
    const call = activityType === APP_ACTIVITY && (await callOf(content, threadId, views));
    return call ? { ...activity, content: { ...content, toolInput: call.input, result: call.result } } : activity;
  }
  if (event.type === EventType.ACTIVITY_SNAPSHOT) return fill(event);
  if (event.type !== EventType.MESSAGES_SNAPSHOT) return event;
  const messages = event.messages.map((message) => (message.role === "activity" ? fill(message) : message));
  return { ...event, messages: await Promise.all(messages) };
}
