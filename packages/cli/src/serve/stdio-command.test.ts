import { resolve } from "node:path";
import { Command } from "commander";
import { expect, test } from "vitest";
import { withDataOptions } from "../data/index.ts";
import { stdioCommand } from "./stdio-command.ts";

test("the command for Claude Desktop has absolute paths, each file's reading options, and no password", () => {
  const line = "--date-order dmy --data sales.csv --type zip=string --data costs.csv --missing ?";
  const flags = withDataOptions(new Command()).parse(line.split(" "), { from: "user" }).opts();
  const { args } = stdioCommand(
    { ...flags, port: 0, state: "kept" },
    {
      sales: { file: "sales.csv" },
      costs: { file: "costs.csv" },
      orders: { postgres: "postgres://me:one@db/shop?password=two", table: "orders" },
    },
  );
  expect(args.slice(1).join(" ")).toBe(
    `serve --stdio --data ${resolve("sales.csv")} --type zip=string --date-order dmy ` +
      `--data ${resolve("costs.csv")} --missing ? --date-order dmy ` +
      `--data postgres://me:PASSWORD@db/shop?password=PASSWORD#orders --state ${resolve("kept")}`,
  );
});
