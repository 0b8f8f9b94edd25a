import { resolve } from "node:path";
import { chooseModel, type ModelChoice, startLab } from "@oriel/lab";
import { type DataFlags, datasetsOf } from "../data/index.ts";
import { stateOf } from "../state.ts";
import { stopOnSignal } from "../stop-on-signal.ts";
import { labServers } from "./lab-servers.ts";

export interface LabFlags extends ModelChoice, DataFlags {
  port: number;
  state?: string;
  probe?: boolean;
  server?: Record<string, string>;
  servers?: string[];
}

export async function serveLab(flags: LabFlags): Promise<void> {
  const usualState = resolve("data/lab");
  // `npm start` runs in the repository's root, and paths are meant from where the person typed it.
  const { npm_package_name: name, npm_lifecycle_event: script, INIT_CWD: typedIn } = process.env;
  if (name === "oriel" && script === "start" && typedIn) process.chdir(typedIn);
  const state = stateOf(flags.state, usualState);

  const model = chooseModel(flags);
  const servers = labServers(flags.server, flags.servers);
  const datasets = await datasetsOf(flags);
  const lab = await startLab({
    model,
    port: flags.port,
    data: state.folder,
    database: state.postgres,
    datasets,
    servers,
    probe: flags.probe,
  });
  stopOnSignal(lab.close);

  const secrets = Object.entries(lab.tunnel.secrets).map(([id, secret]) => `\n           ${secret}  ${id}`);
  const hint = model.scripted ? " (for a real one, set ANTHROPIC_API_KEY, OPENAI_API_KEY or GOOGLE_API_KEY)" : "";
  console.log(`
The lab is at ${lab.url}

  Model    ${model.label}${hint}
  Servers  ${Object.keys({ ...lab.partners, canvas: true, ...(flags.probe && { probe: true }), ...servers }).join(", ")}
  Data     ${["the sample flights", ...Object.keys(datasets)].join(", ")}
  State    ${state.shown}
  Shell    ${lab.url}/shell/w/ops
  Host     ${lab.url}/host.html
  Connect  ${lab.url}/connect
  Tunnel   port ${lab.tunnel.port} only. There, an account signs in with its secret:${secrets.join("")}
`);
}
