import type { Locator, Page } from "@playwright/test";
import { expectAccessible } from "../support/axe.ts";
import { BY_REGION, expect, onReactAndPreact, TOTAL, test, WIDGETS } from "./fixtures.ts";

const layouts = ({ widgets }: any) => Object.fromEntries(widgets.map(({ id, layout }: any) => [id, layout]));

async function drag(page: Page, handle: Locator, right: number, down: number, beforeDrop?: () => Promise<void>) {
  const { x, y, width, height } = (await handle.boundingBox())!;
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2 + right, y + height / 2 + down, { steps: 6 });
  await beforeDrop?.();
  await page.mouse.up();
}

onReactAndPreact(() => {
  test("a person builds a dashboard from nothing", async ({ page, open, canvas }) => {
    const { stored } = await open({ widgets: [] });
    const { dialog, button } = canvas;
    await button("Add the first widget").click();
    await expect(dialog.locator('[data-oriel-mark="north"]')).toHaveAttribute("data-value", "3");
    await dialog.getByLabel("Function").selectOption("Total");
    await expect(dialog.locator('[data-oriel-mark="north"]')).toHaveAttribute("data-value", "35");
    await button("Add condition").click();
    await dialog.getByLabel("Test").selectOption("is not");
    await dialog.getByRole("button", { name: /^Values/ }).click();
    await canvas.dialog.getByRole("option", { name: "east" }).click();
    await page.keyboard.press("Escape");
    await page.keyboard.press("Escape");
    await expect(dialog.getByRole("alert")).toContainText("Your changes are not saved");
    await expect(dialog.locator("[data-oriel-mark]")).toHaveCount(2);
    await button("Save").click();
    await expect(canvas.widget("total_amount_by_region").locator("[data-oriel-mark]")).toHaveCount(2);

    await button("Add widget").click();
    await dialog.getByRole("radio", { name: "KPI" }).check();
    await dialog.getByLabel("Title").fill("Total");
    await button("Save").click();
    await canvas.expectTotal(6);

    await button("Add widget").click();
    await dialog.getByRole("radio", { name: "Text" }).check();
    await dialog.getByRole("textbox", { name: "Text" }).fill("Read **this**");
    await button("Save").click();
    await expect(canvas.widget("text").locator("strong")).toHaveText("this");

    await button("Add filter").click();
    await dialog.getByLabel("Control").selectOption("One value");
    await button("Save").click();
    await canvas.variable("region_filter").getByRole("button").click();
    await canvas.dialog.getByRole("option", { name: "south" }).click();
    await canvas.expectTotal(2);

    await button("Sales").click();
    await page.keyboard.type("Regions\n");
    await expect(dialog).toBeHidden();
    await button("Dashboard menu").click();
    await page.getByRole("menuitem", { name: "Archive" }).click();
    await canvas.ready();
    expect(await stored()).toMatchObject({ title: "Regions", archived: true, revision: 7 });
  });
});

onReactAndPreact(() => {
  test("the editor shows the server's objection, and keeps the fields that it does not show", async ({
    open,
    canvas,
  }) => {
    const query = { ...BY_REGION, dimensions: [{ column: "region", as: "area", label: "Area" }] };
    const { stored } = await open({
      widgets: [{ id: "own", type: "tally", description: "Old", options: { tint: 1 }, query }],
    });
    await canvas.menu("own", "Edit");
    await canvas.dialog.getByLabel("Limit").fill("0");
    await expect(canvas.dialog.getByLabel("Preview")).toContainText("limit");
    await canvas.button("Save").click();
    await expect(canvas.dialog.getByRole("alert")).toHaveCount(2);
    await canvas.dialog.getByLabel("Limit").fill("2");
    await canvas.dialog.getByLabel("Description").clear();
    await canvas.button("Add condition").click();
    await canvas.dialog.getByLabel("Column").last().selectOption("amount");
    await canvas.dialog.getByLabel("Value").pressSequentially("-0.05");
    await canvas.button("Save").click();
    await expect(canvas.widget("own")).toContainText("Tally of 2");
    expect((await stored()).widgets[0]).toMatchObject({
      description: "",
      options: { tint: 1 },
      query: { ...query, limit: 2, filters: [{ column: "amount", gte: -0.05 }] },
    });
  });
});

