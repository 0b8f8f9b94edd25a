import { askingProbe } from "../support/asking-tools.ts";
import { expectAccessible } from "../support/axe.ts";
import { expect, showProbe, test } from "../support/fixtures.ts";
import { boxOf, countLoads, drag, notesApp, paneOf } from "./notes-app.ts";

const probe = { html: notesApp() };
const OPEN_OWN_PAGE = (url: string) => `void ask("ui/open-link", { url: "${url}" })`;

test("an app loads once through a long reply, a scroll and full screen, and gets its height back", async ({
  page,
  chat,
  open,
}) => {
  const script = [...showProbe({ wish: "fullscreen" }), { text: "Line\n\n".repeat(40) }];
  const loads = countLoads(page);
  const { url } = await open({ script, probe });
  await page.addStyleTag({ content: "#root { width: 600px; overflow: hidden; transform: translate(40px) }" });
  await chat.ask("Go");
  const app = await chat.appFrame();
  const card = chat.app();
  await expect(app.locator("output"), "full screen without a gesture").toHaveText("inline");
  await app.getByLabel("Note").fill("typed");
  await chat.ask("Talk");
  await expect(card).not.toBeInViewport();

  await app.evaluate(OPEN_OWN_PAGE(url));
  await expect(card.locator("[data-oriel-consent=link]")).toBeInViewport({ ratio: 1 });
  await chat.button("Dismiss").click();

  await chat.button("Full screen").click();
  await expect.poll(() => boxOf(paneOf(card))).toEqual({ x: 0, y: 0, width: 1280, height: 800 });
  await expect.poll(() => app.evaluate("[context.displayMode, innerHeight]")).toEqual(["fullscreen", 760]);
  await app.getByRole("button", { name: "Expand" }).focus();
  await page.keyboard.press("Tab");
  await expect(chat.button("Dock")).toBeFocused();
  await app.evaluate(OPEN_OWN_PAGE(url));
  await expect(card.locator("[data-oriel-consent=link]")).toBeInViewport({ ratio: 1 });
  await expectAccessible(page);
  await chat.button("Dismiss").click();
  await app.getByLabel("Note").press("Escape");
  await expect(card).toHaveAttribute("data-mode", "inline");
  await expect(chat.button("Full screen")).toBeFocused();
  await expect.poll(() => app.evaluate("[context.displayMode, innerHeight]")).toEqual(["inline", 240]);

  await expect(app.getByLabel("Note")).toHaveValue("typed");
  expect(loads()).toBe(1);
});

test("an approval that waits behind a full-screen app is offered in its bar", async ({ chat, open }) => {
  const script = [...showProbe(), { calls: [{ tool: "probe__erase" }] }, { text: "Kept." }];
  const server = () => askingProbe(probe.html, []);
  await open({ script, servers: { probe: { title: "Probe", trust: false, server } } });
  await chat.ask("Go");
  await chat.button("Allow once").click();
  const app = await chat.appFrame();
  await chat.button("Full screen").click();
  await expect(chat.app().getByRole("alert")).toHaveCount(0);
  await app.getByLabel("Note").click();
  await app.evaluate('void ask("ui/message", { role: "user", content: [{ type: "text", text: "Erase it" }] })');

  await chat.app().getByRole("alert").getByRole("button", { name: "Answer in the chat" }).click();
  await expect(chat.button("Deny")).toBeInViewport({ ratio: 1 });
  await chat.button("Deny").click();
  await expect(chat.messages("assistant").last()).toHaveText("Kept.");
});

test("an app floats where the person puts it, never over the composer, and one at a time", async ({
  page,
  chat,
  open,
}) => {
  const loads = countLoads(page);
  await open({ script: [...showProbe(), ...showProbe({ wish: "pip" })], probe });
  await chat.ask("One");
  const first = await chat.appFrame();
  await first.getByRole("button", { name: "Expand" }).click();
  await expect(first.locator("output")).toHaveText("fullscreen");
  await chat.button("Picture in picture").click();
  const pane = paneOf(chat.app().first());
  const start = await boxOf(pane);

  await drag(chat.button("Move app"), -200, 40);
  await chat.button("Move app").press("ArrowLeft");
  expect(await boxOf(pane)).toEqual({ ...start, x: start.x - 216, y: start.y + 40 });
  await drag(chat.button("Resize app"), -50, 20);
  await chat.button("Resize app").press("ArrowUp");
  expect(await boxOf(pane)).toMatchObject({ width: start.width + 50, height: start.height + 4 });
  await drag(chat.button("Move app"), 0, 600);
  const gapToComposer = async () => {
    const { y, height } = await boxOf(pane);
    return (await boxOf(chat.input)).y - y - height;
  };
  expect(await gapToComposer()).toBeGreaterThan(0);
  await chat.input.fill("Line\n".repeat(6));
  await expect.poll(gapToComposer).toBeGreaterThan(0);
  await expectAccessible(page);

  await chat.ask("Two");
  const second = await chat.appFrame("probe", 1);
  await expect(second.locator("output"), "an app displaces another by itself").toHaveText("inline");
  await chat.button("Picture in picture").press("Enter");
  await expect(chat.app().first()).toHaveAttribute("data-mode", "inline");
  await expect(chat.app().last()).toHaveAttribute("data-mode", "pip");
  await chat.button("Show here").press("Enter");
  await expect(chat.app().last()).toHaveAttribute("data-mode", "inline");
  expect(loads()).toBe(2);
});
