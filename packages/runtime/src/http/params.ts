import { parseInput } from "@oriel/app-kit/internal";
import type { HonoRequest } from "hono";
import { z } from "zod";
import { oneLine } from "../threads/thread-text.ts";

export const line = (limit: number) =>
  z.string().transform(oneLine).pipe(z.string().min(1, "must not be blank").max(limit));

export const listQuery = {
  search: z.string().max(200).optional(),
  cursor: z
    .string()
    .regex(/^\d{1,15}:./, "must come from an earlier answer")
    .optional(),
};

export const threadIdSchema = z.string().regex(/^[\w.:@=-]{1,128}$/, "must be 1 to 128 letters, digits or _.:@=-");

/** Reads the parameters of a request's query and path. */
export function readParams<Shape extends z.ZodRawShape>(req: HonoRequest, shape: Shape) {
  return parseInput(
    z.object(shape),
    { ...req.query(), ...req.param() },
    { code: "invalid_request", subject: "request" },
  );
}

/** The thread that a request's query names, or the empty string outside any conversation. */
export function queriedThreadId(req: HonoRequest): string {
  return readParams(req, { threadId: threadIdSchema.optional() }).threadId ?? "";
}
