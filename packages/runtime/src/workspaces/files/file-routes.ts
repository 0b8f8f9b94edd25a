import type { ApiEnv } from "@oriel/app-kit/internal/http";
import { Hono } from "hono";
import { line, readParams } from "../../http/params.ts";
import { readFile } from "../../http/read-file.ts";
import { inertFile } from "../../http/responses.ts";
import type { FileStore } from "./file-store.ts";

const MAX_FILE_MIB = 25;

/** With nothing that could lead out of a folder, or turn its extension around on the screen. */
export const fileName = line(255).transform((name) => name.replace(/[/\\\u202a-\u202e\u2066-\u2069]/g, "_"));

/** Under `/w/:slug/files`. Any app can ask the person for a file, so these stay when the Files app is turned off. */
export function fileRoutes(files: FileStore): Hono<ApiEnv> {
  return new Hono<ApiEnv>()
    .post("/", async (context) => {
      const { name } = readParams(context.req, { name: fileName });
      const bytes = await readFile(context, name, MAX_FILE_MIB);
      return Response.json(await files.add(context.var.user, name, bytes, context.req.header("content-type")));
    })
    .get("/:fileId", async ({ req, var: { user } }) => {
      // Never its own type: a page of the product could load a member's script or stylesheet from here.
      return inertFile(await files.read(await files.find(user, req.param("fileId"))), "application/octet-stream");
    });
}
