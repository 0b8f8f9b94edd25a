import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { OrielError } from "@oriel/app-kit";
import { type CanvasMode, type ModelChoice, requireLiveModel } from "@oriel/lab";
import { launchChromium } from "../chromium.ts";
import { colours } from "../colours.ts";
import { EXIT } from "../exit-status.ts";
import { labServers } from "../lab/lab-servers.ts";
import { statusLine } from "../status-line.ts";
import { onStopSignal } from "../stop-on-signal.ts";
import { findScenarios, readScenarios } from "./files.ts";
import { type Scenario, usesCanvas } from "./format/schema.ts";
import { runScenario, runsOf } from "./play/run-scenario.ts";

export interface TestFlags extends ModelChoice {
  mode?: CanvasMode | "both";
  live?: boolean;
  headed?: boolean;
  server?: Record<string, string>;
  servers?: string[];
  /** In seconds. */
  timeout?: number;
}

const RESULTS = join("test-results", "oriel");
const LIVE_TIMEOUT_S = 120;

/** One name for each file, with no way out of the results folder. */
const folderOf = ({ file }: Scenario, modes: readonly CanvasMode[]) =>
  join(RESULTS, [...file.replace(/\.ya?ml$/, "").split(/[^\p{L}\p{N}_-]+/u), ...modes].filter(Boolean).join("-"));

/** A failure's first line is its place, which gets the file's own words. */
function describeFailure({ file }: Scenario, { message }: Error, folder: string): string {
  const [place = "", ...rest] = message.split("\n");
  const source = readFileSync(file, "utf8").split("\n")[Number(place.slice(file.length + 1)) - 1] ?? "";
  const evidence = existsSync(folder) ? ["", `A screenshot, a trace and the model's prompts are in ${folder}`] : [];
  return ["", `${place}  ${colours.dim(source.trim())}`, ...rest, ...evidence, ""]
    .map((line) => line && `    ${line}`)
    .join("\n");
}

export async function runScenarios(names: string[], flags: TestFlags): Promise<void> {
  const scenarios = readScenarios(findScenarios(names));
  if (!flags.live && (flags.model || flags.modelUrl)) {
    throw new OrielError("invalid_option", "--model and --model-url need --live.");
  }
  const live = flags.live ? requireLiveModel(flags) : undefined;
  const seconds = flags.timeout ?? (live && LIVE_TIMEOUT_S);
  const shared = { live, servers: labServers(flags.server, flags.servers), timeoutMs: seconds && seconds * 1000 };

  // Ctrl-C closes the browser, which ends the run, which removes what it made.
  const browser = await launchChromium({ headless: !flags.headed, handleSIGINT: false, handleSIGTERM: false });
  let isInterrupted = false;
  onStopSignal(() => {
    isInterrupted = true;
    void browser.close();
  });

  const status = statusLine();
  const tally = { passed: 0, failed: 0, skipped: 0 };
  for (const scenario of scenarios) {
    const name = scenario.file.includes("node_modules") ? basename(scenario.file) : scenario.file;
    if (live && !scenario.live) {
      tally.skipped++;
      console.log(`- ${name}: skipped, because it has live: false`);
      continue;
    }
    for (const modes of runsOf(scenario, flags.mode ?? "both", Boolean(live))) {
      const folder = folderOf(scenario, modes);
      const started = performance.now();
      const onStep = (doing: string) => status.show(`  ${name}: ${doing}`);
      const run = runScenario(browser, scenario, { ...shared, modes, folder, trace: true, onStep });
      const failure = await run.catch((error: Error) => error).finally(status.clear);
      if (isInterrupted) process.exit(EXIT.interrupted);

      const how = usesCanvas(scenario) ? modes.join(" and ") : flags.mode && "no canvas, so one run for both modes";
      const facts = [how, `${((performance.now() - started) / 1000).toFixed(1)} s`].filter(Boolean).join(", ");
      const mark = failure ? colours.red("✗") : colours.green("✓");
      console.log(`${mark} ${name}: ${scenario.description} ${colours.dim(`(${facts})`)}`);
      if (failure) console.log(describeFailure(scenario, failure, folder));
      tally[failure ? "failed" : "passed"]++;
    }
  }
  await browser.close();
  const counts = Object.entries(tally).flatMap(([outcome, count]) => (count > 0 ? `${count} ${outcome}` : []));
  console.log(`\n${counts.join(", ")}`);
  process.exitCode = tally.failed > 0 ? EXIT.failed : 0;
}
