import type { Message, UserMessage } from "@ag-ui/client";
import { OrielError } from "@oriel/app-kit";
import { parseInput } from "@oriel/app-kit/internal";
import { z } from "zod";
import type { ThreadKey } from "../threads/thread-store.ts";
import type { Attachment } from "../wire/index.ts";
import type { AttachmentStore } from "./attachment-store.ts";

const MAX_FILES = 10;

const listed = z
  .array(z.object({ id: z.string(), name: z.string().max(255).catch("A file") }))
  .max(MAX_FILES, `a message may have at most ${MAX_FILES} files`);

export function filesOf(message: Message): Attachment[] {
  const files = message.role === "user" && message.metadata?.orielAttachments;
  return Array.isArray(files) ? files : [];
}

/** Replaces what the browser says of a message's files with our own record of them. */
export async function withCheckedFiles(
  message: UserMessage,
  thread: ThreadKey,
  store: AttachmentStore,
): Promise<UserMessage> {
  if (message.metadata?.orielAttachments === undefined) return message;
  const claimed = parseInput(listed, message.metadata.orielAttachments, {
    code: "invalid_request",
    subject: "attachments",
  });
  const orielAttachments = await Promise.all(
    claimed.map(async ({ id, name }) => {
      const file = await store.find(thread, id);
      if (!file)
        throw new OrielError("attachment_not_found", `"${name}" is not stored in this thread. Attach it again.`);
      return file;
    }),
  );
  return { ...message, metadata: { ...message.metadata, orielAttachments } };
}
