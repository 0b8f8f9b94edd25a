import { Command } from "commander";
import type { BridgeFlags } from "../bridge/run-bridge.ts";
import { collect } from "./options.ts";

const HELP = `
An MCP client starts this command, and speaks to it on standard input and output.

Examples:
  oriel bridge                           the apps in ~/.slop/providers and /tmp/slop/providers
  oriel bridge --providers ./providers   only the apps in this folder
  oriel bridge --allow-command notes     opening "notes" may run the command in its descriptor

Exit status: 0 when the client leaves, 2 for a mistake in this command.`;

export function bridgeCommand(): Command {
  return new Command("bridge")
    .description("let an MCP client see and use the apps on this computer that publish their state over SLOP")
    .option("--providers <folder>", "search this folder in place of the usual two (repeatable)", collect)
    .option("--allow-command <id>", "let this app be started by its descriptor's command (repeatable)", collect)
    .option("--allow-remote <id>", "let this app be reached at an address that is not loopback (repeatable)", collect)
    .addHelpText("after", HELP)
    .action(async (flags: BridgeFlags) => (await import("../bridge/run-bridge.ts")).runBridge(flags));
}
