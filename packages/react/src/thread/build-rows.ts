import { contentToText, type Message, type ToolCall, type ToolMessage } from "@ag-ui/client";
import type {
  Answers,
  AppActivity,
  AppMessageMetadata,
  Ask,
  Attachment,
  Notice,
  ToolCallMetadata,
  ToolProgress,
  ToolResultMetadata,
} from "@oriel/runtime/wire";
import type { AppRow, AskRow, Row, ToolRow } from "./rows.ts";

/** What this page knows of calls, beyond what the messages say. */
export interface CallFacts {
  /** Whether this browser tool asks for no reply, so that its result waits in the browser for the next message. */
  endsTurn(toolName: string): boolean;
  progress: ReadonlyMap<string, ToolProgress>;
  /** The calls that this page saw begin, and whether the model is still writing each. */
  seen: ReadonlyMap<string, "writing" | "calling">;
  /** What the person has said to asks, until the runtime has it. */
  answers: ReadonlyMap<string, Answers[string]>;
}

/** The state of the last turn, which is `unknown` while the runtime is out of reach. */
export type TurnState = "running" | "over" | "unknown";

const orielOf = <T>(holder?: { metadata?: Record<string, unknown> }) => holder?.metadata?.oriel as T | undefined;

const activityOf = <T>(message: Message, type: string) =>
  message.role === "activity" && message.activityType === type ? (message.content as T) : undefined;

function readable(name: string): string {
  const words = name.replace(/([a-z])([A-Z])(?=[a-z])/g, (_, a, b) => `${a} ${b.toLowerCase()}`).replace(/[_-]+/g, " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

function toolRow(
  call: ToolCall,
  answer: ToolMessage | undefined,
  asks: AskRow[],
  turn: TurnState,
  facts: CallFacts,
): ToolRow {
  const { name, arguments: args } = call.function;
  const partner = orielOf<ToolCallMetadata>(call);
  const outcome = orielOf<ToolResultMetadata>(answer);
  const title = outcome?.toolTitle ?? partner?.toolTitle ?? name;
  let status: ToolRow["status"] = "running";
  // To the model a denial is an error. To the person it is their own choice.
  if (answer && asks.some((ask) => ask.answer === "deny")) status = "stopped";
  else if (answer) status = outcome?.status ?? (answer.error ? "failed" : "done");
  else if (asks.some((ask) => !ask.answer)) status = "waiting";
  else if (turn !== "running") status = facts.endsTurn(name) ? "done" : "stopped";
  return {
    type: "tool",
    id: call.id,
    name,
    title: title.includes(" ") ? title : readable(title),
    serverTitle: outcome?.serverTitle ?? partner?.serverTitle,
    hasView: partner?.hasView,
    args,
    result: answer && contentToText(answer.content),
    status,
    progress: status === "running" ? facts.progress.get(call.id) : undefined,
  };
}

function appRow({ serverHash: id, serverId, serverTitle, toolTitle, toolCallId }: AppActivity): AppRow {
  const title = toolTitle ?? serverTitle;
  return {
    type: "app",
    id,
    serverId,
    serverTitle,
    title,
    toolCallId,
    phase: "done",
    args: "{}",
    opened: true,
  };
}

/** The app of a call that succeeded, or that this page saw begin and so may have started. */
function appOfCall(call: ToolCall, tool: ToolRow, shown: AppActivity | undefined, turn: TurnState, facts: CallFacts) {
  const { title, args, status, result } = tool;
  const seen = facts.seen.get(call.id);
  if (shown) return { ...appRow(shown), title, args, live: !!seen };
  const partner = orielOf<ToolCallMetadata>(call);
  if (!partner?.viewId || !seen) return;
  const { viewId: id, serverId = "", serverTitle = "" } = partner;
  // Out of reach, the call may yet succeed, so its app is not told that it was stopped.
  const phase =
    status === "running" || status === "waiting" || (turn === "unknown" && result === undefined) ? seen : status;
  const opened = phase === "done";
  return { type: "app", id, serverId, serverTitle, title, toolCallId: call.id, phase, args, opened } satisfies AppRow;
}

/** The rows of whole turns, of which the last is in the state `lastTurn`. */
export function buildRows(messages: readonly Message[], lastTurn: TurnState, facts: CallFacts): Row[] {
  const answers = new Map<string, ToolMessage>();
  const unplaced = new Map<string, AppActivity>();
  const asked = new Map<string | undefined, AskRow[]>();
  for (const message of messages) {
    if (message.role === "tool") answers.set(message.toolCallId, message);
    const app = activityOf<AppActivity>(message, "mcp-apps");
    if (app) unplaced.set(app.toolCallId, app);
    const ask = activityOf<Ask>(message, "oriel-ask");
    if (!ask) continue;
    const row = { ...ask, type: "ask", id: message.id, answer: ask.answer ?? facts.answers.get(message.id) } as AskRow;
    asked.set(ask.toolCallId, [...(asked.get(ask.toolCallId) ?? []), row]);
  }

  const rows: Row[] = [];
  const turnStart = messages.findLastIndex(({ role }) => role === "user");
  messages.forEach((message, index) => {
    const { id } = message;
    const notice = activityOf<Notice>(message, "oriel-notice");
    const entryPoint = activityOf<AppActivity>(message, "mcp-apps");
    if (notice) rows.push({ type: "notice", id, kind: notice.kind, text: notice.text });
    if (entryPoint && unplaced.has(entryPoint.toolCallId)) rows.push(appRow(entryPoint));
    if (message.role === "user") {
      const app = orielOf<AppMessageMetadata>(message)?.serverTitle;
      const attachments = message.metadata?.orielAttachments as Attachment[] | undefined;
      rows.push({ type: "user", id, text: contentToText(message.content), app, attachments, delivery: undefined });
    }
    if ((message.role === "assistant" || message.role === "reasoning") && message.content?.trim()) {
      rows.push({ type: message.role, id, text: message.content });
    }
    for (const call of (message.role === "assistant" && message.toolCalls) || []) {
      const turn = index > turnStart ? lastTurn : "over";
      const asks = (asked.get(call.id) ?? []).map((ask) => ({ ...ask, args: ask.args ?? call.function.arguments }));
      const tool = toolRow(call, answers.get(call.id), asks, turn, facts);
      // Signed out, the app's page cannot be read. It starts afresh afterwards.
      const isSignedOut = asks.some(({ kind, answer }) => kind === "connect" && answer !== "connected");
      const app = !isSignedOut && appOfCall(call, tool, unplaced.get(call.id), turn, facts);
      unplaced.delete(call.id);
      rows.push(tool, ...asks, ...(app ? [app] : []));
    }
  });
  return withOneRowPerView(rows, facts);
}

function withOneRowPerView(rows: Row[], { seen }: CallFacts): Row[] {
  const newest = new Map<string, AppRow>();
  const seenInTurn = new Map<string, AppRow["earlier"]>();
  for (const row of rows) {
    if (row.type === "user") seenInTurn.clear();
    if (row.type !== "app") continue;
    row.opened ||= newest.get(row.id)?.opened ?? false;
    newest.set(row.id, row);
    row.earlier = seenInTurn.get(row.id);
    if (seen.has(row.toolCallId)) seenInTurn.set(row.id, [...(row.earlier ?? []), row]);
  }
  return rows.filter((row) => row.type !== "app" || newest.get(row.id) === row);
}
