import { compiledQuery, runsOnPostgres } from "@oriel/app-kit/internal/database";
import { type Insertable, type Selectable, sql } from "kysely";
import { KeyedQueue } from "../common/keyed-queue.ts";
import type { Sql, Tables } from "../storage/tables.ts";
import type { AppContext, AppFailure, ViewCall, ViewState } from "../wire/index.ts";

/** Our record of one app. Every request of that app is checked against it. */
export interface View {
  id: string;
  ownerId: string;
  threadId: string | null;
  serverId: string;
  serverTitle: string;
  resourceUri: string;
}

export type StoredView = View & { hasInput: number };

/** A call as far as it has come. */
export type RecordedCall = Pick<ViewCall, "toolCallId" | "tool"> & Partial<ViewCall>;

/** Only this many of a thread's newest contexts, and of its failures, reach the model. */
const MAX_REPORTS = 8;
const MAX_VIEWS_WITHOUT_THREAD = 200;

const toJson = (value: unknown) => (value ? JSON.stringify(value) : null);
const fromJson = (json: string | null | undefined) => (json ? JSON.parse(json) : undefined);

function toCall(row: Selectable<Tables["oriel_view_calls"]>): RecordedCall {
  const [tool, input, result] = [row.tool_json, row.input_json, row.result_json].map(fromJson);
  return { toolCallId: row.tool_call_id, tool, input, result };
}

const selectViews = (sql: Sql) =>
  sql
    .selectFrom("oriel_views")
    .select([
      "id",
      "owner_id as ownerId",
      "thread_id as threadId",
      "server_id as serverId",
      "server_title as serverTitle",
      "resource_uri as resourceUri",
      "has_input as hasInput",
    ]);

const readView = compiledQuery((sql: Sql, { id }: { id: string }) => selectViews(sql).where("id", "=", id));

const reportsIn = (column: "context_json" | "failure_json", time: "context_at" | "called_at") =>
  compiledQuery((sql: Sql, { threadId }: { threadId: string }) =>
    sql
      .selectFrom("oriel_views")
      .select(({ ref }) => ["id as viewId", "server_title as serverTitle", ref(column).as("json")])
      .where("thread_id", "=", threadId)
      .where(column, "is not", null)
      .orderBy(time, "desc")
      .limit(MAX_REPORTS),
  );
const readContexts = reportsIn("context_json", "context_at");
const readFailures = reportsIn("failure_json", "called_at");

const upsertView = compiledQuery((transaction: Sql, row: Insertable<Tables["oriel_views"]>) => {
  const { server_title, resource_uri, called_at } = row;
  const has_input = sql<number>`case when excluded.has_input = 1 then 1 else oriel_views.has_input end`;
  return transaction
    .insertInto("oriel_views")
    .values(row)
    .onConflict((conflict) => conflict.column("id").doUpdateSet({ server_title, resource_uri, called_at, has_input }));
});

const upsertCall = compiledQuery((transaction: Sql, row: Omit<Insertable<Tables["oriel_view_calls"]>, "position">) => {
  const { view_id, tool_json, input_json, result_json } = row;
  const callKey = runsOnPostgres(transaction) ? sql`hashtextextended(tool_call_id, 0)` : sql`tool_call_id`;
  const position = sql<number>`(select coalesce(max(position) + 1, 0) from oriel_view_calls where view_id = ${view_id})`;
  return transaction
    .insertInto("oriel_view_calls")
    .values({ ...row, position })
    .onConflict((conflict) =>
      conflict.expression(sql`view_id, ${callKey}`).doUpdateSet({ tool_json, input_json, result_json }),
    );
});

async function writeView(transaction: Sql, view: View, hasInput: boolean) {
  const fields = { server_title: view.serverTitle, resource_uri: view.resourceUri, called_at: Date.now() };
  const identity = { id: view.id, owner_id: view.ownerId, thread_id: view.threadId, server_id: view.serverId };
  await upsertView(transaction, { ...identity, ...fields, has_input: hasInput ? 1 : 0 });
}

async function writeCall(transaction: Sql, view: View, { toolCallId, tool, input, result }: RecordedCall) {
  await writeView(transaction, view, input !== undefined);
  const call = { tool_json: JSON.stringify(tool), input_json: toJson(input), result_json: toJson(result) };
  await upsertCall(transaction, { view_id: view.id, tool_call_id: toolCallId, ...call });
}

/** No thread's deletion ever removes these, so each user keeps only those that were opened last. A placement's stays. */
async function evictWithoutThread(transaction: Sql, { id, ownerId }: View): Promise<void> {
  const others = transaction
    .selectFrom("oriel_views")
    .select("id")
    .where("thread_id", "is", null)
    .where("owner_id", "=", ownerId)
    .where("id", "!=", id)
    .where(({ exists, selectFrom }) =>
      exists(selectFrom("oriel_view_calls").select("view_id").whereRef("view_id", "=", "oriel_views.id")),
    );
  const kept = others.orderBy("called_at", "desc").limit(MAX_VIEWS_WITHOUT_THREAD - 1);
  await transaction.deleteFrom("oriel_views").where("id", "in", others).where("id", "not in", kept).execute();
}

