import { mkdir } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { OrielError, type User } from "@oriel/app-kit";
import { type CanvasServerOptions, createCanvasServer } from "@oriel/canvas/server";
import { type DataFlags, datasetsOf } from "../data/index.ts";
import { stateOf } from "../state.ts";

export interface ServeFlags extends DataFlags {
  port: number;
  stdio?: boolean;
  check?: boolean;
  state?: string;
}

/** The same in every run and over both transports, so that all of them share the dashboards. */
export const OWNER: User = { id: "owner", name: "the owner" };

export const TITLE = "Oriel dashboards";

/** Not below the working folder, which is `/` when Claude Desktop starts the command. */
export const servedState = ({ state }: ServeFlags) => stateOf(state, join(homedir(), ".oriel"));

async function fileIn(folder: string): Promise<string> {
  await mkdir(folder, { recursive: true, mode: 0o700 }).catch((cause: NodeJS.ErrnoException) => {
    const message = `${folder} cannot hold the dashboards (${cause.code}). Choose another folder with --state.`;
    throw new OrielError("invalid_option", message, { cause });
  });
  return join(folder, "serve.db");
}

/** Loads the data, and makes sure that each dataset has a dashboard. */
export async function openCanvas(flags: ServeFlags, options: Omit<CanvasServerOptions, "datasets">) {
  const datasets = await datasetsOf(flags);
  const { folder, postgres } = servedState(flags);
  const database = postgres ?? (await fileIn(folder));
  const canvas = await createCanvasServer({ ...options, title: TITLE, datasets, database });
  try {
    const firstId = await canvas.giveStarterDashboards(OWNER, Object.keys(datasets));
    return { canvas, datasets, firstId };
  } catch (error) {
    await canvas.close();
    throw error;
  }
}
