import { type ApiEnv, readJson } from "@oriel/app-kit/internal/http";
import type { Hono } from "hono";
import { z } from "zod";
import { readParams } from "../../http/params.ts";
import { privateJson } from "../../http/responses.ts";
import { userIdOf } from "../../membership.ts";
import type { CatalogueApp, Installation, ReviewRequest } from "../../wire/index.ts";
import { requireAdmin } from "../members/access.ts";
import type { ParsedWorkspacesOptions } from "../options.ts";
import { loadCatalogue } from "./app-catalogue.ts";
import { AppDirectory } from "./app-directory.ts";
import { Installer } from "./installer.ts";
import { type AppServices, Installs } from "./installs.ts";
import { Locator } from "./locator.ts";
import { compareText } from "./placements.ts";
import { appNotFound, Reviews } from "./reviews.ts";
import type { CatalogueEntry } from "./server-json.ts";
import { StrangerNetwork } from "./stranger-network.ts";

const MAX_WARNINGS = 10_000;

const reviewBody = z
  .strictObject({
    serverId: z.string().max(200),
    url: z
      .url({ protocol: /^https?$/, error: "must be an https address", abort: true })
      .max(2048)
      .refine((url) => !new URL(url).username && !new URL(url).password, "must hold no password"),
  })
  .partial()
  .refine((body) => Object.keys(body).length === 1, "needs either `serverId` or `url`");

const installBody = z.strictObject({ reviewId: z.string().max(200) });
const locateQuery = { uri: z.string().min(1).max(512), from: z.string().optional() };

interface AppsOptions extends Pick<AppServices, "core" | "sql" | "spaces"> {
  options: ParsedWorkspacesOptions;
  scoped: Hono<ApiEnv>;
  builtIn: CatalogueEntry[];
}

/** Gives workspaces their apps: the catalogue, installs and placements, and their routes. */
export async function openApps({ core, sql, spaces, options, scoped, builtIn }: AppsOptions) {
  const { logger } = core.options;
  const catalogue = await loadCatalogue({ builtIn, sources: options.catalogue, hasModel: core.hasModel, logger });
  const warned = new Set<string>();
  function warnOnce(message: string): void {
    if (warned.size >= MAX_WARNINGS) warned.clear();
    if (!warned.has(message)) logger.warn(message);
    warned.add(message);
  }
  const network = new StrangerNetwork(options);
  const services = { core, sql, spaces, catalogue, network, allowsAddresses: options.installByAddress, warnOnce };
  const installs = new Installs(services);
  const reviews = new Reviews(services, installs);
  const installer = new Installer(services, installs, reviews);
  const directory = new AppDirectory(services, installs);
  const locator = new Locator(directory, core.partners);
  const offered = [...catalogue.values()]
    .flatMap(({ source, listing }) => (source === "catalogue" ? listing : []))
    .sort((a, b) => compareText(a.title, b.title));

  core.partners.installed = (user, only) => installs.serversOf(user, only);
  core.opener.isPlaced = (user, request) => directory.isPlaced(user, request);
  core.signIns.guard.confined = (target) => network.limitsFor(target);

  scoped
    .get("/apps", async ({ var: { user } }) => {
      const [apps, loans] = await Promise.all([directory.list(user), spaces.shares.loansTo(user)]);
      const sharedBy = new Map(loans.map(({ row, by }) => [row.server_id, by ?? userIdOf(row.owner_id)]));
      return privateJson(apps.map((app) => ({ ...app, sharedBy: sharedBy.get(app.serverId) })));
    })
    .get("/catalogue", async ({ var: { user } }) => {
      const installed = new Set((await installs.appsOf(user)).map(({ id }) => id));
      return privateJson(offered.map((app): CatalogueApp => ({ ...app, isInstalled: installed.has(app.serverId) })));
    })
    .get("/locate", async ({ req, var: { user } }) => {
      const { uri, from } = readParams(req, locateQuery);
      return privateJson(await locator.locate(user, uri, from));
    })
    .post("/reviews", async (context) => {
      const { user } = context.var;
      requireAdmin(user);
      return privateJson(await reviews.begin(user, (await readJson(context, reviewBody)) as ReviewRequest));
    })
    .post("/apps", async (context) => {
      const { user } = context.var;
      requireAdmin(user);
      const { serverId, message } = await installer.install(user, (await readJson(context, installBody)).reviewId);
      const app = (await directory.list(user)).find((each) => each.serverId === serverId);
      if (!app) throw appNotFound(serverId);
      return privateJson({ app, message } satisfies Installation);
    })
    .delete("/apps/:serverId", async ({ req, var: { user } }) => {
      await installer.uninstall(user, req.param("serverId"));
      return new Response(null, { status: 204 });
    });
  return { installs, installer, directory };
}
