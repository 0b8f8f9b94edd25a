import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { type Logger, OrielError } from "@oriel/app-kit";
import { messageOf } from "@oriel/app-kit/internal";
import { quoted } from "@oriel/app-kit/internal/untrusted";
import { parse } from "yaml";
import { type AppManifest, type CatalogueEntry, readServerJson } from "./server-json.ts";

/** An entry, a list of them, or the path of a JSON or YAML file that holds either, or of a folder of such files. */
export type CatalogueSource = CatalogueEntry | { servers: CatalogueEntry[] } | string;

export interface CatalogueItem extends AppManifest {
  source: "built-in" | "product" | "catalogue";
}

/** By id, in the order in which they claim routes. */
export type AppCatalogue = Map<string, CatalogueItem>;

function entriesIn(document: unknown): unknown[] {
  const { servers } = Object(document);
  // The registry's own listing wraps each entry.
  return Array.isArray(servers) ? servers.map((item) => item?.server ?? item) : [document];
}

async function filesAt(path: string): Promise<string[]> {
  try {
    if (!(await stat(path)).isDirectory()) return [path];
    const names = (await readdir(path)).filter((name) => /\.(json|ya?ml)$/i.test(name));
    return names.sort().map((name) => join(path, name));
  } catch (cause) {
    throw new OrielError("invalid_option", `The catalogue ${path} cannot be read. ${messageOf(cause)}`, { cause });
  }
}

async function entriesOf(source: CatalogueSource, logger: Logger): Promise<unknown[]> {
  if (typeof source !== "string") return entriesIn(source);
  const files = (await filesAt(source)).map(async (file) => {
    try {
      const text = (await readFile(file, "utf8")).replace(/^\uFEFF/, "");
      // YAML reads JSON too, and without `prettyErrors` it quotes no line, which could hold a key.
      return entriesIn(parse(text, { prettyErrors: false, logLevel: "error" }));
    } catch (error) {
      logger.warn(`The catalogue file ${file} is left out: ${messageOf(error)}`);
      return [];
    }
  });
  return (await Promise.all(files)).flat();
}

interface CatalogueOptions {
  builtIn: CatalogueEntry[];
  sources: CatalogueSource[];
  hasModel: boolean;
  logger: Logger;
}

/** Reads the built-in apps and the operator's. One of the operator's takes the place of a built-in one with its id. */
export async function loadCatalogue({ builtIn, sources, hasModel, logger }: CatalogueOptions): Promise<AppCatalogue> {
  const catalogue: AppCatalogue = new Map();
  const builtInIds = new Set(builtIn.map(({ oriel, name }) => oriel?.id ?? name.split("/").at(-1)));
  const isBuiltIn = (serverId: string) => builtInIds.has(serverId);
  const given = (await Promise.all(sources.map((source) => entriesOf(source, logger)))).flat();

  for (const entries of [builtIn, given]) {
    const names = new Map<string, string>();
    for (const [at, entry] of entries.entries()) {
      const name = typeof Object(entry).name === "string" ? quoted(Object(entry).name, 200) : `number ${at + 1}`;
      const refuse = (field: string, problem: string) =>
        logger.warn(`The catalogue's server ${name} is left out. ${field || "The entry"}: ${problem}.`);
      const drop = (field: string, problem: string) =>
        logger.warn(`The catalogue's server ${name} has a field that is not used. ${field}: ${problem}.`);
      const read = readServerJson(entry, { refuse, drop, isBuiltIn });
      if (!read) continue;
      const { isPreinstalled, ...manifest } = read;
      const { serverId } = manifest.listing;
      if (names.has(serverId)) {
        refuse("oriel.id", `${names.get(serverId)} already has the id "${serverId}"`);
        continue;
      }
      if (manifest.config.sampling && !hasModel) drop("oriel.sampling", "needs `model`");
      names.set(serverId, name);
      const source = isBuiltIn(serverId) ? "built-in" : isPreinstalled ? "product" : "catalogue";
      catalogue.set(serverId, { ...manifest, source });
    }
  }
  return catalogue;
}
