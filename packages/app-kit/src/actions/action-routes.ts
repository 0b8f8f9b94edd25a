import { Hono } from "hono";
import { z } from "zod";
import { OrielError } from "../errors.ts";
import type { ApiEnv } from "../http/create-api.ts";
import { readJson } from "../http/read-json.ts";
import { type Actions, type ContextOf, isForApp, runAction } from "./define-action.ts";

/** `POST /<name>` for each action that the app may call. Mount it behind `requireUser`. */
export function actionRoutes(actions: Actions, contextOf: ContextOf): Hono<ApiEnv> {
  const offered = new Map(Object.entries(actions).filter(([, action]) => isForApp(action)));
  return new Hono<ApiEnv>().post("/:name", async (context) => {
    const name = context.req.param("name");
    const action = offered.get(name);
    if (!action) {
      const message = `There is no action "${name}". The actions are ${[...offered.keys()].join(", ")}.`;
      throw new OrielError("not_found", message, { status: 404 });
    }
    const input = await readJson(context, z.unknown());
    return Response.json(await runAction(name, action, input, contextOf(context.var.user, context.req.raw.signal)));
  });
}
