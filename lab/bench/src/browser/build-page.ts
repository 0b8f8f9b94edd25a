import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import type { Side } from "../services/hosts.ts";

export type PageName = "bare" | "canvas" | "hooks-alone" | "oriel-provider" | "shell" | Side | `${Side}-popup`;

// Leads to the sources both from here and from the compiled copy of this file.
const SOURCES = fileURLToPath(new URL("../../src/browser/pages", import.meta.url));
const VITE = join(createRequire(import.meta.url).resolve("vite/package.json"), "../bin/vite.js");

/** Makes a default Vite production build of a page, once for each `directory`, and returns where it is. */
export async function buildPage(name: PageName, directory: string): Promise<string> {
  const built = join(directory, `${name}-page`);
  if (existsSync(built)) return built;
  await mkdir(directory, { recursive: true });
  const draft = await mkdtemp(`${built}-`);
  // Vite refuses a second build of a project, from any process. These cannot clash, since each has its own folder.
  await promisify(execFile)(process.execPath, [VITE, "build", SOURCES, "--outDir", draft, "--bypass-lock"], {
    env: { ...process.env, NODE_ENV: "production", VITE_PAGE: name },
  });
  await rename(draft, built).catch((error) => {
    // A parallel test worker may have finished the same build first.
    if (!existsSync(built)) throw error;
  });
  return built;
}
