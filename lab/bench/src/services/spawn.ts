import { fork } from "node:child_process";
import { once } from "node:events";
import type { Scope } from "../row.ts";

interface Services {
  partners: typeof import("./partners.ts");
  canvas: typeof import("./canvas.ts");
  "echo-app": typeof import("./echo-app.ts");
  "live-board": typeof import("./live-board.ts");
  oriel: typeof import("./oriel.ts");
  shell: typeof import("./shell.ts");
  stock: typeof import("./stock.ts");
}

const env = { ...process.env, NODE_ENV: "production", COPILOTKIT_TELEMETRY_DISABLED: "true", DO_NOT_TRACK: "1" };

type OptionsOf<Name extends keyof Services> = Parameters<Services[Name]["start"]>[0];

export interface Spawned {
  url: string;
  /** What the process holds after a full garbage collection. */
  memory(): Promise<NodeJS.MemoryUsage>;
}

/** Starts a service in a process of its own for the length of a row, and returns its address. */
export async function spawn<Name extends keyof Services>(scope: Scope, name: Name, options: OptionsOf<Name>) {
  return (await spawnProcess(scope, name, options)).url;
}

export async function spawnProcess<Name extends keyof Services>(
  scope: Scope,
  name: Name,
  options: OptionsOf<Name>,
): Promise<Spawned> {
  // Whatever a service prints goes to stderr, because stdout holds the report.
  const child = fork(new URL("./child.js", import.meta.url), [name, JSON.stringify(options)], {
    env,
    stdio: ["ignore", 2, 2, "ipc"],
  });
  const exited = once(child, "exit");
  scope.defer(() => {
    if (child.connected) child.disconnect();
    return exited;
  });
  const [url] = await Promise.race([once(child, "message"), exited]);
  if (typeof url !== "string") throw new Error(`The ${name} process ended before it was ready.`);
  return {
    url,
    async memory() {
      child.send("memory");
      const [usage] = await Promise.race([once(child, "message"), exited]);
      if (!usage?.rss) throw new Error(`The ${name} process has ended.`);
      return usage;
    },
  };
}
