import type { Logger } from "@oriel/app-kit";
import type { AttachedServer } from "../partners/attached-server.ts";
import type { PartnerTool } from "../partners/tools/partner-tool.ts";
import { modelToolName } from "../partners/tools/tool-name.ts";
import type { Offer } from "./assess-tool.ts";
import { type Guidance, guidanceOf } from "./lister.ts";
import { logSetAside } from "./set-aside.ts";

export const SEARCH_TOOL = "oriel_search";
export const SKILL_TOOL = "oriel_read_skill";

/** A `servers` function could make up new rules for one server without end. */
const MAX_SHELVES_PER_LIST = 100;

export interface ShelvedTool extends PartnerTool {
  /** The name that the model sees. */
  name: string;
  offer: Offer;
}

/** What one server offers the model, under one set of rules. */
export interface Shelf extends Guidance {
  tools: Map<string, ShelvedTool>;
  /** Of all its offers, in characters. */
  size: number;
}

export type Shelves = Map<AttachedServer, Shelf>;

interface CatalogueOptions {
  /** The product's `clientTools`. */
  isAllowed(name: string): boolean;
  searchAbove: number;
  logger: Logger;
}

/** Does the work that grows with the number of tools, once for each list and never in each turn. */
export class Catalogue {
  readonly isAllowed: (name: string) => boolean;
  readonly searchAbove: number;
  private readonly logger: Logger;
  private readonly shelves = new WeakMap<PartnerTool[], Map<string, Shelf>>();

  constructor({ isAllowed, searchAbove, logger }: CatalogueOptions) {
    this.isAllowed = isAllowed;
    this.searchAbove = searchAbove;
    this.logger = logger;
  }

  shelf(server: AttachedServer, listed: PartnerTool[]): Shelf {
    const byRules = this.shelves.get(listed) ?? new Map<string, Shelf>();
    const shelf = byRules.get(server.offerKey) ?? this.fill(server, listed);
    if (byRules.size > MAX_SHELVES_PER_LIST) byRules.clear();
    this.shelves.set(listed, byRules.set(server.offerKey, shelf));
    return shelf;
  }

  nameIsTaken(server: AttachedServer, { definition }: PartnerTool): void {
    const reason = "another tool has the name that the model would see";
    logSetAside(this.logger, server.id, { kind: "tool", name: definition.name, reason });
  }

  private fill(server: AttachedServer, listed: PartnerTool[]): Shelf {
    const shelf: Shelf = { tools: new Map(), size: 0 };
    for (const tool of server.allowed(listed, "model")) {
      const { offer } = tool;
      const name = modelToolName(server.isPrefixed ? server.id : undefined, tool.definition.name);
      if (!offer || !this.isAllowed(name)) continue;
      if (shelf.tools.has(name) || name === SEARCH_TOOL || name === SKILL_TOOL) {
        this.nameIsTaken(server, tool);
        continue;
      }
      shelf.tools.set(name, { ...tool, name, offer });
      shelf.size += offer.size;
    }
    // A server whose tools the product has all turned off gets no word in either.
    const hasTools = listed.some(({ audience }) => audience.includes("model"));
    const isHeard = hasTools ? shelf.tools.size > 0 : this.isAllowed(`${server.id}__skills`);
    return isHeard ? { ...shelf, ...guidanceOf(listed) } : shelf;
  }
}
