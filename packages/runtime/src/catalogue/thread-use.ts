import type { Message } from "@ag-ui/client";
import { callsOf } from "../threads/transcript.ts";
import type { ToolResultMetadata } from "../wire/index.ts";

/** What a thread has used of the catalogue. It is read from the transcript, so it survives a restart and follows a rewind. */
export interface ThreadUse {
  /** Each tool that was loaded or called, in the order of first use, with a number that grows with its last use. */
  tools: Map<string, number>;
  /** The servers from which a skill was read. */
  skillServers: Set<string>;
}

export function threadUse(messages: readonly Message[]): ThreadUse {
  const use: ThreadUse = { tools: new Map(), skillServers: new Set() };
  let clock = 0;
  for (const message of messages) {
    for (const call of callsOf(message)) use.tools.set(call.function.name, ++clock);
    const result: ToolResultMetadata | undefined = message.role === "tool" ? message.metadata?.oriel : undefined;
    if (result?.status !== "done") continue;
    if (result.serverId) use.skillServers.add(result.serverId);
    const loaded = Array.isArray(result.loaded) ? result.loaded : [];
    // The best match counts as the newest, and so is the last to go.
    clock += loaded.length;
    for (const [place, name] of loaded.entries()) use.tools.set(String(name), clock - place);
  }
  return use;
}
