// The root's `prepare` script, which builds the `oriel` command for `npm install <git URL>`.
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "./prepare.js";
import { ROOT } from "./run.js";
import { COMMAND_PACKAGES, stage } from "./stage.js";

// npm sets this when it packs the repository. It also runs `prepare` after a plain `npm install`, which needs no build.
if (process.env.npm_package_resolved) {
  build();
  rmSync(join(ROOT, "dist"), { recursive: true, force: true });
  // Node finds the packages here, and npm does not look, so it neither prunes them nor asks a registry for them.
  const scope = join(ROOT, "dist/node_modules/@oriel");
  stage(COMMAND_PACKAGES, scope);
  cpSync(join(ROOT, "scenarios"), join(scope, "cli/scenarios"), { recursive: true });
}
