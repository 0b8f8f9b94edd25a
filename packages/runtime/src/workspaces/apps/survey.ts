import { OrielError, type User } from "@oriel/app-kit";
import { clipped } from "@oriel/app-kit/internal/untrusted";
import type { AttachedServer } from "../../partners/attached-server.ts";
import type { Connection } from "../../partners/connections/connection.ts";
import { isSignInRequired, requestFailure } from "../../partners/failure.ts";
import type { PartnerTool } from "../../partners/tools/partner-tool.ts";
import { isForAdmins } from "../../partners/tools/policy.ts";
import { DOMAIN_LISTS } from "../../sandbox/csp.ts";
import { readAppPage } from "../../views/app-resource.ts";
import type { AppCsp, AppReview } from "../../wire/index.ts";
import { readHandlers } from "../lifecycle/handlers.ts";
import { entryToolsOf } from "./entry-tools.ts";
import { permissionsOf } from "./narrow-page.ts";
import type { AppManifest } from "./server-json.ts";
import type { EntryTool } from "./tables.ts";

export const REVIEW_TIMEOUT_MS = 15_000;
const MAX_PAGES = 64;

/** What a server shows of itself. */
export interface Survey extends Pick<AppReview, "needsSignIn" | "tools" | "csp" | "permissions" | "warnings"> {
  about?: { name: string; title?: string; description?: string; icons?: unknown };
  entryTools?: EntryTool[];
}

type Declared = Pick<AppManifest, "placements" | "adminTools">;

const sorted = <Name extends string>(names: Name[]) => [...new Set(names)].sort();

async function readPages({ client }: Connection, uris: string[], warnings: string[]) {
  if (uris.length > MAX_PAGES) warnings.push(`It has ${uris.length} pages, and only ${MAX_PAGES} were read.`);
  const wanted = uris.slice(0, MAX_PAGES);
  const read = await Promise.allSettled(wanted.map((uri) => readAppPage(client, uri, REVIEW_TIMEOUT_MS)));
  return read.flatMap((page, at) => {
    if (page.status === "fulfilled") return page.value.resource;
    const reason = isSignInRequired(page.reason) ? "needs a sign-in" : "could not be read";
    warnings.push(
      `The page ${clipped(wanted[at] ?? "", 200)} ${reason}, so its domains and permissions are not shown.`,
    );
    return [];
  });
}

async function look(server: AttachedServer, connection: Connection, declared: Declared): Promise<Survey> {
  const { tools: listed, client } = connection;
  const forModel = new Set(server.allowed(listed, "model"));
  const usable = [...new Set([...forModel, ...server.allowed(listed, "app")])];
  const describe = (tool: PartnerTool) => {
    const { name, description } = tool.definition;
    return {
      name,
      title: clipped(tool.title, 128),
      description: description && clipped(description, 2000),
      asks: server.needsApproval(tool, forModel.has(tool) ? "model" : "app"),
      isAdminOnly: isForAdmins(declared.adminTools, name),
    };
  };
  const uris = sorted([
    ...declared.placements.flatMap(({ target }) => ("resourceUri" in target ? target.resourceUri : [])),
    ...usable.flatMap(({ resourceUri }) => resourceUri ?? []),
  ]);
  const { problems } = readHandlers(listed, connection.extensions, server.terms?.lifecycle);
  const warnings = problems
    .slice(0, MAX_PAGES)
    .map(({ name, reason }) => `The lifecycle tool ${clipped(name, 128)} will not be called: ${reason}.`);
  const pages = await readPages(connection, uris, warnings);
  const csp: AppCsp = {};
  for (const directive of DOMAIN_LISTS) {
    const domains = sorted(pages.flatMap((page) => page.csp[directive] ?? []));
    if (domains.length > 0) csp[directive] = domains;
  }
  return {
    about: client.getServerVersion(),
    needsSignIn: false,
    tools: usable.map(describe),
    entryTools: server.partner.signIn ? undefined : entryToolsOf(server, listed),
    csp,
    permissions: sorted(pages.flatMap(permissionsOf)),
    warnings,
  };
}

/** Lists a server's tools and reads its pages. It calls no tool. */
export async function survey(server: AttachedServer, user: User, declared: Declared): Promise<Survey> {
  try {
    return await server.partner.use(user, (connection) => look(server, connection, declared));
  } catch (cause) {
    if (isSignInRequired(cause)) {
      return { needsSignIn: true, tools: [], csp: {}, permissions: [], warnings: [] };
    }
    throw new OrielError("review_failed", requestFailure(server.title, cause).message, { status: 502, cause });
  }
}
