import { z } from "zod";
import type { AppCsp, AppGrants } from "../wire/index.ts";

/** Keeps the policy within the header limits of common proxies. */
export const MAX_DOMAINS = 32;

export const DOMAIN_LISTS = ["connectDomains", "resourceDomains", "frameDomains", "baseUriDomains"] as const;

const SOURCE = /^(?:(https?|wss?):\/\/)?(\*\.)?([a-z0-9-]+(?:\.[a-z0-9-]+)*)(?::(\d{1,5}))?(\/[\w./~%@+-]*)?$/i;

interface Source {
  wildcard: boolean;
  hostname: string;
  port: string;
  text: string;
}

/** Accepts a host, with or without a scheme, and nothing that could end a directive or stand for every host. */
export function parseSource(domain: string): Source | undefined {
  const [, scheme = "https", wildcard = "", host, port, path = ""] = SOURCE.exec(domain.trim()) ?? [];
  const address = `${scheme}://${host}${port ? `:${port}` : ""}`;
  if (!host || (wildcard && !host.includes(".")) || !URL.canParse(address)) return undefined;
  const url = new URL(address);
  const text = `${url.protocol}//${wildcard}${url.host}${path === "/" ? "" : path}`;
  return { wildcard: wildcard !== "", hostname: url.hostname, port: url.port, text };
}

const domains = z
  .array(z.unknown())
  .transform((list) => list.flatMap((domain) => parseSource(String(domain))?.text ?? []).slice(0, MAX_DOMAINS))
  .optional()
  .catch(undefined);

/** What an app declares, less every entry that is malformed. */
export const cspSchema: z.ZodType<AppCsp> = z
  .object({ connectDomains: domains, resourceDomains: domains, frameDomains: domains, baseUriDomains: domains })
  .catch({});

const isLoopback = (hostname: string) => /^(localhost|.+\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])$/.test(hostname);
/** Browsers upgrade an `http:` source to `https:`, so the two default ports count as one. */
const portOf = ({ port }: { port: string }) => (port === "80" || port === "443" ? "" : port);

function reaches(source: Source, product: URL): boolean {
  if (portOf(source) !== portOf(product)) return false;
  if (isLoopback(source.hostname) && isLoopback(product.hostname)) return true;
  const hostname = product.hostname.replace(/\.$/, "");
  return source.wildcard ? hostname.endsWith(`.${source.hostname}`) : hostname === source.hostname;
}

export interface PolicyOptions {
  /** No declared domain may cover one of these. */
  productHosts: string[];
  /** The sources of `frame-ancestors`. */
  embedders: string[];
  grants?: AppGrants;
  /** The app's real origin, under `sandboxOrigin`. */
  origin?: string;
}

/** Another server's origin differs from the app's own in its first label alone. */
function reachesSibling(source: Source, origin: string): boolean {
  const own = new URL(origin);
  const sibling = new URL(origin);
  sibling.hostname = own.hostname.replace(/^[^.]+/, source.hostname.split(".")[0] ?? "");
  return reaches(source, sibling);
}

const sandboxFlags = (realOrigin: boolean) =>
  `sandbox allow-scripts allow-forms${realOrigin ? " allow-same-origin" : ""}`;

/**
 * The policy of the proxy page, which the app's frame inherits. It has no `'self'`, and drops any declared domain
 * that covers the product or a sandbox: each would let an app reach the product, or a page with a wider policy.
 */
export function sandboxPolicy(csp: AppCsp, { productHosts, embedders, grants = {}, origin }: PolicyOptions): string {
  const products = productHosts.flatMap((host) => (URL.canParse(`http://${host}`) ? new URL(`http://${host}`) : []));
  const isOffLimits = (source: Source) =>
    products.some((product) => reaches(source, product)) || (origin !== undefined && reachesSibling(source, origin));
  const sources = (declared: string[] = [], ...always: string[]) => {
    const allowed = declared.flatMap((domain) => parseSource(domain) ?? []).filter((source) => !isOffLimits(source));
    return [...always, ...allowed.map(({ text }) => text)].join(" ") || "'none'";
  };
  // The sample tells a library's test for eval from a real use of it.
  const scripts = ["'unsafe-inline'", grants.eval ? "'unsafe-eval'" : "'report-sample'"];
  if (grants.wasm) scripts.push("'wasm-unsafe-eval'");
  return [
    sandboxFlags(origin !== undefined),
    "default-src 'none'",
    `script-src ${sources(csp.resourceDomains, ...scripts)}`,
    `style-src ${sources(csp.resourceDomains, "'unsafe-inline'")}`,
    `img-src ${sources(csp.resourceDomains, "data:")}`,
    `media-src ${sources(csp.resourceDomains, "data:")}`,
    `font-src ${sources(csp.resourceDomains, "data:")}`,
    `connect-src ${sources(csp.connectDomains)}`,
    `frame-src ${sources(csp.frameDomains)}`,
    `base-uri ${sources(csp.baseUriDomains)}`,
    `worker-src ${grants.workers ? sources(csp.resourceDomains, "blob:", "data:") : "'none'"}`,
    "object-src 'none'",
    "form-action 'none'",
    `frame-ancestors ${embedders.join(" ")}`,
  ].join("; ");
}

/** The policy of the relay, which runs none of the app's code and frames only the app's origin. */
export function relayPolicy(appOrigin: string, page: string): string {
  return [
    sandboxFlags(true),
    "default-src 'none'",
    "script-src 'unsafe-inline'",
    "style-src 'unsafe-inline'",
    `frame-src ${appOrigin}`,
    `frame-ancestors ${page}`,
  ].join("; ");
}
