import type { Holding } from "@oriel/app-kit/internal/operate";

/** What is one user's in the workspaces' tables, and is deleted with them. */
export const ownHoldings = (userId: string): Holding[] => [
  {
    type: "task",
    table: "oriel_schedules",
    where: { user_id: userId },
    key: ["id"],
    columns: ["id", "workspace_id", "name", "prompt", "cron", "once_at", "time_zone", "state", "created_at"],
    parts: [
      {
        type: "task-run",
        table: "oriel_schedule_runs",
        by: "schedule_id",
        key: ["due_at", "id"],
        columns: ["id", "schedule_id", "due_at", "status", "detail"],
      },
    ],
  },
  {
    type: "file",
    table: "oriel_files",
    where: { uploader_id: userId },
    key: ["id"],
    columns: ["id", "workspace_id", "name", "mime_type", "size", "created_at"],
    parts: [
      {
        type: "file-piece",
        table: "oriel_file_pieces",
        by: "file_id",
        key: ["position"],
        columns: ["file_id", "position", "bytes"],
      },
    ],
  },
  {
    type: "invitation",
    table: "oriel_invitations",
    where: { invited_by: userId },
    key: ["id"],
    columns: ["workspace_id", "role", "expires_at"],
  },
  {
    type: "review",
    table: "oriel_reviews",
    where: { user_id: userId },
    key: ["id"],
    columns: ["workspace_id", "server_id", "expires_at"],
  },
  {
    type: "entry-points",
    table: "oriel_entry_points",
    where: { user_id: userId },
    key: ["workspace_id", "server_id"],
    columns: ["workspace_id", "server_id", "tools_json"],
  },
];

/** What others depend on, so that deleting a row is not enough. */
export const sharedHoldings = (userId: string): Holding[] => [
  {
    type: "shared-sign-in",
    table: "oriel_shared_sign_ins",
    where: { user_id: userId },
    key: ["workspace_id", "server_id"],
    columns: ["workspace_id", "server_id"],
  },
  {
    type: "install",
    table: "oriel_installs",
    where: { installed_by: userId },
    key: ["workspace_id", "server_id"],
    columns: ["workspace_id", "server_id", "installed_at"],
  },
];
