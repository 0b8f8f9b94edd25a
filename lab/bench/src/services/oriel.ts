import { createOriel } from "@oriel/runtime";
import { scriptedModel } from "@oriel/runtime/testing";
import express from "express";
import { BASE_PATH, type HostOptions } from "./host-options.ts";
import { listen, type Service } from "./listen.ts";
import { script } from "./script.ts";

export interface OrielHostOptions extends HostOptions {
  database: string;
  searchAbove?: number;
  /** How `servers` is given. With `new-each-thread`, every thread meets the partner `silent` under a new id. */
  servers?: "fixed" | "function" | "new-each-thread";
}

/** Oriel as the README embeds it: threads in a SQLite file, and every request identified and checked. */
export async function start({
  partners,
  page,
  database,
  searchAbove,
  servers = "fixed",
}: OrielHostOptions): Promise<Service> {
  const idIn = (threadId: string, id: string) =>
    servers === "new-each-thread" && id === "silent" ? `${id}-${threadId.slice(0, 8)}` : id;
  // Stock asks nobody either. The policy is still consulted for each call.
  const serversOf = ({ threadId } = { threadId: "" }) =>
    Object.fromEntries(Object.entries(partners).map(([id, url]) => [idIn(threadId, id), { url, trust: true }]));
  const oriel = await createOriel({
    model: scriptedModel(script),
    identify: ({ headers }) => ({ id: headers.get("x-user") ?? "bench", name: "Benchmark" }),
    servers: servers === "fixed" ? serversOf() : serversOf,
    searchAbove,
    basePath: BASE_PATH,
    database,
  });
  const app = express().use(oriel.express());
  if (page) app.use(express.static(page));
  return listen(app, () => oriel.close());
}
