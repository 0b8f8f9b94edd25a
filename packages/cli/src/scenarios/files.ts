import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, parse, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { OrielError } from "@oriel/app-kit";
import { parseScenario } from "./format/parse.ts";
import type { Scenario } from "./format/schema.ts";

const YAML = /\.ya?ml$/;
const USUAL_FOLDER = "scenarios";

/** The scenarios in a folder, by name. */
function scenariosIn(folder: string): Map<string, string> {
  const files = existsSync(folder) ? readdirSync(folder).filter((file) => YAML.test(file)) : [];
  return new Map(files.sort().map((file) => [parse(file).name, join(folder, file)]));
}

/** An install has them inside this package, and a checkout at its root. */
export function bundledScenarios(): Map<string, string> {
  const folders = ["../../scenarios", "../../../../scenarios"].map((path) => new URL(path, import.meta.url));
  return scenariosIn(fileURLToPath(folders.find(existsSync) ?? ""));
}

/** The files that paths, folders and names stand for. A name is the person's own scenario before it is Oriel's. */
export function findScenarios(names: string[]): string[] {
  const known = new Map([...bundledScenarios(), ...scenariosIn("."), ...scenariosIn(USUAL_FOLDER)]);
  const found = (names.length > 0 ? names : [USUAL_FOLDER]).flatMap((name) => {
    const stats = statSync(name, { throwIfNoEntry: false });
    if (stats?.isFile()) return [name];
    const files = [...(stats ? scenariosIn(name).values() : [])];
    const named = known.get(name);
    if (files.length > 0) return files;
    if (named) return [named];
    const lack = names.length > 0 ? `There is no scenario "${name}".` : `There are no scenarios in ${name}/.`;
    const choices = [...new Set([...scenariosIn(USUAL_FOLDER).keys(), ...bundledScenarios().keys()])].join(", ");
    const advice = `Write one with "oriel new FILE", or name a YAML file, a folder or one of: ${choices}.`;
    throw new OrielError("unknown_scenario", `${lack} ${advice}`);
  });
  return [...new Set(found.map((file) => relative(".", file)))];
}

/** Reports the mistakes of all the files at once. */
export function readScenarios(files: string[]): Scenario[] {
  const mistakes: string[] = [];
  const scenarios = files.flatMap((file) => {
    try {
      return [parseScenario(readFileSync(file, "utf8"), file)];
    } catch (error) {
      mistakes.push((error as Error).message);
      return [];
    }
  });
  if (mistakes.length > 0) throw new OrielError("invalid_scenario", mistakes.join("\n"));
  return scenarios;
}
