import assert from "node:assert/strict";
import { connect, type Message } from "../clients/run.ts";
import { Thread } from "../clients/thread.ts";
import type { Row } from "../row.ts";
import { DATABASES } from "../services/databases.ts";
import type { Host } from "../services/hosts.ts";
import { MEETING_TOKENS, meetingReply } from "../services/script.ts";
import { spawn } from "../services/spawn.ts";

const TURNS = 500;
/** The start and end of the run, and of its message. */
const OTHER_EVENTS = 4;

const essentials = ({ id, role, content }: Message) => ({ id, role, content });

async function streamAtOnce(host: Host): Promise<number> {
  const threads = Array.from({ length: TURNS }, (_, index) => new Thread({ ...host, user: `user-${index}` }));
  const started = performance.now();
  const runs = await Promise.all(
    threads.map((thread, index) => thread.send(`meet ${TURNS} t${index}`, meetingReply(`t${index}`))),
  );
  const elapsed = performance.now() - started;
  if (host.side === "stock") return elapsed;

  const lastToBegin = Math.max(...runs.map((run) => run.startedAt + run.firstTokenMs));
  const firstToEnd = Math.min(...runs.map((run) => run.startedAt + run.finishedMs));
  assert(lastToBegin < firstToEnd, "A turn ended before another had its first token.");
  for (const { events } of runs) assert.equal(events, MEETING_TOKENS + OTHER_EVENTS);
  for (const { host, id, messages } of threads) assert.deepEqual((await connect(host, id)).map(essentials), messages);
  return elapsed;
}

export const manyStreamsRows = DATABASES.map(
  ({ id, name, skip, create }): Row => ({
    id: `load-streams-${id}`,
    title: `${TURNS} turns streaming at once, none losing an event, ${name}`,
    unit: "ms",
    skip,
    samples: 1,
    warmUps: 0,
    async setUp(scope) {
      const oriel = await spawn(scope, "oriel", { partners: {}, database: await create(scope) });
      const stock = await spawn(scope, "stock", { partners: {} });
      return {
        subject: () => streamAtOnce({ side: "oriel", url: oriel }),
        baseline: () => streamAtOnce({ side: "stock", url: stock }),
      };
    },
  }),
);
