import { mkdir } from "node:fs/promises";
import type { IncomingMessage } from "node:http";
import { join } from "node:path";
import { createSecretLogin, listen, type WizardExtras } from "@oriel/app-kit/connect";
import { closable, type Defer } from "@oriel/app-kit/server";
import { createCanvasServer, type DatasetConfig } from "@oriel/canvas/server";
import { createOriel, OrielError, type OrielOptions, type ServerConfig, workspaceOf } from "@oriel/runtime";
import { workspaces } from "@oriel/runtime/workspaces";
import { AIRLINE } from "../airline/flights.ts";
import { ACCOUNTS } from "../airline/session.ts";
import { dashboardPath } from "../dashboards/canvas-mode.ts";
import { FEW_FLIGHTS_FILE, FLIGHT_RECORDS } from "../dashboards/flight-records.ts";
import { openModeStore } from "../dashboards/mode-store.ts";
import { giveSampleDashboard } from "../dashboards/sample-dashboard.ts";
import { ServerTraffic } from "../inspector/server-traffic.ts";
import type { LabModel } from "../model/choose-model.ts";
import { OWN_DATA_NOTE } from "../model/prompts.ts";
import { BOARDS } from "../partners/boards/boards.ts";
import { PARTNER_IDS, type Partner, type PartnerId, servePartners } from "../partners/partners.ts";
import { createProbeServer } from "../partners/probe/probe-server.ts";
import { openSeatStore } from "../partners/seats/seat-store.ts";
import { openTaskStore } from "../partners/tasks/task-store.ts";
import { openTurnaround } from "../partners/turnaround/turnaround.ts";
import { accountOf, accountWith } from "./login.ts";
import { oneLabAtATime } from "./one-lab-at-a-time.ts";
import { shellCatalogue } from "./shell-apps.ts";
import { createSite } from "./site.ts";
import { createTunnelSite, listenForTunnel, refuseForwardedSockets } from "./tunnel.ts";

export interface LabOptions {
  model: LabModel;
  /** The folder for conversations, dashboards and seat assignments. */
  data: string;
  /** A `postgres://` address for all that Oriel stores, which several labs may share. The partners keep to `data`. */
  database?: string;
  /** The person's own datasets, beside the flights. Every account sees all of their rows. */
  datasets?: Record<string, DatasetConfig>;
  /** Loads 2,000 flights in place of 3 million, for a run that reads none of their figures. */
  fewFlights?: boolean;
  /** Leaves out the flights and their dashboard, so that the canvas has only `datasets`. */
  withoutFlights?: boolean;
  /** The MCP endpoint of another product's canvas, which the agent gets in place of the lab's. */
  canvasAt?: { url: string; headers?: Record<string, string> };
  /** Any free port when left out. */
  port?: number;
  /** More MCP servers: the address or the configuration of each, by its id. */
  servers?: Record<string, string | ServerConfig>;
  /** Partners that are down from the start. */
  down?: readonly PartnerId[];
  /** Also attaches the protocol probe, as `probe`. */
  probe?: boolean;
  logger?: OrielOptions["logger"];
}

export interface Lab {
  url: string;
  port: number;
  partners: Record<PartnerId, Partner>;
  /** The port for a tunnel, and the secret that signs each account in there, by its id. */
  tunnel: { port: number; secrets: Record<string, string> };
  close(): Promise<void>;
}

const INSTRUCTIONS = `You assist the operations staff of ${AIRLINE.name}, a fictional airline based in ${AIRLINE.hub}.
Take every figure from a tool result or from the context. "This flight" is the one selected on the departures board.
The person sees any app that a tool opens, so sum it up in a sentence or two.`;

const FLIGHTS_NOTE = `The dataset "flights" has real US flights of 2001, which are not the airline's own.`;

const TITLE = `${AIRLINE.name} dashboards`;

const EXAMPLE_PROMPTS = [
  "Show my dashboard",
  "Which ten airports had the longest average delay?",
  "Build a dashboard of flights longer than 2,000 miles",
];

/** The name `flights` is the sample's. */
function besideFlights({ flights, ...others }: Record<string, DatasetConfig>): Record<string, DatasetConfig> {
  let name = "my_flights";
  while (name in others) name = `my_${name}`;
  return { ...(flights && { [name]: flights }), ...others };
}

export async function startLab(options: LabOptions): Promise<Lab> {
  const { data, servers = {}, probe } = options;
  const taken = [...PARTNER_IDS, ...Object.keys(BOARDS), "canvas", "turnaround", ...(probe ? ["probe"] : [])].find(
    (id) => id in servers,
  );
  if (taken)
    throw new OrielError("invalid_option", `The lab has a server "${taken}" of its own. Give yours another id.`);

  await mkdir(data, { recursive: true }).catch((cause: NodeJS.ErrnoException) => {
    throw new OrielError(
      "invalid_option",
      `${data} cannot be the state folder (${cause.code}). Choose another with --state.`,
      { cause },
    );
  });

  return closable((defer) => assemble(options, defer));
}

