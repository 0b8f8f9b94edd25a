import type { Logger } from "@oriel/app-kit";
import { quoted } from "@oriel/app-kit/internal/untrusted";

/** Something that a server lists and that is not used. A `list` is the rest of one. */
export interface SetAside {
  kind: "tool" | "skill" | "facet" | "lifecycle handler" | "list";
  name: string;
  reason: string;
}

/** For each server, so that one with endless faults can fill neither the log nor the memory. */
const MAX_LOGGED = 200;

const logged = new WeakMap<Logger, Map<string, Set<string>>>();

/** Names it once, however often the list is read, and for however many users. */
export function logSetAside(logger: Logger, serverId: string, { kind, name, reason }: SetAside): void {
  const servers = logged.get(logger) ?? new Map<string, Set<string>>();
  const messages = servers.get(serverId) ?? new Set();
  logged.set(logger, servers.set(serverId, messages));
  const what = kind === "list" ? `The rest of ${name}` : `The ${kind} ${quoted(name, 200)}`;
  const message = `${what} of the server "${serverId}" is set aside: ${reason}.`;
  if (messages.size > MAX_LOGGED || messages.has(message)) return;
  messages.add(message);
  logger.warn(
    messages.size > MAX_LOGGED ? `More of the server "${serverId}" is set aside than is named here.` : message,
  );
}
