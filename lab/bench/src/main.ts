import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Command, readCommand, USAGE } from "./command.ts";
import { measure, type Result } from "./measure.ts";
import { describeMachine, formats } from "./report.ts";
import { rows } from "./rows/index.ts";
import { closeShared } from "./shared.ts";

async function run({ selected, format }: Command): Promise<void> {
  const machine = describeMachine();
  const directory = await mkdtemp(join(tmpdir(), "oriel-bench-"));
  const results: Result[] = [];
  // A PostgreSQL cluster would outlive this process.
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => closeShared().finally(() => process.exit(1)));
  for (const [index, row] of selected.entries()) {
    console.error(`[${index + 1}/${selected.length}] ${row.title}`);
    if (row.skip) {
      console.error(`  skipped: ${row.skip}`);
      continue;
    }
    const started = performance.now();
    try {
      results.push(await measure(row, directory));
      console.error(`  done in ${Math.round((performance.now() - started) / 1000)} s`);
    } catch (error) {
      console.error(`${row.id} failed and is left out of the table.`, error);
      process.exitCode = 1;
    }
  }
  await closeShared();
  await rm(directory, { recursive: true });
  console.log(formats[format](results, machine));
}

const command = readCommand(process.argv.slice(2), rows);
if ("mistake" in command) {
  console.error(`${command.mistake}\n\n${USAGE}`);
  process.exitCode = 2;
} else if (command.help) {
  console.log([USAGE, "", ...rows.map((row) => `  ${row.id.padEnd(28)}${row.title}`)].join("\n"));
} else {
  await run(command);
}
