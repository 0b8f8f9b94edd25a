import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { createServer as createClockServer } from "@modelcontextprotocol/server-basic-react";
import { chromiumOptions } from "@oriel/cli/chromium";
import { expect as browserExpect, chromium, type Page } from "@playwright/test";
import { request } from "undici";
import { onTestFinished, test } from "vitest";
import { modernPartner } from "../../packages/runtime/test/support/partners.ts";
import { startMock } from "../../packages/runtime/test/support/providers.ts";
import { closedPort, serve } from "../../packages/runtime/test/support/serve.ts";
import { expectStylesApart } from "./examples-styles.ts";
import { createProject, type Project } from "./project.ts";

// Another install or build may share the machine.
const expect = browserExpect.configure({ timeout: 60_000 });

/** Next.js sends this in place of the sandbox's own header. */
const LAX_POLICY_FOR_THE_SITE = `const headers = [{ key: "Content-Security-Policy", value: "frame-ancestors 'self'" }];
export default { headers: () => [{ source: "/:path*", headers }] };`;

async function start(project: Project, env: Record<string, string> = {}) {
  const { port } = await closedPort();
  await project.start("npm", ["start"], { ready: /Open http|Ready in/, env: { PORT: String(port), ...env } });
  return `http://127.0.0.1:${port}`;
}

async function openPage() {
  const browser = await chromium.launch(chromiumOptions());
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  const complaints: string[] = [];
  page.on("console", (line) => ["error", "warning"].includes(line.type()) && complaints.push(line.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  return { page, complaints };
}

const idle = (page: Page) => expect(page.locator("[data-oriel-chat]")).toHaveAttribute("data-state", "idle");
const replies = (page: Page) => page.locator('[data-oriel-message="assistant"]');

async function send(page: Page, text: string) {
  await idle(page);
  await page.getByRole("textbox", { name: "Message" }).fill(text);
  await page.keyboard.press("Enter");
}

/** The published app shows its tool's result, and then gets a later time from its server. */
async function useClock(page: Page, serverId: string) {
  const app = page.frameLocator(`[data-oriel-app="${serverId}"] iframe`).frameLocator("iframe");
  const time = app.locator("code");
  await expect(time).toHaveText(/^\d{4}-/);
  await idle(page);
  const first = await time.innerText();
  await app.getByRole("button", { name: "Get Server Time" }).click();
  await expect(time).toHaveText(new RegExp(`^(?!${first})\\d{4}-`));
  return time;
}

test.each([
  ["vite-express", "server.ts"],
  ["next", "app/api/oriel/[...path]/route.ts"],
])("examples/%s builds, chats, runs partners' apps and keeps its thread", async (name, serverFile) => {
  const project = await createProject({ from: `examples/${name}` });
  onTestFinished(() => project.remove());

  // The step of docs/guide-partner.md.
  const partner = await modernPartner(createClockServer);
  const source = await readFile(join(project.path, serverFile), "utf8");
  const entry = `remote: { url: "${partner.url}", trust: true },`;
  await project.write({ [serverFile]: source.replace("servers: {", `servers: { ${entry}`) });

  if (name === "next") await project.write({ "next.config.mjs": LAX_POLICY_FOR_THE_SITE });

  // A build machine has no key, and must get no database.
  await project.run("npm", ["run", "build"], { ORIEL_MODEL: "anthropic/any", ANTHROPIC_API_KEY: "" });
  expect([existsSync(join(project.path, "data")), partner.requests]).toEqual([false, []]);

  const url = await start(project, { ORIEL_MODEL: "" });
  const elsewhere = await request(`${url}/api/oriel/threads`, { headers: { host: "product.example" } });
  expect(await elsewhere.body.json()).toMatchObject({ code: "signed_out" });

  const { page, complaints } = await openPage();
  await page.goto(url);
  // A turn waits only briefly for a server that is starting.
  await page.locator("[data-oriel-servers]").click();
  await expect(page.locator('[data-oriel-server][data-status="ready"]')).toHaveCount(2);
  await page.keyboard.press("Escape");

  const run = page.waitForResponse(/agent\/default\/run$/);
  await send(page, "Hello");
  await expect(replies(page)).toContainText([/scripted model.*clock__get-time/s]);
  expect(await (await run).headerValue("content-encoding"), "compression would hold the words back").toBeNull();

  await send(page, "Call clock__get-time");
  await page.getByRole("button", { name: "Allow once" }).click();
  await useClock(page, "clock");

  await expectStylesApart(page, async () => {
    await page.reload();
    await expect(page.locator('[data-oriel-message="user"]')).toContainText(["Hello", "Call clock__get-time"]);
    await useClock(page, "clock");
    await page.mouse.move(0, 0);
  });

  await page.reload();
  await send(page, "Call remote__get-time");
  const inApp = await useClock(page, "remote");
  expect(complaints).toEqual([]);

  const undeclared = await serve((_, response) => response.end());
  const reach = (_: Element, to: string) => fetch(to, { mode: "no-cors" }).then(() => "reached", String);
  expect(await inApp.evaluate(reach, undeclared.url)).toContain("Failed to fetch");
  await expect.poll(() => complaints.join()).toContain("connect-src");

  const provider = await startMock();
  provider.on({ userMessage: "Hello" }, { content: "The provider answers." });
  const keys = { ANTHROPIC_API_KEY: "key", ANTHROPIC_BASE_URL: `${provider.url}/v1` };
  await page.goto(await start(project, { ORIEL_MODEL: "anthropic/any", ...keys }));
  await send(page, "Hello");
  await expect(replies(page)).toContainText(["The provider answers."]);
});
