import { setTimeout as sleep } from "node:timers/promises";
import type { Row, Scope } from "../row.ts";
import { summarise } from "../summarise.ts";
import { type Choice, dayOf2001, filterSides, IN_DUCKDB, type Size } from "./canvas-filter.ts";

/** Ten times the rows may cost a step this many times as much. */
const NEARLY_FLAT = 2;
const LOOK_MS = 50;

const BRUSHES: Array<[id: string, title: string, Choice]> = [
  [
    "delay",
    "across delays",
    {
      brush: "histogram",
      variable: { type: "numberRange", column: "delay" },
      filterOf(sample) {
        const [gte, lt] = [-20 + 10 * (sample % 5), 40 + 10 * Math.floor(sample / 5)];
        return [{ gte, lt }, `delay >= ${gte} AND delay < ${lt}`];
      },
    },
  ],
  [
    "days",
    "across days",
    {
      brush: "line",
      variable: { type: "dateRange", column: "date" },
      filterOf(sample) {
        const [gte, lt] = [dayOf2001(10), dayOf2001(45 + sample)];
        return [{ gte, lt }, `date >= '${gte}' AND date < '${lt}'`];
      },
    },
  ],
];

/** How long this process stays busy. The canvas does not say when its subtotals are ready. */
async function busyFor(): Promise<number> {
  const start = performance.now();
  for (;;) {
    const [before, ms] = [process.cpuUsage(), performance.now() - start];
    await sleep(LOOK_MS);
    if (process.cpuUsage(before).user < (LOOK_MS * 1000) / 25) return ms;
  }
}

const smallSteps = new Map<Choice, number>();

async function setUp(size: Size, choice: Choice, scope: Scope) {
  const { subject, baseline } = await filterSides(choice, await IN_DUCKDB[size](scope));
  await busyFor();
  const first = `first step ${Math.round(await subject())} ms, subtotals ${Math.round(await busyFor())} ms later`;
  const steps: number[] = [];
  return {
    baseline,
    async subject() {
      const ms = await subject();
      steps.push(ms);
      return ms;
    },
    condition() {
      const { median } = summarise(steps, "ms");
      if (size === 3) smallSteps.set(choice, median);
      const small = size === 30 && smallSteps.get(choice);
      if (!small) return { text: first, isMet: true };
      const growth = median / small;
      return { text: `${growth.toFixed(1)} times a step at 3 million; ${first}`, isMet: growth <= NEARLY_FLAT };
    },
  };
}

export const canvasBrushRows = (size: Size): Row[] =>
  BRUSHES.map(([id, across, choice]) => ({
    id: size === 3 ? `canvas-brush-${id}` : `canvas-30m-brush-${id}`,
    title: `Each further step of a brush ${across}, ${size} million rows`,
    unit: "ms",
    against: "five plain DuckDB queries",
    goal: { ratio: 5 },
    samples: size === 3 ? 20 : 5,
    warmUps: size === 3 ? 5 : 2,
    setUp: (scope) => setUp(size, choice, scope),
  }));
