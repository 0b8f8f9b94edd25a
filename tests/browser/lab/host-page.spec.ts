import { readFile } from "node:fs/promises";
import { canvasPage } from "@oriel/cli/canvas-page";
import { expect, type Page } from "@playwright/test";
import { test } from "../support/lab-fixture.ts";

const SPEC_POLICY =
  "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; " +
  "media-src 'self' data:; connect-src 'none'; frame-src 'none'; object-src 'none'; base-uri 'self'";

async function openHost(page: Page, url: string, switches = "") {
  await page.goto(`${url}/host.html${switches}`);
  await page.getByRole("button", { name: "Demo gate agent" }).click();
  const canvas = canvasPage(page, page.frameLocator("#stage iframe"));
  await canvas.ready();
  const panel = (name: string) => page.getByRole("region", { name });
  return {
    canvas,
    flights: canvas.widget("flights").locator("[data-oriel-kpi]"),
    context: panel("Model context"),
    result: panel("Text result"),
    messages: panel("Messages").getByRole("listitem"),
    log: panel("From the app"),
    toggle: (name: string) => page.getByRole("checkbox", { name }).click(),
    frameHeight: async () => (await page.locator("#stage iframe").boundingBox())?.height,
    contentHeight: () => canvas.root.evaluate((root) => Math.ceil(root.getBoundingClientRect().height)),
  };
}

test("the viewer works under the specification's default policy, and a selection is context", async ({ page, lab }) => {
  const sandbox = page.waitForResponse(/host-sandbox/);
  const host = await openHost(page, lab.url, "?inline-only");
  const policies = await (await sandbox).headerValues("content-security-policy");
  expect(policies).toEqual([SPEC_POLICY, "sandbox allow-scripts; frame-ancestors 'self'"]);
  await expect(host.flights).toHaveAttribute("data-value", "50231");
  await expect(host.result).toContainText("flights = 50231");

  const content = await host.contentHeight();
  expect(content).toBeGreaterThan(1000);
  await expect.poll(host.frameHeight).toBe(content);

  await host.canvas.clickMark("airports", "ANC");
  await expect(host.flights).toHaveAttribute("data-value", "3149");
  await expect(host.context).toContainText('"ANC" | 3149');
  await expect(host.log).toContainText("canvas_set_variables");
  await expect(host.messages).toHaveCount(0);

  await host.canvas.ask("airports", "Why Anchorage?");
  await expect(host.messages).toContainText(["Why Anchorage?"]);
  await expect(host.messages).not.toContainText("3149");

  page.once("dialog", (dialog) => dialog.accept());
  const [download] = await Promise.all([page.waitForEvent("download"), host.canvas.useMenu("airports", "Export CSV")]);
  expect(await readFile(await download.path(), "utf8")).toContain("ANC,3149");

  const [product] = await Promise.all([
    page.context().waitForEvent("page"),
    host.canvas.button("Open in the product").click(),
  ]);
  await expect(canvasPage(product).widget("flights").locator("[data-oriel-kpi]")).toHaveAttribute("data-value", "3149");
  await product.close();

  // The one violation in the log is this one, which shows that any other would have been there.
  await host.canvas.root.evaluate(() => fetch("/api/session").catch(() => {}));
  await expect(host.log.locator("[data-failed] summary")).toHaveText([/CSP connect-src/]);
});

