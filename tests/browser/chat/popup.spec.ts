import { gzipSync } from "node:zlib";
import { bareReactKb } from "../../../lab/bench/src/browser/script-size.ts";
import { expectAccessible } from "../support/axe.ts";
import { addDarkTailwind } from "../support/chat-samples.ts";
import { expect, showProbe, test } from "../support/fixtures.ts";

const CLOSED_BUDGET_KB = 10;

test(`a closed popup adds at most ${CLOSED_BUDGET_KB} kB, and an opened one changes nothing outside it and stays alive`, async ({
  page,
  chat,
  open,
}, { project }) => {
  const reactKb = await bareReactKb(page, project.outputDir);
  const bodies: Promise<Buffer>[] = [];
  page.on("response", (response) => /\.(js|css)$/.test(response.url()) && bodies.push(response.body()));
  const { requests } = await open({
    folder: "popup-page",
    script: showProbe(),
    probe: {},
    pageCsp: "default-src 'self'",
  });
  const launcher = page.getByRole("button", { name: "Open the chat" });
  await expect(launcher).toHaveCSS("position", "fixed");
  const addedKb = (await Promise.all(bodies)).reduce((kb, body) => kb + gzipSync(body).length / 1000, -reactKb);
  page.removeAllListeners("response");
  expect(addedKb).toBeGreaterThan(0);
  expect(addedKb).toBeLessThanOrEqual(CLOSED_BUDGET_KB);
  expect(requests.filter((line) => line.includes("/api/"))).toEqual([]);

  const outside = () =>
    page.locator("html, body, body :not(.oriel, .oriel *)").evaluateAll((elements) =>
      elements.map((element) => {
        const style = getComputedStyle(element);
        return [...style].map((name) => `${name}: ${style.getPropertyValue(name)}`);
      }),
    );
  await addDarkTailwind(page);
  await page.evaluate(() => {
    document.body.insertAdjacentHTML(
      "beforeend",
      "<h2>A</h2><p><a href=#>B</a></p><pre><code>C</code></pre><button>D</button>",
    );
  });
  const before = await outside();
  await launcher.press("Enter");
  await expect(chat.input).toBeFocused();
  await expect(chat.root).toHaveCSS("display", "flex");
  expect(await outside()).toEqual(before);

  await chat.ask("Show");
  const app = await chat.appFrame();
  await app.getByLabel("Note").fill("Kept");
  await expectAccessible(page);
  await chat.button("Chat history").click();
  await page.keyboard.press("Escape");
  await expect(chat.root).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(chat.root).toBeHidden();
  await expect(launcher).toBeFocused();

  await page.setViewportSize({ width: 375, height: 667 });
  await launcher.click();
  await expect(chat.input).toBeFocused();
  expect(await chat.root.boundingBox()).toEqual({ x: 0, y: 0, width: 375, height: 667 });
  await page.getByLabel("Flight").focus();
  await expect(chat.input, "the page behind a full sheet takes no focus").toBeFocused();
  await expect(app.getByLabel("Note")).toHaveValue("Kept");
  await chat.button("Close the chat").click();
  await expect(launcher).toBeFocused();
});

test("a popup inside a provider survives a failed load, and shares the provider's thread and labels", async ({
  page,
  chat,
  open,
}) => {
  await open({
    script: [{ text: "Hello." }],
    props: { popup: true, tools: true, providerLabels: { openChat: "Help" } },
  });
  await page.evaluate('product.chat.send("Hi")');
  await page.route("**/popup-chat*", (route) => route.abort());
  await page.getByRole("button", { name: "Help" }).click();
  await expect(page.getByRole("alert")).toContainText("The chat could not load");
  await page.unrouteAll();
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(chat.messages("assistant")).toHaveText("Hello.");
  await expect(chat.input).toBeFocused();
});
