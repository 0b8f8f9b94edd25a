import type { Processes } from "@oriel/app-kit/internal/database";
import type { PageEvent } from "../wire/index.ts";
import type { PageEvents } from "./page-events.ts";

export const GATHER_MS = 250;

type Notify = (event: PageEvent, ownerIds?: Iterable<string>) => void;

/**
 * Sends events that every process may raise for one cause, such as a server's new tools. A page gets one for all that
 * come close together, and it comes after the last of them, so whichever process the page then asks is up to date.
 */
export function gatheredEvents(name: string, processes: Processes, pages: PageEvents): Notify {
  if (!processes.isShared) return (event, ownerIds) => pages.send(event, ownerIds);
  const others = processes.channel<{ event: PageEvent; ownerIds?: string[] }>(name);
  const waiting = new Map<string, { owners: Set<string>; isForAll: boolean }>();
  function gather(event: PageEvent, ownerIds: string[] | undefined): void {
    const key = JSON.stringify(event);
    const audience = waiting.get(key) ?? { owners: new Set(), isForAll: false };
    audience.isForAll ||= !ownerIds;
    for (const ownerId of ownerIds ?? []) audience.owners.add(ownerId);
    if (waiting.has(key)) return;
    waiting.set(key, audience);
    setTimeout(() => {
      waiting.delete(key);
      pages.sendHere(event, audience.isForAll ? undefined : audience.owners);
    }, GATHER_MS).unref();
  }
  others.listen(({ event, ownerIds }) => gather(event, ownerIds));
  return (event, owners) => {
    const ownerIds = owners && [...owners];
    gather(event, ownerIds);
    others.send({ event, ownerIds });
  };
}