test("each switch has its effect, and is kept in the address", async ({ page, lab }) => {
  const host = await openHost(page, lab.url);
  const { canvas } = host;

  await canvas.button("Open dashboard").click();
  await expect.poll(host.frameHeight).toBe(800);
  await canvas.button("Leave full screen").click();
  await host.toggle("Inline only");
  await expect(canvas.button("Open dashboard")).toBeHidden();

  await expect(canvas.root).toHaveAttribute("data-theme", "light");
  await host.toggle("Dark");
  await expect(canvas.root).toHaveAttribute("data-theme", "dark");

  await host.toggle("Fixed height");
  await expect.poll(host.frameHeight).toBe(480);

  await expect(host.context).toContainText("Filtered by: nothing");
  await host.toggle("No model context");
  await expect(host.context).not.toContainText("Filtered by");

  await host.toggle("Text results only");

  await page.reload();
  await canvas.ready();
  await expect(page.getByRole("checkbox", { checked: true })).toHaveCount(5);
  await expect(canvas.root).toHaveAttribute("data-theme", "dark");
  await expect(canvas.button("Open dashboard")).toBeHidden();
  expect(await host.frameHeight()).toBe(480);

  await canvas.clickMark("airports", "ANC");
  await canvas.ready();
  await canvas.ask("airports", "Why Anchorage?");
  await expect(host.messages).toContainText([/Why Anchorage\?.*"ANC" \| 3149/s]);
  await expect(host.log).not.toContainText("update-model-context");
});

test("the canvas is usable under the imitations of Claude, ChatGPT and VS Code", async ({ page, lab }) => {
  const host = await openHost(page, lab.url, "?preset=claude");
  const { canvas } = host;
  const scrollers = () =>
    canvas.root.evaluate(() =>
      [...document.querySelectorAll("*")]
        .filter((one) => one === document.documentElement || /auto|scroll/.test(getComputedStyle(one).overflow))
        .filter((one) => one.scrollHeight > one.clientHeight + 1 || one.scrollWidth > one.clientWidth + 1)
        .map((one) => one.className),
    );
  async function imitate(name: string) {
    await page.getByRole("combobox", { name: "Host" }).selectOption(`Imitate ${name}`);
    await expect(page.getByRole("region", { name: `An imitation of ${name}` })).toContainText("not the real host");
    await canvas.ready();
  }

  await test.step("Claude: a summary from 320 px, full screen, a paged export and a message", async () => {
    const data = { dashboardId: await page.getByRole("combobox", { name: "Dashboard" }).inputValue(), revision: 1 };
    const query = { dataset: "flights", columns: ["date", "destination", "delay"], limit: 9000 };
    await page.request.post(`${lab.url}/api/canvas/actions/canvas_edit`, {
      data: { ...data, add: [{ id: "all", type: "table", query }] },
    });
    for (const width of [320, 1280]) {
      await page.setViewportSize({ width, height: 800 });
      await expect(canvas.root.locator("[data-oriel-widget]")).toHaveCount(width === 320 ? 3 : 5);
      await expect.poll(scrollers).toEqual([]);
      expect(await host.frameHeight()).toBeLessThanOrEqual(500);
    }

    // A host that ignores the size, and then one that refuses full screen.
    const low = await page.addStyleTag({ content: "#stage iframe { height: 200px !important }" });
    await expect(canvas.widget("trend")).toBeHidden();
    await expect(canvas.widget("flights")).toBeInViewport({ ratio: 0.99 });
    await low.evaluate((style: Element) => style.remove());
    await page.evaluate('Object.defineProperty(navigator, "userActivation", { value: {}, configurable: true })');
    await canvas.button("Open dashboard").click();
    await expect.poll(host.frameHeight).toBeGreaterThan(1000);
    await canvas.button("Show the summary").click();
    await page.evaluate("delete navigator.userActivation");
    await expect.poll(host.frameHeight).toBeLessThanOrEqual(500);

    await canvas.button("Open dashboard").click();
    page.on("dialog", (dialog) => dialog.accept());
    const [download] = await Promise.all([page.waitForEvent("download"), canvas.useMenu("all", "Export CSV")]);
    const csv = await readFile(await download.path(), "utf8");
    expect([csv.length > 150_000, csv.trim().split("\n").length]).toEqual([true, 9001]);
    await canvas.clickMark("airports", "ANC");
    await canvas.ask("airports", "Why?");
    await expect(host.messages).toContainText([/Why\?.*canvas_selection.*widgetId airports/s]);
    await canvas.button("Leave full screen").click();
    await expect(canvas.root).toContainText("Destination: ANC");
    await expect(host.flights).toHaveAttribute("data-value", "3149");
    await expect(host.context.locator("pre")).toBeEmpty();
  });

  await test.step("ChatGPT: a fixed height, and a CSV to copy", async () => {
    await imitate("ChatGPT");
    await expect.poll(host.frameHeight).toBe(400);
    await expect(canvas.widget("trend")).toBeInViewport({ ratio: 0.99 });
    await canvas.button("Clear").click();
    await expect(host.flights).toHaveAttribute("data-value", "50231");
    await canvas.button("Open dashboard").click();
    await canvas.useMenu("airports", "Export CSV");
    await expect(canvas.root.getByRole("textbox", { name: "CSV" })).toHaveValue(/ANC,3149/);
    await page.keyboard.press("Escape");
    await canvas.button("Leave full screen").click();
  });

  await test.step("VS Code: the whole dashboard inline, and a message that only fills the box", async () => {
    await imitate("VS Code");
    await expect.poll(host.frameHeight).toBe(600);
    await canvas.clickMark("airports", "ANC");
    await expect(host.context).toContainText('"ANC" | 3149');
    await canvas.ask("airports", "First?");
    await expect(canvas.root).toContainText("waiting in the chat's message box");
    await expect(page.getByRole("textbox", { name: "Message box" })).toHaveValue(/^First\?/);
    await canvas.ask("routes", "Second?");
    await expect(canvas.root.getByRole("textbox", { name: "Text to copy" })).toHaveValue(/^Second\?.*ANC/s);
    await expect(host.log).not.toContainText("CSP");
  });
});

