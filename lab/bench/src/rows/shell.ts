import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Browser, Page } from "@playwright/test";
import { openBrowser } from "../browser/browser-hosts.ts";
import { buildPage } from "../browser/build-page.ts";
import type { Row, Scope } from "../row.ts";
import { BASE_PATH } from "../services/host-options.ts";
import { spawn } from "../services/spawn.ts";

const BUDGET_LINK = 'nav a[href$="/app/budget"]';
const AT_ONCE = 8;

declare const elapsed: Promise<number>;

/** Starts a runtime, installs `count` apps as an admin would, and returns the workspace's address. */
async function withApps(scope: Scope, count: number): Promise<string> {
  const partnersUrl = await spawn(scope, "partners", { delayMs: 20 });
  const ids = Array.from({ length: count }, (_, index) => (index === 0 ? "budget" : `app-${index}`));
  const url = await spawn(scope, "shell", {
    partners: Object.fromEntries(ids.map((id) => [id, `${partnersUrl}/${id}`])),
    page: await buildPage("shell", scope.directory),
    database: join(scope.directory, `${randomUUID()}.db`),
  });
  const post = async (path: string, body: object) => {
    const headers = { "Content-Type": "application/json", "X-Oriel-Client": "1" };
    const response = await fetch(`${url}${BASE_PATH}/w/personal${path}`, {
      method: "POST",
      headers,
      body: JSON.stringify(body),
    });
    assert(response.ok, `${path} answered ${response.status}.`);
    return (await response.json()) as { reviewId: string };
  };
  const install = async (serverId: string) =>
    post("/apps", { reviewId: (await post("/reviews", { serverId })).reviewId });
  // The budget app is first in the workspace, whatever the order of the others.
  await install("budget");
  for (let next = 1; next < count; next += AT_ONCE) await Promise.all(ids.slice(next, next + AT_ONCE).map(install));
  return `${url}/w/personal`;
}

/** Runs in the page. The clock stops after the first frame that shows every selector, and starts at the next click or at 0. */
function timeUntil({ selectors, fromClick }: { selectors: string[]; fromClick?: boolean }): void {
  const elapsed = new Promise<number>((resolve) => {
    const check = (start: number) =>
      requestAnimationFrame(() => {
        if (selectors.every((selector) => document.querySelector(selector)))
          setTimeout(() => resolve(performance.now() - start));
        else check(start);
      });
    if (fromClick) addEventListener("click", ({ timeStamp }) => check(timeStamp), { capture: true, once: true });
    else check(0);
  });
  Object.assign(window, { elapsed });
}

async function openShell(browser: Browser, url: string): Promise<{ page: Page; usableMs: number }> {
  const page = await browser.newPage();
  await page.addInitScript(timeUntil, {
    selectors: [BUDGET_LINK, "[data-oriel-card]", '[data-oriel-chat][data-state="idle"]'],
  });
  await page.goto(url, { waitUntil: "commit" });
  return { page, usableMs: await page.evaluate(() => elapsed) };
}

async function openBudget(page: Page): Promise<number> {
  const screen = '[data-oriel-screen="budget"][data-active]';
  await page.evaluate(timeUntil, { selectors: [`${screen} [data-oriel-app][data-status="ready"]`], fromClick: true });
  await page.locator(BUDGET_LINK).click();
  const ms = await page.evaluate(() => elapsed);
  await page.frameLocator(`${screen} iframe`).frameLocator("iframe").getByText("Budget Allocator").waitFor();
  return ms;
}

const manyApps: Row = {
  id: "shell-many-apps",
  title: "Opening the shell with 200 installed apps, to its sidebar, overview and chat",
  unit: "ms",
  against: "Oriel with 2",
  goal: { ratio: 0.67 },
  samples: 10,
  warmUps: 1,
  async setUp(scope) {
    const browser = await openBrowser(scope);
    const sample = (url: string) => async () => {
      const { page, usableMs } = await openShell(browser, url);
      await page.close();
      return usableMs;
    };
    return { subject: sample(await withApps(scope, 200)), baseline: sample(await withApps(scope, 2)) };
  },
};

const returning: Row = {
  id: "shell-return",
  title: "Returning to a recent app in the shell, partner 20 ms away",
  unit: "ms",
  against: "its first opening",
  goal: { ratio: 5 },
  samples: 5,
  warmUps: 1,
  async setUp(scope) {
    const browser = await openBrowser(scope);
    const url = await withApps(scope, 2);
    const sample = (returns: boolean) => async () => {
      const { page } = await openShell(browser, url);
      let ms = await openBudget(page);
      if (returns) {
        await page.getByRole("link", { name: "Overview" }).click();
        ms = await openBudget(page);
      }
      await page.close();
      return ms;
    };
    return { subject: sample(true), baseline: sample(false) };
  },
};

export const shellRows = [manyApps, returning];
