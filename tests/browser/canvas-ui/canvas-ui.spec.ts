import { readFile } from "node:fs/promises";
import { expectAccessible } from "../support/axe.ts";
import { BY_REGION, canvasIn, expect, onReactAndPreact, TOTAL, test, WIDGETS } from "./fixtures.ts";

const variable = <Type>(type: Type, column: string) => ({ id: column, type, dataset: "sales", column });
const PLAIN = { dataset: "sales", columns: ["region", "amount"], sort: [{ by: "amount" }] };

test("a click on a mark filters the others as a chip, and moves and redraws nothing else", async ({
  open,
  canvas,
  recorded,
}) => {
  await open({ widgets: [...WIDGETS, { id: "own", type: "tally", query: BY_REGION }] });
  const before = { box: await canvas.widget("regions").boundingBox(), renders: (await recorded()).renders };
  await canvas.button("Regions").click();
  await expect(canvas.widget("regions")).toHaveAttribute("data-selected");
  expect((await recorded()).renders).toBe(before.renders);

  await canvas.clickMark("regions", "south");
  await canvas.expectTotal(70);
  await expect(canvas.widget("own")).toContainText("Tally of 1");
  expect(await canvas.widget("regions").boundingBox()).toEqual(before.box);
  await canvas.ready();
  expect(await recorded()).toMatchObject({ messages: [], context: expect.stringContaining('"south" | 70') });

  await canvas.root
    .locator('[data-oriel-chip="regions"]')
    .getByRole("button", { name: /^Remove filter/ })
    .click();
  await canvas.button("Tally of 3").click();
  await canvas.expectTotal(50);
  await canvas.button("Clear all").click();
  await canvas.expectTotal(155);
});

test("the others follow a drag as it moves, until Escape calls it off or letting go keeps it", async ({
  page,
  open,
  canvas,
}) => {
  const query = { ...TOTAL, dimensions: [{ column: "day", grain: "month" as const }] };
  const { stored } = await open({ widgets: [...WIDGETS, { id: "months", type: "bar", query }] });
  const surface = canvas.widget("months").locator("[data-oriel-brush]");
  await surface.scrollIntoViewIfNeeded();
  const { x, y, width, height } = (await surface.boundingBox())!;
  const moveTo = (share: number) => page.mouse.move(x + width * share, y + height / 2, { steps: 3 });

  await moveTo(0.1);
  await page.mouse.down();
  await moveTo(0.2);
  await canvas.expectTotal(35);
  const step = page.waitForRequest((request) => !!request.postData()?.includes('"brush":"months"'));
  await moveTo(0.5);
  await step;
  await canvas.expectTotal(105);
  await page.keyboard.press("Escape");
  await page.mouse.up();
  await canvas.expectTotal(155);
  expect((await stored()).filters).toEqual([]);

  await page.mouse.down();
  await moveTo(0.9);
  await canvas.expectTotal(120);
  await page.mouse.up();
  await expect.poll(async () => (await stored()).filters).toMatchObject([{ source: "months" }]);
  await canvas.ready();
  await canvas.expectTotal(120);
});

test("chips that need a second line take it only when the pointer has left the cards", async ({
  page,
  open,
  canvas,
}) => {
  await page.setViewportSize({ width: 360, height: 900 });
  const query = { ...TOTAL, dimensions: [{ column: "product" }] };
  await open({ widgets: [...WIDGETS, { id: "products", type: "bar", query }] });
  const top = async () => (await canvas.widget("total").boundingBox())!.y;
  const before = await top();
  await canvas.clickMark("regions", "south");
  await canvas.expectTotal(70);
  await canvas.clickMark("products", "coffee");
  await canvas.expectTotal(40);
  expect(await top()).toBe(before);
  await canvas.button("Sales").hover();
  await expect.poll(top).toBeGreaterThan(before);
  await expect(page.getByText("Product: coffee")).toBeInViewport({ ratio: 1 });
});

