import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildView } from "@oriel/app-kit/build";
import { createApp } from "@oriel/app-kit/server";
import type { Route } from "@playwright/test";
import express from "express";
import { actions, openShop } from "../../../examples/shopping/app.ts";
import { expect, test } from "../support/fixtures.ts";
import { serve } from "../support/loopback.ts";

const EXAMPLE = join(import.meta.dirname, "../../../examples/shopping");
const ADA = { id: "ada" };
const SERVING = { identify: () => ADA, database: ":memory:" };
const SHOW = [{ calls: [{ tool: "shop__show_basket", args: {} }] }, { text: "Here it is." }];

test("the docs' app runs in the chat and in the product's page, and only a person can order", async ({
  page,
  context,
  chat,
  open,
  keep,
}, { outputDir }) => {
  await Promise.all([
    buildView({ source: join(EXAMPLE, "basket.tsx") }),
    buildView({ source: join(import.meta.dirname, "page.tsx"), directory: outputDir, mountsItself: true }),
  ]);
  const shop = await keep(openShop(SERVING));
  const script = [{ calls: [{ tool: "shop__add_item", args: { item: "Tea" } }] }, ...SHOW, { text: "Good." }];
  const { model } = await open({ script, servers: { shop: { server: shop.mcpServer } }, props: { theme: "light" } });
  await chat.ask("Add tea");
  const view = await chat.appFrame("shop");
  await expect(view.getByRole("listitem")).toHaveText(["Tea"]);
  expect(await view.evaluate(() => document.scripts[0]!.text)).not.toContain("Puts one item");
  await page.evaluate("product.setProps({ theme: 'dark' })");
  await expect(view.locator("body")).toHaveCSS("color", "rgb(235, 236, 240)");

  const product = express().use(shop.express(), express.static(outputDir));
  const site = await keep(serve(product.use((_, res) => res.send('<body><script src="/viewer.js"></script>'))));
  const own = await context.newPage();
  // With its timers stopped, the page can learn of a change only from the stream.
  await own.addInitScript(() => Object.assign(window, { setTimeout: () => 0 }));
  await own.goto(site.url);
  await expect(own.getByRole("listitem")).toHaveText(["Tea"]);

  await view.getByRole("button", { name: "Order" }).click();
  await expect(view.getByRole("status")).toHaveText("Ordered 1.");
  await expect(own.getByRole("listitem")).toHaveCount(0);
  await shop.as(ADA).add_item({ item: "Milk" });
  await expect(view.getByRole("listitem")).toHaveText(["Milk"]);

  const held: Route[] = [];
  await own.route("**/place_order", (route) => (held.push(route) > 1 ? route.continue() : undefined));
  await own.getByRole("button", { name: "Order" }).click();
  await expect(own.getByRole("button", { name: "Order" })).toBeDisabled();
  await expect.poll(() => held.length).toBe(1);
  await held[0]!.abort();
  await expect(own.getByRole("status")).toContainText("cannot be reached");
  await own.getByRole("button", { name: "Order" }).click();
  await expect(own.getByRole("status")).toHaveText("Ordered 1.");
  await expect(view.getByRole("listitem")).toHaveCount(0);

  // The answer to an earlier input is not shown while the next one is awaited, nor after it.
  await own.route("**/show_basket", async (route) => {
    const { text } = route.request().postDataJSON();
    if (text !== "slow") await route.fulfill({ json: { items: [`for ${text}`] } });
  });
  await own.goto(`${site.url}/?#search`);
  await expect(own.locator("output")).toHaveText("for");
  await own.getByLabel("Search").fill("slow");
  await expect(own.locator("output")).toHaveText("Loading");
  await own.getByLabel("Search").fill("quick");
  await expect(own.locator("output")).toHaveText("for quick");
  await own.close();

  await chat.ask("Thanks");
  expect(JSON.stringify(model.prompts)).not.toMatch(/oriel_proof|view-only|place_order/);
  await expect(chat.app("shop")).not.toContainText("Blocked");
});

test("during development an open view shows a build error, and takes each edit through the host", async ({
  chat,
  open,
  keep,
}, { outputDir }) => {
  cpSync(EXAMPLE, outputDir, { recursive: true });
  const source = join(outputDir, "basket.tsx");
  const original = readFileSync(source, "utf8");
  writeFileSync(source, `import "./app.ts";\n${original}`);
  const logged: string[] = [];
  const logger = { info() {}, warn() {}, error: (message: string) => logged.push(message) };
  const described = { name: "shop", title: "Shop", description: "A shop." };
  // The builds of other tests set it, as Vite does, and put nothing back.
  delete process.env.NODE_ENV;
  const shop = await keep(
    createApp({ ...SERVING, ...described, actions, views: { basket: { source } }, dev: true, logger }),
  );
  expect(process.env.NODE_ENV).toBeUndefined();
  await shop.as(ADA).add_item({ item: "Tea" });
  await open({ script: SHOW, servers: { shop: { server: shop.mcpServer } } });
  await chat.ask("Show it");
  const view = await chat.appFrame("shop");
  await expect(view.getByRole("alert")).toContainText("which is server code");
  expect(logged.join()).toContain("import type");

  writeFileSync(source, `${original}\nthrow new Error("Thrown as it loads");`);
  await expect(view.getByRole("alert")).toContainText("Thrown as it loads");

  writeFileSync(join(outputDir, "basket.css"), "li { color: rgb(1, 2, 3) }");
  const edited = original
    .replace("{ useRead,", "{ useOpening, useRead,")
    .replace("<ul>", "<h1>Opened with {opening.data?.items}</h1><ul>")
    .replace("if (!data)", 'const opening = useOpening("show_basket");\nif (!data)');
  writeFileSync(source, `import "./basket.css";\n${edited}`);
  await expect(view.getByRole("heading")).toHaveText("Opened with Tea");
  await expect(view.getByRole("listitem")).toHaveCSS("color", "rgb(1, 2, 3)");
  await expect(view.getByRole("alert")).toHaveCount(0);
  await view.getByRole("button", { name: "Order" }).click();
  await expect(view.getByRole("status")).toHaveText("Ordered 1.");
});
