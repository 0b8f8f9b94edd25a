import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { workspaces } from "@oriel/runtime/workspaces";
import type { Page } from "@playwright/test";
import { behindSignIn } from "../../../lab/src/partners/crew/crew-partner.ts";
import { buildPage } from "../support/bundles.ts";
import { test as base, probeHtml } from "../support/fixtures.ts";
import { serve, servePartner } from "../support/loopback.ts";
import { text } from "../support/probe-server.ts";
import { startProduct } from "../support/product.ts";

const NB = "ai.nimblebrain/";
const APP_TYPE = "text/html;profile=mcp-app";
export const MARKUP = "<img src=x>";

/** Every view is the probe app. With `counts`, it has facets too, and one that is null cannot be read. */
function partner(html: string, counts: Record<string, number | null> = {}) {
  const extensions = { [`${NB}facets`]: {}, [`${NB}lifecycle`]: {} };
  const server = new McpServer({ name: "notes", title: "Notes", version: "1.0.0" }, { capabilities: { extensions } });
  const _meta = { ui: { csp: { connectDomains: ["https://api.example.com"] }, permissions: { camera: {} } } };
  for (const name of ["main", "board", "settings"]) {
    server.registerResource(name, `ui://app/${name}`, { mimeType: APP_TYPE, _meta }, ({ href }) => ({
      contents: [{ uri: href, mimeType: APP_TYPE, text: html, _meta }],
    }));
  }
  for (const level of Object.keys(counts)) {
    const about = { title: `${level} ${MARKUP}`, mimeType: "application/json", _meta: { [`${NB}facets`]: { level } } };
    server.registerResource(level, `facets://${level}`, about, ({ href }) => ({
      contents: [{ uri: href, text: JSON.stringify({ count: counts[level] }) }],
    }));
  }
  server.registerTool("archive", { title: "Archive", description: "Puts it away." }, () => text("Done"));
  server.registerTool("hello", { _meta: { [`${NB}lifecycle`]: { event: "ready" } } }, () => text(`Ready ${MARKUP}`));
  return server;
}

function entry(title: string, url: string, preinstalled: boolean, more: object[] = []) {
  const id = title.toLowerCase();
  const priority = more.length ? 1 : 100;
  const main = { slot: "sidebar.apps", resourceUri: "ui://app/main", label: title, route: id, priority };
  return {
    name: `com.example/${id}`,
    title,
    description: `Keeps the team's ${id} in one place.`,
    remotes: [{ type: "streamable-http", url }],
    _meta: { [`${NB}host`]: { placements: [main, ...more] } },
    oriel: { preinstalled },
  };
}

let files: ReturnType<typeof buildPage> | undefined;

export const signIn = (page: Page, url: string, value: string) =>
  page.context().addCookies([{ name: "user", value, url }]);

async function startShell(keep: <T extends { close(): unknown }>(starting: Promise<T>) => Promise<T>) {
  const html = await probeHtml();
  const counts = { info: 12, critical: 3, warning: null };
  const tasks = await keep(servePartner(() => partner(html, counts)));
  const other = await keep(servePartner(() => partner(html)));
  const guarded = await keep(serve(behindSignIn(() => toNodeHandler(createMcpHandler(() => partner(html))))));
  const catalogue = [
    entry("Tasks", tasks.url, true, [
      { slot: "sidebar.apps", resourceUri: "ui://app/board", label: "Board", route: "tasks/board" },
      { slot: "settings", resourceUri: "ui://app/settings" },
      { slot: "sidebar.bottom", resourceUri: "ui://app/main", label: "Help", route: "help", icon: "life-buoy" },
    ]),
    ...["Billing", "Crew", "Fleet", "Wiki"].map((title) => entry(title, other.url, true)),
    entry("Mail", other.url, false),
    entry("Roster", `${guarded.url}/mcp`, false),
  ];
  files ??= buildPage("19-development", "shell-page");
  const product = await keep(
    startProduct(await files, {
      script: () => ({ text: "Noted." }),
      workspaces: workspaces({ catalogue, installByAddress: true, privateHosts: ["127.0.0.1"] }),
    }),
  );
  return { ...product, counts, announce: () => tasks.notify.resourcesChanged(), partnerUrl: other.url };
}

/** A product with the shell at `/shell`, and Ada signed in. */
export const test = base.extend<{ shell: Awaited<ReturnType<typeof startShell>> }>({
  shell: async ({ page, keep }, use) => {
    const shell = await startShell(keep);
    await signIn(page, shell.url, "ada");
    await use(shell);
  },
});
