import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, test } from "@playwright/test";
import { lightCommand } from "../support/light-command.ts";
import { startSignIn } from "../support/signing-client.ts";

const SALES = "day,region,revenue\n2026-01-05,East,100\n2026-01-06,West,250\n2026-01-07,East,400\n";

const SERVE = lightCommand("serve");

test("oriel serve takes a file to a dashboard over stdio, and later in the browser and over HTTP", async ({
  page,
}, info) => {
  const [rain, sales, state] = ["rain.csv", "sales.csv", "state"].map((name) => info.outputPath(name)) as string[];

  // As Claude Desktop starts it. The file is not there yet.
  const args = [...SERVE, "--stdio", "--data", rain!, "--state", state!];
  const desktop = new Client({ name: "desktop", version: "1.0.0" });
  const notProtocol: Error[] = [];
  desktop.onerror = (error) => notProtocol.push(error);
  await desktop.connect(new StdioClientTransport({ command: process.execPath, args, cwd: "/", stderr: "ignore" }));
  const show = async () => JSON.stringify(await desktop.callTool({ name: "show_canvas", arguments: {} }));
  expect((await desktop.listTools()).tools.map(({ name }) => name)).toContain("show_canvas");
  expect(await show()).toMatch(/rain\.csv.*"isError":true|"isError":true.*rain\.csv/);
  writeFileSync(rain!, "city,millimetres\nBergen,30\nCairo,1\n");
  expect(await show()).toContain("avg_millimetres = 15.5");
  await desktop.close();
  expect(notProtocol).toEqual([]);

  writeFileSync(sales!, SALES);
  let stop = async () => {};
  async function start(file: string, port: string) {
    const server = spawn(process.execPath, [...SERVE, "--data", file, "--state", state!, "--port", port]);
    server.stderr.pipe(process.stderr);
    const exited = once(server, "exit");
    stop = async () => {
      server.kill("SIGINT");
      expect(await exited).toEqual([0, null]);
    };
    return new URL(/Open (\S+)/.exec(String(await once(server.stdout, "data")))![1]!);
  }
  try {
    const link = await start(sales!, "0");
    for (const path of ["/mcp", "/actions/canvas_list", "/connect/check"]) {
      expect((await fetch(link.origin + path, { method: "POST" })).status).toBe(401);
    }
    await page.goto(`${link.origin}/dashboards`);
    await expect(page.getByLabel("Secret")).toBeVisible();

    await page.goto(link.href);
    await expect(page.getByText("750", { exact: true })).toBeVisible();
    expect(page.url()).toMatch(/\/dashboards\/\w+$/);
    await page.reload();
    await page.getByRole("link", { name: "All dashboards" }).click();
    await expect(page.getByRole("link", { name: /widgets/ })).toHaveText([/Sales/, /Not loaded this time: rain/]);
    await expect(page.getByText("which region has the highest total revenue?")).toBeVisible();
    await page.getByRole("link", { name: "Connect a client" }).click();
    await expect(page).toHaveURL(`${link.origin}/connect`);
    await page.reload();
    await page.getByRole("radio", { name: "Claude Desktop" }).check();
    await expect(page.getByText('"mcpServers"')).toContainText(JSON.stringify(sales));

    const signing = await startSignIn(page, { sdk: "v2", name: "Goose", url: `${link.origin}/mcp` });
    await signing.allow();
    const client = await signing.connect();
    expect(await client.call("show_canvas")).toContain("sum_revenue = 750");
    await client.close();

    // The client's token outlasts a restart, but does not open other data that is then served at the same address.
    const headers = { authorization: `Bearer ${signing.kept.tokens.access_token}` };
    for (const [file, isRefused] of [
      [sales!, false],
      [rain!, true],
    ] as const) {
      await stop();
      await start(file, link.port);
      expect((await fetch(`${link.origin}/mcp`, { method: "POST", headers })).status === 401).toBe(isRefused);
    }
  } finally {
    await stop();
  }
});

test("--help loads nothing but its parser", () => {
  const args = lightCommand("--help", { only: /^(node:|\.|file:|commander$|@oriel\/lab\/canvas-mode$)/ });
  expect(execFileSync(process.execPath, args, { encoding: "utf8" })).toContain("Usage: oriel");
});
