import type { User } from "@oriel/app-kit";
import type { AttachedServer } from "../partners/attached-server.ts";
import { addSignInTool } from "../sign-in/sign-in-tool.ts";
import type { OwnTool } from "./own-tool.ts";
import type { Catalogue, Shelves } from "./shelf.ts";
import { type ToolFinder, toolFinder } from "./tool-finder.ts";

/** The partner tools that one user's model may call at this moment. */
export interface Toolbox {
  tools: ToolFinder;
  shelves: Shelves;
  own: Map<string, OwnTool>;
  /** Servers that have never been reached, and so offer nothing. */
  missing: AttachedServer[];
}

export const STILL_CONNECTING = "it has not answered yet";

export function unavailableText({ title, partner }: AttachedServer): string {
  return `${title} is unavailable: ${partner.failure ?? STILL_CONNECTING}.`;
}

export function openToolbox(servers: AttachedServer[], user: User, catalogue: Catalogue): Toolbox {
  const shelves: Shelves = new Map();
  for (const server of servers) {
    const listed = server.partner.toolsFor(user);
    if (listed) shelves.set(server, catalogue.shelf(server, listed));
  }
  const missing = servers.filter((server) => !shelves.has(server));
  const toolbox: Toolbox = { tools: toolFinder(shelves, catalogue), shelves, own: new Map(), missing };
  for (const server of servers) if (server.partner.isSignedOut) addSignInTool(toolbox, server, user);
  return toolbox;
}