test("a change to the widget being edited is neither overwritten unasked nor allowed to lose the draft", async ({
  page,
  product,
  open,
  canvas,
}) => {
  const { dashboardId, stored } = await open();
  await canvas.menu("total", "Edit");
  await canvas.dialog.getByLabel("Title").fill("Mine");
  await product.api.canvas_edit({ dashboardId, revision: 1, update: [{ id: "total", title: "Theirs" }] });
  // A poll may tell the editor first. If it has not, the refused save does.
  await canvas.dialog.getByLabel("Title").press("Control+Enter");
  await expect(canvas.dialog.getByRole("alert")).toHaveText("Someone else changed this while you were editing.");
  expect((await stored()).widgets[0].title).toBe("Theirs");
  await expectAccessible(page);
  await canvas.button("Replace with mine").click();
  await expect(canvas.button("Mine")).toBeVisible();
});

onReactAndPreact(() => {
  test("cards are dragged, resized, duplicated and deleted, and each step can be undone", async ({
    page,
    open,
    canvas,
  }) => {
    const { stored } = await open();
    await drag(page, canvas.button("Regions"), 315, 0);
    await drag(page, canvas.widget("total").locator("+ .react-resizable-handle"), 105, 50);
    await canvas.ready();
    const arranged = { total: { x: 0, y: 0, w: 4, h: 4 }, regions: { x: 6, y: 0, w: 6, h: 6 } };
    expect(layouts(await stored())).toEqual(arranged);

    await canvas.menu("total", "Duplicate");
    await expect(canvas.widget("total_2")).toHaveAttribute("data-status", "ready");
    await canvas.menu("regions", "Delete");
    await canvas.button("Restore").click();
    await canvas.menu("regions", "Delete");
    await expect(canvas.widget("regions")).toBeHidden();
    await page.keyboard.press("Control+z");
    await expect(canvas.widget("regions")).toHaveAttribute("data-status", "ready");
    await canvas.button("Redo").click();
    await expect(canvas.widget("regions")).toBeHidden();
    for (let step = 0; step < 4; step++) await canvas.button("Undo").click();
    await canvas.ready();
    expect(layouts(await stored())).toEqual(arranged);
  });
});

test("a drop does not put back what someone else moved during the drag", async ({ page, product, open, canvas }) => {
  const { dashboardId, stored } = await open();
  await drag(page, canvas.button("Regions"), 315, 0, async () => {
    await product.api.canvas_edit({
      dashboardId,
      revision: 1,
      title: "Theirs",
      update: [{ id: "total", layout: { h: 5 } }],
    });
    await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
    await expect(canvas.button("Theirs")).toBeVisible();
  });
  await expect(page.getByRole("alert")).toContainText("your move was not saved");
  await expect.poll(async () => (await canvas.widget("total").boundingBox())?.height).toBe(238);
  expect((await stored()).revision).toBe(2);
});

test("a text is never clipped, and a narrow canvas stacks, pairs KPIs and is reordered by keyboard", async ({
  page,
  open,
  canvas,
}) => {
  const note = { id: "note", type: "text", text: `${"Many words. ".repeat(30)}\n\nThe end.` };
  const { stored } = await open({ widgets: [note, { id: "twin", type: "kpi", query: TOTAL }, ...WIDGETS] });
  const box = async (id: string) => (await canvas.widget(id).boundingBox())!;
  const clearance = async () => (await box("twin")).y - (await box("note")).y - (await box("note")).height;
  await expect(page.getByText("The end.")).toBeInViewport({ ratio: 1 });
  await expect.poll(clearance).toBeGreaterThan(0);

  await page.setViewportSize({ width: 340, height: 700 });
  await expect(canvas.root).toHaveAttribute("data-narrow");
  await expect(page.getByText("The end.")).toBeInViewport({ ratio: 1 });
  expect((await box("twin")).y).toBe((await box("total")).y);
  expect((await box("regions")).width).toBe(308);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(340);

  const menu = canvas.button("Widget menu", canvas.widget("regions"));
  await menu.press("Enter");
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await canvas.button("Move earlier").press("Enter");
  await page.keyboard.press("Escape");
  await expect(menu).toBeFocused();
  await canvas.ready();
  expect(Object.keys(layouts(await stored()))).toEqual(["note", "twin", "regions", "total"]);
});
