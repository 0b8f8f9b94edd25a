import type { Client } from "@modelcontextprotocol/client";
import pLimit from "p-limit";
import { APP_MIME_TYPE, UI_EXTENSION } from "../partners/connections/connection.ts";
import type { PartnerTool } from "../partners/tools/partner-tool.ts";
import { type AppPage, readAppPage, resourceFailure } from "../views/app-resource.ts";
import { checkCsp } from "./check-csp.ts";
import { type PageNeeds, pageNeeds } from "./page-needs.ts";
import { counted, type Finding, fault, ifAny, note, type Stage, skipped, stage, warning } from "./report.ts";

export interface App extends AppPage {
  uri: string;
  needs: PageNeeds;
}

const READS_AT_ONCE = 8;

function checkDocument({ uri, resource: { html }, needs: { code, loads, isComplete } }: App): Finding[] {
  if (!/<[a-z!]/i.test(html)) {
    const what = html.trim() === "" ? "is empty" : "holds no HTML";
    const fix = "Return the whole HTML document as text, or as a base64 blob. A path or an address does not work.";
    return [fault("not_html", `${uri} ${what}.`, fix)];
  }
  const hasOtherCode = loads.some(({ directive }) => directive === "script-src");
  if (hasOtherCode || !isComplete || code.includes("ui/initialize")) return [];
  const fix = "Call new App(…).connect() from @modelcontextprotocol/ext-apps when the page starts.";
  if (code.trim() === "")
    return [fault("no_handshake", `${uri} has no script, so it never connects to the chat.`, fix)];
  const hint = /\bwindow\.openai\b/.test(code) ? " It uses window.openai, which only ChatGPT provides." : "";
  return [
    warning(
      "no_handshake",
      `No script in ${uri} seems to send ui/initialize, without which the chat shows an error.${hint}`,
      fix,
    ),
  ];
}

function checkCapabilities(client: Client): Finding[] {
  const { resources, extensions } = client.getServerCapabilities() ?? {};
  if (!resources) {
    const message = "The server has apps and declares no resources capability. A host need not try to read them.";
    return [warning("no_resources_capability", message, "Add resources: {} to the server's capabilities.")];
  }
  const message = `The server does not declare the extension ${UI_EXTENSION}. Oriel does not need it, and another host may.`;
  return extensions?.[UI_EXTENSION] ? [] : [note("no_ui_capability", message)];
}

async function listedApps(client: Client, timeout: number): Promise<string[]> {
  if (!client.getServerCapabilities()?.resources) return [];
  const listing = await client.listResources(undefined, { timeout }).catch(() => undefined);
  return listing?.resources.map(({ uri }) => uri).filter((uri) => uri.startsWith("ui://")) ?? [];
}

/** Reads each tool's app as the chat does. Gives the stages from "resources" to "csp", and the apps that would open. */
export async function checkApps(client: Client, tools: PartnerTool[], timeLeft: () => number) {
  const uris = new Set(tools.flatMap(({ resourceUri }) => resourceUri ?? []));
  const listing = listedApps(client, timeLeft());
  const outcomes = await pLimit(READS_AT_ONCE).map(uris, (uri) =>
    readAppPage(client, uri, timeLeft()).then(
      async (page): Promise<App> => ({ ...page, uri, needs: await pageNeeds(page.resource.html, timeLeft) }),
      (error: unknown) => ({ ...resourceFailure({ serverTitle: "the server", resourceUri: uri }, error), uri }),
    ),
  );

  const listed = await listing;
  const apps: App[] = [];
  const unread: Finding[] = [];
  const mistyped: Finding[] = [];
  for (const outcome of outcomes) {
    if ("resource" in outcome) apps.push(outcome);
    else if (outcome.stage === "type") {
      const fix = `Set mimeType: "${APP_MIME_TYPE}" on the content that resources/read returns, as well as on the listing.`;
      mistyped.push(fault("resource_type", outcome.message, fix));
    } else {
      const fix =
        "Register a resource at exactly this URI and answer resources/read for it in time, or correct the tool's _meta.ui.resourceUri.";
      const users = tools
        .filter((tool) => tool.resourceUri === outcome.uri)
        .map(({ definition }) => `Used by ${definition.name}`);
      unread.push(fault("resource_unreadable", outcome.message, fix, users));
    }
  }

  const unused = ifAny(
    warning(
      "resource_unused",
      "No tool links to these UI resources, so they are never shown.",
      "Set _meta.ui.resourceUri on the tool that should open each.",
      listed.filter((uri) => !uris.has(uri)),
    ),
  );
  const read = uris.size - unread.length;
  const none = uris.size === 0 ? "No tool has an app" : "No app could be read";
  const stages: Stage[] = [
    uris.size === 0
      ? stage("resources", none, unused)
      : stage("resources", `Read ${read} of ${counted(uris.size, "app")}`, [
          ...unread,
          ...unused,
          ...checkCapabilities(client),
        ]),
    read === 0
      ? skipped("types", none)
      : stage("types", `${apps.length} of ${read} with the type ${APP_MIME_TYPE}`, [
          ...mistyped,
          ...apps.flatMap(checkDocument),
        ]),
    apps.length === 0
      ? skipped("csp", read === 0 ? none : "No app has the right type")
      : stage(
          "csp",
          `Compared the addresses in ${counted(apps.length, "app")} with the declared domains`,
          apps.flatMap(checkCsp),
        ),
  ];
  return { stages, apps };
}
