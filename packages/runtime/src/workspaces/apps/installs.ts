import type { User } from "@oriel/app-kit";
import { workspaceOf } from "../../membership.ts";
import type { AttachedConfig, Terms } from "../../partners/config/server-config.ts";
import type { ServerEntry } from "../../partners/config/server-entries.ts";
import type { AppResource, InstalledApp } from "../../wire/index.ts";
import type { Core } from "../core.ts";
import type { Spaces } from "../members/spaces.ts";
import type { WorkspaceSql } from "../storage/tables.ts";
import type { AppCatalogue, CatalogueItem } from "./app-catalogue.ts";
import { narrowPage } from "./narrow-page.ts";
import type { AppManifest } from "./server-json.ts";
import type { StrangerNetwork } from "./stranger-network.ts";
import type { InstallRow, Reviewed } from "./tables.ts";

/** Apps are kept ready by the row, since every request of every app asks for its own. */
const MAX_PREPARED = 20_000;

export interface AppServices {
  core: Core;
  sql: WorkspaceSql;
  spaces: Spaces;
  catalogue: AppCatalogue;
  network: StrangerNetwork;
  allowsAddresses: boolean;
  /** Logs a line the first time only. */
  warnOnce(message: string): void;
}

/** One of a workspace's apps, as one member has it. */
export interface WorkspaceApp {
  id: string;
  source: InstalledApp["source"];
  app: AppManifest;
  entry: ServerEntry;
  /** Absent for an app that every workspace has. */
  row?: InstallRow;
  reviewed?: Reviewed;
}

type Prepared = Omit<WorkspaceApp, "entry" | "row"> & { entries: Record<"admin" | "member", ServerEntry> };

export const addressLabel = (workspaceId: string, serverId: string) => `address ${workspaceId} ${serverId}`;

/** Which apps each workspace has. Nothing here contacts a server. */
export class Installs {
  private readonly prepared = new Map<string, { reviewedJson?: string; app: Prepared }>();
  private readonly preinstalled: CatalogueItem[];
  private readonly services: AppServices;

  constructor(services: AppServices) {
    this.services = services;
    this.preinstalled = [...services.catalogue.values()].filter(({ source }) => source !== "catalogue");
  }

  /** In the order in which they claim routes: built-in, preinstalled, and then as they were installed. One query. */
  async appsOf(user: User, only?: string): Promise<WorkspaceApp[]> {
    const workspace = workspaceOf(user);
    if (!workspace) return [];
    const forMember = ({ entries, ...app }: Prepared, row?: InstallRow) => ({
      ...app,
      row,
      entry: entries[workspace.role],
    });
    const everywhere = this.preinstalled
      .filter(({ listing }) => only === undefined || listing.serverId === only)
      .flatMap((item) => {
        const key = `${workspace.id} ${item.listing.serverId}`;
        const app = this.kept(key, undefined, () => prepare(key, item.source, item));
        return app ? forMember(app) : [];
      });
    if (only !== undefined && everywhere.length > 0) return everywhere;
    const taken = new Set(everywhere.map(({ id }) => id));
    const installed = (await this.rows(workspace.id, only)).flatMap((row) => {
      const app = taken.has(row.server_id) ? undefined : this.ofRow(row);
      return app ? forMember(app, row) : [];
    });
    return [...everywhere, ...installed];
  }

  async serversOf(user: User, only?: string): Promise<ServerEntry[]> {
    return (await this.appsOf(user, only)).map(({ entry }) => entry);
  }

  /** The server of a row, which may have been deleted, as an admin has it. Nothing when it can no longer be reached. */
  entryOf(row: InstallRow): ServerEntry | undefined {
    return this.ofRow(row)?.entries.admin;
  }

  rows(workspaceId: string, only?: string): Promise<InstallRow[]> {
    const all = this.services.sql.selectFrom("oriel_installs").selectAll().where("workspace_id", "=", workspaceId);
    return (only === undefined ? all : all.where("server_id", "=", only))
      .orderBy("position")
      .orderBy("server_id")
      .execute();
  }

  /** A server that a user has named. It gets Oriel's defaults, so it is not trusted and its tools are prefixed. */
  strangerConfig(url: string, title: string, narrow = (page: AppResource) => page): AttachedConfig {
    return { url, title, terms: { confinement: { fetch: this.services.network.fetchFor(url), narrow } } };
  }

  private ofRow(row: InstallRow): Prepared | undefined {
    return this.kept(row.id, row.reviewed_json, () => {
      const { catalogue, core, allowsAddresses, warnOnce } = this.services;
      const { server_id: serverId, sealed_address: sealed } = row;
      const reviewed: Reviewed = JSON.parse(row.reviewed_json);
      const idle = (reason: string) => void warnOnce(`The installed server "${serverId}" is left out: ${reason}.`);
      if (sealed === null) {
        const item = catalogue.get(serverId);
        return item ? { ...prepare(row.id, "catalogue", item), reviewed } : idle("the catalogue no longer has it");
      }
      if (!allowsAddresses) return idle("it was installed by address, and `installByAddress` is false");
      const url = core.vault.open<string>(addressLabel(row.workspace_id, serverId), sealed);
      if (!url) return idle("its address does not open with this encryption key");
      const { listing } = reviewed;
      const config = this.strangerConfig(url, listing.title, (page) => this.narrow(row, reviewed, page));
      return { ...prepare(row.id, "address", { listing, config, placements: [], adminTools: [] }), reviewed };
    });
  }

  private narrow(row: InstallRow, reviewed: Reviewed, given: AppResource): AppResource {
    const { page, withheld } = narrowPage(given, reviewed);
    const added = withheld.filter((name) => !reviewed.refusedDomains.includes(name));
    if (added.length === 0) return page;
    const { sql, spaces, core, warnOnce } = this.services;
    warnOnce(`The server "${row.server_id}" needs a new review before its pages get ${added.join(", ")}.`);
    sql
      .updateTable("oriel_installs")
      .set({ needs_review: 1 })
      .where("workspace_id", "=", row.workspace_id)
      .where("id", "=", row.id)
      .where("reviewed_json", "=", row.reviewed_json)
      .where("needs_review", "=", 0)
      .executeTakeFirstOrThrow()
      .then(({ numUpdatedRows }) => numUpdatedRows > 0 && spaces.notify(row.workspace_id, { type: "apps-changed" }))
      .catch((error) => core.options.logger.error("Marking an app for review failed.", { error }));
    return page;
  }

  private kept(key: string, reviewedJson: string | undefined, make: () => Prepared | undefined) {
    const known = this.prepared.get(key);
    if (known && known.reviewedJson === reviewedJson) return known.app;
    const app = make();
    if (this.prepared.size >= MAX_PREPARED) this.prepared.clear();
    if (app) this.prepared.set(key, { reviewedJson, app });
    return app;
  }
}

/** Admins and members share connections and tool lists, and differ only in their policy. */
function prepare(endpointKey: string, source: Prepared["source"], app: AppManifest): Prepared {
  const id = app.listing.serverId;
  const config: AttachedConfig = app.config;
  const entry = (terms: Terms) => ({
    id,
    endpointKey,
    config: { ...config, terms: { ...config.terms, lifecycle: app.lifecycle, ...terms } },
  });
  return { id, source, app, entries: { admin: entry({}), member: entry({ adminOnly: app.adminTools }) } };
}
