import { test } from "@playwright/test";
import { bundledScenarios, readScenarios } from "./files.ts";
import { runScenario, runsOf } from "./play/run-scenario.ts";

/** For a whole file. Each step has a short limit of its own. */
const TIMEOUT_MS = 300_000;

for (const [name, file] of bundledScenarios()) {
  for (const scenario of readScenarios([file])) {
    test(`${name}: ${scenario.description}`, async ({ browser }, info) => {
      test.setTimeout(TIMEOUT_MS);
      for (const modes of runsOf(scenario, "both")) {
        await runScenario(browser, scenario, { modes, folder: info.outputPath("scenario") });
      }
    });
  }
}
