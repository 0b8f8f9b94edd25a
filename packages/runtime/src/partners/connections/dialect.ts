import { networkReason } from "../../common/network-reason.ts";
import type { ServerConfig } from "../config/server-config.ts";
import { httpStatusOf, partnerFault } from "../failure.ts";

/** `auto` probes for the 2026 generation, `legacy` starts with `initialize`, and `sse` does so over HTTP+SSE. */
export type Dialect = "auto" | "legacy" | "sse";

/** The answers to a POST after which the specification has a client try the older transport. */
const SSE_HINTS = [400, 404, 405];

export function firstDialect(config: ServerConfig): Dialect {
  if ("server" in config) return "legacy";
  return config.type === "sse" ? "sse" : "auto";
}

/** What to try after a failed attempt to connect, if anything. */
export function nextDialect(config: ServerConfig, failed: Dialect, error: unknown): Dialect | undefined {
  // Some older servers crash on the probe for the newer generation, or ignore it, and work well without it.
  if ("command" in config)
    return failed === "auto" && !networkReason(error) && !partnerFault(error) ? "legacy" : undefined;
  const status = httpStatusOf(error) ?? 0;
  if (failed === "auto" && status === 500) return "legacy";
  return failed !== "sse" && SSE_HINTS.includes(status) ? "sse" : undefined;
}
