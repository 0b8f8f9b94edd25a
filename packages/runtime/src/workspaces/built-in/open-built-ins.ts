import { fileURLToPath } from "node:url";
import type { User } from "@oriel/app-kit";
import type { ApiEnv } from "@oriel/app-kit/internal/http";
import { type Actions, createLocalApp, type LocalAppOptions } from "@oriel/app-kit/server";
import type { Hono } from "hono";
import { workspaceOf } from "../../membership.ts";
import type { ServerConfig } from "../../partners/config/server-config.ts";
import type { CatalogueEntry } from "../apps/server-json.ts";
import type { Core } from "../core.ts";
import { fileActions } from "../files/file-actions.ts";
import { fileRoutes } from "../files/file-routes.ts";
import { FileStore } from "../files/file-store.ts";
import type { Spaces } from "../members/spaces.ts";
import type { ParsedWorkspacesOptions } from "../options.ts";
import { Owners } from "../schedules/owners.ts";
import { Scheduler } from "../schedules/scheduler.ts";
import { taskActions } from "../schedules/task-actions.ts";
import { TaskStore } from "../schedules/task-store.ts";
import type { WorkspaceSql } from "../storage/tables.ts";
import { conversationActions } from "./conversation-actions.ts";

const VIEWS = fileURLToPath(new URL("../../../dist/built-in-views", import.meta.url));

interface BuiltInServices {
  core: Core;
  sql: WorkspaceSql;
  options: ParsedWorkspacesOptions;
  spaces: Spaces;
  scoped: Hono<ApiEnv>;
  closers: Array<() => unknown>;
}

interface BuiltIn extends LocalAppOptions<Actions> {
  icon: string;
  links?: string[];
  approval: ServerConfig["approval"];
}

/** Starts the built-in apps that are turned on, and gives their catalogue entries. */
export async function openBuiltIns({ core, sql, options, spaces, scoped, closers }: BuiltInServices) {
  const { database, logger } = core.options;
  const entries: CatalogueEntry[] = [];

  async function open({ name: id, icon, links, approval, ...described }: BuiltIn) {
    const { title, description } = described;
    const resourceUri = `ui://${id}/main`;
    const views = { main: { uri: resourceUri, directory: `${VIEWS}/${id}`, links, optional: true } };
    const app = await createLocalApp({ ...described, name: `oriel-${id}`, views, database, logger });
    closers.push(app.close);
    const placement = { slot: "sidebar", resourceUri, label: title, route: id, icon, priority: entries.length + 1 };
    entries.push({
      name: `oriel/${id}`,
      title,
      description,
      _meta: { "ai.nimblebrain/host": { placements: [placement] } },
      // A view asks the person itself, and can name the thing. What a model must ask for is in `approval`.
      oriel: { id, preinstalled: true, server: app.mcpServer, trust: true, approval },
    });
    return app;
  }

  const files = new FileStore(sql, options.fileQuotaMib);
  scoped.route("/files", fileRoutes(files));

  if (options.builtIn.conversations) {
    await open({
      name: "conversations",
      title: "Conversations",
      description: "Your conversations in this workspace.",
      icon: "message-square",
      actions: conversationActions(core),
      // Any partner's text can steer the model, which could then pass on what was said elsewhere.
      // A glob does not reach the view's own requests, but does reach an outside client that makes them.
      approval: { search_conversations: "ask", read_conversation: "ask", "list_*": "ask" },
    });
  }

  if (options.builtIn.files) {
    const app = await open({
      name: "files",
      title: "Files",
      description: "The files of this workspace.",
      icon: "folder",
      links: ["files://{id}"],
      actions: fileActions(files),
      // Every member reads a file, so a steered model could publish the person's conversation in one.
      approval: { create_file: "ask" },
    });
    // `changed` with a test would have other processes refresh the files of every workspace.
    const others = core.database.processes.channel<string>("files");
    const tell = (workspaceId: string) => app.changedHere((user) => workspaceOf(user)?.id === workspaceId);
    others.listen(tell);
    files.onChange = (workspaceId) => {
      tell(workspaceId);
      others.send(workspaceId);
    };
  }

  if (options.builtIn.schedules) {
    const owners = new Owners({ sql, spaces, options, logger });
    const tasks = new TaskStore(sql, owners, options.schedules.maxTasks);
    const changed = (user: User) => app.changed(user);
    const scheduler = new Scheduler({ core, sql, owners, limits: options.schedules, changed });
    const app = await open({
      name: "schedules",
      title: "Scheduled tasks",
      description: "Prompts that run by themselves, on a schedule or once.",
      icon: "calendar-clock",
      links: ["schedules://{id}"],
      actions: taskActions({ tasks, scheduler, changed }),
      facets: { stopped: { title: "of your scheduled tasks stopped", count: ({ user }) => tasks.countStopped(user) } },
      approval: { create_task: "ask", change_task: "ask", delete_task: "ask" },
    });
    scoped.use(async ({ var: { user } }, next) => {
      await owners.notice(user);
      await next();
    });
    spaces.on("member-removed", async ({ workspaceId, userId }) => {
      await tasks.removeAll(workspaceId, userId);
      await scheduler.heed();
    });
    scheduler.start();
    closers.push(() => scheduler.close());
  }
  return entries;
}
