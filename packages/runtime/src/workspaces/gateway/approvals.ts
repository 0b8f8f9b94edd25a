import { randomBytes } from "node:crypto";
import type { ElicitRequestFormParams } from "@modelcontextprotocol/server";
import type { User } from "@oriel/app-kit";
import { quoted } from "@oriel/app-kit/internal/untrusted";
import { z } from "zod";
import { digest } from "../../common/digest.ts";
import { ownerIdOf } from "../../membership.ts";
import { toolRefused } from "../../partners/tools/policy.ts";
import type { ApprovalAsk } from "../../wire/index.ts";
import { requireWorkspace } from "../members/access.ts";
import type { WorkspaceSql } from "../storage/tables.ts";

export const ANSWER_WITHIN_MS = 600_000;
/** Nobody should approve what they were not shown, so longer arguments are refused and not cut. */
const MAX_SHOWN = 20_000;

export function approvalForm(ask: ApprovalAsk, user: User, args: unknown = {}): ElicitRequestFormParams {
  const shown = JSON.stringify(args, undefined, 2);
  if (shown.length > MAX_SHOWN) {
    throw toolRefused(
      ask.tool,
      `it needs the user's approval, and arguments over ${MAX_SHOWN} characters cannot be shown`,
    );
  }
  const [tool, server, workspace] = [ask.toolTitle, ask.serverTitle, requireWorkspace(user).name].map((name) =>
    quoted(name, 120),
  );
  const warning = ask.isDestructive ? " It may delete or overwrite data." : "";
  return {
    message: `Run ${tool} of ${server} in the workspace ${workspace}?${warning}\n\n${shown}`,
    // Some clients accept a form with no fields without showing it.
    requestedSchema: {
      type: "object",
      properties: { approve: { type: "boolean", title: "Run it once", default: false } },
      required: ["approve"],
    },
  };
}

const yes = z.object({ action: z.literal("accept"), content: z.object({ approve: z.literal(true) }) });

export const answerIn = (result: unknown) => (yes.safeParse(result).success ? "once" : "deny");

/** In the newer generation a question ends its request, and the answer comes with another, perhaps to another process. */
export class Tickets {
  private readonly sql: WorkspaceSql;

  constructor(sql: WorkspaceSql) {
    this.sql = sql;
  }

  async issue(user: User, ask: ApprovalAsk): Promise<string> {
    const ticket = randomBytes(32).toString("base64url");
    await this.sql.deleteFrom("oriel_gateway_tickets").where("expires_at", "<=", Date.now()).execute();
    await this.sql
      .insertInto("oriel_gateway_tickets")
      .values({
        digest: digest(ownerIdOf(user), ticket),
        workspace_id: requireWorkspace(user).id,
        call_digest: ask.digest ?? "",
        expires_at: Date.now() + ANSWER_WITHIN_MS,
      })
      .execute();
    return ticket;
  }

  /** The digest of the call that this person was asked about. It is given out once. */
  async redeem(user: User, ticket: string): Promise<string | undefined> {
    const row = await this.sql
      .deleteFrom("oriel_gateway_tickets")
      .where("digest", "=", digest(ownerIdOf(user), ticket))
      .where("expires_at", ">", Date.now())
      .returning("call_digest")
      .executeTakeFirst();
    return row?.call_digest;
  }
}
