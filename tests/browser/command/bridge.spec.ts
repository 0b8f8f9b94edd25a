import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { startBoard } from "../../../packages/cli/src/bridge/board.test.fixture.ts";
import { openBridge } from "../../../packages/cli/src/bridge/run-bridge.ts";
import { expect, test } from "../support/fixtures.ts";
import { lightCommand } from "../support/light-command.ts";

test("the bridge's process speaks the newer MCP, and keeps its warnings off standard output", async () => {
  const board = await startBoard(["Fuel"]);
  board.describe("odd", { type: "pigeon" });
  const client = new Client({ name: "desktop", version: "1" }, { versionNegotiation: { mode: { pin: "2026-07-28" } } });
  const args = [...lightCommand("bridge"), "--providers", board.folder];
  const transport = new StdioClientTransport({ command: process.execPath, args, cwd: "/", stderr: "pipe" });
  const notProtocol: Error[] = [];
  let warnings = "";
  client.onerror = (error) => notProtocol.push(error);
  transport.stderr?.on("data", (chunk) => (warnings += chunk));
  try {
    await client.connect(transport);
    expect(JSON.stringify(await client.callTool({ name: "open_app", arguments: { app: "board" } }))).toContain("Fuel");
    await client.callTool({ name: "board__add", arguments: { target: "/", title: "Water" } });
    expect(board.cards.get("c2")).toEqual({ title: "Water" });
    await expect.poll(() => warnings).toMatch(/^Ignored .*odd\.json: it is malformed.*\n$/);
    expect(notProtocol).toEqual([]);
  } finally {
    await client.close();
    await board.close();
  }
});

test("a person browses an app in the bridge's view, and runs its actions", async ({ chat, open, keep }) => {
  const board = await keep(startBoard(["<b>Fuel</b>", ...Array.from({ length: 999 }, (_, at) => `Bag ${at}`)]));
  const bridge = await keep(openBridge({ providers: [board.folder] }));
  const script = [{ calls: [{ tool: "apps__open_app", args: { app: "board" } }] }, { text: "Here it is." }];
  await open({ script, servers: { apps: { trust: false, server: bridge.mcpServer } } });
  await chat.ask("Open the board");
  const view = await chat.appFrame("apps");
  const rows = view.getByRole("treeitem");
  await expect(rows.nth(1)).toContainText("<b>Fuel</b>");
  expect(await rows.count()).toBeLessThan(40);

  await view.getByLabel("title").fill("A title that is far too long");
  await view.getByLabel("hours").fill("3");
  await view.getByLabel("urgent").selectOption("No");
  await view.getByRole("button", { name: "Add a card" }).click();
  await expect(view.getByRole("form").getByRole("alert")).toContainText("title");
  await view.getByLabel("title").fill("Water");
  await view.getByLabel("title").press("Enter");
  await expect(rows.first()).toContainText("1,001");
  expect(board.cards.get("c1001")).toEqual({ title: "Water", hours: 3, urgent: false });

  await view.getByRole("tree").press("End");
  await expect(view.getByRole("treeitem", { selected: true })).toContainText("Water");
  await view.getByRole("searchbox").fill("wat");
  await expect(rows).toHaveCount(2);
  await view.getByRole("button", { name: "Delete" }).click();
  await view.getByRole("button", { name: "Yes, run it" }).click();
  await chat.button("Allow once").click();
  await expect(view.getByText("This item is gone")).toBeVisible();
  expect(board.cards.has("c1001")).toBe(false);

  await board.stop();
  await expect(view.getByRole("alert")).toContainText("last known state");
});
