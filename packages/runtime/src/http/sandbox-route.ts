import { OrielError } from "@oriel/app-kit";
import { ownHosts } from "@oriel/app-kit/internal/http";
import { cspSchema, relayPolicy, sandboxPolicy } from "../sandbox/csp.ts";
import { relayOriginOf, requestedSandboxOrigin, sandboxOriginAt } from "../sandbox/origins.ts";
import { proxyPage } from "../sandbox/proxy-page.ts";

/** Nothing that could end a directive or a script. */
const ORIGIN = /^https?:\/\/([\w.-]+|\[[\da-f:]+\])(:\d+)?$/;

const invalid = (message: string, cause?: unknown) => new OrielError("invalid_request", message, { cause });

function readOrigin(query: URLSearchParams, name: string): URL {
  const origin = query.get(name) ?? "";
  if (ORIGIN.test(origin) && URL.canParse(origin)) return new URL(origin);
  throw invalid(`\`${name}\` must be an origin, such as https://example.com.`);
}

function readPolicy(query: URLSearchParams) {
  const allowed = query.get("allow")?.split(",") ?? [];
  const grants = {
    eval: allowed.includes("eval"),
    workers: allowed.includes("workers"),
    wasm: allowed.includes("wasm"),
  };
  try {
    return { csp: cspSchema.parse(JSON.parse(query.get("csp") ?? "{}")), grants };
  } catch (cause) {
    throw invalid("`csp` must be JSON.", cause);
  }
}

function respond(html: string, policy: string): Response {
  return new Response(html, {
    headers: {
      "content-type": "text/html; charset=utf-8",
      "content-security-policy": policy,
      "cache-control": "private, max-age=300",
      "referrer-policy": "no-referrer",
      "x-content-type-options": "nosniff",
      "x-dns-prefetch-control": "off",
    },
  });
}

/**
 * Needs no login, because a frame cannot send a token. The policy comes from the address, which the chat writes and
 * no app can change.
 */
export function serveSandbox(request: Request, allowedOrigins: string[], sandboxOrigin?: string): Response {
  const query = new URL(request.url).searchParams;
  const { csp, grants } = readPolicy(query);
  const page = readOrigin(query, "page");
  const productHosts = [...ownHosts(request), page.host, ...allowedOrigins.map((origin) => new URL(origin).host)];
  const origin = requestedSandboxOrigin(sandboxOrigin, request);
  if (!sandboxOrigin || !origin) {
    const policy = sandboxPolicy(csp, { productHosts, grants, embedders: ["'self'", ...allowedOrigins] });
    return respond(proxyPage({ origin: "null", above: page.origin }), policy);
  }

  if (sandboxOriginAt(sandboxOrigin, page.host)) throw invalid("`sandboxOrigin` must not cover the page's own origin.");
  if (allowedOrigins.length > 0 && !allowedOrigins.includes(page.origin)) {
    throw invalid(`With \`sandboxOrigin\`, \`allowedOrigins\` must also list ${page.origin}.`);
  }
  const relay = relayOriginOf(sandboxOrigin);
  if (origin === relay) {
    const below = sandboxOriginAt(sandboxOrigin, readOrigin(query, "app").host);
    if (!below || below === relay) throw invalid("`app` must be a server's origin under `sandboxOrigin`.");
    return respond(proxyPage({ origin, above: page.origin, below }), relayPolicy(below, page.origin));
  }
  productHosts.push(readOrigin(query, "runtime").host);
  const policy = sandboxPolicy(csp, { productHosts, grants, origin, embedders: [page.origin, relay] });
  return respond(proxyPage({ origin, above: relay }), policy);
}
