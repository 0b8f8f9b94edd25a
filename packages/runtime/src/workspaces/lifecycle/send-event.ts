import type { User } from "@oriel/app-kit";
import { clipped } from "@oriel/app-kit/internal/untrusted";
import { logSetAside } from "../../catalogue/set-aside.ts";
import type { AttachedServer } from "../../partners/attached-server.ts";
import { within } from "../../partners/connections/time-limit.ts";
import { LIFECYCLE } from "../../partners/extensions.ts";
import { isRefusal, isSignInRequired, requestFailure } from "../../partners/failure.ts";
import type { Core } from "../core.ts";
import { readHandlers } from "./handlers.ts";

const DELIVERY_LIMIT_MS = 20_000;
const MAX_MESSAGE = 1000;

export type Sent =
  | { outcome: "delivered"; message?: string }
  /** It has no tool for the event. */
  | { outcome: "unwanted" }
  /** `refused` is the server's own answer. */
  | { outcome: "refused" | "signed-out" | "unreached"; reason: string };

export type Happening = { event: "ready"; reason: "install" | "resume" } | { event: "removing" };

/** False only when the server is known to take no events. */
export function mayListen({ partner, terms }: AttachedServer): boolean {
  return terms?.lifecycle !== undefined || (partner.traits?.extensions.includes(LIFECYCLE) ?? true);
}

/** One try, which never rejects. The call passes the policy and is audited like any other. */
export async function sendEvent(
  { calls, options }: Core,
  server: AttachedServer,
  user: User,
  happening: Happening,
  closing: AbortSignal,
): Promise<Sent> {
  async function send(signal: AbortSignal): Promise<Sent> {
    const { handlers, problems } = await server.partner.use(user, async ({ tools, extensions }) =>
      readHandlers(tools, extensions, server.terms?.lifecycle),
    );
    for (const problem of problems) logSetAside(options.logger, server.id, problem);
    const handler = handlers[happening.event];
    if (!handler || server.allowed([handler.tool], "host").length === 0) return { outcome: "unwanted" };
    const { name } = handler.tool.definition;
    const args = happening.event === "ready" && handler.takesReason ? { reason: happening.reason } : {};
    const result = await calls.make({ user, threadId: "", server, caller: "host", name, args, signal });
    if (result.isError) return { outcome: "refused", reason: "Its tool answered with an error." };
    const text = result.content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
    return { outcome: "delivered", message: clipped(text.trim(), MAX_MESSAGE) || undefined };
  }

  // So that a server which is down, and wants nothing, does not keep its credentials for a day.
  if (server.partner.failure && !mayListen(server)) return { outcome: "unwanted" };
  return within(DELIVERY_LIMIT_MS, send, closing).catch((error: unknown) => ({
    outcome: isRefusal(error) ? "refused" : isSignInRequired(error) ? "signed-out" : "unreached",
    reason: requestFailure(server.title, error, { quote: false }).message,
  }));
}

/** 1 s after the first failure, doubling up to an hour. */
export const backoffMs = (attempts: number) => Math.min(1000 * 2 ** (attempts - 1), 3_600_000);
