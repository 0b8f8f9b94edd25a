import { type ApiEnv, readJson } from "@oriel/app-kit/internal/http";
import { Hono } from "hono";
import { z } from "zod";
import type { ApprovalStore } from "../calls/approval-store.ts";
import type { Elicitations } from "../calls/elicitations.ts";
import type { InputAnswer } from "../wire/index.ts";
import { queriedThreadId } from "./params.ts";
import { privateJson } from "./responses.ts";

const answerBody = z.object({
  action: z.enum(["accept", "decline", "cancel"]),
  content: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.array(z.string())])).optional(),
}) satisfies z.ZodType<InputAnswer>;

/** A person's answers to forms and links, and the approvals that they have had remembered. */
export function askRoutes({ approvals, elicitations }: { approvals: ApprovalStore; elicitations: Elicitations }) {
  return new Hono<ApiEnv>()
    .post("/asks/:id", async (context) => {
      await elicitations.answer(context.var.user, context.req.param("id"), await readJson(context, answerBody));
      return context.body(null, 204);
    })
    .get("/approvals", async ({ req, var: { user } }) => privateJson(await approvals.list(user, queriedThreadId(req))))
    .delete("/approvals/:id", async (context) => {
      await approvals.withdraw(context.var.user, context.req.param("id"));
      return context.body(null, 204);
    });
}
