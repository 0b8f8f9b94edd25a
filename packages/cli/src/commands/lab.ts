import { Command } from "commander";
import { withDataOptions } from "../data/index.ts";
import type { LabFlags } from "../lab/serve-lab.ts";
import { SERVING_EXIT, withModelOptions, withServerOptions, withServingOptions } from "./options.ts";

const HELP = `
Examples:
  oriel lab                                           with a scripted model, or the one that your API key names
  oriel lab --server shop=http://localhost:3001/mcp   try your own MCP App
  oriel lab --data sales.csv                          chart your own data

${SERVING_EXIT}`;

export function labCommand(): Command {
  const command = new Command("lab").description("serve the lab, a sample product with the chat in it, on loopback");
  withServerOptions(command).option("--probe", "attach an app that tries each part of the MCP Apps protocol");
  withServingOptions(command, { port: 4680, state: "data/lab" });
  return withDataOptions(withModelOptions(command))
    .addHelpText("after", HELP)
    .action(async (flags: LabFlags) => {
      // The lab listens last, and a busy port should not take seconds to find.
      const { listen } = await import("@oriel/app-kit/connect");
      await (await listen(() => {}, flags.port)).close();
      console.error("Starting the lab…");
      await (await import("../lab/serve-lab.ts")).serveLab(flags);
    });
}
