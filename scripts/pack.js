// `npm run pack -- [FOLDER]` writes the public packages' tarballs to FOLDER, or to packed/.
import { execSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { prepare } from "./prepare.js";
import { ROOT } from "./run.js";
import { PUBLIC_PACKAGES, stage } from "./stage.js";

const [given, ...more] = process.argv.slice(2);
if (given?.startsWith("-") || more.length > 0) {
  console.error("Usage: npm run pack -- [FOLDER]");
  process.exit(given === "--help" ? 0 : 1);
}
// npm runs a script in the repository's root, and a path is meant from where the person typed it.
const destination = given ? resolve(process.env.INIT_CWD ?? ".", given) : join(ROOT, "packed");

prepare();
const staged = mkdtempSync(join(tmpdir(), "oriel-pack-"));
try {
  stage(PUBLIC_PACKAGES, staged);
  const command = `npm pack --json ${PUBLIC_PACKAGES.map((name) => `./${name}`).join(" ")}`;
  for (const { filename } of JSON.parse(execSync(command, { cwd: staged, encoding: "utf8" }))) {
    cpSync(join(staged, filename), join(destination, filename));
    console.log(join(destination, filename));
  }
} finally {
  rmSync(staged, { recursive: true });
}
