import { Command, Option } from "commander";
import { checkData, withDataOptions } from "../data/index.ts";
import type { ServeFlags } from "../serve/open-canvas.ts";
import { SERVING_EXIT, withServingOptions } from "./options.ts";

const HELP = `
Examples:
  oriel serve --data sales.csv                  a dashboard in the browser, and MCP at /mcp
  oriel serve --data sales.csv --check          how the file is read
  oriel serve --data /home/me/sales.csv --stdio for a client that starts the server itself
  oriel serve --data 'postgres://me@localhost/shop#orders,refunds'

${SERVING_EXIT}`;

export function serveCommand(): Command {
  const command = new Command("serve").description(
    "serve dashboards of your own data to the browser, and to Claude, ChatGPT and other MCP clients",
  );
  return withServingOptions(withDataOptions(command), { port: 4690, state: "~/.oriel" })
    .addOption(new Option("--stdio", "speak MCP on standard input and output, with no port").conflicts("port"))
    .addOption(new Option("--check", "print how each file was read, and exit").conflicts("stdio"))
    .addHelpText("after", HELP)
    .allowExcessArguments()
    .action(async (flags: ServeFlags) => {
      if (!flags.data || command.args.length > 0) {
        command.error("error: name each source of data with --data, as in: oriel serve --data sales.csv");
      }
      if (flags.check) return checkData(flags);
      if (flags.stdio) return (await import("../serve/over-stdio.ts")).serveOverStdio(flags);
      return (await import("../serve/over-http.ts")).serveOverHttp(flags);
    });
}
