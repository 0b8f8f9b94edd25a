import type { User } from "@oriel/app-kit";
import { workspaceOf } from "../../membership.ts";
import type { ServerEntry } from "../../partners/config/server-entries.ts";
import type { InstalledApp, OpenPlacement } from "../../wire/index.ts";
import { discoverEntryTools, entryPlacements, knownEntryTools } from "./entry-tools.ts";
import type { AppServices, Installs, WorkspaceApp } from "./installs.ts";
import { byPriority, compareText, type Placement } from "./placements.ts";
import { RouteClaims } from "./route-claims.ts";
import { listingOf } from "./server-json.ts";

export interface Placed extends WorkspaceApp {
  /** Those that keep their route. */
  placements: Placement[];
}

function productApp(entry: ServerEntry): WorkspaceApp {
  const { id, config } = entry;
  const app = { listing: listingOf(id, config.title ?? id), config, placements: [], adminTools: [] };
  return { id, source: "product", app, entry };
}

function inSidebarOrder(a: Placed, b: Placed): number {
  const [first, second] = [a, b].map(({ placements }) => placements.find(({ slot }) => slot === "sidebar"));
  const order = first && second ? byPriority(first, second) : Number(!first) - Number(!second);
  return order || compareText(a.app.listing.title, b.app.listing.title);
}

function toWire({ app, source, row, reviewed, placements }: Placed): InstalledApp {
  return {
    ...app.listing,
    source,
    host: source === "address" ? reviewed?.host : undefined,
    needsReview: row?.needs_review === 1 || undefined,
    placements: placements.map(({ priority: _, ...placement }) => placement),
  };
}

/** Where each of a workspace's apps appears. */
export class AppDirectory {
  private readonly services: AppServices;
  private readonly installs: Installs;

  constructor(services: AppServices, installs: Installs) {
    this.services = services;
    this.installs = installs;
  }

  /** In the sidebar's order. It waits for no server. */
  async list(user: User): Promise<InstalledApp[]> {
    return (await this.placed(user)).map(toWire);
  }

  async placed(user: User): Promise<Placed[]> {
    const { apps, unheard } = await this.known(user);
    if (unheard.length > 0) await discoverEntryTools(this.services, user, unheard);
    return apps;
  }

  /** Each app's position in the sidebar. It contacts no server. */
  async positions(user: User): Promise<Map<string, number>> {
    return new Map((await this.known(user)).apps.map(({ id }, at) => [id, at]));
  }

  private async known(user: User) {
    const { apps, claims } = await this.declared(user);
    const entryTools = await knownEntryTools(this.services, user, apps);
    for (const app of apps) {
      const entries = claims.claim(app.id, entryPlacements(app, entryTools.get(app.id) ?? [], app.placements));
      if (entries.length > 0) app.placements = [...app.placements, ...entries].sort(byPriority);
    }
    const unheard = apps.filter(({ id }) => !entryTools.has(id));
    return { apps: apps.sort(inSidebarOrder), unheard };
  }

  async isPlaced(user: User, { serverId, resourceUri }: OpenPlacement): Promise<boolean> {
    if (!workspaceOf(user)) return false;
    const app = (await this.declared(user)).apps.find(({ id }) => id === serverId);
    return app?.placements.some(({ target }) => "resourceUri" in target && target.resourceUri === resourceUri) ?? false;
  }

  private async declared(user: User) {
    const { core, warnOnce } = this.services;
    const [own, installed] = await Promise.all([
      core.partners.productEntries({ user, threadId: "" }),
      this.installs.appsOf(user),
    ]);
    const ownIds = new Set(own.map(({ id }) => id));
    for (const { id } of installed.filter((app) => ownIds.has(app.id))) {
      warnOnce(`The app "${id}" is left out: one of the product's \`servers\` has its id.`);
    }
    const claims = new RouteClaims(({ serverId, route, holder }) =>
      warnOnce(`A placement of the server "${serverId}" is left out. route: "${route}" is held by "${holder}".`),
    );
    const apps = [...installed.filter(({ id }) => !ownIds.has(id)), ...own.map(productApp)].map(
      (app): Placed => ({ ...app, placements: claims.claim(app.id, app.app.placements) }),
    );
    return { apps, claims };
  }
}
