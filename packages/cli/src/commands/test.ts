import { CANVAS_MODES } from "@oriel/lab/canvas-mode";
import { Command, Option } from "commander";
import type { TestFlags } from "../scenarios/run-scenarios.ts";
import { whileShowing } from "../status-line.ts";
import { parseSeconds, withModelOptions, withServerOptions } from "./options.ts";

const HELP = `
Examples:
  oriel test                                                    all of ./scenarios
  oriel test shop.yaml --server shop=http://localhost:3001/mcp  one file, with a server of yours
  oriel test canvas-show --mode viewer                          one of Oriel's own, in one mode

"oriel new FILE" writes a scenario to start from. A failure leaves a screenshot and a trace in test-results/oriel.
Exit status: 0 if all passed, 1 if one failed, 2 for a mistake in a file or in this command, or with no browser.`;

export function testCommand(): Command {
  const command = new Command("test")
    .description("play scenarios in Chromium, each against a fresh lab")
    .argument("[scenarios...]", "YAML files, folders, or names of scenarios (default: the folder scenarios)");
  withServerOptions(command)
    .addOption(
      new Option("--mode <mode>", "where the canvas runs; the default, both, also compares the two").choices([
        ...CANVAS_MODES,
        "both",
      ]),
    )
    .option(
      "--timeout <seconds>",
      "how long a step waits for each thing (default: 15, or 120 with --live)",
      parseSeconds,
    )
    .option("--headed", "show the browser")
    .option("--live", "use a real model in place of each script");
  return withModelOptions(command)
    .addHelpText("after", HELP)
    .action(async (names: string[], flags: TestFlags) => {
      const { runScenarios } = await whileShowing("Loading…", import("../scenarios/run-scenarios.ts"));
      await runScenarios(names, flags);
    });
}
