import type { Identify } from "@oriel/runtime";

/**
 * A STAND-IN FOR YOUR LOGIN: whoever opens the page at localhost is one and the same user.
 * Before anybody else can reach the server, return your own session's user here, or null.
 */
export const identify: Identify = (request) => {
  const isLocal = /^(localhost|127\.0\.0\.1)(:\d+)?$/.test(request.headers.get("host") ?? "");
  return isLocal ? { id: "demo", name: "Demo user" } : null;
};
