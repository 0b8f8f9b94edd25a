import assert from "node:assert/strict";
import { openBrowser, withPages } from "../browser/browser-hosts.ts";
import { Thread } from "../clients/thread.ts";
import type { Row } from "../row.ts";
import { type Host, onBothHosts } from "../services/hosts.ts";

const APPS = 10;
const SAMPLES = 9;
const WARM_UPS = 1;
/** The sample before leaves apps starting and processes ending, which would count against the other side. */
const REST_MS = 1000;

declare const firstApp: Promise<{ frame: HTMLIFrameElement; elapsed: number }>;

/** Runs in the page before its own script. It finds the first frame that is on screen with its app initialized. */
function watchForAppOnScreen(): void {
  if (window !== top) return;
  const firstApp = new Promise((resolve) => {
    const screen = new IntersectionObserver((entries) => {
      const frame = entries.find(({ isIntersecting }) => isIntersecting)?.target;
      if (frame) resolve({ frame, elapsed: performance.now() });
    });
    addEventListener("message", ({ data, source }) => {
      if (data?.method !== "ui/notifications/initialized") return;
      for (const frame of document.querySelectorAll("iframe"))
        if (frame.contentWindow === source) screen.observe(frame);
    });
  });
  Object.assign(window, { firstApp });
}

export async function threadOfApps(host: Host): Promise<string> {
  const thread = new Thread(host);
  for (let app = 0; app < APPS; app++) {
    const { view } = await thread.send("call get-budget-data", /The tool said: .*Budget Allocator/);
    assert(view, `${host.side} showed no app.`);
  }
  return thread.id;
}

export const reopenApps: Row = {
  id: "reopen-apps",
  title: "Reopening a ten-app thread in a new browser page, to its first app, partner 20 ms away",
  unit: "ms",
  goal: { ratio: 4 },
  samples: SAMPLES,
  warmUps: WARM_UPS,
  async setUp(scope) {
    const browser = await openBrowser(scope);
    return onBothHosts(scope, withPages(scope, 20), async (host) => {
      // Stock stores its apps' requests in the thread, so a second opening would be slower than the first.
      const threads = await Promise.all(Array.from({ length: WARM_UPS + SAMPLES }, () => threadOfApps(host)));
      return async () => {
        const page = await browser.newPage();
        await page.waitForTimeout(REST_MS);
        await page.addInitScript(watchForAppOnScreen);
        await page.goto(`${host.url}/?thread=${threads.pop()}`, { waitUntil: "commit" });
        const found = await page.waitForFunction(() => firstApp);
        const proxy = await (await found.getProperty("frame")).asElement()?.contentFrame();
        assert(proxy, `${host.side} removed its app.`);
        await proxy.frameLocator("iframe").getByRole("slider").first().waitFor();
        const elapsed = await found.evaluate(({ elapsed }) => elapsed);
        await page.close();
        return elapsed;
      };
    });
  },
};
