import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { Thread } from "../clients/thread.ts";
import { ORIEL } from "../oriel-command.ts";
import type { Row, Sample, Scope } from "../row.ts";
import { type Host, startOriel } from "../services/hosts.ts";
import { spawn as spawnService } from "../services/spawn.ts";

const BARE_SERVER = `const server = require("node:http").createServer((_, response) => response.end("<title>"));
server.listen(0, "127.0.0.1", () => console.log("It is at http://127.0.0.1:" + server.address().port));`;

/** Times `work`, and then ends what it started, so that no process is left to disturb the next sample. */
function fromStart({ directory }: Scope, work: (scope: Scope) => Promise<unknown>): Sample {
  return async () => {
    const cleanUps: Array<() => unknown> = [];
    const started = performance.now();
    try {
      await work({ directory, defer: (cleanUp) => cleanUps.push(cleanUp) });
      return performance.now() - started;
    } finally {
      for (const cleanUp of cleanUps) await cleanUp();
    }
  };
}

/** Runs Node until it prints its address, and reads the page there. */
async function firstPage(scope: Scope, args: string[]): Promise<void> {
  const child = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "ignore"] });
  const exited = once(child, "exit");
  scope.defer(() => child.kill() && exited);
  for await (const line of createInterface(child.stdout)) {
    const url = / is at (\S+)/.exec(line)?.[1];
    if (url) return assert.match(await (await fetch(url)).text(), /<title>/);
  }
  throw new Error("The server ended before it was ready.");
}

async function prints(args: string[], expected: RegExp): Promise<void> {
  assert.match((await promisify(execFile)(process.execPath, args)).stdout, expected);
}

const firstReply = (host: Host) => new Thread(host).chat(0);

export const startUpRows: Row[] = [
  {
    id: "start-runtime",
    title: "From starting the runtime's process to its first reply",
    unit: "ms",
    samples: 3,
    warmUps: 1,
    setUp: async (scope) => ({
      subject: fromStart(scope, async (own) => firstReply(await startOriel(own, { partners: {} }, "start-up"))),
      baseline: fromStart(scope, async (own) =>
        firstReply({ side: "stock", url: await spawnService(own, "stock", { partners: {} }) }),
      ),
    }),
  },
  {
    id: "start-command",
    title: "`oriel --help` in a built checkout",
    against: "Node printing a line",
    unit: "ms",
    samples: 10,
    warmUps: 1,
    setUp: async (scope) => ({
      subject: fromStart(scope, () => prints([ORIEL, "--help"], /Usage: oriel/)),
      baseline: fromStart(scope, () => prints(["--print", "'A line'"], /A line/)),
    }),
  },
  {
    id: "start-lab",
    title: "From starting the lab on a built checkout to its page, with 3 million flights loaded",
    against: "a bare Node server",
    unit: "ms",
    samples: 3,
    warmUps: 1,
    async setUp(scope) {
      const lab = [ORIEL, "lab", "--port", "0", "--model", "scripted", "--state", join(scope.directory, "lab")];
      return {
        subject: fromStart(scope, (own) => firstPage(own, lab)),
        baseline: fromStart(scope, (own) => firstPage(own, ["--eval", BARE_SERVER])),
      };
    },
  },
];
