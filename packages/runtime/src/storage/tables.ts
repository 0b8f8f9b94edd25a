import type { Kysely, Migration } from "kysely";
import type { AttachmentTables } from "../attachments/tables.ts";
import type { CallTables } from "../calls/tables.ts";
import type { SessionTables } from "../partners/sessions/tables.ts";
import type { SignInTables } from "../sign-in/tables.ts";
import type { ThreadTables } from "../threads/tables.ts";
import type { ViewTables } from "../views/tables.ts";
import { firstTables } from "./001-first-tables.ts";
import { viewCalls } from "./002-view-calls.ts";
import { threadList } from "./003-thread-list.ts";
import { attachments } from "./004-attachments.ts";
import { approvals } from "./005-approvals.ts";
import { signIns } from "./006-sign-ins.ts";
import { partnerSessions } from "./007-partner-sessions.ts";
import { keyAndLongIds } from "./008-key-and-long-ids.ts";
import { threadRevisions } from "./009-thread-revisions.ts";

/** The prefix lets Oriel share a database with the product. Columns named `*_json` hold JSON, and times are milliseconds since the epoch. */
export type Tables = ThreadTables & ViewTables & AttachmentTables & CallTables & SignInTables & SessionTables;

/** The database, or a transaction in it. */
export type Sql = Kysely<Tables>;

/** A released migration never changes. Add a new one. */
export const migrations: Record<string, Migration> = {
  "001": firstTables,
  "002": viewCalls,
  "003": threadList,
  "004": attachments,
  "005": approvals,
  "006": signIns,
  "007": partnerSessions,
  "008": keyAndLongIds,
  "009": threadRevisions,
};
