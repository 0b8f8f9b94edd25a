import { Command } from "commander";

const HELP = `
Example:
  oriel new scenarios/shop.yaml

The file passes as it is. Its first line points an editor at the JSON Schema, for completion and checks.
Exit status: 0 when it is written, 2 if it exists or cannot be written.`;

export function newCommand(): Command {
  return new Command("new")
    .description("write a scenario to start from")
    .argument("<file>", "the YAML file to create")
    .addHelpText("after", HELP)
    .action(async (file: string) => (await import("../scenarios/new-scenario.ts")).newScenario(file));
}
