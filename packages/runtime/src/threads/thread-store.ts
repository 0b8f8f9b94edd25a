import type { Interrupt } from "@ag-ui/client";
import { OrielError } from "@oriel/app-kit";
import { compiledQuery } from "@oriel/app-kit/internal/database";
import { sql } from "kysely";
import pLimit from "p-limit";
import type { Sql } from "../storage/tables.ts";
import type { MessagePage } from "../wire/index.ts";
import type { Claims } from "./claims.ts";
import { type Alongside, saveThread, type ThreadChanges, type Writer } from "./save-thread.ts";
import { threadBusy } from "./thread-errors.ts";

export interface ThreadKey {
  threadId: string;
  ownerId: string;
}

export interface StoredThread extends MessagePage {
  state: unknown;
  interrupts: Interrupt[];
  /** The last run that rewound it. */
  rewoundBy?: string;
  /** Absent while the thread is not stored. */
  revision?: string;
  /** The process that has a run open in it. */
  holder?: string;
  /** Its last run was cut off by a crash, or could not be saved. */
  wasInterrupted: boolean;
}

/** A page goes back this far, and then on to the start of that turn. */
export const PAGE_MESSAGES = 60;

/** Hundreds of streaming turns would otherwise fill the pool's queue, and the writes that people wait for would time out. */
const CHECKPOINTS_AT_ONCE = 4;

type ById = { id: string };
const threadRow = (sql: Sql, { id }: ById) => sql.selectFrom("oriel_threads").where("id", "=", id);
const readOwner = compiledQuery((sql: Sql, key: ById) => threadRow(sql, key).select("owner_id"));
const readThread = compiledQuery((sql: Sql, key: ById) => threadRow(sql, key).selectAll());

export class ThreadStore {
  readonly claims: Claims;
  readonly checkpoints = pLimit(CHECKPOINTS_AT_ONCE);
  private readonly sql: Sql;

  constructor(sql: Sql, claims: Claims) {
    this.sql = sql;
    this.claims = claims;
  }

  async ownerOf(threadId: string): Promise<string | undefined> {
    return (await readOwner(this.sql, { id: threadId })).rows[0]?.owner_id;
  }

  async revisionOf(threadId: string): Promise<string | undefined> {
    const thread = this.sql.selectFrom("oriel_threads").select("revision").where("id", "=", threadId);
    return (await thread.executeTakeFirst())?.revision;
  }

  /** The process that has a run open in this thread. */
  async holderOf(thread: ThreadKey): Promise<string | undefined> {
    const claim = await this.claimOn(thread);
    return claim ? this.claims.holderOf(claim) : undefined;
  }

  /** Settles when the run that has this thread now, in whichever process, has ended. Another may have begun by then. */
  async whenReleased(thread: ThreadKey): Promise<void> {
    const claim = await this.claimOn(thread);
    if (claim) await this.claims.whenReleased(claim);
  }

  /** These owners' threads that may have a run open. */
  claimedOf(ownerIds: string[]): Promise<ThreadKey[]> {
    const threads = this.sql.selectFrom("oriel_threads").select(["id as threadId", "owner_id as ownerId"]);
    return threads.where("owner_id", "in", ownerIds).where("run_holder", "is not", null).execute();
  }

  /** A thread that does not exist yet reads as an empty one. */
  async load({ threadId, ownerId }: ThreadKey, extent: "whole" | "newest page"): Promise<StoredThread> {
    const [thread] = (await readThread(this.sql, { id: threadId })).rows;
    if (!thread) return { messages: [], hasEarlier: false, state: {}, interrupts: [], wasInterrupted: false };
    if (thread.owner_id !== ownerId) throw threadNotFound();
    const { revision, run_holder: claim } = thread;
    const holder = claim ? await this.claims.holderOf(claim) : undefined;
    const wasInterrupted = !!claim && !holder;
    // The run may have ended well since the row was read.
    if (wasInterrupted && (await this.revisionOf(threadId)) !== revision)
      return this.load({ threadId, ownerId }, extent);
    return {
      ...(await this.read(threadId, extent === "whole" ? 0 : await this.pageStart(threadId))),
      state: JSON.parse(thread.state_json),
      interrupts: JSON.parse(thread.interrupts_json),
      rewoundBy: thread.rewound_by ?? undefined,
      revision,
      holder,
      wasInterrupted,
    };
  }

  /** For a run that is about to take it. */
  async loadFree(thread: ThreadKey): Promise<StoredThread> {
    const stored = await this.load(thread, "whole");
    if (stored.holder) throw threadBusy();
    return stored;
  }

  /** The whole turns that precede a message, or without one the newest. */
  async page({ threadId, ownerId }: ThreadKey, beforeId?: string): Promise<MessagePage> {
    if ((await this.ownerOf(threadId)) !== ownerId) throw threadNotFound();
    const end = beforeId === undefined ? undefined : await this.positionOf(threadId, beforeId);
    return this.read(threadId, await this.pageStart(threadId, end), end);
  }

  /** Messages, views and their calls go with the thread's row. */
  async remove({ threadId, ownerId }: ThreadKey): Promise<void> {
    await this.sql.transaction().execute(async (transaction) => {
      await transaction
        .deleteFrom("oriel_threads")
        .where("id", "=", threadId)
        .where("owner_id", "=", ownerId)
        .execute();
      await transaction
        .deleteFrom("oriel_attachments")
        .where("thread_id", "=", threadId)
        .where("owner_id", "=", ownerId)
        .execute();
    });
  }

  save(writer: Writer, changes: ThreadChanges, alongside?: Alongside): Promise<void> {
    return saveThread(this.sql, writer, changes, alongside);
  }

  private messagesOf(threadId: string) {
    return this.sql.selectFrom("oriel_messages").where("thread_id", "=", threadId);
  }

  private async claimOn({ threadId, ownerId }: ThreadKey) {
    const thread = this.sql.selectFrom("oriel_threads").select("run_holder").where("id", "=", threadId);
    return (await thread.where("owner_id", "=", ownerId).executeTakeFirst())?.run_holder;
  }

  private async positionOf(threadId: string, messageId: string): Promise<number> {
    const row = await this.messagesOf(threadId)
      .select("position")
      .where("message_id", "=", messageId)
      .executeTakeFirst();
    if (!row) throw new OrielError("message_not_found", "This thread has no such message.", { status: 404 });
    return row.position;
  }

  private async pageStart(threadId: string, end?: number): Promise<number> {
    const newestFirst = this.messagesOf(threadId).select("position").orderBy("position", "desc").limit(1);
    const length = end ?? ((await newestFirst.executeTakeFirst())?.position ?? -1) + 1;
    const start = newestFirst.where("role", "=", "user").where("position", "<=", length - PAGE_MESSAGES);
    return (await start.executeTakeFirst())?.position ?? 0;
  }

  private async read(threadId: string, start: number, end = Number.MAX_SAFE_INTEGER): Promise<MessagePage> {
    // As one value, because the driver's cost is mostly for each row.
    const { joined } = await this.messagesOf(threadId)
      .select(sql<string | null>`string_agg(message_json, ',' order by position)`.as("joined"))
      .where("position", ">=", start)
      .where("position", "<", end)
      .executeTakeFirstOrThrow();
    return { messages: JSON.parse(`[${joined ?? ""}]`), hasEarlier: start > 0 };
  }
}

export function threadNotFound(): OrielError {
  return new OrielError("thread_not_found", "You have no thread with this id.", { status: 404 });
}
