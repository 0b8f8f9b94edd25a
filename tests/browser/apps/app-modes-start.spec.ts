import { expect, showProbe, test } from "../support/fixtures.ts";
import { boxOf, notesApp } from "./notes-app.ts";

test("a reopened thread starts the apps on screen first, and the others as they come near", async ({
  page,
  chat,
  open,
}) => {
  await page.setViewportSize({ width: 800, height: 480 });
  await open({ script: Array.from({ length: 5 }, () => showProbe()).flat(), probe: { html: notesApp() } });
  for (let turn = 0; turn < 5; turn++) {
    await chat.ask("Go");
    await expect(chat.app().nth(turn).locator("iframe")).toHaveCSS("height", "240px");
  }
  const { height } = await boxOf(chat.app().first());

  await page.addInitScript(() => {
    const statuses = () => [...document.querySelectorAll<HTMLElement>("[data-oriel-app]")].map((c) => c.dataset.status);
    const { fetch } = window;
    const starts: unknown[] = [];
    Object.assign(window, { starts });
    // An app that hangs lets the others start after a while, and on a busy machine a sound one looks the same.
    const { setTimeout } = window;
    window.setTimeout = ((run: () => void, ms = 0) => (ms < 2000 ? setTimeout(run, ms) : 0)) as typeof setTimeout;
    window.fetch = (url, init) => {
      if (/\/views\/[^/]+$/.test(String(url))) starts.push(statuses().at(-1));
      return fetch(url, init);
    };
  });
  await page.reload();
  const started = () => chat.app().evaluateAll((cards) => cards.map((card) => !!card.querySelector("iframe")));
  await expect.poll(started).toEqual([false, false, false, true, true]);
  expect(await page.evaluate("starts"), "the status of the app on screen at each start").toEqual(["loading", "ready"]);
  expect((await boxOf(chat.app().first())).height).toBe(height);

  await chat.app().first().scrollIntoViewIfNeeded();
  await expect(chat.app().first()).toHaveAttribute("data-status", "ready");
  await expect(chat.app().last().locator("iframe")).toHaveCount(1);
});
