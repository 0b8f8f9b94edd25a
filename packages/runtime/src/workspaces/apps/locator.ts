import { setMaxListeners } from "node:events";
import type { ResourceTemplateType } from "@modelcontextprotocol/client";
import { OrielError, type User } from "@oriel/app-kit";
import { unlessAborted } from "../../common/unless-aborted.ts";
import type { AttachedServer } from "../../partners/attached-server.ts";
import type { Connection } from "../../partners/connections/connection.ts";
import type { Partners } from "../../partners/partners.ts";
import type { AppPlacement, Located } from "../../wire/index.ts";
import type { AppDirectory, Placed } from "./app-directory.ts";
import { matchesTemplate } from "./uri-template.ts";

const WAIT_MS = 3000;
const TEMPLATES_MAX_AGE_MS = 60_000;
const MAX_TEMPLATES = 200;
const MAX_TEMPLATE_LENGTH = 256;
/** Only a built-in app shows these. */
const RESERVED = /^(skill|artifact|files|conversation):/i;

const shows = ({ route, target }: AppPlacement, uri: unknown) =>
  route !== undefined && "resourceUri" in target && target.resourceUri === uri;

/** Finds the one app that shows an address. */
export class Locator {
  private readonly templates = new WeakMap<Connection, { at: number; list: ResourceTemplateType[] }>();
  private readonly directory: AppDirectory;
  private readonly partners: Partners;

  constructor(directory: AppDirectory, partners: Partners) {
    this.directory = directory;
    this.partners = partners;
  }

  /** `from` is the app that asks. Two apps may each call a page `ui://main`, and it means its own. */
  async locate(user: User, uri: string, from?: string): Promise<Located> {
    const apps = await this.directory.placed(user);
    const isPage = uri.startsWith("ui://");
    const found = isPage
      ? apps.flatMap(({ id: serverId, placements }) => {
          const route = placements.find((placement) => shows(placement, uri))?.route;
          return route ? { serverId, route } : [];
        })
      : await this.byTemplate(user, apps, uri);
    const own = isPage ? found.find(({ serverId }) => serverId === from) : undefined;
    if (!own && found.length > 1) {
      throw new OrielError("uri_ambiguous", `More than one app here opens ${uri}.`, { status: 409 });
    }
    const located = own ?? found[0];
    if (!located) throw new OrielError("uri_not_found", `No app here opens ${uri}.`, { status: 404 });
    return located;
  }

  private async byTemplate(user: User, apps: Placed[], uri: string): Promise<Located[]> {
    const scheme = /^[a-z][a-z\d+.-]*:/i.exec(uri)?.[0];
    if (!scheme) return [];
    const isReserved = RESERVED.test(uri);
    const candidates = apps.filter(
      ({ source, placements }) => placements.some(({ route }) => route) && (!isReserved || source === "built-in"),
    );
    const deadline = AbortSignal.timeout(WAIT_MS);
    setMaxListeners(0, deadline);
    const attached = await this.partners.attach(
      { user, threadId: "" },
      candidates.map(({ entry }) => entry),
    );
    const servers = new Map(attached.map((server) => [server.id, server]));
    const matches = candidates.map(async ({ id: serverId, placements }): Promise<Located[]> => {
      const server = servers.get(serverId);
      const list = server ? await unlessAborted(this.templatesOf(server, user), deadline).catch(() => []) : [];
      // A template that leaves the scheme open would claim every other app's addresses.
      const match = list.find(({ uriTemplate }) => uriTemplate.startsWith(scheme) && matchesTemplate(uriTemplate, uri));
      if (!match) return [];
      const { "ai.nimblebrain/view": view, "ai.nimblebrain/link": link } = match._meta ?? {};
      const placement = placements.find((each) => shows(each, view)) ?? placements.find(({ route }) => route);
      return [{ serverId, route: placement?.route ?? "", target: uri, isLinkable: link === true }];
    });
    return (await Promise.all(matches)).flat();
  }

  private templatesOf(server: AttachedServer, user: User): Promise<ResourceTemplateType[]> {
    return server.partner.use(user, async (connection) => {
      const { client } = connection;
      if (!client.getServerCapabilities()?.resources) return [];
      const known = this.templates.get(connection);
      if (known && Date.now() - known.at < TEMPLATES_MAX_AGE_MS) return known.list;
      const { resourceTemplates } = await client.listResourceTemplates(undefined, { timeout: WAIT_MS });
      const list = resourceTemplates
        .filter(({ uriTemplate }) => uriTemplate.length <= MAX_TEMPLATE_LENGTH)
        .slice(0, MAX_TEMPLATES);
      this.templates.set(connection, { at: Date.now(), list });
      return list;
    });
  }
}
