import { expect, test } from "./fixtures.ts";
import { serveWidgets } from "./harness.ts";
import {
  AWKWARD,
  byMonth,
  byMonthAndCarrier,
  byOrigin,
  delay,
  dimension,
  flights,
  HOSTILE,
  month,
  origin,
  table,
  times,
} from "./samples.ts";

/** Labels that leave their widget or, when level, touch another. It runs in the page. */
function misplacedLabels(): string[] {
  return [...document.querySelectorAll(".oriel-chart")].flatMap((chart) => {
    const frame = chart.getBoundingClientRect();
    const labels = [...chart.querySelectorAll(".oriel-axis text, .oriel-axis-title text, .oriel-legend-entry")].map(
      (label) => ({
        name: `${chart.parentElement?.id}: ${label.textContent}`,
        box: label.getBoundingClientRect(),
        isTurned: label.getAttribute("transform")?.includes("rotate"),
      }),
    );
    const within = ({ left, right, top, bottom }: DOMRect) =>
      left > frame.left - 2 && right < frame.right + 2 && top > frame.top - 2 && bottom < frame.bottom + 2;
    // A line's box is taller than its letters.
    const touch = (a: DOMRect, b: DOMRect) =>
      a.left < b.right - 0.5 && b.left < a.right - 0.5 && a.top < b.bottom - 4 && b.top < a.bottom - 4;
    const level = labels.filter(({ isTurned }) => !isTurned);
    return [
      ...labels.filter(({ box }) => !within(box)).map(({ name }) => `${name} is clipped`),
      ...level.filter((a) => level.some((b) => a !== b && touch(a.box, b.box))).map(({ name }) => `${name} collides`),
    ];
  });
}

test("awkward rows are drawn with no label clipped or on another, at any width", async ({ page, widget }) => {
  for (const [width, locale] of [
    [240, "de-DE"],
    [375, "en-US"],
    [700, "fr-FR"],
  ] as const) {
    await widget.show(
      AWKWARD.map((card) => ({ ...card, width })),
      { locale },
    );
    await expect(page.locator("[data-oriel-brush]")).toHaveCount(AWKWARD.length);
    expect(await page.evaluate(misplacedLabels)).toEqual([]);
  }
  await expect(page.locator("img")).toHaveCount(0);
});

test("bars keep the rows' order, and lengths in proportion on both sides of zero", async ({ widget }) => {
  await widget.show({ type: "bar", data: byOrigin });
  const [sea, lax, ord, none] = await Promise.all(
    ["SEA", "LAX", "ORD", "null"].map(async (key) => (await widget.mark(key).boundingBox())!),
  );
  expect([sea!.x < lax!.x, lax!.x < ord!.x, ord!.x < none!.x]).toEqual([true, true, true]);
  expect(sea!.height / ord!.height).toBeCloseTo(3, 1);
  expect(ord!.y).toBeCloseTo(sea!.y + sea!.height, 0);
  await expect(widget.mark("ORD")).toHaveAttribute("data-value", "-100");
});

test("a line breaks at a null, and shows a point that stands alone", async ({ widget }) => {
  const rows = times(40, (at) => [at, at === 1 || at === 20 ? null : at]);
  await widget.show({ type: "line", data: table([dimension("step", { type: "number" }), flights], rows) });
  expect((await widget.mark("flights").getAttribute("d"))?.match(/M/g)).toHaveLength(3);
  await expect(widget.mark("flights")).toHaveAttribute("data-value", /^0,null,2,/);
  await expect(widget.root.locator("circle")).toHaveCount(1);
});

test("a series keeps its colour when a filter removes another, and follows the theme unredrawn", async ({ widget }) => {
  await widget.show({ type: "line", data: byMonthAndCarrier });
  const stroke = () => widget.mark("UA").evaluate((line) => getComputedStyle(line).stroke);
  const before = await stroke();
  await widget.show({
    type: "line",
    data: { ...byMonthAndCarrier, rows: byMonthAndCarrier.rows.filter((row) => row[1] !== "AA") },
  });
  expect(await widget.marks()).not.toContain("AA");
  expect(await stroke()).toBe(before);
  await widget.root.evaluate((root) => root.closest("main")?.setAttribute("data-theme", "dark"));
  expect(await stroke()).not.toBe(before);
});

test("a tooltip shows text as text and exact figures, and stays inside its widget", async ({ page, widget }) => {
  const data = table(
    [origin, flights],
    [
      [HOSTILE.repeat(9), "9007199254740993"],
      ["SEA", 1],
    ],
  );
  await widget.show({ type: "bar", data, width: 240, height: 160 });
  const frame = (await widget.root.boundingBox())!;
  for (const [across, down] of [
    [0.99, 0.99],
    [0.99, 0.01],
    [0.01, 0.99],
    [0.01, 0.01],
  ] as const) {
    await page.mouse.move(...(await widget.pointAt(across, down)));
    await expect(page.getByRole("tooltip")).toContainText(across > 0.5 ? "SEA" : HOSTILE);
    const tip = (await page.getByRole("tooltip").boundingBox())!;
    const margins = [
      tip.x - frame.x,
      tip.y - frame.y,
      frame.x + frame.width - tip.x - tip.width,
      frame.y + frame.height - tip.y - tip.height,
    ];
    expect(Math.min(...margins)).toBeGreaterThanOrEqual(0);
  }
  await expect(page.getByRole("tooltip")).toContainText("9,007,199,254,740,993");
});