test("the host keeps model-only tools from the app, and relays the server's notices", async ({ page, lab }) => {
  const host = await openHost(page, lab.url);
  const request = (message: object) =>
    host.canvas.root.evaluate(
      (_, sent) =>
        new Promise<any>((resolve) => {
          addEventListener("message", ({ data }) => data.id === "test" && resolve(data));
          parent.postMessage({ jsonrpc: "2.0", id: "test", ...sent }, "*");
        }),
      message,
    );
  const listed = (await request({ method: "tools/list" })).result.tools.map((tool: any) => tool.name);
  expect([listed.includes("canvas_get"), listed.includes("canvas_query")]).toEqual([true, false]);
  const refused = await request({ method: "tools/call", params: { name: "canvas_query", arguments: {} } });
  expect(refused.error.message).toContain("not visible to apps");
  const link = await request({ method: "ui/open-link", params: { url: "about:blank" } });
  expect(link.result).toEqual({ isError: true });

  await host.canvas.root.evaluate((root) =>
    addEventListener(
      "message",
      ({ data }) => data.method?.endsWith("list_changed") && root.setAttribute("title", "told"),
    ),
  );
  await page.request.post(`${lab.url}/api/canvas/actions/canvas_create`, { data: { title: "Another" } });
  await expect(host.canvas.root).toHaveAttribute("title", "told");
  await expect(host.log.locator("summary", { hasText: "Polls" }).first()).toContainText("× 2");

  await page.reload();
  await expect(host.result).toContainText('Dashboard "Another"');
  await page.getByRole("combobox", { name: "Dashboard" }).selectOption({ label: "On-time performance from SEA" });
  await expect(host.flights).toHaveAttribute("data-value", "50231");
});

test("the host's scripts hold neither CopilotKit nor the chat, which the lab's do", async ({ request, lab }) => {
  async function librariesIn(path: string) {
    const html = await (await request.get(lab.url + path)).text();
    const scripts = [...html.matchAll(/\/assets\/[^"]+\.js/g)].map(([src]) => request.get(lab.url + src));
    const code = (await Promise.all(scripts.map(async (script) => (await script).text()))).join();
    return ["ui/initialize", "CopilotKit", "data-oriel-chat", "data-oriel-widget"].filter((mark) =>
      code.includes(mark),
    );
  }
  expect(await librariesIn("/host.html")).toEqual(["ui/initialize"]);
  const inLab = await librariesIn("/");
  expect(inLab).toEqual(expect.arrayContaining(["CopilotKit", "data-oriel-chat"]));
  expect(inLab, "the canvas loads later").not.toContain("data-oriel-widget");
});
