import { equal, ok } from "node:assert/strict";
import { join } from "node:path";
import { Consumer, watchProjection } from "@oriel/app-kit/live-state";
import { LiveTools, unixSocketTransport } from "@oriel/app-kit/live-state/server";
import type { Row, Sample, Scope } from "../row.ts";
import { spawn } from "../services/spawn.ts";

const PATCHES = 100;
const BUDGET = 8000;

/** This process's processor time for a patch: the socket, the checks, the mirror, the tools and the projection. */
async function patchCost(scope: Scope, nodes: number): Promise<Sample> {
  const path = await spawn(scope, "live-board", { path: join(scope.directory, `board-${nodes}.sock`), nodes });
  const consumer = new Consumer({ transport: unixSocketTransport(path) });
  scope.defer(() => consumer.close());
  await consumer.ready();
  let notices = 0;
  const tools = new LiveTools(consumer.mirror, { onChange: () => notices++ });
  const sent: string[] = [];
  const watch = watchProjection(consumer.mirror, (text) => sent.push(text), { maxChars: BUDGET });
  scope.defer(watch.stop);

  return async () => {
    const before = process.cpuUsage();
    const { data: patches } = await consumer.invoke({ path: "/", action: "stream", params: { count: PATCHES } });
    watch.flush();
    const { user, system } = process.cpuUsage(before);
    ok(sent.at(-1)?.includes(`patches=${patches}\n`), "The projection lacks the last patch.");
    ok(
      sent.splice(0).every((text) => text.length <= BUDGET),
      "A projection is over its budget.",
    );
    equal(notices, 0, "The tool list was announced as changed.");
    equal(tools.list().length, 2);
    equal(consumer.mirror.size, nodes);
    return (user + system) / 1000 / PATCHES;
  };
}

export const livePatch: Row = {
  id: "live-patch",
  title: "A live-state patch with its share of the projection, 10,000 nodes, 100 patches a second",
  unit: "ms",
  against: "100 nodes",
  goal: { ratio: 0.5 },
  samples: 5,
  warmUps: 2,
  async setUp(scope) {
    return { subject: await patchCost(scope, 10_000), baseline: await patchCost(scope, 100) };
  },
};
