#!/usr/bin/env node
import { existsSync } from "node:fs";
import { requireSupportedNode } from "./node-version.js";

/** A checkout builds itself when it must. An installed copy has no build scripts, only what pack-command.js made. */
async function loadCommand() {
  if (existsSync(new URL("prepare.js", import.meta.url))) {
    (await import("./prepare.js")).prepare();
    return import("@oriel/cli");
  }
  requireSupportedNode();
  const built = new URL("../dist/node_modules/@oriel/cli/dist/index.js", import.meta.url);
  if (existsSync(built)) return import(built.href);
  console.error("This copy of oriel was not built. Install it again with npm, and let its prepare script run.");
  process.exit(2);
}

const { main } = await loadCommand();
await main(process.argv);
