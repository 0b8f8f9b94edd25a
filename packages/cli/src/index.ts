import { createRequire } from "node:module";
import { Command } from "commander";
import { bridgeCommand } from "./commands/bridge.ts";
import { buildCommand } from "./commands/build.ts";
import { doctorCommand } from "./commands/doctor.ts";
import { labCommand } from "./commands/lab.ts";
import { newCommand } from "./commands/new.ts";
import { serveCommand } from "./commands/serve.ts";
import { testCommand } from "./commands/test.ts";
import { EXIT } from "./exit-status.ts";

const HELP = `
Examples:
  oriel lab                      try the chat in a sample product
  oriel serve --data sales.csv   a dashboard of your file, for the browser and for MCP clients
  oriel test mcp-partner         play one of Oriel's own scenarios
  oriel test --help              one command's options

Exit status: 0 when all went well, 1 when what it checked or built is at fault, 2 when it could not start.`;

/**
 * Runs the `oriel` command. A mistake of the caller's is printed without a stack. The files in `commands` only declare
 * flags, and each imports its work when it runs: the lab alone takes seconds to load.
 */
export async function main(argv: string[]): Promise<void> {
  const program = new Command("oriel")
    .description("Try MCP Apps in a real chat, test them, and serve dashboards of your own data.")
    .version(createRequire(import.meta.url)("../package.json").version)
    .addHelpText("after", HELP);
  for (const declare of [
    labCommand,
    serveCommand,
    newCommand,
    testCommand,
    doctorCommand,
    buildCommand,
    bridgeCommand,
  ]) {
    program.addCommand(declare());
  }
  for (const command of [program, ...program.commands]) {
    command
      .showHelpAfterError(`(${command === program ? "oriel" : `oriel ${command.name()}`} --help has examples)`)
      .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : EXIT.notStarted));
  }
  try {
    await program.parseAsync(argv);
  } catch (error) {
    const { OrielError } = await import("@oriel/app-kit");
    if (!OrielError.isInstance(error)) throw error;
    // Each of a scenario's mistakes starts with its place, which editors turn into a link.
    process.stderr.write(`${error.code === "invalid_scenario" ? "" : "error: "}${error.message}\n`);
    process.exit(error.code === "build_failed" ? EXIT.failed : EXIT.notStarted);
  }
}
