import { execSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./run.js";

export const PUBLIC_PACKAGES = ["app-kit", "runtime", "react", "canvas"];

/** What the `oriel` command loads. npm reads only the root's package.json, which therefore repeats their dependencies. */
export const COMMAND_PACKAGES = ["app-kit", "runtime", "canvas", "lab", "cli"];

/** @param {string} name Without the scope. */
export const folderOf = (name) => join(ROOT, name === "lab" ? "lab" : `packages/${name}`);

/** @param {string} folder */
export const manifestOf = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

/**
 * A package.json as users get it: without what only the checkout can use, and with Oriel's other packages as optional
 * peers. npm would fetch a dependency or a required peer from a registry, where the scope may be somebody else's.
 * @param {string} folder
 */
function shippedManifest(folder) {
  const { scripts: _scripts, devDependencies: _dev, ...manifest } = manifestOf(folder);
  for (const name of Object.keys(manifest.dependencies).filter((name) => name.startsWith("@oriel/"))) {
    manifest.peerDependencies = { ...manifest.peerDependencies, [name]: manifest.dependencies[name] };
    manifest.peerDependenciesMeta = { ...manifest.peerDependenciesMeta, [name]: { optional: true } };
    delete manifest.dependencies[name];
  }
  return `${JSON.stringify(manifest, (key, value) => (key === "oriel-source" ? undefined : value), 2)}\n`;
}

/**
 * tsc never deletes what it made from a source that has since gone.
 * @param {string} folder @param {string} path
 */
function isStale(folder, path) {
  const module = /^dist\/(.*?)\.(js|d\.ts)$/.exec(path)?.[1];
  const has = (/** @type {string} */ file) => existsSync(join(folder, file));
  return Boolean(module) && has(`dist/${module}.d.ts`) && !has(`src/${module}.ts`) && !has(`src/${module}.tsx`);
}

/**
 * Copies built packages, as they ship, each to a folder of its own name.
 * @param {string[]} names Without the scope.
 * @param {string} destination
 */
export function stage(names, destination) {
  for (const name of names) {
    const [from, to] = [folderOf(name), join(destination, name)];
    const [{ files }] = JSON.parse(execSync("npm pack --dry-run --json", { cwd: from, encoding: "utf8" }));
    for (const { path } of files) if (!isStale(from, path)) cpSync(join(from, path), join(to, path));
    cpSync(join(ROOT, "LICENSE"), join(to, "LICENSE"));
    writeFileSync(join(to, "package.json"), shippedManifest(from));
  }
}
