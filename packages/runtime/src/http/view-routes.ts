import { type ContentBlock, isSpecType } from "@modelcontextprotocol/client";
import { parseInput } from "@oriel/app-kit/internal";
import { type ApiEnv, readJson } from "@oriel/app-kit/internal/http";
import { Hono } from "hono";
import { z } from "zod";
import { relayedMethod } from "../views/relay.ts";
import type { ViewOpener } from "../views/view-opener.ts";
import type { StoredView } from "../views/view-store.ts";
import type { Views } from "../views/views.ts";
import type { OpenPlacement, OpenView, ViewFailureReport, ViewRequest, ViewState } from "../wire/index.ts";
import { threadIdSchema } from "./params.ts";
import { inertFile, privateJson } from "./responses.ts";

const object = z.record(z.string(), z.unknown());

const openBody = z.object({
  serverId: z.string().max(200),
  tool: z.string().max(200),
  input: object.optional(),
  threadId: threadIdSchema.optional(),
}) satisfies z.ZodType<OpenView>;

const placementBody = z.object({
  serverId: z.string().max(200),
  resourceUri: z.string().max(2048),
}) satisfies z.ZodType<OpenPlacement>;

const requestBody = z.object({
  method: z.enum([...relayedMethod.options, "sampling/createMessage"]),
  params: object.optional(),
  answer: z.enum(["once", "thread", "always", "deny"]).optional(),
}) satisfies z.ZodType<ViewRequest>;

const contextBody = z.object({
  content: z.array(z.custom<ContentBlock>(isSpecType.ContentBlock, "must be an MCP content block")).optional(),
  structuredContent: object.optional(),
});

const stateBody = z.object({ state: object.nullable() }) satisfies z.ZodType<ViewState>;

const failureBody = z.object({
  failure: z
    .object({ stage: z.enum(["resource", "type", "sandbox", "blocked", "script", "handshake"]), message: z.string() })
    .nullable(),
}) satisfies z.ZodType<ViewFailureReport>;

/** The routes of apps, under `/views`. */
export function viewRoutes(views: Views, opener: ViewOpener) {
  const ofOneView = new Hono<ApiEnv & { Variables: { view: StoredView } }>()
    .use(async (context, next) => {
      context.set("view", await views.require(context.var.user, context.req.param("viewId") ?? ""));
      await next();
    })
    .get("/", async ({ req, var: { user, view } }) => {
      const document = await views.document(user, view);
      const { resource } = document;
      return privateJson(
        resource && req.query("html") === "hash" ? { ...document, resource: { ...resource, html: "" } } : document,
      );
    })
    .get("/html", async ({ req, var: { user, view } }) => {
      const { html, hash } = await views.page(user, view);
      const cache = req.query("hash") === hash ? "private, max-age=31536000, immutable" : "no-store";
      return inertFile(html, "text/plain; charset=utf-8", cache);
    })
    .get("/calls/:toolCallId", async ({ req, var: { view } }) =>
      privateJson(await views.call(view, req.param("toolCallId"))),
    )
    .post("/request", async (context) => {
      const request = await readJson(context, requestBody);
      const caller = { signal: context.req.raw.signal, canAsk: true };
      return Response.json(await views.request(context.var.user, context.var.view, request, caller));
    })
    .put("/context", async (context) => {
      await views.setContext(context.var.view, await readJson(context, contextBody));
      return context.body(null, 204);
    })
    .put("/state", async (context) => {
      await views.setState(context.var.view, (await readJson(context, stateBody)).state);
      return context.body(null, 204);
    })
    .put("/failure", async (context) => {
      await views.setFailure(context.var.view, (await readJson(context, failureBody)).failure);
      return context.body(null, 204);
    });

  return new Hono<ApiEnv>()
    .post("/", async (context) => {
      const { user } = context.var;
      const body = await readJson(context, object);
      const about = { code: "invalid_request", subject: "request" };
      const viewId =
        "resourceUri" in body && !("tool" in body)
          ? opener.place(user, parseInput(placementBody, body, about))
          : opener.open(user, parseInput(openBody, body, about));
      return Response.json({ viewId: await viewId });
    })
    .route("/:viewId", ofOneView);
}
