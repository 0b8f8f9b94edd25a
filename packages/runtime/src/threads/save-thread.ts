import { randomUUID } from "node:crypto";
import type { Interrupt, Message } from "@ag-ui/client";
import { compiledQuery } from "@oriel/app-kit/internal/database";
import type { Insertable, Updateable } from "kysely";
import type { Sql, Tables } from "../storage/tables.ts";
import { threadBusy, threadTaken } from "./thread-errors.ts";
import type { ThreadKey } from "./thread-store.ts";
import { indexColumns } from "./thread-text.ts";

/** Keeps a statement within SQLite's limit on parameters. */
const ROWS_PER_INSERT = 500;

export interface ThreadChanges {
  /** Messages that are new or have changed, by position. */
  messages: Array<[position: number, message: Message]>;
  /** Set when messages from this position on are gone. */
  length?: number;
  state: unknown;
  interrupts: Interrupt[];
  rewoundBy: string | undefined;
  title: string | null;
}

export interface Writer extends ThreadKey {
  phase: "first" | "middle" | "last";
  claim: string;
  /** The revision that the run read, if the thread existed. */
  read: string | undefined;
}

/** Further writes that stand or fall with a save. */
export type Alongside = (transaction: Sql) => Promise<void>;

type MessageRow = Insertable<Tables["oriel_messages"]>;

const insertThread = compiledQuery((sql: Sql, row: Insertable<Tables["oriel_threads"]>) =>
  sql
    .insertInto("oriel_threads")
    .values(row)
    .onConflict((conflict) => conflict.doNothing()),
);

const updateIf = (column: "revision" | "run_holder") =>
  compiledQuery(
    (sql: Sql, { id, expected, ...fields }: Updateable<Tables["oriel_threads"]> & { id: string; expected: string }) =>
      sql.updateTable("oriel_threads").set(fields).where("id", "=", id).where(column, "=", expected),
  );
const updateIfUnchanged = updateIf("revision");
const updateIfHeld = updateIf("run_holder");

const upsertMessages = (sql: Sql, rows: MessageRow | MessageRow[]) =>
  sql
    .insertInto("oriel_messages")
    .values(rows)
    .onConflict((conflict) =>
      conflict.columns(["thread_id", "position"]).doUpdateSet(({ ref }) => ({
        message_json: ref("excluded.message_json"),
        message_id: ref("excluded.message_id"),
        role: ref("excluded.role"),
        text_folded: ref("excluded.text_folded"),
      })),
    );
/** Most saves have one message. */
const upsertMessage = compiledQuery((sql: Sql, row: MessageRow) => upsertMessages(sql, row));

/**
 * Writes a run's changes in one transaction. The first write takes the thread, if nobody has written since the run
 * read it, and the last lets go. All but the first need the run's claim, so one that lost the thread writes nothing.
 */
export async function saveThread(
  sql: Sql,
  { threadId, ownerId, phase, claim, read }: Writer,
  changes: ThreadChanges,
  alongside?: Alongside,
): Promise<void> {
  const now = Date.now();
  const fields = {
    run_holder: phase === "last" ? null : claim,
    revision: randomUUID(),
    state_json: JSON.stringify(changes.state ?? {}),
    interrupts_json: JSON.stringify(changes.interrupts),
    derived_title: changes.title,
    rewound_by: changes.rewoundBy ?? null,
    updated_at: now,
  };
  const rows = changes.messages.map(([position, message]) => ({
    thread_id: threadId,
    position,
    message_json: JSON.stringify(message),
    ...indexColumns(message),
  }));

  function writeRow(transaction: Sql) {
    const row = { id: threadId, ...fields };
    if (phase !== "first") return updateIfHeld(transaction, { ...row, expected: claim });
    if (read !== undefined) return updateIfUnchanged(transaction, { ...row, expected: read });
    return insertThread(transaction, { ...row, owner_id: ownerId, created_at: now });
  }

  await sql.transaction().execute(async (transaction) => {
    if (!(await writeRow(transaction)).numAffectedRows) throw phase === "first" ? threadBusy() : threadTaken();
    if (changes.length !== undefined) {
      const messages = transaction.deleteFrom("oriel_messages").where("thread_id", "=", threadId);
      await messages.where("position", ">=", changes.length).execute();
    }
    for (let start = 0; start < rows.length; start += ROWS_PER_INSERT) {
      const batch = rows.slice(start, start + ROWS_PER_INSERT);
      const [only] = batch.length === 1 ? batch : [];
      await (only ? upsertMessage(transaction, only) : upsertMessages(transaction, batch).execute());
    }
    await alongside?.(transaction);
  });
}