onReactAndPreact(() => {
  test("variables are searched, counted and set by keyboard, and survive a reload", async ({
    page,
    open,
    canvas,
    renderer,
  }) => {
    const variables = [
      variable("multiSelect" as const, "product"),
      variable("dateRange" as const, "day"),
      variable("numberRange" as const, "amount"),
    ];
    await open({ variables });
    await expect(canvas.variable("day").getByLabel("To", { exact: true })).toHaveAttribute("max", "2024-03-31");
    await canvas.variable("day").getByLabel("To", { exact: true }).fill("2024-02-20");
    await canvas.expectTotal(105);

    const trigger = canvas.variable("product").getByRole("button").first();
    await trigger.press("Enter");
    await expect(canvas.dialog.getByRole("option")).toHaveText(["coffee 2", "tea 2", "cocoa 1"]);
    await page.keyboard.type("co");
    await expect(canvas.dialog.getByRole("option")).toHaveText(["coffee 2", "cocoa 1"]);
    if (renderer !== "preact") await expectAccessible(page);
    for (const key of ["Enter", "ArrowDown", "Enter", "Escape"]) await page.keyboard.press(key);
    await expect(trigger).toBeFocused();
    await canvas.expectTotal(65);

    await canvas.variable("amount").getByLabel("From").fill("20");
    await page.keyboard.press("Enter");
    await canvas.ready();
    await page.reload();
    await canvas.expectTotal(60);
    await expect(trigger).toContainText("coffee, cocoa");
  });
});

test("Ask and Update analysis send a message, and Open in the product navigates", async ({
  page,
  open,
  canvas,
  recorded,
}) => {
  const { dashboardId } = await open();
  await expect(canvas.button("Update analysis")).toBeHidden();
  await canvas.clickMark("regions", "east");
  await canvas.button("Update analysis").click();
  await expect(canvas.button("Update analysis")).toBeHidden();
  await canvas.button("Ask", canvas.widget("total")).click();
  await expect(page.getByLabel("Question")).toHaveValue("What stands out in “Total”?");
  await page.keyboard.type("Why so low?\n");
  await expect(canvas.dialog).toBeHidden();
  await canvas.button("Open in the product").click();
  expect(await recorded()).toMatchObject({
    messages: [expect.stringMatching(/^Update the analysis/), "Why so low?"],
    context: expect.stringContaining("sum_amount = 50"),
    visited: `https://product.example/dashboards/${dashboardId}`,
  });
});

test("a widget's data can be viewed and exported, and a cut says so", async ({ page, open, canvas }) => {
  const by = (...dimensions: object[]) => ({ ...TOTAL, dimensions }) as typeof BY_REGION;
  const others = [
    { id: "table", type: "table", query: BY_REGION },
    { id: "trend", type: "line", query: by({ column: "day", grain: "month" }, { column: "region" }) },
    { id: "grid", type: "heatmap", query: by({ column: "region" }, { column: "product" }) },
    { id: "note", type: "text", text: "## Notes\n\nSee [the plan](https://example.com)." },
  ];
  await open({ widgets: [...WIDGETS, { id: "all", type: "tally", query: PLAIN }, ...others] });
  await expect(canvas.widget("all")).toContainText("Cut to the first 5 rows");
  await expectAccessible(page);
  await canvas.menu("regions", "View data");
  await expect(canvas.dialog.getByRole("row", { name: "south 70" })).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press("Escape");

  const [download] = await Promise.all([page.waitForEvent("download"), canvas.menu("all", "Export CSV")]);
  expect(await readFile(await download.path(), "utf8")).toMatch(/north,5\r?\n.*south,30\r?\n$/s);
  await expect(page.getByRole("alert")).toContainText("Cut to the first 4 rows");
});

