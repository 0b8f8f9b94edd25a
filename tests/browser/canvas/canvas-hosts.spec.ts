import { appendFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { expect, type Page } from "@playwright/test";
import { test } from "./fixtures.ts";

declare const host: any;
declare const heard: any;
declare const adapters: any;

const INTENT = { type: "ask", dashboardId: "d1", widgetId: "regions", message: "Why?", context: "North is selected" };
const inNorth = [{ source: "regions", where: [{ column: "region", in: ["North"] }] }];

async function adapterOn(page: Page, url: string, kind: string, options = {}) {
  await page.context().addCookies([{ name: "user", value: "ada", url }]);
  await page.goto(url);
  await page.evaluate(
    async ([name, given]: any) => void Object.assign(window, { host: await adapters[name](given) }),
    [kind, options],
  );
  return {
    /** Gives the result, or the error's code and message. */
    call: (name: string, input: object) =>
      page.evaluate(
        ([action, given]: any) => host.api[action](given).catch(({ code, message }) => ({ code, message })),
        [name, input],
      ),
    heard: () => page.evaluate(() => heard),
    /** Watches as the canvas does, and keeps the newest dashboard in `heard`. */
    watch: (dashboardId: string) =>
      page.evaluate((id) => {
        heard.stop = host.watch(id, async () => {
          heard.refreshes++;
          const { dashboard } = await host.api.canvas_get({ dashboardId: id, known: heard.dashboard });
          heard.dashboard = dashboard ?? heard.dashboard;
        });
      }, dashboardId),
  };
}

/** Stops the page's timers, so that nothing is polled unless the test lets time pass. */
async function stopTime(page: Page) {
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
}

for (const kind of ["native", "MCP App"]) {
  test.describe(`the ${kind} adapter`, () => {
    test("reads what the server's own actions return", async ({ page, openSales }) => {
      const { url, api, dashboardId } = await openSales();
      const { call } = await adapterOn(page, url, kind);
      const reads = {
        canvas_get: { dashboardId },
        canvas_query_data: { dashboardId, filters: inNorth },
        canvas_describe_data: { values: false },
        canvas_options: { dataset: "sales", column: "product", kind: "values", search: "co" },
        canvas_export: { dashboardId, widgetId: "regions" },
      };
      for (const [name, input] of Object.entries(reads)) {
        expect(await call(name, input), name).toMatchObject(JSON.parse(JSON.stringify(await api[name](input))));
      }
    });

    test("stores filters and edits, undoes, and passes on a refusal with its code", async ({ page, openSales }) => {
      const { url, api, dashboardId } = await openSales();
      const { call } = await adapterOn(page, url, kind);
      const stored = async () => (await api.canvas_get({ dashboardId })).dashboard;
      await call("canvas_set_variables", { dashboardId, filters: inNorth });
      await call("canvas_edit", { dashboardId, revision: 1, title: "Takings" });
      expect(await stored()).toMatchObject({ title: "Takings", filters: inNorth });
      expect(await call("canvas_edit", { dashboardId, revision: 1, title: "Late" })).toEqual({
        code: "stale_revision",
        message: expect.stringContaining('"Takings"'),
      });
      await call("canvas_edit", { dashboardId, revision: 2, history: "undo" });
      expect(await stored()).toMatchObject({ title: "Sales", revision: 3 });

      await page.route("**/api/canvas/**", (route) => route.abort());
      expect(await call("canvas_get", { dashboardId })).toMatchObject({ code: "unreachable" });
    });

    test("gives context without a message, and an intent as one message", async ({ page, openSales }) => {
      const { heard } = await adapterOn(page, (await openSales()).url, kind);
      await page.evaluate((text) => host.setContext(text), INTENT.context);
      await expect.poll(heard).toMatchObject({ contexts: [INTENT.context], messages: [] });
      await page.evaluate((intent) => host.sendIntent(intent), INTENT);
      expect((await heard()).messages).toEqual(["Why?"]);
    });

    test("opens the product and saves a file", async ({ page, openSales }) => {
      const { heard } = await adapterOn(page, (await openSales()).url, kind);
      await page.evaluate(() => host.openInProduct("https://product.example/dashboards/d1"));
      expect((await heard()).opened).toEqual(["https://product.example/dashboards/d1"]);
      const file = { name: "Tea sales.csv", mimeType: "text/csv", text: "a\n東京\n" };
      const [saved] = await Promise.all([
        page.waitForEvent("download"),
        page.evaluate((one) => host.download(one), file),
      ]);
      expect([saved.suggestedFilename(), await readFile(await saved.path(), "utf8")]).toEqual([file.name, file.text]);
    });

    test("is told of an edit and of new data without polling, rests while hidden, and stops", async ({
      page,
      openSales,
    }) => {
      const { url, api, dashboardId, canvas, file } = await openSales();
      const { heard, watch, call } = await adapterOn(page, url, kind);
      const rename = (revision: number) => api.canvas_edit({ dashboardId, revision, title: `After ${revision}` });
      const title = async () => (await heard()).dashboard?.title;
      await watch(dashboardId);
      await rename(1);
      await expect.poll(title).toBe("After 1");
      await stopTime(page);
      await rename(2);
      await expect.poll(title).toBe("After 2");

      const { dataVersion } = (await heard()).dashboard;
      appendFileSync(file, "2024-05-01,East,Tea,1\n");
      await canvas.dataChanged("sales");
      await expect.poll(async () => (await heard()).dashboard.dataVersion).not.toBe(dataVersion);

      const staysQuiet = async (revision: number) => {
        const { refreshes } = await heard();
        await rename(revision);
        await call("canvas_get", { dashboardId });
        await page.clock.runFor(10_000);
        expect((await heard()).refreshes).toBe(refreshes);
      };
      await page.evaluate("setHidden(true)");
      await staysQuiet(3);
      await page.evaluate("setHidden(false)");
      await expect.poll(title).toBe("After 3");
      await page.evaluate("heard.stop()");
      await staysQuiet(4);
    });

    test("polls where nothing is pushed", async ({ page, openSales }) => {
      const { url, api, dashboardId } = await openSales({ sockets: false });
      const { heard, watch } = await adapterOn(page, url, kind, { relays: false });
      await stopTime(page);
      await watch(dashboardId);
      await api.canvas_edit({ dashboardId, revision: 1, title: "Polled" });
      expect((await heard()).refreshes).toBe(0);
      await page.clock.runFor(3000);
      await expect.poll(heard).toMatchObject({ refreshes: 1, dashboard: { title: "Polled" } });
    });
  });
}

test("the native adapter sends an intent's details as oriel_action", async ({ page, openSales }) => {
  const { heard } = await adapterOn(page, (await openSales()).url, "native");
  await page.evaluate((intent) => host.sendIntent(intent), INTENT);
  const { message: _, ...oriel_action } = INTENT;
  expect((await heard()).props).toEqual([{ oriel_action }]);
});

test("where a host has no model context, the message carries the selection", async ({ page, openSales }) => {
  const { heard } = await adapterOn(page, (await openSales()).url, "MCP App", { can: {} });
  await page.evaluate((text) => host.setContext(text), INTENT.context);
  await page.evaluate((intent) => host.sendIntent(intent), INTENT);
  expect(await heard()).toMatchObject({ contexts: [], messages: ["Why?\n\nNorth is selected"] });
  expect(await page.evaluate(() => [host.download, host.openInProduct])).toEqual([undefined, undefined]);
});

test("a host's refusal is an error that can be shown", async ({ page, openSales }) => {
  await adapterOn(page, (await openSales()).url, "MCP App", { refuses: true });
  await expect(page.evaluate((intent) => host.sendIntent(intent), INTENT)).rejects.toThrow("did not send the message");
});

test("a frame polls less while it is idle or off the screen, and at once when it is used again", async ({
  page,
  openSales,
}) => {
  await page.clock.install();
  await adapterOn(page, (await openSales()).url, "MCP App", { relays: false });
  await page.clock.pauseAt(Date.now() + 60_000);
  await page.evaluate(() => void host.watch("d1", async () => void heard.refreshes++));
  /** Observers are told in the order of their making, so the adapter has heard when this ends. */
  const seenAs = (isOnScreen: boolean) =>
    page.evaluate(
      (wanted) =>
        new Promise<void>((resolve) => {
          document.documentElement.style.translate = wanted ? "" : "0 -5000px";
          const observer = new IntersectionObserver(([entry]) => entry.isIntersecting === wanted && resolve());
          observer.observe(document.documentElement);
        }),
      isOnScreen,
    );
  await seenAs(true);
  const pollsIn = async (ms: number) => {
    await page.evaluate("heard.refreshes = 0");
    await page.clock.runFor(ms);
    return page.evaluate(() => heard.refreshes);
  };
  expect(await pollsIn(60_000)).toBe(20);
  await page.clock.fastForward("31:00");
  expect(await pollsIn(60_000)).toBe(2);
  await page.keyboard.press("Shift");
  expect(await page.evaluate(() => heard.refreshes)).toBe(3);
  expect(await pollsIn(60_000)).toBe(20);

  await seenAs(false);
  expect(await pollsIn(60_000)).toBe(1);
});
