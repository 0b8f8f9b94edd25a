import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inspect } from "node:util";
import { OrielError } from "@oriel/app-kit";
import { cookieFor, type Lab, type LabModel, type PartnerId, startLab } from "@oriel/lab";
import type { ServerConfig } from "@oriel/runtime";
import { scriptedModel } from "@oriel/runtime/testing";
import type { ServerSummary } from "@oriel/runtime/wire";
import { expect } from "@playwright/test";
import type { Scenario } from "../format/schema.ts";
import { canvasOptionsOf, serversOf } from "./lab-options.ts";
import { archiveDashboard, canvasApiAt, makeDashboard, reachCanvas } from "./own-canvas.ts";
import { scriptOf } from "./script.ts";
import { atLine, unmet } from "./unmet.ts";

export interface StageOptions {
  /** They replace the file's servers of the same ids. */
  servers?: Record<string, ServerConfig>;
  /** Answers in place of the script. */
  live?: LabModel;
}

/** The runtime gives up on a server well before this. */
const CONNECT_MS = 120_000;

async function listServers(lab: Lab, threadId: string, account: string): Promise<ServerSummary[]> {
  const headers = { cookie: cookieFor(account) };
  return (await fetch(`${lab.url}/api/oriel/servers?threadId=${threadId}`, { headers })).json();
}

/** A turn waits only two seconds for a server, so a slow one would miss the first. */
async function awaitServer(lab: Lab, id: string, account: string): Promise<void> {
  const find = async () => (await listServers(lab, "first-contact", account)).find(({ serverId }) => serverId === id);
  await expect.poll(async () => (await find())?.status, { timeout: CONNECT_MS }).not.toBe("connecting");
  const { status, reason } = (await find()) ?? { status: "unavailable", reason: "Its id or settings are not valid." };
  if (status !== "unavailable") return;
  throw unmet(`the server ${id} to answer`, `${reason}\nTo find out why, run "oriel doctor" on it.`);
}

/** A fresh lab and database for one run. The model and its place in the script outlast a restart. */
export async function openStage(scenario: Scenario, { servers: given, live }: StageOptions = {}) {
  const { file, account, canvas: product, dashboard, probe, lineOf } = scenario;
  const at = <Result>(path: string[], work: () => Promise<Result>) => atLine(file, lineOf(path), work);
  let dashboardId: string | undefined;
  const script = scriptedModel(scriptOf(scenario, () => dashboardId));
  const model = live ?? { model: script, label: "Scripted model", scripted: true };
  const down = new Set(scenario.down);
  const log: string[] = [];
  const record = (message: string, fields?: object) => void log.push(`${message} ${inspect(fields ?? {})}`);
  const logger = { info: record, warn: record, error: record };
  const servers = { ...serversOf(scenario), ...given };
  const ownIds = Object.keys(servers);
  const canvasOptions = await at(["data"], () => canvasOptionsOf(scenario, Boolean(live)));
  if (product) await at(["canvas"], () => reachCanvas(product));

  const data = await mkdtemp(join(tmpdir(), "oriel-scenario-"));
  const removeData = () => rm(data, { recursive: true });
  const start = (port?: number) =>
    startLab({ ...canvasOptions, model, data, port, servers, down: [...down], probe, logger });
  let lab = await start().catch(async (error) => {
    await removeData();
    const isAboutServers = OrielError.isInstance(error) && error.code === "invalid_option";
    return at([isAboutServers ? "servers" : "data"], () => Promise.reject(error));
  });
  const api = canvasApiAt(product ?? { url: `${lab.url}/api/canvas`, headers: { cookie: cookieFor(account) } });

  async function awaitServers() {
    for (const id of ownIds) await at(["servers", id], () => awaitServer(lab, id, account));
    if (product) await at(["canvas"], () => awaitServer(lab, "canvas", account));
  }

  async function close() {
    await lab.close();
    await removeData();
    // A product that has gone away has already failed the scenario.
    if (product && dashboardId) await archiveDashboard(api, dashboardId).catch(() => {});
  }

  try {
    await awaitServers();
    if (product || dashboard) dashboardId = await at(["dashboard"], () => makeDashboard(api, dashboard));
  } catch (error) {
    await close();
    throw error;
  }

  return {
    url: lab.url,
    log,
    /** The ids of the servers that the author brought. */
    ownIds,
    /** What the model was asked. A real model keeps no record. */
    prompts: live ? undefined : script.prompts,
    servers: (threadId: string, accountId: string) => listServers(lab, threadId, accountId),
    async restart() {
      await lab.close();
      lab = await start(lab.port);
      await awaitServers();
    },
    stopPartner(id: PartnerId) {
      down.add(id);
      return lab.partners[id].stop();
    },
    startPartner(id: PartnerId) {
      down.delete(id);
      return lab.partners[id].start();
    },
    close,
  };
}

export type Stage = Awaited<ReturnType<typeof openStage>>;
