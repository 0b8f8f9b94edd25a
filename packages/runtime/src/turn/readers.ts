import { randomUUID } from "node:crypto";
import { type AGUIEvent, EventType, type Message } from "@ag-ui/client";
import { concat, concatMap, from, type Observable, pipe } from "rxjs";
import { reopen } from "../threads/events.ts";
import { paged } from "../threads/paged-events.ts";
import type { StoredThread } from "../threads/thread-store.ts";
import { withAppResults, withSmallCalls } from "../views/app-activity.ts";
import type { ViewStore } from "../views/view-store.ts";
import type { Started } from "./turn.ts";

export interface Reading {
  threadId: string;
  /** Our own chat takes a thread in pages and fetches apps' large results by id. CopilotKit's needs everything inline, and shows no asks. */
  isOurChat: boolean;
}

/** Ends a reader's stream while the run may well go on. */
export const RUN_LOST: AGUIEvent = {
  type: EventType.RUN_ERROR,
  code: "RUN_LOST",
  message: "The connection to this reply was lost. Open the conversation again to see where it stands.",
};

function snapshotEvents({ messages, state }: { messages: Message[]; state: unknown }): AGUIEvent[] {
  return [
    { type: EventType.MESSAGES_SNAPSHOT, messages },
    { type: EventType.STATE_SNAPSHOT, snapshot: state },
  ];
}

export function forReader(views: ViewStore, { threadId, isOurChat }: Reading, wasCut?: boolean) {
  if (isOurChat)
    return pipe(
      paged(() => views.contexts(threadId), wasCut),
      withSmallCalls(threadId, views),
    );
  return concatMap((event: AGUIEvent) => withAppResults(event, threadId, views));
}

/** A run that is under way, for a reader who comes late. */
export function rejoinedRun(threadId: string, runId: string, start: Started): Observable<AGUIEvent> {
  const opening: AGUIEvent[] = [
    { type: EventType.RUN_STARTED, threadId, runId },
    ...snapshotEvents(start),
    { type: EventType.CUSTOM, name: "oriel.rejoined", value: { runId } },
  ];
  return concat(opening, start.live.join());
}

/** A thread at rest, in the form of a run. */
export function storedRun(threadId: string, stored: StoredThread): Observable<AGUIEvent> {
  const transcript = reopen(stored);
  const { interrupts } = transcript;
  const run = { threadId, runId: randomUUID() };
  const outcome = interrupts.length > 0 ? { outcome: { type: "interrupt" as const, interrupts } } : {};
  return from<AGUIEvent[]>([
    { type: EventType.RUN_STARTED, ...run },
    ...snapshotEvents(transcript),
    { type: EventType.RUN_FINISHED, ...run, ...outcome },
  ]);
}
