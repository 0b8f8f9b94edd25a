import type { Shape } from "@oriel/app-kit/internal/operate";

/** The chat's tables that have an `owner_id`. What refers to a thread or a view is deleted with it. */
export const OWNED: Shape[] = [
  {
    type: "thread",
    table: "oriel_threads",
    key: ["id"],
    columns: ["id", "given_title", "derived_title", "state_json", "interrupts_json", "created_at", "updated_at"],
    parts: [
      {
        type: "message",
        table: "oriel_messages",
        by: "thread_id",
        key: ["position"],
        columns: ["thread_id", "position", "message_json"],
      },
    ],
  },
  {
    type: "view",
    table: "oriel_views",
    key: ["id"],
    columns: [
      "id",
      "thread_id",
      "server_id",
      "resource_uri",
      "called_at",
      "context_json",
      "state_json",
      "failure_json",
    ],
    parts: [
      {
        type: "view-call",
        table: "oriel_view_calls",
        by: "view_id",
        key: ["position", "tool_call_id"],
        columns: ["view_id", "tool_call_id", "tool_json", "input_json", "result_json"],
      },
    ],
  },
  {
    type: "attachment",
    table: "oriel_attachments",
    key: ["id"],
    columns: ["id", "thread_id", "name", "mime_type", "size", "created_at", "bytes"],
  },
  {
    type: "approval",
    table: "oriel_approvals",
    key: ["id"],
    columns: ["thread_id", "server_id", "tool", "caller", "created_at"],
  },
  { type: "sign-in", table: "oriel_sign_ins", key: ["id"], columns: ["server_id"] },
];
