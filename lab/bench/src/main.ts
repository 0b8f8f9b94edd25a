import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Command, readCommand, USAGE } from "./command.ts";
import { describeMachine, formats } from "./report.ts";
import { rows } from "./rows/index.ts";
import { type Report, runRows } from "./run-rows.ts";
import { closeShared } from "./shared.ts";

function keep(report: Report, folder: string): void {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "results.md"), `${formats.markdown(report)}\n`);
  writeFileSync(join(folder, "results.json"), `${formats.json(report)}\n`);
}

async function run({ selected, format, save }: Command): Promise<void> {
  const directory = await mkdtemp(join(tmpdir(), "oriel-bench-"));
  process.once("exit", () => rmSync(directory, { recursive: true, force: true }));
  let report: Report | undefined;
  let isOver = false;
  const end = async () => {
    isOver = true;
    if (report) console.log(formats[format](report));
    console.error(`The run took ${Math.round(process.uptime())} s.`);
    // A PostgreSQL cluster would outlive this process.
    await closeShared();
  };
  const abort = () => isOver || end().finally(() => process.exit(1));
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, abort);
  // A failed row may leave a request behind, which is no reason to lose the later rows.
  process.on("unhandledRejection", (error) => {
    console.error(error);
    process.exitCode = 1;
  });

  for await (const latest of runRows(selected, describeMachine(), directory)) {
    if (isOver) return;
    report = latest;
    if (save) keep(report, save);
    if (report.missing.some(({ state }) => state === "failed")) process.exitCode = 1;
  }
  await end();
}

const command = readCommand(process.argv.slice(2), rows);
if ("mistake" in command) {
  console.error(`${command.mistake}\n\n${USAGE}`);
  process.exitCode = 2;
} else if (command.help) {
  console.log(
    [USAGE, "", ...rows.map((row) => `  ${(row.id + (row.isOptIn ? " *" : "")).padEnd(32)}${row.title}`)].join("\n"),
  );
} else {
  await run(command);
}
