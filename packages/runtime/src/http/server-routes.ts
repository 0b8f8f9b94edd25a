import { OrielError, type User } from "@oriel/app-kit";
import type { ApiEnv } from "@oriel/app-kit/internal/http";
import { Hono } from "hono";
import type { Catalogue } from "../catalogue/shelf.ts";
import { openToolbox } from "../catalogue/toolbox.ts";
import { ownerIdOf } from "../membership.ts";
import type { Partners } from "../partners/partners.ts";
import type { ThreadRuns } from "../turn/thread-runs.ts";
import { queriedThreadId } from "./params.ts";
import { privateJson } from "./responses.ts";
import { entryPointsOf, summarise } from "./server-summaries.ts";

interface ServerRouteServices {
  partners: Partners;
  runs: ThreadRuns;
  catalogue: Catalogue;
}

/** What the servers of a user's thread offer. */
export function serverRoutes({ partners, runs, catalogue }: ServerRouteServices) {
  async function serversOf(user: User, threadId: string, how: "contacted" | "glance") {
    await runs.requireAccess(user, threadId);
    return partners[how]({ user, threadId });
  }

  return new Hono<ApiEnv>()
    .get("/servers", async ({ req, var: { user } }) => {
      // The chat asks after every turn, and needs no schemas.
      const withTools = req.query("tools") !== "none";
      const servers = await serversOf(user, queriedThreadId(req), withTools ? "contacted" : "glance");
      const summaries = summarise(servers, openToolbox(servers, user, catalogue), { withTools });
      return privateJson(withTools ? summaries : summaries.map(({ tools: _, ...rest }) => rest));
    })
    .post("/servers/:serverId/refresh", async ({ req, var: { user } }) => {
      const threadId = queriedThreadId(req);
      await runs.requireAccess(user, threadId);
      const server = await partners.one({ user, threadId }, req.param("serverId"));
      if (!server) throw new OrielError("not_found", "This thread has no such server.", { status: 404 });
      await partners.refresh(server.id, ownerIdOf(user));
      return privateJson(summarise([server], openToolbox([server], user, catalogue))[0]);
    })
    .get("/entry-points", async ({ req, var: { user } }) => {
      const servers = await serversOf(user, queriedThreadId(req), "glance");
      return privateJson(entryPointsOf(servers, user));
    });
}
