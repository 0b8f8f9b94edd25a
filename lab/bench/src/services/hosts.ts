import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Scope } from "../row.ts";
import type { OrielHostOptions } from "./oriel.ts";
import { spawn } from "./spawn.ts";

export type Side = "oriel" | "stock";

export interface Host {
  side: Side;
  url: string;
  /** Who Oriel takes the client for. Stock has no users. */
  user?: string;
}

export interface HostsOptions {
  /** The server ids: those of the published apps in `partners.ts`, or any other for an echo partner. */
  partners: string[];
  delayMs: number;
  /** Names Oriel's database, so that a later row can open it again. */
  database?: string;
  /** Gives the directory of a side's built page. */
  page?: (side: Side) => Promise<string>;
}

/** Starts Oriel on the database of that name, or on a new one. */
export async function startOriel(
  scope: Scope,
  options: Omit<OrielHostOptions, "database">,
  name: string = randomUUID(),
): Promise<Host> {
  const database = join(scope.directory, `${name}.db`);
  return { side: "oriel", url: await spawn(scope, "oriel", { ...options, database }) };
}

/** Starts the partners and both runtimes, and sets up the same work against each runtime. */
export async function onBothHosts<Work>(
  scope: Scope,
  options: HostsOptions,
  prepare: (host: Host) => Work | Promise<Work>,
): Promise<{ subject: Work; baseline: Work; partnersUrl: string }> {
  const [orielPage, stockPage] = await Promise.all([options.page?.("oriel"), options.page?.("stock")]);
  const partnersUrl = await spawn(scope, "partners", { delayMs: options.delayMs });
  const partners = Object.fromEntries(options.partners.map((id) => [id, `${partnersUrl}/${id}`]));
  const [oriel, stock] = await Promise.all([
    // Stock has no search, and the model must get the same tools on both sides.
    startOriel(scope, { partners, page: orielPage, searchAbove: 128 }, options.database),
    spawn(scope, "stock", { partners, page: stockPage }),
  ]);
  const [subject, baseline] = await Promise.all([prepare(oriel), prepare({ side: "stock", url: stock })]);
  return { subject, baseline, partnersUrl };
}
