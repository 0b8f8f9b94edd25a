import { join } from "node:path";
import { requireSupportedNode } from "./node-version.js";
import { ROOT, run } from "./run.js";
import { whenChanged } from "./stamp.js";

/** @param {string} path */
const at = (path) => join(ROOT, path);

/**
 * Installs if the lock file changed, and builds if a source did. Import the packages only after it has returned.
 * It leaves stdout to the command that follows, which may print JSON.
 * @param {{ rebuild?: boolean }} [options]
 */
export function prepare({ rebuild } = {}) {
  requireSupportedNode();
  whenChanged({ stamp: at("node_modules/.oriel-installed"), sources: [at("package-lock.json")] }, () => {
    console.error("Installing dependencies…");
    run("npm install --no-save --include=dev --loglevel=error", { env: { SCARF_ANALYTICS: "false" }, toStderr: true });
  });
  build({ rebuild });
}

/**
 * Builds every package and the lab, if a source changed.
 * @param {{ rebuild?: boolean }} [options]
 */
export function build({ rebuild } = {}) {
  const sources = ["package-lock.json", "tsconfig.base.json", "packages", "lab"].map(at);
  whenChanged({ stamp: at("lab/dist/.oriel-built"), sources, force: rebuild }, () => {
    console.error("Building…");
    run("npx tsc -b packages/cli", { toStderr: true });
    run("npm run build --workspaces --if-present --silent", { toStderr: true });
  });
}
