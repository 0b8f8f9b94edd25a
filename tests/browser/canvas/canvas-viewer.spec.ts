import { copyFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { expect, type Frame, type FrameLocator } from "@playwright/test";
import { build } from "vite";
import { buildPage } from "../../../lab/bench/src/browser/build-page.ts";
import { ChatPage } from "../../../lab/bench/src/browser/chat-page.ts";
import { start as startOriel } from "../../../lab/bench/src/services/oriel.ts";
import { test } from "./fixtures.ts";

const STYLES = fileURLToPath(import.meta.resolve("@oriel/canvas/styles.css"));
const SHOW = [{ calls: [{ tool: "show_canvas", args: {} }] }, { text: "Here it is." }];

const attach = ({ canvas }) => ({ canvas: { server: canvas.mcpServer, prefix: false } });

/** Clicks a bar, and sees the KPI follow. */
async function crossFilter(viewer: Frame | FrameLocator) {
  const revenue = viewer.locator("[data-oriel-kpi]");
  await expect(revenue).toHaveAttribute("data-value", "210");
  const north = viewer.locator('[data-oriel-widget="regions"] [data-oriel-mark="North"]');
  await north.click({ force: true });
  await expect(revenue).toHaveAttribute("data-value", "90");
}

test("the inlined viewer is at most 300 kB gzip, grows, follows edits and theme, and exports", async ({
  page,
  chat,
  open,
  openSales,
}) => {
  const sales = await openSales();
  const { model } = await open({ script: SHOW, servers: attach(sales), props: { theme: "light" } });
  await chat.ask("Show it");
  const viewer = await chat.appFrame("canvas");
  await crossFilter(viewer);
  const { contents } = await viewer.evaluate(() => ({
    contents: [...document.scripts, ...document.querySelectorAll("style")].map((tag) => tag.text ?? tag.textContent),
  }));
  const size = gzipSync(contents.join("")).length;
  expect(size).toBeGreaterThan(100_000);
  expect(size).toBeLessThanOrEqual(300_000);

  await viewer.addStyleTag({ content: "html, body, #root { height: 100% }" });
  const frameHeight = () => viewer.evaluate(() => innerHeight);
  await sales.api.canvas_edit({ dashboardId: sales.dashboardId, revision: 1, remove: ["products", "regions"] });
  await expect.poll(frameHeight).toBeLessThan(500);
  await sales.api.canvas_edit({ dashboardId: sales.dashboardId, revision: 2, history: "undo" });
  await expect.poll(frameHeight).toBe(720);

  const textColour = () => viewer.locator("[data-oriel-canvas]").evaluate((root) => getComputedStyle(root).color);
  await page.evaluate("product.setProps({ theme: 'dark' })");
  await expect.poll(textColour).toBe("rgb(235, 236, 240)");

  await viewer.locator('[data-oriel-widget="regions"]').getByRole("button", { name: "Widget menu" }).click();
  await viewer.getByRole("menuitem", { name: "Export CSV" }).click();
  const [saved] = await Promise.all([page.waitForEvent("download"), chat.button("Download").click()]);
  expect(await readFile(await saved.path(), "utf8")).toContain("North,90\nSouth,60\nWest,60\n");
  await expect(chat.app("canvas")).not.toContainText("Blocked");
  expect(model.prompts).toHaveLength(2);
});

test("the shell loads the viewer from the origin that it declares", async ({ page, chat, open, openSales }) => {
  const sales = await openSales({ options: (url) => ({ viewer: { assetsUrl: `${url}/api/canvas/viewer` } }) });
  await open({ script: SHOW, servers: attach(sales) });
  const document = page.waitForResponse(/\/views\/[^/]+$/);
  await chat.ask("Show it");
  const { resource } = await (await document).json();
  expect(resource.csp.resourceDomains).toEqual([sales.url]);
  expect(resource.html.length).toBeLessThan(1000);
  await crossFilter(await chat.appFrame("canvas"));
});

test("the viewer finds its dashboard when the host strips structured content, or the whole result", async ({
  page,
  chat,
  open,
  openSales,
}) => {
  await open({ script: SHOW, servers: attach(await openSales()) });
  let pointer: object[] | undefined;
  await page.route(/\/views\/[^/]+$/, async (route) => {
    const view = await (await route.fetch()).json();
    await route.fulfill({ json: { ...view, result: { content: pointer ?? view.result.content } } });
  });
  await chat.ask("Show it");
  const saved = page.waitForResponse((answer) => !!answer.request().postData()?.includes("canvas_set_variables"));
  await crossFilter(await chat.appFrame("canvas"));
  await saved;

  pointer = [{ type: "text", text: "Saved to result.json." }];
  await page.reload();
  await expect((await chat.appFrame("canvas")).locator("[data-oriel-kpi]")).toHaveAttribute("data-value", "90");
});

test("a product's own viewer shows its own widget", async ({ chat, open, openSales }, { outputDir }) => {
  await build({
    configFile: false,
    logLevel: "error",
    build: {
      outDir: outputDir,
      rolldownOptions: {
        input: join(import.meta.dirname, "own-viewer/main.tsx"),
        output: { format: "iife", entryFileNames: "viewer.js" },
      },
    },
  });
  copyFileSync(STYLES, join(outputDir, "viewer.css"));
  const sales = await openSales({
    options: () => ({ viewer: { directory: outputDir }, widgets: { gauge: { description: "A gauge." } } }),
  });
  const query = { dataset: "sales", measures: [{ op: "sum", column: "amount" }] };
  await sales.api.canvas_edit({
    dashboardId: sales.dashboardId,
    revision: 1,
    add: [{ id: "goal", type: "gauge", query, options: { target: 300 } }],
  });
  await open({ script: SHOW, servers: attach(sales) });
  await chat.ask("Show it");
  const viewer = await chat.appFrame("canvas");
  await crossFilter(viewer);
  await expect(viewer.getByRole("meter", { name: "Gauge" })).toHaveAttribute("value", "90");
});

test("the viewer works inside stock CopilotChat", async ({ page, keep, openSales }, { project }) => {
  const sales = await openSales({ options: () => ({ identify: () => ({ id: "ada" }) }) });
  const built = await buildPage("stock", project.outputDir);
  const { url } = await keep(
    startOriel({ partners: { canvas: `${sales.url}/api/canvas/mcp` }, page: built, database: ":memory:" }),
  );
  const chat = new ChatPage(page, { side: "stock", url });
  // This chat scrolls by itself when its content overflows, which would move a bar from under the pointer.
  await page.setViewportSize({ width: 1280, height: 1600 });
  await chat.open("?thread=canvas");
  await chat.send("call show_canvas");
  await crossFilter(chat.app);

  const regions = chat.app.locator('[data-oriel-widget="regions"]');
  await expect(chat.app.locator("[data-oriel-canvas]")).toHaveAttribute("data-state", "ready");
  await regions.getByRole("button", { name: "Ask" }).click();
  await page.keyboard.press("Enter");
  await expect(page.getByTestId("copilot-user-message").last()).toContainText('region in ("North")');
});
