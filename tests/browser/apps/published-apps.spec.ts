import { createServer as basic } from "@modelcontextprotocol/server-basic-react";
import { createServer as budget } from "@modelcontextprotocol/server-budget-allocator";
import { createServer as cohorts } from "@modelcontextprotocol/server-cohort-heatmap";
import { createServer as scenarios } from "@modelcontextprotocol/server-scenario-modeler";
import type { Frame } from "@playwright/test";
import { test as base, expect } from "../support/fixtures.ts";

const test = base.extend<{ show(createServer: () => any, tool: string): Promise<Frame> }>({
  show: ({ chat, open }, use) =>
    use(async (createServer, tool) => {
      await open({
        script: [{ calls: [{ tool: `demo__${tool}` }] }, { text: "There." }],
        servers: { demo: { server: createServer } },
      });
      await chat.ask("Show it");
      const app = await chat.appFrame("demo");
      await expect(chat.app("demo")).not.toContainText("Blocked");
      return app;
    }),
});

test("server-basic-react asks its server for the time", async ({ show }) => {
  const app = await show(basic, "get-time");
  const time = app.locator("code");
  await expect(time).toHaveText(/^\d{4}-/);
  const first = await time.innerText();
  await app.getByRole("button", { name: "Get Server Time" }).click();
  await expect(time).not.toHaveText(first);
  await expect(time).toHaveText(/^\d{4}-/);
});

test("server-budget-allocator moves a slider", async ({ show }) => {
  const app = await show(budget, "get-budget-data");
  const total = app.locator("#status-bar");
  await expect(total).toContainText("$100,000 / $100,000");
  await app.getByRole("slider").first().click();
  await expect(total).toContainText("Over");
});

test("server-cohort-heatmap explains a cell", async ({ show }) => {
  const app = await show(cohorts, "get-cohort-data");
  const cell = app.getByText("100", { exact: true }).first();
  await cell.click();
  await expect(app.getByText("Retention:")).toBeVisible();
  await expect(cell).toHaveClass(/highlighted/i);
});

test("server-scenario-modeler recalculates and resets", async ({ show }) => {
  const app = await show(scenarios, "get-scenario-data");
  const figure = app.locator(".metric-value").first();
  const first = await figure.innerText();
  await app.getByRole("slider").first().click();
  await expect(figure).not.toHaveText(first);
  await app.getByRole("button", { name: "Reset" }).click();
  await expect(figure).toHaveText(first);
});
