import { randomUUID } from "node:crypto";
import { createParser } from "eventsource-parser";
import type { Host } from "../services/hosts.ts";
import { post } from "./post.ts";

export interface Message {
  id: string;
  role: "user" | "assistant";
  content: string;
}

interface AgentEvent {
  type: string;
  messageId: string;
  delta?: string;
  message?: string;
  activityType?: string;
  content: { serverId: string; serverHash: string };
  result?: unknown;
}

export interface Run {
  startedAt: number;
  /** How many events came. */
  events: number;
  firstTokenMs: number;
  finishedMs: number;
  reply: Message;
  view?: { id: string; serverId: string; serverHash: string };
  result?: unknown;
}

/** One run over CopilotKit's wire, timed from before the request is serialised. It throws unless the run finishes. */
export async function run(host: Host, threadId: string, messages: Message[], forwardedProps = {}): Promise<Run> {
  const input = { threadId, runId: randomUUID(), messages, forwardedProps, state: {}, tools: [], context: [] };
  const reply: Message = { id: "", role: "assistant", content: "" };
  const started = performance.now();
  const seen: Run = { startedAt: started, events: 0, firstTokenMs: Number.NaN, finishedMs: Number.NaN, reply };

  function take(event: AgentEvent): void {
    seen.events++;
    if (event.type === "RUN_ERROR") throw new Error(`${host.side}'s run failed: ${event.message}`);
    if (event.type.startsWith("TEXT_MESSAGE_") && event.delta) {
      if (!reply.content) seen.firstTokenMs = performance.now() - started;
      reply.id ||= event.messageId;
      reply.content += event.delta;
    } else if (event.activityType === "mcp-apps") {
      seen.view = { id: event.messageId, serverId: event.content.serverId, serverHash: event.content.serverHash };
    } else if (event.type === "RUN_FINISHED") {
      seen.finishedMs = performance.now() - started;
      seen.result = event.result;
    }
  }

  const parser = createParser({ onEvent: ({ data }) => take(JSON.parse(data)) });
  for await (const chunk of await post(host, "/agent/default/run", input)) parser.feed(chunk);
  if (Number.isNaN(seen.finishedMs)) throw new Error(`${host.side}'s run ended without RUN_FINISHED.`);
  return seen;
}

/** Opens a stored thread as a chat does, and returns the messages that it would show. */
export async function connect(host: Host, threadId: string): Promise<Message[]> {
  const events: Array<{ type: string; messages: Message[] }> = [];
  const parser = createParser({ onEvent: ({ data }) => events.push(JSON.parse(data)) });
  for await (const chunk of await post(host, "/agent/default/connect", { threadId, runId: randomUUID() })) {
    parser.feed(chunk);
  }
  if (events.at(-1)?.type !== "RUN_FINISHED") throw new Error(`${threadId} opened without RUN_FINISHED.`);
  return events.find(({ type }) => type === "MESSAGES_SNAPSHOT")?.messages ?? [];
}
