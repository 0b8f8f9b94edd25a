import { labPage } from "@oriel/cli/lab-page";
import { expect } from "@playwright/test";
import { test } from "../support/lab-fixture.ts";

test.use({ fewFlights: true });

test("the inspector shows a turn that came before it opened, follows live, and keeps accounts apart", async ({
  page,
  lab,
}) => {
  const scripts: string[] = [];
  page.on("request", (request) => scripts.push(request.url()));
  const { signIn, send, idle, appCards } = labPage(page);
  await signIn(lab.url);
  await send("Show the seat map for this flight");
  await idle();
  await expect(appCards("seats")).toHaveCount(1);
  expect(scripts.join()).not.toContain("inspector");

  await page.getByRole("button", { name: "Inspector" }).click();
  const inspector = page.getByRole("region", { name: "Inspector" });
  const rows = inspector.getByRole("listitem");
  const row = (source: string, text: string) =>
    rows.and(page.locator(`[data-source=${source}]`)).filter({ hasText: text });
  await expect(row("bridge", "ui/initialize").first()).toContainText(/\d m?s$/);
  await expect(row("run", "TEXT_MESSAGE_CONTENT")).toContainText(/× \d+/);
  await expect(row("audit", "by the model")).toContainText("done");
  const call = row("mcp", "tools/call").first();
  await call.locator("summary").click();
  await expect(call.getByRole("figure", { name: "Answer" })).toContainText('"structuredContent"');

  await inspector.getByRole("button", { name: /^Run \d/ }).click();
  await inspector.getByRole("searchbox").fill("run_ -finished");
  await expect(rows).toHaveText([/RUN_STARTED/]);
  await inspector.getByRole("button", { name: "Clear" }).click();
  await expect(rows).toHaveCount(0);
  await send("Hello");
  await expect(rows).toHaveText([/RUN_STARTED/]);

  await page.getByRole("button", { name: /^Account/ }).click();
  await page.getByRole("menuitem", { name: "Switch account" }).click();
  expect((await page.request.get(`${lab.url}/api/inspector`)).status()).toBe(401);
  await page.getByRole("button", { name: "Demo gate agent" }).click();
  await expect(row("mcp", "tools/list").filter({ hasText: "seats" })).toContainText("shared");
  await expect(rows.filter({ hasText: /RUN_|tools\/call|ui\/|by the model/ })).toHaveCount(0);
});
