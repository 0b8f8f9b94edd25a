import { Command } from "commander";
import type { DoctorFlags } from "../doctor/run-doctor.ts";
import { collect, parseSeconds } from "./options.ts";

const HELP = `
Examples:
  oriel doctor https://shop.example/mcp
  oriel doctor https://shop.example/mcp --header "Authorization: Bearer $TOKEN"
  oriel doctor --env API_KEY -- node server.js --stdio

It calls no tool, and prints no value of a header or a variable.
Exit status: 0 with no faults, 1 with faults, 2 for a mistake in this command.`;

export function doctorCommand(): Command {
  return (
    new Command("doctor")
      .description("check an MCP server and its apps stage by stage, and say how to fix each fault")
      .usage("[options] <url>\n       oriel doctor [options] -- <command> [arguments...]")
      .argument("<server...>", "its http(s) address, or the command that starts it")
      // These two are checked later, because commander would repeat a bad value in its message.
      .option("-H, --header <Name: value>", "send a header to an address (repeatable)", collect)
      .option("-e, --env <NAME[=value]>", "give a command a variable; NAME alone passes on yours (repeatable)", collect)
      .option("--timeout <seconds>", "the time for the whole check", parseSeconds, 30)
      .option("--json", "print the report as JSON")
      .option("--strict", "exit with 1 for warnings too")
      .addHelpText("after", HELP)
      .configureOutput({
        outputError(text, write) {
          const unknown = /^error: unknown option '(--[\w-]+|-.)/.exec(text)?.[1];
          const advice = "If it is the server's own, put -- before the command.";
          write(unknown ? `error: unknown option '${unknown}'. ${advice}\n` : text);
        },
      })
      .action(async (words: string[], flags: DoctorFlags) =>
        (await import("../doctor/run-doctor.ts")).runDoctor(words, flags),
      )
  );
}
