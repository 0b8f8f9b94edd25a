import type { Server as HttpServer } from "node:http";
import { posix } from "node:path";
import type { User } from "@oriel/app-kit";
import { openDatabase } from "@oriel/app-kit/internal/database";
import { type ApiEnv, readJson } from "@oriel/app-kit/internal/http";
import { retain } from "@oriel/app-kit/internal/operate";
import { type App, closable, createApp, type Defer } from "@oriel/app-kit/server";
import { Hono } from "hono";
import { z } from "zod";
import { type CanvasActions, canvasActions } from "./actions/index.ts";
import { dashboardId } from "./actions/services.ts";
import { Checks } from "./dashboards/checks.ts";
import { DashboardStore } from "./dashboards/dashboard-store.ts";
import { Dashboards } from "./dashboards/dashboards.ts";
import { type DataVersions, openDataVersions } from "./dashboards/data-versions.ts";
import { giveStarters } from "./dashboards/give-starters.ts";
import { dashboardKeeper, oldDashboards } from "./dashboards/kept.ts";
import { migrations, type Tables } from "./dashboards/tables.ts";
import { openDataEngine, type StarterDashboard, starterDashboard } from "./data/index.ts";
import { type CanvasServerOptions, parseOptions } from "./options.ts";
import { PageStore } from "./pages/page-store.ts";
import { rowAccess } from "./pages/row-access.ts";
import { openSockets } from "./sockets/sockets.ts";
import { viewerOf } from "./viewer.ts";

export interface CanvasServer extends Omit<App<CanvasActions>, "changed"> {
  /** Pushes changes to open pages over socket.io. Without it they poll. */
  attach(server: HttpServer): void;
  /** Reads one dataset again, or all of them, in every process, and updates the dashboards that are open. */
  dataChanged(dataset?: string): Promise<void>;
  /** Drafts the input of `canvas_create` from the rows of a dataset that a user may see. The default is the first. */
  starterDashboard(user: User, dataset?: string): Promise<StarterDashboard>;
  /**
   * Gives a user a starter dashboard for each of these datasets that none of their dashboards charts. One that was
   * archived still counts, so it does not come back. Returns the id of a dashboard to open, unless all are archived.
   */
  giveStarterDashboards(user: User, datasets: readonly string[]): Promise<string | undefined>;
}

const EXAMPLE_PROMPTS = [
  "What data can you see? Suggest three questions that it could answer.",
  "Build a dashboard that gives an overview of my data.",
  "Show my dashboards.",
];

const INSTRUCTIONS =
  "Dashboards over the product's data. Start with canvas_describe_data. Answer a question with canvas_query. Build a dashboard with canvas_create and open it with show_canvas; change one with canvas_edit.";

async function assemble(options: ReturnType<typeof parseOptions>, defer: Defer): Promise<Omit<CanvasServer, "close">> {
  const { datasets, limits, widgets: customWidgets, urlOf, viewer, retentionDays, ...serving } = options;
  const { logger } = serving;
  let app: App<CanvasActions> | undefined;
  let versions: DataVersions | undefined;

  const database = await openDatabase<Tables>(serving.database, { name: "oriel_canvas", migrations, logger });
  defer(database.close);
  defer(retain(retentionDays, logger, oldDashboards(database.sql)));
  const path = posix.join(serving.basePath, "socket");
  const sockets = await openSockets({ database, path, logger });
  defer(sockets.close);
  const engine = await openDataEngine({
    datasets,
    timeoutMs: limits.timeoutMs,
    logger,
    onChange: (dataset) => versions?.changed(dataset),
  });
  defer(engine.close);
  versions = await openDataVersions({
    database,
    engine,
    logger,
    onChange() {
      app?.changed();
      sockets.changed();
    },
  });

  const checks = new Checks(engine, customWidgets);
  const dashboards = new Dashboards({
    store: new DashboardStore(database.sql),
    checks,
    engine,
    versions,
    urlOf,
    onChange(user, id) {
      app?.changed(user);
      sockets.changed(id);
    },
  });
  const pages = new PageStore(database.sql, (user) => rowAccess(datasets, user));
  // A process that ended within five minutes of a large answer has left its rows behind.
  await pages.sweep();
  const actions = canvasActions({ dashboards, engine, checks, pages, customWidgets, limits, logger });
  const routes = new Hono<ApiEnv>().post("/socket-ticket", async (context) => {
    const input = await readJson(context, z.object({ dashboardId }));
    const { id } = await dashboards.get(context.var.user, input.dashboardId);
    return Response.json({ ticket: await sockets.ticketFor(id, context.var.user.id) });
  });

  app = await createApp({
    examplePrompts: EXAMPLE_PROMPTS,
    ...serving,
    name: "oriel-canvas",
    instructions: INSTRUCTIONS,
    actions,
    views: { viewer: viewerOf(viewer) },
    routes,
    ownData: dashboardKeeper(database.sql),
  });
  const { changed: _, close, ...served } = app;
  defer(close);
  return {
    ...served,
    attach: sockets.attach,
    starterDashboard: (user, dataset) => starterDashboard(engine, user, dataset),
    giveStarterDashboards: (user, names) => giveStarters(dashboards, engine, user, names),
    dataChanged: versions.refresh,
  };
}

export function createCanvasServer(options: CanvasServerOptions): Promise<CanvasServer> {
  return closable((defer) => assemble(parseOptions(options), defer));
}
