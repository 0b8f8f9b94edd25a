import type { Audience } from "../partners/tools/partner-tool.ts";

export interface CallTables {
  oriel_approvals: {
    id: string;
    owner_id: string;
    /** Null when the approval holds in every thread. */
    thread_id: string | null;
    server_id: string;
    server_title: string;
    tool: string;
    tool_title: string;
    caller: Audience;
    tool_digest: string;
    created_at: number;
  };
}
