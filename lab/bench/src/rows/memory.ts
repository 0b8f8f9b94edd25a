import assert from "node:assert/strict";
import { callsOf } from "../clients/app.ts";
import { get } from "../clients/post.ts";
import { connect } from "../clients/run.ts";
import { Thread } from "../clients/thread.ts";
import type { Row, Scope } from "../row.ts";
import { SQLITE } from "../services/databases.ts";
import type { Host } from "../services/hosts.ts";
import { words } from "../services/script.ts";
import { spawn, spawnProcess } from "../services/spawn.ts";
import { shared } from "../shared.ts";

const MIB = 2 ** 20;
const TURNS_IN_THREAD = 5;
const THREADS_OF_USER = 2;
const AT_ONCE = 8;

async function onePartner(scope: Scope) {
  return { p0: `${await spawn(scope, "partners", { delayMs: 0 })}/p0` };
}

/** Three text turns, one with a tool and one with an app, which loads and calls. Then the thread is listed and reopened. */
async function converse(host: Host): Promise<void> {
  const thread = new Thread(host);
  await thread.chat(1);
  await thread.chat(1);
  await thread.send("write 20", words(20));
  await thread.send(`call find_p0 ${thread.id}`, `The tool said: echo ${thread.id}`);
  const { view, reply } = await thread.showApp("p0");
  assert.equal((await get<{ tool: { name: string } }>(host, `/views/${view.id}`)).tool.name, "show_p0");
  await callsOf(thread, view)();
  const { threads } = await get<{ threads: Array<{ id: string }> }>(host, "/threads");
  assert(threads.some(({ id }) => id === thread.id));
  assert.equal((await connect(host, thread.id)).at(-1)?.content, reply.content);
}

const growth = shared(async (scope) => {
  const options = { partners: await onePartner(scope), database: await SQLITE.create(scope) };
  const { url, memory } = await spawnProcess(scope, "oriel", options);
  let threads = 0;
  async function after(turns: number) {
    const keepTalking = async () => {
      while (threads * TURNS_IN_THREAD < turns) {
        await converse({ side: "oriel", url, user: `user-${Math.floor(threads++ / THREADS_OF_USER)}` });
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, keepTalking));
    return memory();
  }
  return { early: await after(1000), late: await after(10_000) };
});

function growthRow(id: string, what: string, bytes: (usage: NodeJS.MemoryUsage) => number): Row {
  return {
    id: `load-memory-${id}`,
    title: `${what} after 10,000 turns`,
    against: "after 1,000",
    unit: "MiB",
    goal: { ratio: 0.91 },
    samples: 1,
    warmUps: 0,
    async setUp(scope) {
      const { early, late } = await growth(scope);
      return { subject: async () => bytes(late) / MIB, baseline: async () => bytes(early) / MIB };
    },
  };
}

const idle: Row = {
  id: "load-memory-idle",
  title: "Resident memory when idle, 1 partner",
  unit: "MiB",
  goal: { atMostMore: 60 },
  samples: 1,
  warmUps: 0,
  async setUp(scope) {
    const partners = await onePartner(scope);
    const oriel = await spawnProcess(scope, "oriel", { partners, database: await SQLITE.create(scope) });
    const stock = await spawnProcess(scope, "stock", { partners });
    const resident = async (side: Host["side"], { url, memory }: typeof oriel) => {
      // Whatever either side loads only for its first turn counts too.
      await new Thread({ side, url }).showApp("p0");
      return (await memory()).rss / MIB;
    };
    return { subject: () => resident("oriel", oriel), baseline: () => resident("stock", stock) };
  },
};

export const memoryRows = [
  idle,
  growthRow("resident", "Resident memory", ({ rss }) => rss),
  growthRow("heap", "Heap and buffers in use", ({ heapUsed, external }) => heapUsed + external),
];
