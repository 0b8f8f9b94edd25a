import { clipped } from "@oriel/app-kit/internal/untrusted";
import { z } from "zod";
import type { AppPlacement } from "../../wire/index.ts";

export const DEFAULT_PRIORITY = 100;
const MAX_PLACEMENTS = 64;
const MAX_LABEL = 128;

export interface Placement extends AppPlacement {
  priority: number;
}

/** Reports one field that cannot be used. */
export type Drop = (field: string, problem: string) => void;

/** A route, decoded and with single inner slashes. Nothing for one that would not survive in an address. */
export function cleanRoute(route: string): string | undefined {
  try {
    const segments = decodeURIComponent(route).split("/").filter(Boolean);
    const isPlain = (segment: string) => !/^\.\.?$|[%?#\\\p{Cc}\p{Cs}]/u.test(segment);
    return segments.length > 0 && segments.every(isPlain) ? segments.join("/") : undefined;
  } catch {
    return undefined;
  }
}

const label = z
  .string()
  .transform((text) => clipped(text.trim(), MAX_LABEL))
  .nullish();

const placementSchema = z.object({
  slot: z
    .string()
    .regex(/^(main|settings|sidebar(\..+)?)$/, "must be main, settings, sidebar, sidebar.bottom or sidebar.<group>"),
  resourceUri: z
    .string()
    .max(2048)
    .regex(/^ui:\/\/[^\s\\]+$/, "must be a ui:// address")
    .refine((uri) => !/(\/|%2f)(\.|%2e){2}(\/|%2f|$)/i.test(uri), "must not climb with `..`"),
  priority: z.number().nullish(),
  label,
  icon: label,
  route: z.string().max(256).nullish(),
});

const kebab = (name: string) =>
  name
    .replace(/([a-z])([A-Z\d])/g, "$1-$2")
    .replace(/([A-Z\d])([A-Z][a-z])/g, "$1-$2")
    .toLowerCase();

export const byPriority = (a: Placement, b: Placement) => a.priority - b.priority || compareText(a.label, b.label);

export const compareText = new Intl.Collator("en").compare;

interface Owner {
  serverId: string;
  title: string;
  isBuiltIn: boolean;
}

function slotOf(slot: string, route: string, isBuiltIn: boolean): Placement["slot"] {
  if (slot === "sidebar.bottom") return route.toLowerCase() === "settings" ? "page" : "drawer";
  return slot === "main" || (slot === "sidebar" && !isBuiltIn) ? "page" : "sidebar";
}

function readPlacement(given: unknown, owner: Owner, drop: Drop): Placement | undefined {
  const { data, error } = placementSchema.safeParse(given);
  if (!data) return void drop(error.issues[0]?.path.join(".") ?? "", error.issues[0]?.message ?? "");
  const common = { priority: data.priority ?? DEFAULT_PRIORITY, target: { resourceUri: data.resourceUri } };
  if (data.slot === "settings") return { ...common, slot: "settings", label: owner.title };
  if (data.slot === "main" && !data.route) return void drop("route", "a `main` placement needs one");
  const route = cleanRoute(data.route ?? owner.serverId);
  if (!route) return void drop("route", "must be a path with no `..`, `?`, `#` or stray `%`");
  return {
    ...common,
    slot: slotOf(data.slot, route, owner.isBuiltIn),
    label: data.label || (data.route ? route : owner.title),
    route,
    icon: data.icon ? kebab(data.icon) : undefined,
  };
}

/** An app's placements in order, less each bad one. */
export function readPlacements(given: unknown, owner: Owner, drop: Drop): Placement[] {
  if (given === undefined || given === null) return [];
  if (!Array.isArray(given)) {
    drop("placements", "must be a list");
    return [];
  }
  if (given.length > MAX_PLACEMENTS) drop(`placements[${MAX_PLACEMENTS}]`, `an app has at most ${MAX_PLACEMENTS}`);
  const read = given.slice(0, MAX_PLACEMENTS).flatMap((item, at) => {
    const name = `placements[${at}]`;
    const placement = readPlacement(item, owner, (field, problem) => drop(field ? `${name}.${field}` : name, problem));
    return placement ? [{ name, placement }] : [];
  });
  read.sort((a, b) => byPriority(a.placement, b.placement));
  const [, ...surplus] = read.filter(({ placement }) => placement.slot === "settings");
  for (const { name } of surplus) drop(`${name}.slot`, "an app has one settings section");
  return read.filter((item) => !surplus.includes(item)).map(({ placement }) => placement);
}
