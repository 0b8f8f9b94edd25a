import type { Condition, Row, Sample } from "./row.ts";
import { type Summary, summarise } from "./summarise.ts";

export interface Result extends Pick<Row, "id" | "title" | "unit" | "against" | "goal"> {
  subject: Summary;
  baseline: Summary;
  floor?: Summary;
  /** How many times better Oriel's median is. Below 1, the baseline wins. */
  ratio: number;
  condition?: Condition;
  /** Covers the condition too. */
  goalMet?: boolean;
}

const WARM_UP_MS = 3000;

async function warmUp(sample: Sample, most: number): Promise<void> {
  const deadline = performance.now() + WARM_UP_MS;
  for (let taken = 0; taken < most && performance.now() < deadline; taken++) await sample();
}

async function takeTurns(row: Row, directory: string) {
  const cleanUps: Array<() => unknown> = [];
  try {
    const contenders = await row.setUp({ directory, defer: (cleanUp) => cleanUps.unshift(cleanUp) });
    const figures = { subject: [] as number[], baseline: [] as number[], floor: [] as number[] };
    const turns = (["subject", "baseline", "floor"] as const).flatMap((role) => {
      const sample = contenders[role];
      return sample ? [{ role, sample }] : [];
    });
    for (const { sample } of turns) await warmUp(sample, row.warmUps);
    // Strict turns give each contender the same share of whatever else the machine is doing.
    for (let round = 0; round < row.samples; round++) {
      for (const { role, sample } of turns) figures[role].push(await sample());
    }
    return { ...figures, condition: contenders.condition?.() };
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
}

function meets(goal: NonNullable<Row["goal"]>, ratio: number, subject: number, baseline: number): boolean {
  if ("ratio" in goal) return ratio >= goal.ratio;
  return subject <= ("atMost" in goal ? goal.atMost : baseline + goal.atMostMore);
}

/** Runs one row. A single wrong answer fails it, so that a fast failure never counts as a win. */
export async function measure(row: Row, directory: string): Promise<Result> {
  const { id, title, unit, against, goal } = row;
  const { condition, ...figures } = await takeTurns(row, directory);
  const subject = summarise(figures.subject, unit);
  const baseline = summarise(figures.baseline, unit);
  const floor = figures.floor.length > 0 ? summarise(figures.floor, unit) : undefined;
  const ratio = unit === "calls/s" ? subject.median / baseline.median : baseline.median / subject.median;
  const goalMet = goal && meets(goal, ratio, subject.median, baseline.median) && condition?.isMet !== false;
  return { id, title, unit, against, goal, subject, baseline, floor, ratio, condition, goalMet };
}
