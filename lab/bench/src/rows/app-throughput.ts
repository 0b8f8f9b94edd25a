import { type AppCall, connectDirectly, openApp } from "../clients/app.ts";
import type { Row, Sample } from "../row.ts";
import { onBothHosts } from "../services/hosts.ts";

const APPS = 16;
const CALLS_PER_APP = 15;

/** Each app has its own thread, because stock CopilotKit refuses calls that overlap in one. */
async function callsPerSecond(open: () => Promise<AppCall>): Promise<Sample> {
  const apps = await Promise.all(Array.from({ length: APPS }, open));
  const keepCalling = async (call: AppCall) => {
    for (let made = 0; made < CALLS_PER_APP; made++) await call();
  };
  return async () => {
    const started = performance.now();
    await Promise.all(apps.map(keepCalling));
    return (APPS * CALLS_PER_APP * 1000) / (performance.now() - started);
  };
}

export const appThroughput: Row = {
  id: "app-throughput",
  title: `Apps' tool calls, ${APPS} at once, partner on loopback`,
  unit: "calls/s",
  goal: { ratio: 2.5 },
  samples: 10,
  warmUps: 10,
  async setUp(scope) {
    const hosts = await onBothHosts(scope, { partners: ["p0"], delayMs: 0 }, (host) =>
      callsPerSecond(() => openApp(host, "p0")),
    );
    return { ...hosts, floor: await callsPerSecond(() => connectDirectly(scope, `${hosts.partnersUrl}/p0`)) };
  },
};