/** Forgets calls that have left a thread, and each view that has none left. */
export async function dropViewCalls(transaction: Sql, threadId: string, toolCallIds: Iterable<string>): Promise<void> {
  const views = transaction.selectFrom("oriel_views").select("id").where("thread_id", "=", threadId);
  const calls = transaction.deleteFrom("oriel_view_calls").where("view_id", "in", views);
  for (const id of toolCallIds) await calls.where("tool_call_id", "=", id).execute();
  const called = transaction.selectFrom("oriel_view_calls").select("view_id").where("view_id", "in", views);
  await transaction.deleteFrom("oriel_views").where("thread_id", "=", threadId).where("id", "not in", called).execute();
}

export class ViewStore {
  /** By view: settles when the model has stopped writing that view's call. */
  readonly writing = new Map<string, Promise<void>>();
  private readonly writes = new KeyedQueue();
  private readonly sql: Sql;

  constructor(sql: Sql) {
    this.sql = sql;
  }

  /** Creates or updates a view and its call. `find` waits for this, so whoever announces the view need not. */
  record(view: View, call: RecordedCall): Promise<void> {
    return this.writes.add(view.id, () =>
      this.sql.transaction().execute(async (transaction) => {
        await writeCall(transaction, view, call);
        if (view.threadId === null) await evictWithoutThread(transaction, view);
      }),
    );
  }

  /** Creates or renews the view of a placement, which has no call. */
  place(view: View): Promise<void> {
    return this.writes.add(view.id, () => writeView(this.sql, view, true));
  }

  async find(id: string): Promise<StoredView | undefined> {
    await this.writes.idle(id);
    return (await readView(this.sql, { id })).rows[0];
  }

  /** The newest view of a server in a thread, of those whose call was written in full. */
  findNewest(threadId: string, serverId: string): Promise<StoredView | undefined> {
    const views = selectViews(this.sql).where("thread_id", "=", threadId).where("server_id", "=", serverId);
    return views.where("has_input", "=", 1).orderBy("called_at", "desc").limit(1).executeTakeFirst();
  }

  async call(id: string, toolCallId: string): Promise<RecordedCall | undefined> {
    const row = await this.calls(id).selectAll().where("tool_call_id", "=", toolCallId).executeTakeFirst();
    return row && toCall(row);
  }

  /** The newest call that has a result, or else the newest. */
  async currentCall(id: string): Promise<RecordedCall | undefined> {
    const newest = this.calls(id)
      .select("tool_call_id")
      .orderBy(sql`result_json is null`)
      .orderBy("position", "desc")
      .limit(1);
    const row = await this.calls(id).selectAll().where("tool_call_id", "=", newest).executeTakeFirst();
    return row && toCall(row);
  }

  async reported(id: string): Promise<ViewState & { hasFailed: boolean }> {
    const row = await this.sql
      .selectFrom("oriel_views")
      .select(["state_json", "failure_json"])
      .where("id", "=", id)
      .executeTakeFirst();
    return { state: fromJson(row?.state_json) ?? null, hasFailed: !!row?.failure_json };
  }

  async setState(id: string, state: ViewState["state"]): Promise<void> {
    await this.update(id)
      .set({ state_json: toJson(state) })
      .execute();
  }

  async setContext(id: string, text: string): Promise<void> {
    await this.update(id)
      .set({ context_json: toJson(text), context_at: Date.now() })
      .execute();
  }

  async setFailure(id: string, failure: AppFailure | null): Promise<void> {
    await this.update(id)
      .set({ failure_json: toJson(failure) })
      .execute();
  }

  /** What the thread's apps last told the model, oldest first. */
  async contexts(threadId: string): Promise<AppContext[]> {
    const { rows } = await readContexts(this.sql, { threadId });
    return rows.reverse().map(({ json, ...view }) => ({ ...view, text: fromJson(json) }));
  }

  /** The thread's apps that the browser could not show, oldest first. */
  async failures(threadId: string): Promise<Array<{ serverTitle: string; failure: AppFailure }>> {
    const { rows } = await readFailures(this.sql, { threadId });
    return rows.reverse().map(({ json, serverTitle }) => ({ serverTitle, failure: fromJson(json) }));
  }

  private update(id: string) {
    return this.sql.updateTable("oriel_views").where("id", "=", id);
  }

  private calls(id: string) {
    return this.sql.selectFrom("oriel_view_calls").where("view_id", "=", id);
  }
}
