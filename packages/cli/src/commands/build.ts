import { Command } from "commander";
import { whileShowing } from "../status-line.ts";

const HELP = `
Example:
  oriel build src/board.tsx   writes viewer.js and viewer.css to dist/views/board

Exit status: 0 when it is built, 1 if the source does not build, 2 for a mistake in this command.`;

export function buildCommand(): Command {
  return new Command("build")
    .description("bundle a React component as the view of an app of your own")
    .argument("<source>", "the file whose default export is the component")
    .option("--out <directory>", "where the two files go (default: dist/views/<the source's name>)")
    .addHelpText("after", HELP)
    .action(async (source: string, { out }: { out?: string }) => {
      const { buildView } = await import("@oriel/app-kit/build");
      const directory = await whileShowing(`Building ${source}…`, buildView({ source, directory: out }));
      console.log(`Built ${source} into ${directory}.`);
    });
}
