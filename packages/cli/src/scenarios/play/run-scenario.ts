import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { CANVAS_MODES, type CanvasMode } from "@oriel/lab";
import type { Browser } from "@playwright/test";
import { type Scenario, usesCanvas } from "../format/schema.ts";
import { divertCanvas } from "./own-canvas.ts";
import { play } from "./play.ts";
import { type Patience, Player } from "./player.ts";
import { openStage, type StageOptions } from "./stage.ts";

export interface RunOptions extends StageOptions, Patience {
  /** Two are played in step and compared. */
  modes: readonly CanvasMode[];
  /** Where a failure leaves its screenshots, logs and traces. It is emptied first. */
  folder: string;
  /** A trace keeps the page as it was at each step, for a tenth more time. */
  trace?: boolean;
  onStep?(doing: string): void;
}

/** The modes of each run of a file. A real model answers each lab in its own way, so there the two are not compared. */
export function runsOf(scenario: Scenario, mode: CanvasMode | "both", isLive = false): Array<readonly CanvasMode[]> {
  if (!usesCanvas(scenario)) return [["native"]];
  if (mode !== "both") return [[mode]];
  return isLive ? CANVAS_MODES.map((one) => [one]) : [CANVAS_MODES];
}

async function keepEvidence({ name, person: { page }, stage }: Player, { folder, trace }: RunOptions) {
  const base = join(folder, name);
  await mkdir(folder, { recursive: true });
  await writeFile(`${base}.log`, stage.log.join("\n"));
  if (stage.prompts) await writeFile(`${base}-prompts.json`, JSON.stringify(stage.prompts, null, 2));
  await page.screenshot({ path: `${base}.png` });
  if (trace) await page.context().tracing.stop({ path: `${base}-trace.zip` });
}

/** Plays a scenario in a fresh lab for each mode. */
export async function runScenario(browser: Browser, scenario: Scenario, options: RunOptions): Promise<void> {
  const players: Player[] = [];
  const opened: Array<{ close(): Promise<void> }> = [];
  await rm(options.folder, { recursive: true, force: true });
  try {
    for (const mode of options.modes) {
      options.onStep?.(`starting the lab${usesCanvas(scenario) ? ` for the ${mode} run` : ""}`);
      const stage = await openStage(scenario, options);
      opened.push(stage);
      // Cookies take no notice of ports, so each lab needs a browser context of its own.
      const context = await browser.newContext({ viewport: { width: 1280, height: 800 } });
      opened.unshift(context);
      if (options.trace) {
        await context.tracing.start({ snapshots: true });
        // Playwright leaves a temporary folder behind for a trace that is not stopped. A failure has stopped it already.
        opened.unshift({ close: () => context.tracing.stop().catch(() => {}) });
      }
      const page = await context.newPage();
      if (scenario.canvas) await divertCanvas(page, stage.url, scenario.canvas);
      players.push(new Player(page, stage, mode, options));
    }
    await play(scenario, players, options.onStep).catch(async (failure) => {
      // The failure matters more than a picture of a browser that has gone.
      await Promise.allSettled(players.map((player) => keepEvidence(player, options)));
      throw failure;
    });
  } finally {
    for (const one of opened) await one.close();
  }
}
