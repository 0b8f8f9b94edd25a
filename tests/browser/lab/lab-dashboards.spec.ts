import { labPage } from "@oriel/cli/lab-page";
import { expect } from "@playwright/test";
import { test } from "../support/lab-fixture.ts";

test("on a phone, dashboards have routes, and can be made, archived and restored", async ({ page, lab }) => {
  const person = labPage(page);
  const canvas = person.canvas("native");
  const sample = page.getByRole("link", { name: "On-time performance from SEA" });
  await page.setViewportSize({ width: 375, height: 740 });
  await person.signIn(lab.url, "Demo gate agent");

  await page.getByRole("button", { name: "Dashboards" }).click();
  await sample.click();
  await page.reload();
  await expect(canvas.widget("flights")).toBeVisible();
  await expect(page.getByText("Only flights from SEA")).toBeVisible();
  await expect(page.getByRole("link", { name: "US Bureau of Transportation Statistics" })).toBeVisible();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  await page.setViewportSize({ width: 320, height: 740 });
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  await page.setViewportSize({ width: 375, height: 740 });

  await canvas.ready();
  await canvas.ask("flights");
  await expect(person.messages("assistant").last()).toBeVisible();
  await expect(person.messages("assistant").last()).toContainText("Flights is 50,231");

  await page.goBack();
  await page.getByRole("button", { name: "Dashboards" }).click();
  await page.getByRole("button", { name: "Archive On-time" }).click();
  await expect(page.getByText("No dashboards.")).toBeVisible();
  await page.getByRole("link", { name: "Archived" }).click();
  await page.getByRole("button", { name: "Restore On-time" }).click();
  await expect(page.getByText("Nothing is archived.")).toBeVisible();

  await page.getByRole("button", { name: "New dashboard" }).click();
  await expect(canvas.root).toContainText("New dashboard");
  await page.getByRole("link", { name: "All dashboards" }).click();
  await expect(page.getByRole("main").getByRole("listitem")).toHaveText([/New dashboard/, /On-time performance/]);
});

test("a message sent right after a switch waits for the new mode, and the demo plays there", async ({ page, lab }) => {
  const person = labPage(page);
  const canvas = person.canvas("viewer");
  const reply = person.messages("assistant").last();
  await person.signIn(lab.url, "Demo gate agent");

  let release = () => {};
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route("**/api/canvas-mode/*/viewer", (route) => held.then(() => route.continue()));
  const order: string[] = [];
  page.on("request", (request) => request.url().endsWith("/run") && order.push("run"));
  page.on("response", (response) => response.url().endsWith("/viewer") && order.push("stored"));
  await person.modeChoice("viewer").check();
  await page.getByRole("button", { name: "Show my dashboard" }).click();
  await expect(person.messages("user")).toBeVisible();
  release();
  await expect(reply).toContainText("Flights: 50,231");
  expect(order).toEqual(["stored", "run"]);

  await canvas.ready();
  await canvas.clickMark("airports", "ANC");
  await canvas.ready();
  await canvas.button("Update analysis").click();
  await expect(reply).toContainText("leave 3,149 of 50,231 flights");
  await person.send("Add a chart of delays by weekday");
  await expect(canvas.widget("weekdays")).toHaveAttribute("data-status", "ready");

  await person.idle();
  await page.getByRole("button", { name: "New chat" }).click();
  await expect(person.modeChoice("native")).toBeChecked();
  await page.getByRole("button", { name: "Build a dashboard of long flights" }).click();
  await expect(person.canvas("native").root).toContainText("Long flights");
  await expect(person.appCards("canvas")).toHaveCount(0);
});
