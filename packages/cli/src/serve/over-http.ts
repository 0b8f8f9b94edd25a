import { hash } from "node:crypto";
import type { RequestListener } from "node:http";
import { fileURLToPath } from "node:url";
import { createSecretLogin, listen, type SecretLogin, serveAt, type WizardExtras } from "@oriel/app-kit/connect";
import type { CanvasServer, User } from "@oriel/canvas/server";
import express from "express";
import { stopOnSignal } from "../stop-on-signal.ts";
import { examplePrompts } from "./example-prompts.ts";
import { OWNER, openCanvas, type ServeFlags, servedState, TITLE } from "./open-canvas.ts";
import { sourceOf, stdioCommand } from "./stdio-command.ts";

const PAGE = fileURLToPath(new URL("../../dist/serve-page", import.meta.url));
const PROMPTED_DATASETS = 2;

// The charts set styles of their own.
const PAGE_POLICY =
  "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'";

function createSite(canvas: CanvasServer, login: SecretLogin<User>): RequestListener {
  return express()
    .disable("x-powered-by")
    .set("env", "production")
    .use(login.express())
    .get("/", serveAt("/connect"))
    .get("/dashboards{/:id}", (_req, res) => {
      // The page holds no data. Its script has the key, and sends a stranger to sign in.
      res.set("Content-Security-Policy", PAGE_POLICY).sendFile("index.html", { root: PAGE });
    })
    .use("/assets", express.static(`${PAGE}/assets`, { immutable: true, maxAge: "1y" }))
    .use(canvas.express());
}

export async function serveOverHttp(flags: ServeFlags): Promise<void> {
  const state = servedState(flags);
  // The port comes first, so that a busy one is found before a big file is read.
  let answer: RequestListener = (_req, res) => res.writeHead(503, { "retry-after": "2" }).end("Reading the data.");
  const site = await listen((req, res) => answer(req, res), flags.port);
  const pathOf = (id?: string) => (id ? `/dashboards/${id}` : "/dashboards");
  const login = await createSecretLogin({
    title: TITLE,
    users: [OWNER],
    basePath: "/",
    database: state.postgres,
    home: (): string => pathOf(firstId),
  }).catch(async (error) => {
    await site.close();
    throw error;
  });

  const { canvas, datasets, firstId } = await openCanvas(flags, {
    basePath: "/",
    identify: login.identify,
    // A client was allowed to read this data, and must ask again for other data that a later run serves here.
    signIn: { loginUrl: login.loginUrl, userOf: () => OWNER, tenantOf: () => served },
    urlOf: (id) => site.url + pathOf(id),
    connect: describe,
  }).catch(async (error) => {
    await Promise.all([site.close(), login.close()]);
    throw error;
  });
  const names = Object.keys(datasets);
  const served: string = hash("sha256", JSON.stringify(Object.values(datasets).map(sourceOf).sort()));

  async function describe(): Promise<WizardExtras> {
    const prompts = names
      .slice(0, PROMPTED_DATASETS)
      .map(async (name) => examplePrompts(name, await canvas.starterDashboard(OWNER, name)));
    return {
      description: `Ask about ${new Intl.ListFormat("en").format(names)}, and get dashboards in the chat.`,
      // Clients can still be revoked while a database is down.
      examplePrompts: (await Promise.all(prompts).catch(() => [])).flat(),
      home: { label: "Open dashboards", href: pathOf() },
      stdio: stdioCommand(flags, datasets),
    };
  }

  answer = createSite(canvas, login);
  canvas.attach(site.server);
  // The site goes last, because it cuts the requests that the canvas lets finish.
  stopOnSignal(() => canvas.close().then(() => Promise.all([site.close(), login.close()])));

  const secret = login.secrets[0]?.secret;
  console.log(`
Serving ${names.join(", ")}. Open ${site.url}${login.loginUrl}#${secret}

  Connect  ${site.url}/  (Claude, ChatGPT and other clients)
  MCP      ${site.url}/mcp
  Secret   ${secret}
  State    ${state.shown}

Whoever has the secret can read this data. Ctrl-C stops the server.
`);
}
