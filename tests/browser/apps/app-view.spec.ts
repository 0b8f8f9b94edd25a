import { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { expect, test } from "../support/fixtures.ts";
import { text } from "../support/probe-server.ts";
import { boxOf, notesApp, writeNote } from "./notes-app.ts";

test("AppView shows an app with no chat, calls its tool once for each input, and keeps its state", async ({
  page,
  open,
}) => {
  const calls: unknown[] = [];
  const server = () => {
    const server = new McpServer({ name: "notes", version: "1.0.0" });
    const tool = { title: "Notes", inputSchema: z.looseObject({}), _meta: { ui: { resourceUri: "ui://notes/app" } } };
    server.registerTool("show", tool, (input) => text(`Call ${calls.push(input)}`));
    server.registerResource("app", "ui://notes/app", {}, ({ href }) => ({
      contents: [{ uri: href, mimeType: "text/html;profile=mcp-app", text: notesApp() }],
    }));
    return server;
  };
  const { requests, url } = await open({ script: [], servers: { notes: { server } }, react: "18-development" });
  const view = { runtimeUrl: "/api/oriel", serverId: "notes", tool: "show", input: { a: 1, b: 2 } };
  const show = (change: object) =>
    page.evaluate(`product.setProps(${JSON.stringify({ appView: { ...view, ...change } })})`);
  const card = page.locator("[data-oriel-app=notes]");
  const appFrame = async () => {
    await expect(card).toHaveAttribute("data-status", "ready");
    return (await (await card.locator("iframe").elementHandle())!.contentFrame())!.childFrames()[0]!;
  };
  await show({});
  await writeNote(await appFrame(), "kept");
  await show({ input: { b: 2, a: 1 }, theme: "dark" });
  await expect.poll(async () => (await appFrame()).evaluate("context.theme")).toBe("dark");
  expect(calls).toEqual([{ a: 1, b: 2 }]);

  requests.length = 0;
  await page.goto(`${url}/?${new URLSearchParams({ props: JSON.stringify({ appView: view }) })}`);
  const app = await appFrame();
  await expect(app.getByLabel("Note")).toHaveValue("kept");
  expect(requests.filter((line) => line.endsWith("/views"))).toHaveLength(1);
  expect(requests.filter((line) => line.includes("/agent/"))).toEqual([]);
  await expect(card.locator(".oriel-app-bar")).toContainText("Notes");
  await expect(card.locator("iframe")).toHaveCSS("height", "240px");
  await page.addStyleTag({ content: "#app-view { height: 500px }" });
  await show({ fill: true });
  await expect.poll(async () => (await boxOf(card)).height).toBe(500);
  await expect.poll(() => app.evaluate("context.containerDimensions.height")).toBe(466);

  await show({ input: { a: 3 } });
  await expect(card.frameLocator("iframe").frameLocator("iframe").locator("output")).toHaveText('{"a":3}');
  await show({ tool: "missing" });
  await expect(card).toHaveAttribute("data-stage", "resource");
  await expect(card).toContainText("missing");
  expect(await page.evaluate("product.viewErrors")).toMatchObject([{ kind: "app", serverId: "notes" }]);
});
