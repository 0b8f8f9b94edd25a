import { type AGUIEvent, EventType } from "@ag-ui/client";
import { concatMap, from, mergeAll, type OperatorFunction } from "rxjs";
import type { AppContext, ThreadInfo } from "../wire/index.ts";
import { PAGE_MESSAGES } from "./thread-store.ts";

/**
 * For our own chat: cuts each snapshot down to the newest page, and says first what lies outside it. `wasCut` tells
 * that the snapshots lack earlier messages already.
 */
export function paged(contexts: () => Promise<AppContext[]>, wasCut = false): OperatorFunction<AGUIEvent, AGUIEvent> {
  return concatMap((event) => {
    if (event.type !== EventType.MESSAGES_SNAPSHOT) return [event];
    const latest = event.messages.length - PAGE_MESSAGES;
    const start = Math.max(
      0,
      event.messages.findLastIndex(({ role }, position) => role === "user" && position <= latest),
    );
    const messages = event.messages.slice(start);
    const events = contexts().then((contexts): AGUIEvent[] => {
      const value: ThreadInfo = { hasEarlier: wasCut || start > 0, contexts };
      return [
        { type: EventType.CUSTOM, name: "oriel.thread", value },
        { ...event, messages },
      ];
    });
    return from(events).pipe(mergeAll());
  });
}
