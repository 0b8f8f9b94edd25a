import type { Logger } from "@oriel/app-kit";
import type { Caller } from "../partners/tools/policy.ts";
import type { Approval } from "../wire/index.ts";

/** One attempt to call a partner's tool. It holds neither arguments nor results, which may be private. */
export interface AuditEntry {
  /** When it began, in ISO 8601. */
  at: string;
  userId: string;
  /** Absent on the plain routes. */
  workspaceId?: string;
  serverId: string;
  /** The server's own name for it, or `oriel_read_skill` for the reading of a skill. */
  tool: string;
  caller: Caller;
  threadId?: string;
  toolCallId?: string;
  viewId?: string;
  /** `asked` waits for the person, whose answer makes another entry. The tool did not run if it is that, `denied` or `refused`. */
  outcome: "done" | "failed" | "stopped" | "asked" | "denied" | "refused";
  /** The person's yes, where one was needed. */
  approval?: Approval | "remembered";
  /** Why Oriel refused it, or why it failed. A tool's own error is left out. */
  reason?: string;
  durationMs: number;
}

export type Audit = (entry: AuditEntry) => unknown;

/** The call has been made by now, so an audit that fails must not lose its result. */
export function auditWith(audit: Audit | undefined, logger: Logger): (entry: AuditEntry) => void {
  if (!audit) return (entry) => logger.info("A tool was called.", { ...entry });
  return async (entry) => {
    try {
      await audit(entry);
    } catch (error) {
      logger.error("`audit` failed.", { error, entry });
    }
  };
}