async function assemble(options: LabOptions, defer: Defer): Promise<Omit<Lab, "close">> {
  const { model, data, database, port = 0, servers = {}, down = [], probe, logger } = options;
  const { datasets = {}, withoutFlights, canvasAt } = options;
  const seats = openSeatStore(join(data, "seats.db"));
  defer(seats.close);
  const tasks = openTaskStore(join(data, "tasks.db"));
  defer(tasks.close);
  const partners = await servePartners(seats, tasks);
  for (const partner of Object.values(partners)) defer(partner.stop);
  for (const id of down) await partners[id].stop();
  const turnaround = await openTurnaround(data, logger);
  defer(turnaround.close);

  // The address is known only once the site listens.
  let url = "";
  const login = await createSecretLogin({ title: TITLE, users: ACCOUNTS, basePath: "/api/canvas", database });
  defer(login.close);
  const shared = {
    // The picker's cookie is unsigned, so it counts only on the lab's own port.
    identify: (request: Request, req?: IncomingMessage) =>
      url.endsWith(`:${req?.socket.localPort}`) ? accountOf(request.headers.get("cookie")) : login.identify(request),
    database: database ?? join(data, "oriel.db"),
    logger,
  };
  const own = withoutFlights ? datasets : besideFlights(datasets);
  const flights = { ...FLIGHT_RECORDS, ...(options.fewFlights && { file: FEW_FLIGHTS_FILE }) };
  const ownData = Object.keys(own);
  const canvas = await createCanvasServer({
    ...shared,
    title: TITLE,
    description: "Real US flights of 2001, as dashboards in your own chat. A client sees what your demo account sees.",
    examplePrompts: [...ownData.map((name) => `What stands out in ${name}?`), ...EXAMPLE_PROMPTS],
    signIn: { loginUrl: login.loginUrl, userOf: accountWith },
    connect: (): WizardExtras => ({ tunnelPort: tunnel.port, home: { label: "Back to the lab", href: "/" } }),
    datasets: withoutFlights ? own : { flights, ...own },
    urlOf: (id) => url + dashboardPath(id),
  });
  defer(() => canvas.close());
  await oneLabAtATime(database, async () => {
    for (const account of ACCOUNTS) {
      if (!withoutFlights) await giveSampleDashboard(canvas.as(account), account);
      await canvas.giveStarterDashboards(account, ownData);
    }
  });
  const tunnel = await listenForTunnel(createTunnelSite(canvas, login), port);
  defer(tunnel.close);

  const modes = openModeStore(join(data, "modes.db"));
  defer(modes.close);
  const traffic = new ServerTraffic();
  const dashboards = {
    ...(canvasAt ?? { server: canvas.mcpServer }),
    title: "Dashboards",
    prefix: false,
    trust: true,
  };
  // The tasks app has screens only, so it needs the shell.
  const inChat = Object.entries(partners).filter(([id]) => id !== "tasks");
  const given = {
    ...Object.fromEntries(
      Object.entries(servers).map(([id, one]) => [id, typeof one === "string" ? { url: one } : one]),
    ),
    ...(probe && { probe: { server: createProbeServer, title: "Probe", trust: true, sampling: true } }),
  };
  const oriel = await createOriel({
    ...shared,
    model: model.model,
    instructions: [INSTRUCTIONS, !withoutFlights && !canvasAt && FLIGHTS_NOTE, ownData.length > 0 && OWN_DATA_NOTE]
      .filter(Boolean)
      .join("\n"),
    shutdownGraceMs: 0,
    inspect: traffic.inspect,
    audit: traffic.audit,
    workspaces: workspaces({
      installByAddress: true,
      catalogue: shellCatalogue(partners, dashboards),
      userOf: accountWith,
      people: {
        find: ({ id }) => accountWith(id),
        search: ({ search }) => ACCOUNTS.filter(({ name }) => name.toLowerCase().includes(search.toLowerCase())),
      },
    }),
    servers: ({ user, threadId }) =>
      workspaceOf(user)
        ? given
        : {
            // The published budget app does not say that its one tool only reads.
            ...Object.fromEntries(inChat.map(([id, { url, title }]) => [id, { url, title, trust: id === "budget" }])),
            turnaround: turnaround.config,
            ...given,
            // Natively the page declares this tool. The rest stay, for the agent and for viewers that are already open.
            canvas: { ...dashboards, exclude: modes.read(user.id, threadId) === "native" ? ["show_canvas"] : [] },
          },
  });
  defer(() => oriel.close());

  const site = await listen(
    createSite({ oriel, canvas, modes, traffic, model, ownData, tunnelPort: tunnel.port }),
    port,
  );
  url = site.url;
  canvas.attach(site.server);
  refuseForwardedSockets(site.server);
  // Running turns may need the canvas, and both need the site to finish their answers.
  for (const part of [site, canvas, oriel]) defer(part.close);
  const secrets = Object.fromEntries(login.secrets.map(({ user, secret }) => [user.id, secret]));
  return { url, port: site.port, partners, tunnel: { port: tunnel.port, secrets } };
}
