export { type Identify, type Logger, OrielError, type User } from "@oriel/app-kit";
export type { AuditEntry } from "./calls/audit.ts";
export { createOriel, type Oriel } from "./create-oriel.ts";
export type { InspectEvent } from "./inspect/inspect-event.ts";
export { type Workspace, workspaceOf } from "./membership.ts";
export type { OrielOptions } from "./options.ts";
export type { ServerConfig } from "./partners/config/server-config.ts";
export { readServersFile } from "./servers-file/read-servers-file.ts";
