import type { Notice } from "@oriel/runtime/wire";
import { createContext, useContext } from "react";
import { APP_LABELS } from "../apps/ui/labels.ts";
import type { ASK_LABELS } from "../asks/labels.ts";
import type { SERVER_LABELS } from "../servers/labels.ts";
import type { Problem } from "../thread/thread-state.ts";

export type NoticeKind = Notice["kind"] | Problem["kind"];

const DEFAULT_LABELS = {
  ...APP_LABELS,
  title: "Assistant",
  newChat: "New chat",
  openChat: "Open the chat",
  closeChat: "Close the chat",
  conversation: "Conversation",
  emptyTitle: "How can I help?",
  emptyText: "Ask a question.",
  emptyTextWithSuggestions: "Ask a question, or start with one of these.",
  loadingChat: "Loading the chat",
  chatFailed: "The chat could not load",
  codeFailed: "Check your connection. If that does not help, reload the page.",
  loadEarlier: "Show earlier turns",
  jumpToLatest: "Jump to the latest",
  working: "Working",
  /** Every notice and error. `text` is the English for `code`, and may hold a server's own words. */
  notice: (_code: string, text: string) => text,
  retry: "Retry",
  tryAgain: "Try again",
  continue: "Continue",
  cancel: "Cancel",
  save: "Save",
  edit: "Edit",
  remove: "Remove",

  message: "Message",
  placeholder: "Ask anything…",
  send: "Send",
  stop: "Stop",
  attach: "Attach files",
  dropFiles: "Drop files to attach them",
  uploading: "Uploading",
  removeFile: (name: string) => `Remove ${name}`,
  saveFile: (name: string) => `Download ${name}`,
  fileFailed: (name: string, cause: string) => (cause.includes(name) ? cause : `${name}: ${cause}`),
  contextFrom: (app: string) => `Context from ${app}`,
  removeContext: (app: string) => `Remove the context from ${app}`,
  contextHint: "The assistant reads this on its next turn.",
  entryPoints: "Open an app",
  opensInChat: (server: string) => `${server} · in this chat`,
  opensAlone: (server: string) => `${server} · on its own`,
  backToChat: "Back to the chat",

  fromApp: (app: string) => `From ${app}`,
  waiting: "Waiting",
  notSent: "Not sent",
  editPrompt: "Edit prompt",
  editHint: "Replaces all that follows.",
  copy: "Copy reply",
  copyPrompt: "Copy prompt",
  copyCode: "Copy code",
  copied: "Copied",
  copyFailed: "Could not copy",
  regenerate: "Regenerate",
  goodReply: "Good reply",
  badReply: "Bad reply",
  thinking: "Thinking…",
  reasoning: "Reasoning",
  loadImage: (host: string, alt: string) => `Load image from ${host}${alt && `: ${alt}`}`,
  taskDone: "Done",
  taskOpen: "To do",

  toolRunning: "Running",
  toolWaiting: "Waiting for you",
  toolDone: "Done",
  toolFailed: "Failed",
  toolStopped: "Stopped",
  toolArguments: "Arguments",
  toolResult: "Result",
  toolNothing: "None",

  servers: "Servers",
  serversDown: "Servers: some are unavailable",

  threads: "Chat history",
  searchThreads: "Search chats",
  loadingThreads: "Loading chats",
  noThreads: "No chats yet",
  noThreadsText: "Your conversations will be listed here.",
  noMatches: "No chats match",
  noMatchesText: "Search looks at titles and at what was said.",
  threadsFailed: "The history could not load",
  moreThreads: "Show more",
  untitled: "Untitled",
  today: "Today",
  yesterday: "Yesterday",
  lastWeek: "Previous 7 days",
  lastMonth: "Previous 30 days",
  older: "Older",
  threadTime: (time: Date, recent: boolean) =>
    time.toLocaleString(undefined, recent ? { timeStyle: "short" } : { month: "short", day: "numeric" }),
  threadTitle: "Title",
  renameThread: (title: string) => `Rename ${title}`,
  deleteThread: (title: string) => `Delete ${title}`,
  confirmDelete: (title: string) => `Delete “${title}”, with its files and apps? This cannot be undone.`,
  delete: "Delete",
};

/** Every word that Oriel shows or reads out. The English for asks and servers loads with their code. */
export type Labels = typeof DEFAULT_LABELS & Partial<typeof ASK_LABELS & typeof SERVER_LABELS>;

export const LabelsContext = createContext<Labels>(DEFAULT_LABELS);

export const useLabels = (): Labels => useContext(LabelsContext);
