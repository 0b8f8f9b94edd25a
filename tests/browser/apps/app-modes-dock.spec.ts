import { expectAccessible } from "../support/axe.ts";
import { chatOn } from "../support/chat-page.ts";
import { expect, showProbe, test } from "../support/fixtures.ts";
import { probeServer } from "../support/probe-server.ts";
import { boxOf, countLoads, drag, notesApp, paneOf, writeNote } from "./notes-app.ts";

const probe = { html: notesApp(["inline"]) };

test("a docked app stays through ten messages, and keeps its size and state through closing and a reload", async ({
  page,
  chat,
  open,
}) => {
  const replies = Array.from({ length: 10 }, () => ({ text: "Noted.\n\nGo on." }));
  const loads = countLoads(page);
  await open({ script: [...showProbe(), ...replies], probe });
  await chat.ask("Go");
  const card = chat.app();
  const pane = paneOf(card);
  await writeNote(await chat.appFrame(), "kept");
  await expect(chat.button("Full screen"), "a mode that the app did not declare").toHaveCount(0);
  await chat.button("Dock").click();
  await expect.poll(() => boxOf(pane)).toEqual({ x: 576, y: 0, width: 704, height: 800 });
  await expectAccessible(page);
  for (const _ of replies) await chat.ask("More");

  const divider = card.getByRole("separator", { name: "Resize app" });
  await drag(divider, 120, 0);
  await divider.press("ArrowLeft");
  const resized = { x: 680, y: 0, width: 600, height: 800 };
  await expect.poll(() => boxOf(pane)).toEqual(resized);
  const composer = await boxOf(chat.input);
  expect(composer.x + composer.width).toBeLessThan(resized.x);
  expect(loads()).toBe(1);

  await chat.button("Close app").click();
  await expect(card).toHaveAttribute("data-status", "closed");
  await expect(page.locator("iframe")).toHaveCount(0);
  await expect(chat.root).not.toHaveAttribute("data-dock");
  await chat.button("Reopen").click();
  await expect((await chat.appFrame()).getByLabel("Note")).toHaveValue("kept");

  await page.reload();
  await expect((await chat.appFrame()).getByLabel("Note")).toHaveValue("kept");
  await expect.poll(() => boxOf(pane)).toEqual(resized);
  await chat.button("New chat").click();
  await expect(chat.root).not.toHaveAttribute("data-dock");
});

test("the dock finds its place in any layout, and follows later calls when the view is reused", async ({
  page,
  chat,
  open,
}) => {
  const loads = countLoads(page);
  await open({
    script: [...showProbe({ tiles: 1 }), ...showProbe({ tiles: 2 }), ...showProbe({ tiles: 3 })],
    servers: { probe: { server: () => probeServer(probe), reuseView: true } },
    props: { dock: true, second: { threadId: "other" } },
  });
  const layout = await page.addStyleTag({ content: "#root {}" });
  const restyle = (css: string) => layout.evaluate((style, css) => style.replaceChildren(css), css);
  await restyle("#root { display: grid; grid-template: 100% / 400px 440px 440px }");
  await chat.ask("One");
  const app = await chat.appFrame();
  const pane = paneOf(chat.app());
  const expectAt = (x: number, y: number, width: number, height: number) =>
    expect.poll(() => boxOf(pane)).toEqual({ x, y, width, height });
  await chat.button("Dock").click();
  await expectAt(0, 0, 400, 800);
  await expect(pane, "the top layer would cover the product's menus").not.toHaveAttribute("popover");
  await chat.ask("Two");
  await expect(app.locator("output")).toHaveText('{"tiles":2}');
  await expect(chat.app()).toHaveCount(1);

  const other = chatOn(page, 1);
  await other.ask("Three");
  await other.button("Dock").click();
  await expect(paneOf(other.app())).toHaveAttribute("data-dock", "beside");
  await expectAt(0, 0, 400, 800);
  await other.button("Back to the chat").click();

  const alone = "[data-oriel-dock], .oriel + .oriel { display: none !important }";
  await restyle(`${alone} #root { width: 400px; overflow: hidden; transform: translate(800px) }`);
  await expectAt(240, 0, 560, 800);
  await app.getByLabel("Note").click();
  await restyle(`${alone} #root { direction: rtl }`);
  await expectAt(0, 0, 704, 800);
  await page.setViewportSize({ width: 375, height: 700 });
  await expect(pane).toHaveAttribute("data-dock", "above");
  const { y, height, width } = await boxOf(pane);
  expect([width, y + height]).toEqual([375, (await boxOf(chat.root.locator(".oriel-viewport"))).y]);
  expect(loads()).toBe(2);
});
