import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium, expect as expectOfPage } from "@playwright/test";
import { expect, onTestFinished, test } from "vitest";
import { canvasPage } from "../../packages/cli/src/canvas-page.ts";
import { chromiumOptions } from "../../packages/cli/src/chromium.ts";
import { newSchema } from "../postgres.ts";
import { startBalancer } from "./support/balancer.ts";

const MAIN = `const { main } = await import(${JSON.stringify(import.meta.resolve("@oriel/cli"))});
await main([process.execPath, "oriel", ...process.argv.slice(1)]);`;
const see = expectOfPage.configure({ timeout: 30_000 });

async function startLab(state: string, cwd: string) {
  const flags = ["--model", "scripted", "--port", "0", "--state", state];
  const child = spawn(process.execPath, ["--input-type=module", "-e", MAIN, "lab", ...flags], { cwd });
  const exited = once(child, "exit");
  onTestFinished(async () => void (child.kill("SIGKILL") && (await exited)));
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  await expect.poll(() => output, { timeout: 90_000 }).toContain("Tunnel");
  return { child, exited, output: () => output, port: Number(/is at http:\S+:(\d+)/.exec(output)![1]) };
}

test("two tabs and the agent share a dashboard across two labs, through a failed save and the end of one lab", async () => {
  const schema = await newSchema();
  const folder = mkdtempSync(join(tmpdir(), "oriel-labs-"));
  onTestFinished(() => schema.drop().then(() => rmSync(folder, { recursive: true })));
  const address = (name: string) =>
    Object.assign(new URL(schema.address(name)), { password: new URL(schema.address()).password || "unused" });
  const [a, b, browser] = await Promise.all([
    startLab(address("a").href, folder),
    startLab(address("b").href, folder),
    chromium.launch(chromiumOptions()),
  ]);
  onTestFinished(() => browser.close());
  expect(a.output()).toContain(":PASSWORD@");
  expect(a.output()).not.toContain(`:${address("a").password}@`);

  const ports = [a.port, b.port];
  const { url, close } = await startBalancer(ports);
  onTestFinished(close);
  const context = await browser.newContext({ baseURL: url, viewport: { width: 1280, height: 800 } });
  await context.request.put("/api/session/dispatcher");
  const { dashboards } = await (await context.request.post("/api/canvas/actions/canvas_list", { data: {} })).json();
  expect(dashboards).toHaveLength(1);

  async function openTab() {
    const page = await context.newPage();
    let isPushed = false;
    page.on("websocket", (socket) =>
      socket.on("framereceived", ({ payload }) => (isPushed ||= `${payload}`.startsWith("40"))),
    );
    await page.goto(`/dashboards/${dashboards[0].id}`);
    const canvas = canvasPage(page);
    await see(canvas.root).toHaveAttribute("data-state", "ready");
    // From here on it does not poll.
    await expect.poll(() => isPushed).toBe(true);
    return { page, chat: page.locator("[data-oriel-chat]"), ...canvas };
  }
  const [one, two] = await Promise.all([openTab(), openTab()]);
  async function say(text: string) {
    await see(one.chat).toHaveAttribute("data-state", "idle");
    await one.chat.getByRole("textbox", { name: "Message" }).fill(text);
    await one.chat.getByRole("button", { name: "Send", exact: true }).click();
  }

  await say("Add a chart of delays by weekday");
  for (const tab of [one, two]) await see(tab.widget("weekdays")).toBeAttached();
  await see(two.root).toHaveAttribute("data-state", "ready");

  // The edit is stored, and its answer is lost.
  await two.page.route("**/canvas_edit", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await two.useMenu("flights", "Duplicate");
  await see(two.root.getByRole("alert")).toContainText("may not be saved");
  await two.button("Try again").click();
  await see(two.root).toHaveAttribute("data-state", "ready");
  await see(two.root.getByRole("alert")).toHaveCount(0);
  for (const tab of [one, two]) await see(tab.root.getByText("Flights (copy)", { exact: true })).toHaveCount(1);

  ports.shift();
  a.child.kill("SIGTERM");
  expect(await a.exited).toEqual([0, null]);
  await two.useMenu("flights", "Delete");
  await see(one.widget("flights")).toHaveCount(0);
  await one.page.reload();
  await see(one.chat.locator("[data-oriel-message=user]")).toHaveText([/delays by weekday/]);
});
