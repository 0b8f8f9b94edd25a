import type { Message, RunAgentInput } from "@ag-ui/client";
import { OrielError } from "@oriel/app-kit";
import { z } from "zod";
import { dropAttachments } from "../attachments/attachment-store.ts";
import { filesOf } from "../attachments/listed-files.ts";
import type { Sql } from "../storage/tables.ts";
import type { ThreadKey } from "../threads/thread-store.ts";
import { callsOf, type Transcript } from "../threads/transcript.ts";
import { appOf } from "../views/app-activity.ts";
import { dropViewCalls } from "../views/view-store.ts";
import type { Rewind } from "../wire/index.ts";

export const rewindSchema = z.union(
  [z.strictObject({ from: z.string() }), z.strictObject({ after: z.string() })],
  "must be { from } or { after }, with the id of a user message",
) satisfies z.ZodType<Rewind>;

/**
 * Cuts the transcript back. Gives what was dropped, or nothing when this rewind has been made before, and the only
 * message that the run may add: the rest of a client's history would bring the dropped messages back.
 */
export function rewind(
  transcript: Transcript,
  request: Rewind,
  input: RunAgentInput,
): { dropped?: Message[]; added: Message[] } {
  const isEdit = "from" in request;
  const id = isEdit ? request.from : request.after;
  const edited = isEdit ? input.messages.at(-1) : undefined;
  const added = edited ? [edited] : [];
  const isEditStored = edited !== undefined && edited.id !== id && transcript.has(edited.id);
  if (transcript.rewoundBy === input.runId || (isEditStored && !transcript.has(id))) return { added };

  const position = transcript.messages.findIndex((message) => message.id === id && message.role === "user");
  if (position < 0) throw new OrielError("message_not_found", "That message is no longer in this thread.");
  if (isEdit && (edited?.role !== "user" || isEditStored)) {
    throw new OrielError("invalid_request", "An edit needs its new user message, last among the run's messages.");
  }
  transcript.rewoundBy = input.runId;
  return { dropped: transcript.cut(isEdit ? position : position + 1), added };
}

/** Removes the views and files that only the dropped messages used. */
export async function forgetDropped(
  transaction: Sql,
  thread: ThreadKey,
  dropped: Message[],
  kept: Message[],
): Promise<void> {
  const callIds = dropped.flatMap((message) => appOf(message)?.toolCallId ?? callsOf(message).map(({ id }) => id));
  await dropViewCalls(transaction, thread.threadId, new Set(callIds.map(String)));
  const fileIds = new Set(dropped.flatMap(filesOf).map(({ id }) => id));
  for (const { id } of kept.flatMap(filesOf)) fileIds.delete(id);
  await dropAttachments(transaction, thread, fileIds);
}
