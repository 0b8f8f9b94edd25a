import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { expect, it, onTestFinished, vi } from "vitest";
import { checkData, type DataFlags, withDataOptions } from "./index.ts";
import { optionsFor } from "./options.ts";

it("checks a file once the flags that its messages name are given", async () => {
  const directory = mkdtempSync(join(tmpdir(), "oriel-check-"));
  const file = join(directory, "Sales.CSV");
  writeFileSync(file, "day;due date\n03/04/2026;45292\nTotal;45292");
  const [out, log] = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, "write").mockReturnValue(true));
  onTestFinished(() => {
    for (const spy of [out, log]) spy?.mockRestore();
    rmSync(directory, { recursive: true });
  });
  const check = (...flags: string[]) =>
    checkData(
      withDataOptions(new Command())
        .parse(["--data", file, ...flags], { from: "user" })
        .opts<DataFlags>(),
    );

  await expect(check()).rejects.toThrow("--type 'due date=date'");
  await expect(check("--type", "due date=number")).rejects.toThrow("--date-order dmy for 2026-04-03");
  await check("--type", "due date=number", "--date-order", "dmy");
  expect(out?.mock.calls.join("")).toBe(
    "1 row\n  day: date, 2026-04-03 to 2026-04-03\n  due date: number, 45292 to 45292, sum 45292\n",
  );
  expect(log?.mock.calls.join("")).toContain(
    "Sales.CSV: Left out the totals in line 3. If they are data, set --totals keep.",
  );
});

it("gives each file the flags that follow it, over those that come before all files", () => {
  const line = "--missing x --date-order dmy --data a --decimal comma --missing y --data b --date-order mdy";
  const flags = withDataOptions(new Command()).parse(line.split(" "), { from: "user" }).opts<DataFlags>();
  expect(["a", "b"].map((file) => optionsFor(file, flags))).toEqual([
    { types: {}, missing: ["x", "y"], dateOrder: "dmy", decimal: "comma" },
    { types: {}, missing: ["x"], dateOrder: "mdy" },
  ]);
});