test("only what the host can do is offered, and its refusals are shown", async ({ page, open, canvas }) => {
  await open({}, { host: "bare", locale: "not a locale" });
  await canvas.clickMark("regions", "east");
  await canvas.expectTotal(50);
  for (const name of ["Ask", "Update analysis", "Open in the product"])
    await expect(canvas.button(name)).toHaveCount(0);
  await canvas.menu("total", "Export CSV");
  await expect(page.getByRole("textbox", { name: "CSV" })).toHaveValue(/\n50\n$/);

  await open({}, { host: "refusing" });
  await canvas.button("Ask", canvas.widget("total")).click();
  await canvas.button("Send").click();
  await expect(canvas.dialog.getByRole("alert")).toHaveText("The chat refused.");
  await page.keyboard.press("Escape");
  await canvas.menu("regions", "Export CSV");
  await expect(page.getByRole("textbox", { name: "CSV" })).toHaveValue(/south,70/);
});

test("a widget that throws, has no component or loses its rows fails alone, and can be retried", async ({
  page,
  open,
  canvas,
}) => {
  const failing = ["fragile", "absent"].map((type) => ({ id: type, type, query: TOTAL }));
  await open({ widgets: [...WIDGETS, ...failing] });
  await canvas.expectTotal(155);
  await expect(canvas.widget("absent")).toContainText("no component for the widget type “absent”");
  await expect(canvas.widget("fragile")).toHaveAttribute("data-status", "failed");
  await page.evaluate(() => Object.assign((window as any).product, { isBroken: false }));
  await canvas.button("Retry", canvas.widget("fragile")).click();
  await expect(canvas.widget("fragile")).toContainText("Mended");

  const json = { code: "timeout", message: "The query took too long." };
  await page.route("**/canvas_query_data", (route) => route.fulfill({ status: 400, json }), { times: 1 });
  await canvas.clickMark("regions", "east");
  await expect(canvas.widget("total")).toContainText(json.message);
  await expect(canvas.widget("regions")).toHaveAttribute("data-status", "ready");
  await expectAccessible(page);
  await canvas.button("Retry", canvas.widget("total")).click();
  await canvas.expectTotal(50);
});

test("another dashboardId starts afresh, and an unknown one is not found", async ({
  page,
  product,
  open,
  canvas,
  recorded,
}) => {
  await open();
  const show = (id: string) => page.evaluate((wanted) => (window as any).product.show(wanted), id);
  await show("missing");
  await expect(canvas.root).toHaveAttribute("data-state", "failed");
  await expect(page.getByRole("alert")).toContainText("Dashboard not found");
  expect((await recorded()).context).toBe("");
  await show((await product.api.canvas_create({ title: "Other" })).dashboardId);
  await expect(page.getByRole("heading", { name: "Other" })).toBeVisible();
});

test("a frame that sizes to an empty dashboard grows to hold the editor, and shrinks again", async ({
  page,
  product,
}) => {
  const { dashboardId } = await product.api.canvas_create({ title: "Empty" });
  await page.goto(`${product.url}/react-19/?id=${dashboardId}`);
  await page.setContent(`<iframe src="/react-19/?id=${dashboardId}" width="400" height="100" style="border: 0"></iframe>
    <script>onmessage = ({ source, data }) => source === frames[0] && (document.querySelector("iframe").height = data)</script>`);
  const canvas = canvasIn(page.frameLocator("iframe"));
  const height = async () => (await page.locator("iframe").boundingBox())!.height;
  await canvas.button("Add widget").click();
  await expect.poll(height).toBeGreaterThan(620);
  await expect(canvas.dialog).toBeInViewport({ ratio: 1 });
  await canvas.button("Cancel").click();
  await expect.poll(height).toBeLessThan(400);
});

test.describe("react-18", () => {
  test.use({ renderer: "react-18" });

  test("a click filters, and the editor previews", async ({ open, canvas }) => {
    await open();
    await canvas.clickMark("regions", "north");
    await canvas.expectTotal(35);
    await canvas.menu("regions", "Edit");
    await expect(canvas.dialog.locator("[data-oriel-mark]")).toHaveCount(3);
  });
});
