import { randomUUID } from "node:crypto";
import type { Sql } from "../storage/tables.ts";
import type { ThreadKey } from "../threads/thread-store.ts";
import type { Attachment } from "../wire/index.ts";

const UNSENT_MAX_AGE_MS = 24 * 3_600_000;
const MAX_UNSENT = 50;

export async function markSent(transaction: Sql, ids: Iterable<string>): Promise<void> {
  for (const id of ids)
    await transaction.updateTable("oriel_attachments").set({ is_sent: 1 }).where("id", "=", id).execute();
}

export async function dropAttachments(transaction: Sql, { threadId }: ThreadKey, ids: Iterable<string>): Promise<void> {
  const files = transaction.deleteFrom("oriel_attachments").where("thread_id", "=", threadId);
  for (const id of ids) await files.where("id", "=", id).execute();
}

/** Files are kept apart from messages, so that reading a thread never reads them. */
export class AttachmentStore {
  private readonly sql: Sql;

  constructor(sql: Sql) {
    this.sql = sql;
  }

  async add(
    { threadId, ownerId }: ThreadKey,
    { name, mimeType }: Pick<Attachment, "name" | "mimeType">,
    bytes: Buffer,
  ): Promise<Attachment> {
    await this.sweep();
    const unsent = this.sql
      .selectFrom("oriel_attachments")
      .select("id")
      .where("is_sent", "=", 0)
      .where("owner_id", "=", ownerId);
    const kept = unsent.orderBy("created_at", "desc").limit(MAX_UNSENT - 1);
    await this.sql.deleteFrom("oriel_attachments").where("id", "in", unsent).where("id", "not in", kept).execute();
    const file = { id: randomUUID(), name, size: bytes.length };
    await this.sql
      .insertInto("oriel_attachments")
      .values({
        ...file,
        owner_id: ownerId,
        thread_id: threadId,
        mime_type: mimeType,
        is_sent: 0,
        created_at: Date.now(),
        bytes,
      })
      .execute();
    return { ...file, mimeType };
  }

  find(thread: ThreadKey, id: string): Promise<Attachment | undefined> {
    return this.select(thread, id).select(["id", "name", "mime_type as mimeType", "size"]).executeTakeFirst();
  }

  async read(thread: ThreadKey, id: string): Promise<{ mimeType: string; bytes: Buffer<ArrayBuffer> } | undefined> {
    const row = await this.select(thread, id).select(["mime_type", "bytes"]).executeTakeFirst();
    return row && { mimeType: row.mime_type, bytes: Buffer.from(row.bytes) };
  }

  /** Removes the files that were uploaded long ago and never sent. */
  async sweep(): Promise<void> {
    const unsent = this.sql.deleteFrom("oriel_attachments").where("is_sent", "=", 0);
    await unsent.where("created_at", "<", Date.now() - UNSENT_MAX_AGE_MS).execute();
  }

  private select({ threadId, ownerId }: ThreadKey, id: string) {
    return this.sql
      .selectFrom("oriel_attachments")
      .where("id", "=", id)
      .where("thread_id", "=", threadId)
      .where("owner_id", "=", ownerId);
  }
}