test.describe("far from the data's zone", () => {
  test.use({ timezoneId: "Pacific/Pago_Pago" });

  test("times are the readings that they are, in the reader's language", async ({ page, widget }) => {
    const data = table(
      [month, delay],
      [
        ["2001-02-01", 1],
        ["2001-03-01", 1234.5],
      ],
      { partial: ["2001-03-01"] },
    );
    await widget.show({ type: "line", data }, { locale: "de-DE" });
    await page.mouse.move(...(await widget.pointAt(0.9, 0.5)));
    await expect(page.getByRole("tooltip")).toHaveText("März 2001 (incomplete)Delay1.234,5 min");
    await expect(widget.root.getByText("Mär", { exact: true })).toBeVisible();
  });
});

test("a KPI names the periods that it compares, and shortens a figure that does not fit", async ({ widget }) => {
  const data = { ...byMonth, total: 12_345_678_901, comparison: { current: 1, previous: 0 } };
  await widget.show({ type: "kpi", data, options: { good: "down" }, width: 280, height: 90 });
  await expect(widget.root).toHaveText("12,345,678,90110% Feb vs Jan 2001");
  await expect(widget.root.locator("[data-news=bad]").getByRole("img")).toHaveAccessibleName("Up");
  await widget.show({ type: "kpi", data, width: 130, height: 90 });
  await expect(widget.root.locator("[data-oriel-kpi]")).toHaveText("12.3B");
  await expect(widget.root.locator("[data-oriel-kpi]")).toHaveAttribute("data-value", "12345678901");
});

test("a table asks the server for its orders and pages", async ({ page, widget }) => {
  const rows = times(25, (at) => [`A${at}`, 1000 - at]);
  const paged = (index: number, totalRows: number) =>
    table([origin, flights], rows, { page: { index, size: 25 }, totalRows });
  const view = async () => (await widget.said()).view;
  await widget.show({ type: "table", data: paged(0, 229) });
  await expect(page.getByText("1–25 of 229")).toBeVisible();
  await page.getByRole("button", { name: "Next page" }).click();
  await expect.poll(view).toEqual({ page: 1 });

  const header = page.getByRole("columnheader", { name: "Flights" });
  await widget.mark("A24").scrollIntoViewIfNeeded();
  await expect(header).toBeInViewport({ ratio: 0.9 });
  await header.click();
  await expect(header).toHaveAttribute("aria-sort", "descending");
  expect(await view()).toEqual({ sort: [{ by: "flights", descending: true }] });
  await header.click();
  await expect(header).toHaveAttribute("aria-sort", "ascending");
  await header.click();
  await expect.poll(view).toEqual({});

  await page.getByRole("button", { name: "Next page" }).click();
  await widget.show({ type: "table", data: { ...paged(1, 7), rows: [] } });
  await expect.poll(view).toEqual({ page: 0 });
});

test("the view of a widget's data sorts and pages by itself", async ({ page, widget }) => {
  const rows = [
    ["none", null],
    ["odd", "9007199254740993"],
    ["even", "9007199254740994"],
    ...times(60, (at) => [`A${at}`, at]),
  ];
  await widget.show({ type: "data", data: table([origin, flights], rows, { truncated: true }) });
  await page.getByRole("button", { name: "Flights" }).click();
  await expect(page.getByRole("row").nth(1)).toHaveText("even9,007,199,254,740,994");
  await page.getByRole("button", { name: "Next page" }).click();
  await expect(page.getByText("51–63 of the first 63")).toBeVisible();
  await expect(page.getByRole("row").last()).toHaveText("none(empty)");
});

test("text is Markdown with no HTML and no images, and its web links open through the host", async ({
  page,
  site,
  widget,
}) => {
  const text = `## Notes\n\n${HOSTILE}\n\n![a picture](${site}/a.png) ![another][b]\n\n[web](${site}/report) [script](javascript:alert(1)) [local](/admin) <mailto:a@example.com>\n\n[b]: ${site}/b.png`;
  await widget.show({ type: "text", text, data: table([], []) });
  await expect(widget.root.getByRole("heading")).toHaveText("Notes");
  await expect(widget.root).toContainText(HOSTILE);
  await expect(widget.root).toContainText("a picture another");
  await expect(widget.root.locator("img")).toHaveCount(0);
  await expect(widget.root.getByRole("link")).toHaveText(["web"]);
  await widget.root.getByRole("link").click();
  await expect.poll(async () => (await widget.said()).link).toBe(`${site}/report`);
  expect(page.url()).toBe(`${site}/`);
});

for (const library of ["react-18", "preact"] as const) {
  test(`a chart takes clicks, drags and keys in ${library}`, async ({ page, widget }) => {
    const server = await serveWidgets(library);
    await page.goto(server.url).finally(server.close);
    await widget.show({ type: "bar", data: byMonthAndCarrier });
    await widget.mark("2001-03-01 / DL").click();
    await expect.poll(widget.dimmed).toHaveLength(17);
    await expect(page.getByRole("tooltip")).toContainText("March 2001");
    await widget.drag([0.2, 0.5], [0.4, 0.5]);
    await widget.expectSelection([{ column: "date", gte: "2001-02-01", lt: "2001-04-01" }]);
    await page.keyboard.press("Escape");
    await widget.expectSelection([]);
    await page.keyboard.press("Enter");
    await expect(page.getByRole("option", { selected: true })).toHaveAccessibleName("January 2001, AA: 30");
  });
}
