import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";

declare module "vitest" {
  interface ProvidedContext {
    /** The folder of the tarballs. */
    packed: string;
  }
}

export default function packOnce({ provide }: TestProject) {
  const folder = mkdtempSync(join(tmpdir(), "oriel-packed-"));
  execFileSync("npm", ["run", "pack", "--", folder]);
  provide("packed", folder);
  return () => rmSync(folder, { recursive: true });
}
