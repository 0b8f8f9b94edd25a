import { randomUUID } from "node:crypto";
import { type AGUIEvent, EventType, type Message } from "@ag-ui/client";
import type { Notice, ToolResultMetadata } from "../wire/index.ts";
import { askEvent, asksOf, parkedCallIds, parksCall } from "./asks.ts";
import type { StoredThread } from "./thread-store.ts";
import { Transcript } from "./transcript.ts";

const NOTICE_ACTIVITY = "oriel-notice";

export function noticeOf(message: Message): Partial<Notice> | undefined {
  return message.role === "activity" && message.activityType === NOTICE_ACTIVITY ? message.content : undefined;
}

export function noticeEvent(content: Notice, messageId: string = randomUUID()): AGUIEvent {
  return { type: EventType.ACTIVITY_SNAPSHOT, messageId, activityType: NOTICE_ACTIVITY, content: { ...content } };
}

export function resultEvent(
  toolCallId: string,
  content: string,
  status: ToolResultMetadata["status"],
  details?: Omit<ToolResultMetadata, "status">,
): AGUIEvent {
  const oriel: ToolResultMetadata = { status, ...details };
  const messageId = `${toolCallId}:result`;
  return { type: EventType.TOOL_CALL_RESULT, messageId, toolCallId, role: "tool", content, metadata: { oriel } };
}

/**
 * Answers every call that is still open, because providers reject a history with an unanswered call, and expires its
 * asks. `keepParked` leaves the calls that wait, unmade, for the person.
 */
export function abandonCalls(transcript: Transcript, why: string, { keepParked = false } = {}): AGUIEvent[] {
  const calls = transcript.unansweredCalls();
  if (calls.length === 0) return [];
  const parked = parkedCallIds(transcript);
  const expired = asksOf(transcript).filter(([, ask]) => !ask.answer && !(keepParked && parksCall(ask)));
  const results = calls.flatMap(({ id }) => {
    if (!parked.has(id))
      return resultEvent(id, `No result: ${why}. The call may or may not have taken effect.`, "stopped");
    return keepParked
      ? []
      : resultEvent(id, "The call was not made: it waited for the user, who did not answer.", "stopped");
  });
  return [...expired.map(([id, ask]) => askEvent(id, { ...ask, answer: "expired" })), ...results];
}

/**
 * A stored thread's transcript, with a turn that a crash cut off closed. The ids are fixed, so a reader can show this
 * before the next run stores it.
 */
export function reopen(stored: StoredThread): Transcript {
  const transcript = new Transcript(stored);
  if (!stored.wasInterrupted) return transcript;
  const text = "The server stopped before this reply was finished.";
  const notice = noticeEvent({ kind: "interrupted", text }, `interrupted:${transcript.messages.at(-1)?.id}`);
  for (const event of [...abandonCalls(transcript, "the server stopped", { keepParked: true }), notice])
    transcript.apply(event);
  return transcript;
}
