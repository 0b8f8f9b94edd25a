// `npm run test:packages -- [vitest's arguments]`
import { spawnSync } from "node:child_process";
import { prepare } from "./prepare.js";
import { ROOT } from "./run.js";

prepare();
const vitest = ["node_modules/vitest/vitest.mjs", "run", "--config", "packages.config.ts", ...process.argv.slice(2)];
process.exit(spawnSync(process.execPath, vitest, { cwd: ROOT, stdio: "inherit" }).status ?? 1);
