import type {
  Answers,
  Ask,
  Attachment,
  InputAnswer,
  Notice,
  ToolProgress,
  ToolResultMetadata,
} from "@oriel/runtime/wire";

export interface UserRow {
  type: "user";
  id: string;
  text: string;
  /** The title of the app that wrote it. */
  app?: string;
  attachments?: readonly Attachment[];
  delivery?: "waiting" | "failed";
}

interface AssistantRow {
  type: "assistant";
  id: string;
  text: string;
}

interface ReasoningRow {
  type: "reasoning";
  id: string;
  text: string;
}

export interface ToolRow {
  type: "tool";
  id: string;
  name: string;
  title: string;
  serverTitle?: string;
  hasView?: boolean;
  args: string;
  result?: string;
  /** `waiting` is for the person, who has an open ask. */
  status: "running" | "waiting" | ToolResultMetadata["status"];
  progress?: ToolProgress;
}

/** One view. It stands under its newest call, and has that call's fields. */
export interface AppRow {
  type: "app";
  /** The view's id. */
  id: string;
  serverId: string;
  serverTitle: string;
  title: string;
  toolCallId: string;
  phase: "writing" | "calling" | ToolResultMetadata["status"];
  /** The call's JSON so far. */
  args: string;
  /** Some call of this view has succeeded, or it is an entry point. */
  opened: boolean;
  /** This page saw the call under way, though perhaps not its app, which waits for an approval. */
  live?: boolean;
  /** The turn's earlier calls of this view that this page saw. One may have come and gone between two drawings. */
  earlier?: ReadonlyArray<Pick<AppRow, "toolCallId" | "phase" | "args">>;
}

/** A question for the person, under its call. It is open until it has an `answer`. */
export type AskRow = Ask & {
  type: "ask";
  id: string;
  /** The JSON of the call's arguments. */
  args: string;
};

/** A word answers an approval or a sign-in, and an object answers a form or a link. */
export type AskAnswer = Answers[string] | InputAnswer;

export interface NoticeRow extends Notice {
  type: "notice";
  id: string;
  /** Set when the text is the chat's own, and not the runtime's. */
  code?: "unfinished";
}

/** One line of the transcript. An unchanged row keeps its identity. */
export type Row = UserRow | AssistantRow | ReasoningRow | ToolRow | AskRow | AppRow | NoticeRow;

export const isOpenAsk = (row?: Row) => row?.type === "ask" && !row.answer;

/** Whether the latest turn has an open ask. */
export const awaitsAnswer = (rows: readonly Row[]) =>
  isOpenAsk(rows.findLast((row) => isOpenAsk(row) || (row.type === "user" && !row.delivery)));

/** A call's id may equal its message's. */
export const keyOf = (row: Row) => `${row.type}:${row.id}`;
