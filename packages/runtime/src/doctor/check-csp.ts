import { cspSchema, DOMAIN_LISTS, MAX_DOMAINS, parseSource, sandboxPolicy } from "../sandbox/csp.ts";
import type { AppCsp } from "../wire/index.ts";
import type { App } from "./check-apps.ts";
import type { Directive, Load } from "./page-needs.ts";
import { type Finding, fault, ifAny, note, warning } from "./report.ts";

const LIST_FOR: Partial<Record<Directive, keyof AppCsp>> = {
  "connect-src": "connectDomains",
  "frame-src": "frameDomains",
  "base-uri": "baseUriDomains",
};
const GRANT_NAMES = { eval: "eval or new Function", wasm: "WebAssembly", workers: "a worker" };

/** How a browser matches an address against one source of a policy. */
function covers(text: string, url: URL): boolean {
  if (text === url.protocol) return true;
  const source = parseSource(text);
  if (!source) return false;
  const { protocol, pathname } = new URL(text.replace("*.", ""));
  const path = pathname.endsWith("/") ? url.pathname.slice(0, pathname.length) : url.pathname;
  return (
    [protocol, protocol.replace(":", "s:")].includes(url.protocol) &&
    (source.wildcard ? url.hostname.endsWith(`.${source.hostname}`) : url.hostname === source.hostname) &&
    url.port === source.port &&
    path === pathname
  );
}

/** Judges by the very header that the sandbox would send. */
function policyAllows(csp: AppCsp): (directive: Directive, url: URL) => boolean {
  const lines = sandboxPolicy(csp, { productHosts: [], embedders: [] }).split("; ");
  const policy = new Map(lines.map((line) => [line.split(" ")[0], line.split(" ").slice(1)]));
  return (directive, url) => policy.get(directive)?.some((source) => covers(source, url)) ?? false;
}

function checkDeclared({ uri, meta, listedMeta, resource }: App): Finding[] {
  const declared: Record<string, unknown> = Object(Object(meta).csp);
  const ignored = Object.entries(declared).flatMap(([name, list]) => {
    if (!DOMAIN_LISTS.some((known) => known === name)) return `${name} is not one of ${DOMAIN_LISTS.join(", ")}`;
    if (!Array.isArray(list)) return list === null ? [] : `${name} is not a list`;
    const entries = list.map((entry) => (typeof entry === "string" ? entry : JSON.stringify(entry)));
    const malformed = entries.filter((entry) => !parseSource(entry));
    const excess =
      entries.length - malformed.length > MAX_DOMAINS ? [`${name}: all after the first ${MAX_DOMAINS}`] : [];
    return [...malformed.map((entry) => `${name}: ${entry}`), ...excess];
  });
  if (typeof Object(meta).csp === "string") ignored.splice(0, Infinity, "csp is text, and must be an object of lists");
  const shadowed = Object(meta).csp ? [] : Object.values(cspSchema.parse(Object(listedMeta).csp)).flat();
  return ifAny(
    warning(
      "csp_ignored",
      `Part of the CSP of ${uri} is ignored.`,
      'Write each entry as an origin, such as "https://api.example.com" or "https://*.example.com". There is no entry for every host, for data: or for blob:.',
      ignored,
    ),
    warning(
      "csp_shadowed",
      `${uri} declares domains in resources/list, but the _meta.ui of resources/read replaces that whole entry.`,
      "Put the same csp in the _meta.ui of the content that resources/read returns.",
      shadowed,
    ),
    note("csp_declared", `${uri} may reach:`, [...new Set(Object.values(resource.csp).flat())].filter(Boolean)),
  );
}

function checkLoads({ uri, resource, needs: { loads } }: App): Finding[] {
  const allows = policyAllows(resource.csp);
  const base = loads.find(({ directive, address }) => directive === "base-uri" && URL.canParse(address))?.address;
  const blocked = loads.flatMap((load) => {
    const url = URL.parse(load.address.replace(/^\/\//, "https://"), base);
    return url && allows(load.directive, url) ? [] : { ...load, url };
  });
  type Blocked = (typeof blocked)[number];
  const isDeclarable = ({ url, directive }: Blocked) => Boolean(url?.host) && directive !== "object-src";
  const listOf = ({ directive }: Load) => LIST_FOR[directive] ?? "resourceDomains";

  function report(group: Blocked[], code: string, what: string, fix: string): Finding {
    const isCertain = group.some((load) => load.isCertain);
    const addresses = [...new Set(group.map(({ address }) => address.replace(/[?#].*/s, "").slice(0, 200)))];
    return (isCertain ? fault : warning)(code, `${uri} ${isCertain ? "loads" : "may load"} ${what}.`, fix, addresses);
  }
  return ifAny(
    ...DOMAIN_LISTS.map((list) => {
      const group = blocked.filter((load) => isDeclarable(load) && listOf(load) === list);
      const origins = JSON.stringify([...new Set(group.map(({ url }) => url?.origin))].slice(0, MAX_DOMAINS));
      const fix = `Add ${origins} to _meta.ui.csp.${list} in the content that resources/read returns.`;
      return report(group, "csp_undeclared", "addresses that its CSP does not declare, which the sandbox blocks", fix);
    }),
    report(
      blocked.filter(({ url, directive }) => !url && directive !== "base-uri"),
      "relative_address",
      "relative addresses, and an app has no address of its own to resolve them against",
      "Inline these files (with Vite, vite-plugin-singlefile does), or use full addresses and declare their origin in _meta.ui.csp.resourceDomains.",
    ),
    report(
      blocked.filter((load) => load.url && !isDeclarable(load)),
      "never_allowed",
      "what no CSP entry can allow: <object>, <embed>, blob:, or data: for anything but images, media and fonts",
      "Inline scripts and styles as text, and serve the rest from a declared origin.",
    ),
  );
}

export function checkCsp(app: App): Finding[] {
  const grants = app.needs.grants.map((grant) =>
    warning(
      `needs_${grant}`,
      `The code of ${app.uri} may use ${GRANT_NAMES[grant]}, which the sandbox blocks.`,
      `If the app needs it, attach the server with allow: { ${grant}: true }. Strict hosts such as VS Code have no such switch.`,
    ),
  );
  const fix = "Raise --timeout, or make the page smaller.";
  const cut = app.needs.isComplete ? [] : [warning("partly_checked", `Only a part of ${app.uri} was checked.`, fix)];
  return [...cut, ...checkLoads(app), ...grants, ...checkDeclared(app)];
}
