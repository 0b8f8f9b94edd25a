import type { AbstractAgent } from "@ag-ui/client";
import type { User } from "@oriel/app-kit";
import type { Database } from "@oriel/app-kit/internal/database";
import type { ApiEnv } from "@oriel/app-kit/internal/http";
import type { Keeper } from "@oriel/app-kit/internal/operate";
import type { SignIn } from "@oriel/app-kit/internal/sign-in";
import type { Hono } from "hono";
import type { AttachmentStore } from "../attachments/attachment-store.ts";
import type { ApprovalStore } from "../calls/approval-store.ts";
import type { Elicitations } from "../calls/elicitations.ts";
import type { ToolCalls } from "../calls/tool-calls.ts";
import type { Catalogue } from "../catalogue/shelf.ts";
import type { PageEvents } from "../http/page-events.ts";
import type { parseOptions } from "../options.ts";
import type { Partners } from "../partners/partners.ts";
import type { SignIns } from "../sign-in/sign-ins.ts";
import type { Vault } from "../sign-in/vault.ts";
import type { Tables } from "../storage/tables.ts";
import type { ThreadDirectory } from "../threads/thread-directory.ts";
import type { ThreadStore } from "../threads/thread-store.ts";
import type { ThreadRuns } from "../turn/thread-runs.ts";
import type { ViewOpener } from "../views/view-opener.ts";
import type { ViewStore } from "../views/view-store.ts";
import type { Views } from "../views/views.ts";

/** What the chat's runtime lends to workspaces. The chat imports only these types, so it loads none of this folder. */
export interface Core {
  options: Omit<ReturnType<typeof parseOptions>, "workspaces">;
  hasModel: boolean;
  agentFor(user: User): AbstractAgent | Promise<AbstractAgent>;
  /** The routes of a signed-in user's chat. */
  chat: Hono<ApiEnv>;
  database: Database<Tables>;
  threads: ThreadStore;
  directory: ThreadDirectory;
  attachments: AttachmentStore;
  approvals: ApprovalStore;
  viewStore: ViewStore;
  partners: Partners;
  signIns: SignIns;
  vault: Vault;
  calls: ToolCalls;
  elicitations: Elicitations;
  catalogue: Catalogue;
  views: Views;
  opener: ViewOpener;
  runs: ThreadRuns;
  pages: PageEvents;
}

interface OpenWorkspaces {
  /** For outside clients. Some of its addresses are outside the base path. */
  signIn?: Pick<SignIn, "handles" | "fetch">;
  /** Served before the login is checked. */
  openRoutes: Hono<ApiEnv>;
  routes: Hono<ApiEnv>;
  /** What they keep of a user, which is erased before the chat's. */
  keepers: Keeper[];
  /** Called while the chat's services are still open. */
  close(): Promise<void>;
}

/** The `workspaces` option of `createOriel`. */
export interface Workspaces {
  /** For `createOriel` alone. It takes a `Core`, which is no part of the public API. */
  open(core: unknown): Promise<OpenWorkspaces>;
}
