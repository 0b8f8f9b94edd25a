import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import type { Service } from "./listen.ts";

/** Freed pages go back to the system in the background. */
const SETTLE_MS = 250;

// The entry of a service's own process. It loads that service and nothing else, and ends with its parent.
process.once("disconnect", () => process.exit());

// Any message asks for the process's memory. A second collection frees what the first one's finalizers let go.
process.on("message", async () => {
  setFlagsFromString("--expose-gc");
  const collect: () => void = runInNewContext("gc");
  collect();
  await sleep(SETTLE_MS);
  collect();
  await sleep(SETTLE_MS);
  process.send?.(process.memoryUsage());
});

const [name, options = ""] = process.argv.slice(2);
const { start }: { start(options: unknown): Promise<Service> } = await import(`./${name}.js`);
process.send?.((await start(JSON.parse(options))).url);
