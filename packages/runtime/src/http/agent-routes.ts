import { type AGUIEvent, EventType } from "@ag-ui/client";
import { OrielError, shuttingDown } from "@oriel/app-kit";
import { type ApiEnv, readJson } from "@oriel/app-kit/http";
import { type Context, Hono } from "hono";
import { z } from "zod";
import { answersSchema } from "../threads/asks.ts";
import { rewindSchema } from "../turn/rewind.ts";
import type { ThreadRuns } from "../turn/thread-runs.ts";
import { relayedMethod } from "../views/relay.ts";
import type { Views } from "../views/views.ts";
import { bufferedStream } from "./buffered-stream.ts";
import type { CopilotKitHandler } from "./copilotkit.ts";
import { STREAM_HEADERS } from "./page-events.ts";
import { readParams, threadIdSchema } from "./params.ts";
import { runLists } from "./run-lists.ts";

// No sampling, since CopilotKit's chat would not ask the person first.
const proxiedRequest = z.object({
  serverId: z.string(),
  method: relayedMethod,
  params: z.record(z.string(), z.unknown()).optional(),
});

/** What we need of a run's input. CopilotKit checks the rest. */
const runBody = z.looseObject({
  threadId: threadIdSchema,
  runId: z.string().min(1).max(200),
  ...runLists,
  forwardedProps: z
    .looseObject({
      __proxiedMCPRequest: proxiedRequest.optional(),
      oriel_rewind: rewindSchema.optional(),
      oriel_answers: answersSchema.optional(),
    })
    .nullish(),
});

interface AgentRouteServices {
  copilotKit: CopilotKitHandler;
  runs: ThreadRuns;
  views: Views;
}

/** CopilotKit's routes, and only those that a chat needs. */
export function agentRoutes({ copilotKit, runs, views }: AgentRouteServices): Hono<ApiEnv> {
  async function dispatch({ req, var: { user } }: Context<ApiEnv>, body?: unknown): Promise<Response> {
    // A new request with none of the caller's headers: CopilotKit would pass `Authorization` on to a remote agent.
    const request = new Request(req.url, { method: req.method, body: JSON.stringify(body), signal: req.raw.signal });
    const response = await copilotKit(request, { user, isOurChat: !!req.header("x-oriel-client") });
    if (response.status === 400) {
      const { error, details } = await response.json();
      throw new OrielError(
        "invalid_request",
        [error, details].filter(Boolean).join(". ").replace(/\s+/g, " ").slice(0, 500),
      );
    }
    if (!response.ok) throw new Error(`CopilotKit answered ${response.status}: ${await response.text()}`);
    for (const [name, value] of Object.entries(STREAM_HEADERS)) response.headers.set(name, value);
    const isStream = response.headers.get("content-type") === "text/event-stream";
    return isStream && response.body ? new Response(bufferedStream(response.body), response) : response;
  }

  /** CopilotKit's own chat sends an app's request as a run. It gets the same checks as ours, and is not recorded. */
  async function proxy(
    { req, var: { user } }: Context<ApiEnv>,
    { threadId, runId }: z.output<typeof runBody>,
    request: z.output<typeof proxiedRequest>,
  ): Promise<Response> {
    const view = await views.requireOfServer(user, threadId, request.serverId);
    const answer = await views.request(user, view, request, { signal: req.raw.signal, canAsk: false });
    const result =
      "result" in answer ? answer.result : { isError: true, content: [{ type: "text", text: answer.error.message }] };
    const events: AGUIEvent[] = [
      { type: EventType.RUN_STARTED, threadId, runId },
      { type: EventType.RUN_FINISHED, threadId, runId, result },
    ];
    const body = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
    return new Response(body, { headers: { "content-type": "text/event-stream" } });
  }

  return new Hono<ApiEnv>()
    .get("/info", async (context) => {
      const info = await (await dispatch(context)).json();
      // We do not serve CopilotKit's route for suggestions, so its client must not count on it.
      return context.json({ ...info, suggestions: false });
    })
    .post("/agent/default/run", async (context) => {
      const body = await readJson(context, runBody);
      const proxied = body.forwardedProps?.__proxiedMCPRequest;
      if (proxied) return proxy(context, body, proxied);
      if (runs.isDraining) {
        const { code, message, status } = shuttingDown();
        // A connection that stayed open would bring the next attempt back to this process.
        return Response.json({ code, message }, { status, headers: { connection: "close" } });
      }
      await runs.requireAccess(context.var.user, body.threadId);
      return dispatch(context, body);
    })
    .post("/agent/default/connect", async (context) => {
      const { threadId, runId } = await readJson(context, runBody.partial({ messages: true }));
      await runs.requireAccess(context.var.user, threadId);
      return dispatch(context, { threadId, runId, messages: [], tools: [], context: [] });
    })
    .post("/agent/default/stop/:threadId", async (context) => {
      const body = await readJson(context, z.object({ runId: z.string().min(1).optional() }).optional());
      const { threadId } = readParams(context.req, { threadId: threadIdSchema });
      await runs.requireAccess(context.var.user, threadId);
      return dispatch(context, body);
    });
}
