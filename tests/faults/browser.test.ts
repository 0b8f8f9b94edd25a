import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { type Browser, chromium, expect as playwrightExpect } from "@playwright/test";
import { beforeAll, onTestFinished, test, vi } from "vitest";
import { chromiumOptions } from "../../packages/cli/src/chromium.ts";
import { buildPage } from "../browser/support/bundles.ts";
import { chatOn } from "../browser/support/chat-page.ts";
import { work } from "./support/chat.ts";
import { newDatabase, SLOW_TEST_DATABASES } from "./support/databases.ts";
import { startPartner } from "./support/partner.ts";
import { forkProduct, startProduct } from "./support/product.ts";
import { startProxy } from "./support/proxy.ts";

const expect = playwrightExpect.configure({ timeout: 30_000 });
let pages: string;
let browser: Browser;

beforeAll(async () => {
  pages = mkdtempSync(join(tmpdir(), "oriel-"));
  // Under "test", Vite would compile JSX for React's development build.
  vi.stubEnv("NODE_ENV", "production");
  for (const [path, content] of await buildPage("19", "../../faults/support/page").finally(vi.unstubAllEnvs)) {
    mkdirSync(dirname(join(pages, path)), { recursive: true });
    writeFileSync(join(pages, path), content);
  }
  browser = await chromium.launch(chromiumOptions());
  return async () => {
    await browser.close();
    rmSync(pages, { recursive: true });
  };
});

async function openTab(url: string) {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  page.on("pageerror", (error) => console.error(error));
  await page.context().addCookies([{ name: "user", value: "ann", url }]);
  await page.goto(url);
  return page;
}

test("the chat outlives a dropped connection and a killed server", async () => {
  const partner = await startPartner();
  onTestFinished(partner.close);
  const options = { database: await newDatabase("SQLite"), pages, oriel: { servers: partner.servers } };
  const next = forkProduct();
  const product = await startProduct(options);
  const network = await startProxy(product.url);
  const chat = chatOn(await openTab(network.url));
  const idle = () => expect(chat.root).toHaveAttribute("data-state", "idle");
  async function startTurn(key: string) {
    const called = once(partner.events, "call");
    await chat.send(JSON.stringify([{ text: `Before ${key}.`, calls: [work(key, { hold: true })] }]));
    await called;
    await expect(chat.messages("assistant").filter({ hasText: `Before ${key}.` })).toBeVisible();
  }
  await idle();

  await startTurn("dropped");
  network.cut();
  await expect(chat.notice("reconnecting")).toBeVisible();
  partner.release("dropped");
  network.mend();
  await expect(chat.messages("assistant")).toHaveText([/Before dropped/, "Done."]);
  await idle();

  network.cut();
  await chat.send("Offline");
  await expect(chat.messages("user").last()).toHaveText(/Offline.*Not sent/);
  network.mend();
  await chat.button("Retry").click();
  await expect(chat.messages("assistant").last()).toHaveText("You said: Offline");
  await idle();

  const successor = await next.serve(options);
  await startTurn("killed");
  await product.kill();
  network.mend(successor.url);
  await expect(chat.notice("interrupted")).toContainText("The server stopped");
  await idle();
  await chat.send("Again");
  await expect(chat.messages("assistant").last()).toHaveText("You said: Again");
  await expect(chat.messages("user")).toHaveText([/dropped/, "Offline", /killed/, "Again"]);
  expect(Object.fromEntries(partner.calls)).toEqual({ dropped: 1, killed: 1 });
});

test.for(SLOW_TEST_DATABASES)(
  "of two tabs that save at once, one is told, and both edits are kept: %s",
  async (kind) => {
    const options = { database: await newDatabase(kind), pages };
    // On PostgreSQL each tab has a process of its own.
    const products = await Promise.all((kind === "SQLite" ? [1] : [1, 2]).map(() => startProduct(options)));
    const act = async (action: string, body: object) =>
      (await products[0]!.request(`/api/canvas/actions/${action}`, { body })).json();
    const widgets = ["left", "right"].map((id) => ({ id, type: "text", text: "Old" }));
    const { dashboardId } = await act("canvas_create", { title: "Sales", widgets });

    const held: Array<() => Promise<void>> = [];
    const tabs = [];
    for (const [index, { id }] of widgets.entries()) {
      const page = await openTab(`${products.at(-index)!.url}/?dashboard=${dashboardId}`);
      await page.route("**/canvas_edit", (route) => void held.push(() => route.continue()), { times: 1 });
      await page.locator(`[data-oriel-widget="${id}"]`).getByRole("button", { name: "Widget menu" }).click();
      await page.getByRole("menuitem", { name: "Edit" }).click();
      await page.getByRole("textbox", { name: "Text" }).fill(`New ${id}`);
      await page.getByRole("button", { name: "Save" }).click();
      tabs.push(page);
    }
    await expect.poll(() => held.length).toBe(2);
    await Promise.all(held.map((send) => send()));

    const told = () => Promise.all(tabs.map((page) => page.getByText("nothing was saved").count()));
    await expect.poll(async () => (await told()).toSorted()).toEqual([0, 1]);
    await tabs[(await told()).indexOf(1)]!.getByRole("button", { name: "Save" }).click();
    for (const page of tabs) await expect(page.locator("[data-oriel-widget]")).toHaveText([/New left/, /New right/]);
    const { dashboard } = await act("canvas_get", { dashboardId });
    expect(dashboard).toMatchObject({ revision: 3, widgets: [{ text: "New left" }, { text: "New right" }] });
  },
);
