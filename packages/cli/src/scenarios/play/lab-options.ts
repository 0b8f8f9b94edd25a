import { dirname, resolve } from "node:path";
import { datasetsAt } from "@oriel/canvas/data";
import type { LabOptions } from "@oriel/lab";
import type { ServerConfig } from "@oriel/runtime";
import { type Scenario, usesCanvas } from "../format/schema.ts";

/** What a file's settings mean for its lab. Paths are from the file's own folder. */

export function serversOf({ file, servers }: Scenario): Record<string, ServerConfig> {
  const cwd = resolve(dirname(file));
  return Object.fromEntries(
    Object.entries(servers).map(([id, one]) => [id, { ...one, ...(one.command && { cwd }) } as ServerConfig]),
  );
}

export async function canvasOptionsOf(scenario: Scenario, isLive: boolean): Promise<Partial<LabOptions>> {
  const { file, data, canvas, dashboard, model } = scenario;
  if (canvas) return { canvasAt: { ...canvas, url: canvas.url.replace(/\/*$/, "/mcp") }, fewFlights: true };
  if (data) {
    const placeOf = (source: string) => (source.includes("://") ? source : resolve(dirname(file), source));
    const sources = new Map(data.map(({ file: source, ...reading }) => [placeOf(source), reading]));
    const datasets = await datasetsAt([...sources.keys()], (place) => sources.get(place) ?? {});
    return { datasets, withoutFlights: true };
  }
  const queries = model.some(({ calls = [] }) => calls.some(({ tool }) => tool.startsWith("canvas_")));
  return { fewFlights: !isLive && !queries && !dashboard && !usesCanvas(scenario) };
}
