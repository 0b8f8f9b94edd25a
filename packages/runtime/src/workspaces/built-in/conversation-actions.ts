import type { User } from "@oriel/app-kit";
import { defineAction } from "@oriel/app-kit/actions";
import { sliceText } from "@oriel/app-kit/internal/untrusted";
import { z } from "zod";
import { line, listQuery, threadIdSchema } from "../../http/params.ts";
import { ownerIdOf } from "../../membership.ts";
import { threadNotFound } from "../../threads/thread-store.ts";
import { wordsOf } from "../../threads/thread-text.ts";
import type { Core } from "../core.ts";

const PIECE_CHARACTERS = 16_000;

const id = threadIdSchema;
const keyOf = (user: User, threadId: string) => ({ threadId, ownerId: ownerIdOf(user) });

export const conversationActions = ({ directory, threads, runs, pages }: Core) => ({
  search_conversations: defineAction({
    title: "Search your conversations",
    description: "Lists the user's conversations in this workspace, newest first, or those that hold words.",
    input: z.object(listQuery),
    audience: ["model"],
    effect: "read",
    run: (query, { user }) => directory.list(ownerIdOf(user), query),
  }),
  read_conversation: defineAction({
    title: "Read one of your conversations",
    description: "Reads what the user and the assistant said in a conversation, a piece at a time.",
    input: z.object({ id, offset: z.int().min(0).default(0) }),
    audience: ["model"],
    effect: "read",
    async run({ id, offset }, { user }) {
      const { messages } = await threads.load(keyOf(user, id), "whole");
      if (messages.length === 0) throw threadNotFound();
      const said = messages
        .filter((message) => ["user", "assistant"].includes(message.role) && wordsOf(message))
        .map((message) => `${message.role}: ${wordsOf(message)}`)
        .join("\n");
      const piece = sliceText(said, offset, offset + PIECE_CHARACTERS);
      const next = offset + piece.length;
      return { text: next < said.length ? `${piece}\n[Continue at offset ${next}.]` : piece || "[There is no more.]" };
    },
  }),
  list_conversations: defineAction({
    title: "List conversations",
    description: "Lists the user's conversations for the app.",
    input: z.object(listQuery),
    audience: ["app"],
    effect: "read",
    run: (query, { user }) => directory.list(ownerIdOf(user), query),
  }),
  rename_conversation: defineAction({
    title: "Rename a conversation",
    description: "Renames a conversation.",
    input: z.object({ id, title: line(200) }),
    audience: ["human"],
    effect: "write",
    run: ({ id, title }, { user }) => directory.rename(keyOf(user, id), title).then(() => ({})),
  }),
  delete_conversation: defineAction({
    title: "Delete a conversation",
    description: "Deletes a conversation with all that it stored.",
    input: z.object({ id }),
    audience: ["human"],
    effect: "destructive",
    async run({ id }, { user }) {
      await runs.requireAccess(user, id);
      await runs.remove(user, id);
      pages.send({ type: "thread-removed", threadId: id }, [ownerIdOf(user)]);
      return {};
    },
  }),
});

export type ConversationActions = ReturnType<typeof conversationActions>;
