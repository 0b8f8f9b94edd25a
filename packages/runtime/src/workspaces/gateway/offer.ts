import type { Tool } from "@modelcontextprotocol/server";
import type { User } from "@oriel/app-kit";
import type { Catalogue } from "../../catalogue/shelf.ts";
import { openToolbox } from "../../catalogue/toolbox.ts";
import type { AttachedServer } from "../../partners/attached-server.ts";
import type { Audience, PartnerTool } from "../../partners/tools/partner-tool.ts";
import { outward } from "./addresses.ts";

export interface Offered {
  server: AttachedServer;
  tool: PartnerTool;
  visibility: Audience[];
}

/** By the name that the client sees. */
export type Offer = Map<string, Offered>;

const hasApp = ({ resourceUri }: PartnerTool) => resourceUri !== undefined;

/**
 * An app calls its tools by their bare names, and an outside host does not say which app calls. So a bare name is
 * offered only when one app alone could mean it: otherwise one app's arguments could reach another's server.
 */
function addBareNames(offer: Offer, servers: AttachedServer[], user: User): void {
  const lists = servers.map((server) => ({ server, listed: server.partner.toolsFor(user) ?? [] }));
  const claims = new Map<string, number>();
  for (const { definition } of lists.flatMap(({ listed }) => (listed.some(hasApp) ? listed : []))) {
    claims.set(definition.name, (claims.get(definition.name) ?? 0) + 1);
  }
  const offered = [...offer.values()];
  const shown = new Set(offered.filter(({ tool }) => hasApp(tool)).map(({ server }) => server));
  const forModel = new Set(offered.map(({ server, tool }) => `${server.id} ${tool.definition.name}`));
  for (const { server, listed } of lists.filter(({ server }) => shown.has(server))) {
    for (const tool of server.allowed(listed, "client")) {
      const { name } = tool.definition;
      // With two underscores it could pose as a tool of a server that is away.
      if (!tool.audience.includes("app") || claims.get(name) !== 1 || name.includes("__")) continue;
      if (tool.audience.includes("model") && !forModel.has(`${server.id} ${name}`)) continue;
      const holder = offer.get(name);
      if (!holder) offer.set(name, { server, tool, visibility: ["app"] });
      else if (holder.server === server) holder.visibility.push("app");
    }
  }
}

/** What the product's own model is offered, and for a client that shows apps, what those apps call. */
export function offerOf(servers: AttachedServer[], user: User, catalogue: Catalogue, showsApps: boolean): Offer {
  const tools = servers.flatMap(openToolbox(servers, user, catalogue).tools.of);
  const offer: Offer = new Map(tools.map((tool) => [tool.name, { server: tool.server, tool, visibility: ["model"] }]));
  if (showsApps) addBareNames(offer, servers, user);
  return offer;
}

/** The rest of a server's `_meta`, and its `execution`, promise things that the gateway does not pass on. */
export function definitionOf(name: string, { server, tool, visibility }: Offered): Tool {
  const { description, inputSchema, outputSchema, annotations, icons } = tool.definition;
  const resourceUri = tool.resourceUri && outward(server.id, tool.resourceUri);
  const _meta = { ui: { resourceUri, visibility } };
  return { name, title: tool.title, description, inputSchema, outputSchema, annotations, icons, _meta };
}
