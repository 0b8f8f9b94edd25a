import { type AGUIEvent, EventType } from "@ag-ui/client";
import { RunAgentInputSchema } from "@ag-ui/core/schemas";
import type { Logger, User } from "@oriel/app-kit";
import { shuttingDown } from "@oriel/app-kit/internal";
import { type ApiEnv, readJson } from "@oriel/app-kit/internal/http";
import { type Context, Hono } from "hono";
import { fromEvent, type Observable, of, takeUntil, tap } from "rxjs";
import { z } from "zod";
import type { ModelAgent } from "../model/model-agent.ts";
import { answersSchema } from "../threads/asks.ts";
import { rewindSchema } from "../turn/rewind.ts";
import type { ThreadRuns } from "../turn/thread-runs.ts";
import { relayedMethod } from "../views/relay.ts";
import type { Views } from "../views/views.ts";
import { bufferedStream } from "./buffered-stream.ts";
import type { CopilotKit, PreparedRun } from "./copilotkit.ts";
import { inBursts } from "./in-bursts.ts";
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

/** As CopilotKit answers a stop. */
const STOPPED = {
  stopped: true,
  interrupt: { type: EventType.RUN_ERROR, message: "Run stopped by user", code: "STOPPED" },
};

interface AgentRouteServices {
  copilotKit: CopilotKit;
  runs: ThreadRuns;
  views: Views;
  /** Absent when the product has given its own agent. */
  modelAgent: ModelAgent | undefined;
  logger: Logger;
}

/** CopilotKit's routes, and only those that a chat needs. */
export function agentRoutes({ copilotKit, runs, views, modelAgent, logger }: AgentRouteServices): Hono<ApiEnv> {
  const readerOf = ({ req, var: { user } }: Context<ApiEnv>) => ({ user, isOurChat: !!req.header("x-oriel-client") });

  function stream({ req }: Context<ApiEnv>, events: Observable<AGUIEvent>): Response {
    const { signal } = req.raw;
    const wanted = events.pipe(
      inBursts,
      takeUntil(signal.aborted ? of(true) : fromEvent(signal, "abort")),
      tap({ error: (error) => logger.error("Sending a run to its reader failed.", { error }) }),
    );
    return new Response(bufferedStream(wanted), {
      headers: { "content-type": "text/event-stream", ...STREAM_HEADERS },
    });
  }

  async function prepare(user: User, body: unknown): Promise<PreparedRun> {
    // Our own agent takes no middleware, so CopilotKit has work only where the input must be mended or refused.
    const input = modelAgent && RunAgentInputSchema.safeParse(body).data;
    return input ? { agent: modelAgent, input } : copilotKit.prepare(user, body);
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
      const info = await copilotKit.info(context.var.user);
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
      const { agent, input } = await prepare(context.var.user, body);
      return stream(context, runs.run(readerOf(context), agent, input));
    })
    .post("/agent/default/connect", async (context) => {
      const { threadId } = await readJson(context, runBody.partial({ messages: true }));
      await runs.requireAccess(context.var.user, threadId);
      return stream(context, runs.connect(readerOf(context), threadId));
    })
    .post("/agent/default/stop/:threadId", async (context) => {
      const body = await readJson(context, z.object({ runId: z.string().min(1).optional() }).optional());
      const { threadId } = readParams(context.req, { threadId: threadIdSchema });
      await runs.requireAccess(context.var.user, threadId);
      const stopped = await runs.stop(context.var.user, threadId, body?.runId);
      return context.json(stopped ? STOPPED : { stopped, message: "No such run is under way." });
    });
}
