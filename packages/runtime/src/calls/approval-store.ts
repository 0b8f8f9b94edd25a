import type { User } from "@oriel/app-kit";
import { digest } from "../common/digest.ts";
import { ownerIdOf } from "../membership.ts";
import type { AttachedServer } from "../partners/attached-server.ts";
import type { ThreadContext } from "../partners/partners.ts";
import type { Audience, PartnerTool } from "../partners/tools/partner-tool.ts";
import type { Sql } from "../storage/tables.ts";
import type { RememberedApproval } from "../wire/index.ts";

/** What an approval is for. A yes to an app's button is no yes to the model. */
export interface ApprovalSubject extends ThreadContext {
  server: AttachedServer;
  tool: PartnerTool;
  caller: Audience;
}

function idOf({ user, server, tool, caller }: ApprovalSubject, threadId: string | null): string {
  return digest(ownerIdOf(user), threadId, server.id, tool.definition.name, caller);
}

/** A server that later changes what a tool is must ask again. */
function toolDigest({ definition: { description, inputSchema, annotations } }: PartnerTool): string {
  return digest(description, inputSchema, annotations);
}

export function callDigest({ server, tool }: ApprovalSubject, args: unknown): string {
  return digest(server.id, tool.definition.name, toolDigest(tool), args);
}

/** The approvals that people chose to have remembered. */
export class ApprovalStore {
  private readonly sql: Sql;

  constructor(sql: Sql) {
    this.sql = sql;
  }

  async has(subject: ApprovalSubject): Promise<boolean> {
    const found = await this.sql
      .selectFrom("oriel_approvals")
      .select("id")
      .where("id", "in", [idOf(subject, null), idOf(subject, subject.threadId)])
      .where("tool_digest", "=", toolDigest(subject.tool))
      .executeTakeFirst();
    return found !== undefined;
  }

  async remember(subject: ApprovalSubject, reach: "thread" | "always"): Promise<void> {
    const { user, server, tool, caller } = subject;
    const threadId = reach === "thread" ? subject.threadId : null;
    // An app outside any conversation has no thread to remember it in.
    if (threadId === "") return;
    const renewed = { tool_title: tool.title, tool_digest: toolDigest(tool), created_at: Date.now() };
    await this.sql
      .insertInto("oriel_approvals")
      .values({
        id: idOf(subject, threadId),
        owner_id: ownerIdOf(user),
        thread_id: threadId,
        server_id: server.id,
        server_title: server.title,
        tool: tool.definition.name,
        caller,
        ...renewed,
      })
      .onConflict((conflict) => conflict.column("id").doUpdateSet(renewed))
      .execute();
  }

  /** Those that hold in this thread, newest first. */
  async list(user: User, threadId: string): Promise<RememberedApproval[]> {
    const rows = await this.sql
      .selectFrom("oriel_approvals")
      .selectAll()
      .where("owner_id", "=", ownerIdOf(user))
      .where((where) => where("thread_id", "is", null).or("thread_id", "=", threadId))
      .orderBy("created_at", "desc")
      .execute();
    return rows.map((row) => ({
      id: row.id,
      serverId: row.server_id,
      serverTitle: row.server_title,
      tool: row.tool,
      toolTitle: row.tool_title,
      caller: row.caller,
      threadId: row.thread_id ?? undefined,
      createdAt: row.created_at,
    }));
  }

  async withdraw(user: User, id: string): Promise<void> {
    await this.sql.deleteFrom("oriel_approvals").where("id", "=", id).where("owner_id", "=", ownerIdOf(user)).execute();
  }
}
