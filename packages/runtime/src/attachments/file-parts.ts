import type { Message, UserMessage } from "@ag-ui/client";
import { bounded } from "../common/model-text.ts";
import { noticeOf } from "../threads/events.ts";
import { splitTurns } from "../threads/split-turns.ts";
import type { ThreadKey } from "../threads/thread-store.ts";
import type { Attachment } from "../wire/index.ts";
import type { AttachmentStore } from "./attachment-store.ts";
import { TEXT_TYPE } from "./file-type.ts";
import { filesOf } from "./listed-files.ts";

type Part = Exclude<UserMessage["content"], string>[number];

const MAX_TEXT_CHARACTERS = 100_000;
/** Providers limit a request's size, so earlier files come along only while all together stay below this. */
const MAX_BYTES = 15 * 2 ** 20;

const note = (text: string): Part => ({ type: "text", text });

function wasRefused(turn: Message[]): boolean {
  return !turn.some(({ role }) => role === "assistant") && turn.some((message) => noticeOf(message)?.kind === "error");
}

function toParts({ name, mimeType }: Attachment, bytes: Buffer | undefined): Part[] {
  const label = `The attached file ${JSON.stringify(name)}`;
  if (!bytes) return [note(`[${label} is no longer shown. The user can attach it again.]`)];
  if (mimeType === TEXT_TYPE)
    return [note(`[${label}]\n${bounded(bytes.toString(), MAX_TEXT_CHARACTERS)}\n[End of the file]`)];
  const source = { type: "data", value: bytes.toString("base64"), mimeType } as const;
  return [
    note(`[${label}]`),
    { type: mimeType.startsWith("image/") ? "image" : "document", source, metadata: { filename: name } },
  ];
}

/**
 * The content that an agent gets for each user message that has files, by its id. When a turn failed with no reply,
 * any image or PDF up to there may be why, so those are left out from then on: one file must not fail every later turn.
 */
export async function contentWithFiles(
  messages: readonly Message[],
  thread: ThreadKey,
  store: AttachmentStore,
): Promise<Map<string, Part[]>> {
  const contents = new Map<string, Part[]>();
  let isSuspect = false;
  let room = MAX_BYTES;
  for (const [age, turn] of splitTurns(messages).reverse().entries()) {
    const [message] = turn;
    isSuspect ||= age > 0 && wasRefused(turn);
    if (message?.role !== "user") continue;
    const { id, content } = message;
    const files = filesOf(message);
    if (files.length === 0 && typeof content === "string") continue;

    const parts = (typeof content === "string" ? [note(content)] : content)
      .filter((part) => part.type !== "text" || part.text.trim() !== "")
      .map((part) => (isSuspect && part.type !== "text" ? withheld(part) : part));
    for (const file of files) {
      const isShown = age === 0 || (file.size <= room && (!isSuspect || file.mimeType === TEXT_TYPE));
      if (isShown) room -= file.size;
      parts.push(...toParts(file, isShown ? (await store.read(thread, file.id))?.bytes : undefined));
    }
    contents.set(id, parts);
  }
  return contents;
}

/** Stands in for a file that a message holds in its own content, as those of CopilotKit's chat do. */
export function withheld({ type }: Part): Part {
  return note(`[An earlier ${type} attachment, no longer shown]`);
}
