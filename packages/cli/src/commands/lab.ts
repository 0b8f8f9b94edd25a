import { Command } from "commander";
import { withDataOptions } from "../data/index.ts";
import type { LabFlags } from "../serve-lab.ts";
import { parsePort, parseServer, parseServersFile, withModelOptions } from "./options.ts";

export function labCommand(): Command {
  const command = new Command("lab")
    .description("serve the lab, a sample product with the chat in it, on loopback")
    .option("--server <id=URL>", "attach one MCP server by its address (may be repeated)", parseServer)
    .option(
      "--servers <file>",
      "attach the servers in a Claude Desktop, Cursor or VS Code file (may be repeated)",
      parseServersFile,
    )
    .option("--probe", "attach an app that tries each part of the MCP Apps protocol")
    .option("--port <number>", "the port, or 0 for any free one", parsePort, 4680)
    .option(
      "--state <place>",
      "a folder or a postgres:// address, for conversations and dashboards (default: data/lab)",
    );
  return withDataOptions(withModelOptions(command)).action(async (flags: LabFlags) =>
    (await import("../serve-lab.ts")).serveLab(flags),
  );
}
