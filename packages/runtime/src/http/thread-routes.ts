import { OrielError } from "@oriel/app-kit";
import { type ApiEnv, readJson } from "@oriel/app-kit/internal/http";
import { Hono } from "hono";
import { z } from "zod";
import type { AttachmentStore } from "../attachments/attachment-store.ts";
import { fileTypeOf, MAX_FILE_MIB } from "../attachments/file-type.ts";
import { ownerIdOf } from "../membership.ts";
import type { ThreadDirectory } from "../threads/thread-directory.ts";
import type { ThreadStore } from "../threads/thread-store.ts";
import type { ThreadRuns } from "../turn/thread-runs.ts";
import { line, listQuery, readParams, threadIdSchema } from "./params.ts";
import { readFile } from "./read-file.ts";
import { inertFile, privateJson } from "./responses.ts";

interface ThreadRouteServices {
  threads: ThreadStore;
  directory: ThreadDirectory;
  attachments: AttachmentStore;
  runs: ThreadRuns;
}

/** The routes of a user's threads, under `/threads`. */
export function threadRoutes({ threads, directory, attachments, runs }: ThreadRouteServices) {
  const ofOneThread = new Hono<ApiEnv & { Variables: { thread: { threadId: string; ownerId: string } } }>()
    .use(async (context, next) => {
      const { threadId } = readParams(context.req, { threadId: threadIdSchema });
      await runs.requireAccess(context.var.user, threadId);
      context.set("thread", { threadId, ownerId: ownerIdOf(context.var.user) });
      await next();
    })
    .patch("/", async (context) => {
      await directory.rename(context.var.thread, (await readJson(context, z.object({ title: line(200) }))).title);
      return context.body(null, 204);
    })
    .delete("/", async (context) => {
      await runs.remove(context.var.user, context.var.thread.threadId);
      return context.body(null, 204);
    })
    .get("/messages", async ({ req, var: { thread } }) => {
      return privateJson(await threads.page(thread, readParams(req, { before: z.string().optional() }).before));
    })
    .post("/attachments", async (context) => {
      const { name } = readParams(context.req, { name: line(255) });
      const bytes = await readFile(context, name, MAX_FILE_MIB);
      const mimeType = fileTypeOf(name, context.req.header("content-type"), bytes);
      return Response.json(await attachments.add(context.var.thread, { name, mimeType }, bytes));
    })
    .get("/attachments/:attachmentId", async ({ req, var: { thread } }) => {
      const file = await attachments.read(thread, req.param("attachmentId"));
      if (!file) throw new OrielError("attachment_not_found", "This thread has no such file.", { status: 404 });
      return inertFile(file.bytes, file.mimeType);
    });

  return new Hono<ApiEnv>()
    .get("/", async ({ req, var: { user } }) =>
      privateJson(await directory.list(ownerIdOf(user), readParams(req, listQuery))),
    )
    .route("/:threadId", ofOneThread);
}
