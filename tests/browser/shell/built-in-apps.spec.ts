import { readFileSync } from "node:fs";
import { workspaces } from "@oriel/runtime/workspaces";
import axe from "axe-core";
import { buildPage } from "../support/bundles.ts";
import { expect, test } from "../support/fixtures.ts";
import { startProduct } from "../support/product.ts";

test.use({ timezoneId: "Europe/Paris", locale: "en-GB" });

test("a person schedules a task, finds its conversation, and keeps a file, in the shell", async ({ page, keep }) => {
  const script = ({ userText }) => ({ text: `Done: ${userText}` });
  const product = await keep(
    startProduct(await buildPage("19", "built-in-page"), { script, workspaces: workspaces() }),
  );
  await page.context().addCookies([{ name: "user", value: "ada", url: product.url }]);
  await page.goto(product.url);
  const app = page.frameLocator("[data-oriel-screen][data-active] iframe").frameLocator("iframe");
  const visit = (name: string) =>
    page.getByRole("navigation", { name: "Workspace" }).getByRole("link", { name }).click();
  const press = (name: string | RegExp) => app.getByRole("button", { name, exact: true }).click();
  async function expectAccessible() {
    const body = app.locator("body");
    const found = await body.evaluate(async (_, source) => {
      document.head.append(Object.assign(document.createElement("script"), { text: source }));
      const { violations } = await (window as any).axe.run({ resultTypes: ["violations"] });
      return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
    }, axe.source);
    expect(found).toEqual([]);
  }

  await visit("Scheduled tasks");
  await press("New task");
  await app.getByRole("textbox", { name: "Name" }).fill("Morning summary");
  await app.getByLabel("What should the assistant do?").fill("Sum up <b>the night</b>");
  await app.getByLabel("Repeat").selectOption("custom");
  await app.getByRole("textbox", { name: "Cron" }).fill("* * * * *");
  await expect(app.getByText("at most 12 times an hour")).toBeVisible();
  await app.getByLabel("Repeat").selectOption("weekly");
  await expect(app.getByText(/Next runs: Mon.*9:00/)).toBeVisible();
  await expectAccessible();
  await press("Schedule");
  await expect(app.getByText(/Every Monday at 0?9:00/)).toBeVisible();
  await press("Run now");
  await press(/started by you.*Done/);
  await expect(page.getByText("Done: Sum up")).toBeVisible();
  await press("Pause Morning summary");
  await page.getByRole("navigation", { name: "Breadcrumb" }).getByText("Scheduled tasks").click();
  await expect(app.getByRole("listitem")).toContainText("Paused");

  await visit("Conversations");
  await app.getByRole("searchbox").fill("night");
  await expect(app.getByRole("listitem")).toContainText("Sum up <b>the night</b>");
  await press("Rename Morning summary");
  await page.keyboard.type("Monday\n");
  await press("Delete Monday");
  await expectAccessible();
  await press("Delete");
  await expect(app.getByText("No matches")).toBeVisible();
  await expect(page.getByText("Done: Sum up")).toBeHidden();

  await visit("Files");
  const buffer = Buffer.from(`<script>alert("é")</script>\n`.repeat(5000));
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press("Upload")]);
  await chooser.setFiles({ name: "page.html", mimeType: "text/html", buffer });
  await expect(page.locator("[data-oriel-toast]")).toContainText("Uploaded page.html");
  await app.getByRole("searchbox").click();
  await app.locator("body").evaluate((body) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["a,b"], "dropped.csv"));
    body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  });
  await expect(app.getByRole("listitem")).toHaveCount(2);
  await press(/^page\.html/);
  await expect(app.locator("pre")).toContainText('<script>alert("é")</script>');
  const [download] = await Promise.all([page.waitForEvent("download"), press("Download page.html")]);
  expect(download.suggestedFilename()).toBe("page.html");
  expect(readFileSync(await download.path()).equals(buffer)).toBe(true);
});
