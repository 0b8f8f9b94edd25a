import type { Message } from "@ag-ui/client";
import { sliceText } from "@oriel/app-kit/internal/untrusted";
import { filesOf } from "../attachments/listed-files.ts";
import { appOf } from "../views/app-activity.ts";

const TITLE_CHARACTERS = 80;
const EXCERPT_CHARACTERS = { before: 24, after: 96 };

/** Control characters go too, since SQLite would cut a text at a NUL. */
export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, " ").trim();
}

/** The form in which texts are compared, with no case and no accents. SQLite's own comparison knows only ASCII. */
export function fold(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase()
    .replaceAll("ς", "σ");
}

/** The words of a message that a person would look for, on one line. */
export function wordsOf(message: Message): string {
  if (message.role !== "user" && message.role !== "assistant")
    return oneLine(String(appOf(message)?.serverTitle ?? ""));
  const { content = "" } = message;
  const texts = Array.isArray(content) ? content.map((part) => (part.type === "text" ? part.text : "")) : [content];
  return oneLine([...texts, ...filesOf(message).map((file) => file?.name)].join(" "));
}

export function indexColumns(message: Message) {
  return { message_id: message.id, role: message.role, text_folded: fold(wordsOf(message)) || null };
}

function clip(text: string, start: number, end: number): string {
  return `${start > 0 ? "…" : ""}${sliceText(text, start, end).trim()}${end < text.length ? "…" : ""}`;
}

/** The first thing that the user said, or else the name of the app that they opened. */
export function titleOf(messages: readonly Message[]): string | null {
  if (messages.length === 0) return null;
  const first = messages.find(({ role }) => role === "user") ?? messages.find(wordsOf);
  const words = first && (wordsOf({ ...first, metadata: undefined }) || wordsOf(first));
  return clip(words || "Untitled", 0, TITLE_CHARACTERS);
}

/** The words around the first match of a folded term. */
export function excerptOf(text: string, term: string): string {
  // Folding changes lengths, so the match is counted back into the original.
  let ahead = fold(text).indexOf(term);
  let at = 0;
  for (const character of text) {
    if (ahead <= 0) break;
    ahead -= character < "\x80" ? 1 : fold(character).length;
    at += character.length;
  }
  const earliest = Math.max(0, at - EXCERPT_CHARACTERS.before);
  const start = earliest > 0 ? earliest + text.slice(earliest, at).indexOf(" ") + 1 : 0;
  return clip(text, start, at + EXCERPT_CHARACTERS.after);
}
