import { type AGUIEvent, EventType, type Message } from "@ag-ui/client";
import type { AppActivity } from "../wire/index.ts";
import type { View, ViewStore } from "./view-store.ts";

const APP_ACTIVITY = "mcp-apps";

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

/** Puts each app's input and result into its activity, which is where CopilotKit's own chat looks for them. */
export async function withAppResults(event: AGUIEvent, threadId: string, views: ViewStore): Promise<AGUIEvent> {
  async function fill<Activity extends { activityType: string; content: Partial<AppActivity> }>(activity: Activity) {
    const { activityType, content } = activity;
    const view = activityType === APP_ACTIVITY ? await views.find(String(content.serverHash)) : undefined;
    const call = view?.threadId === threadId && (await views.call(view.id, String(content.toolCallId)));
    return call ? { ...activity, content: { ...content, toolInput: call.input, result: call.result } } : activity;
  }
  if (event.type === EventType.ACTIVITY_SNAPSHOT) return fill(event);
  if (event.type !== EventType.MESSAGES_SNAPSHOT) return event;
  const messages = event.messages.map((message) => (message.role === "activity" ? fill(message) : message));
  return { ...event, messages: await Promise.all(messages) };
}
