import { expect, test } from "./fixtures.ts";
import {
  byMonth,
  byMonthAndCarrier,
  byOrigin,
  carrier,
  delay,
  dimension,
  flights,
  origin,
  plain,
  table,
  times,
} from "./samples.ts";

const origins = (...values: unknown[]) => [{ column: "origin", in: values }];
const months = (gte: string, lt: string) => ({ column: "date", gte, lt });

for (const [name, card] of Object.entries({
  "a bar": { type: "bar" },
  "a horizontal bar": { type: "bar", options: { horizontal: true } },
  "a table's row": { type: "table" },
} as const)) {
  test(`a click selects ${name}, Shift adds, and a second click or Escape clears`, async ({ page, widget }) => {
    await widget.show({ ...card, data: byOrigin });
    const drawn = await widget.mark("SEA").elementHandle();
    await widget.mark("ORD").click();
    await widget.expectSelection(origins("ORD"));
    await widget.mark("null").click({ modifiers: ["Shift"] });
    await widget.expectSelection(origins("ORD", null));
    expect(await widget.dimmed()).toEqual(["SEA", "LAX"]);
    await page.keyboard.press("Escape");
    await widget.expectSelection([]);
    await widget.mark("LAX").click();
    await widget.expectSelection(origins("LAX"));
    await widget.mark("LAX").click();
    await widget.expectSelection([]);
    expect(await drawn?.evaluate((mark) => mark.isConnected), "the marks were not drawn again").toBe(true);
  });
}

test("a segment selects its category and series, and a legend's entry its series", async ({ page, widget }) => {
  await widget.show({ type: "bar", options: { stacked: true }, data: byMonthAndCarrier });
  await widget.mark("2001-03-01 / DL").click();
  await widget.expectSelection([months("2001-03-01", "2001-04-01"), { column: "carrier", in: ["DL"] }]);
  await page.getByRole("button", { name: "UA" }).click();
  await widget.expectSelection([{ column: "carrier", in: ["UA"] }]);
  await expect(page.getByRole("button", { pressed: true })).toHaveText("UA");
  expect(await widget.dimmed()).toHaveLength(12);
});

test("on a line, a click selects a bucket and a drag whole buckets", async ({ page, widget }) => {
  await widget.show({ type: "line", data: byMonth });
  await page.mouse.click(...(await widget.pointAt(0.4, 0.9)));
  await widget.expectSelection([months("2001-03-01", "2001-04-01")]);
  await widget.drag([0.7, 0.5], [0.2, 0.5]);
  await widget.expectSelection([months("2001-02-01", "2001-06-01")]);
  await widget.drag([0.7, 0.5], [1.3, 1.4]);
  await widget.expectSelection([months("2001-05-01", "2001-07-01")]);
});

test("a brush is drawn from a stored selection, and Escape calls off a drag", async ({ page, widget }) => {
  const selection = [{ column: "delay", gte: 30, lt: 60 }];
  const data = table(
    [dimension("delay", { bin: 15 }), flights],
    times(8, (at) => [at * 15, 9 - at]),
  );
  await widget.show({ type: "histogram", data, selection });
  const [brush, area] = [(await page.locator(".oriel-brushed").boundingBox())!, (await widget.surface.boundingBox())!];
  expect([(brush.x - area.x) / area.width, brush.width / area.width]).toEqual([
    expect.closeTo(0.25),
    expect.closeTo(0.25),
  ]);
  expect(await widget.dimmed()).toEqual(["0", "15", "60", "75", "90", "105"]);

  await page.mouse.move(...(await widget.pointAt(0.6, 0.5)));
  await page.mouse.down();
  await page.mouse.move(...(await widget.pointAt(0.9, 0.5)));
  await page.keyboard.press("Escape");
  await page.mouse.up();
  await widget.mark("60").click({ modifiers: ["Shift"] });
  await widget.expectSelection([{ column: "delay", gte: 30, lt: 75 }]);
});

test("a drag on a scatter plot takes two ranges of plain rows, or the points of grouped ones", async ({ widget }) => {
  await widget.show({
    type: "scatter",
    data: table(
      [plain("x"), plain("y")],
      [
        [0, 0],
        [50, 50],
        [100, 100],
      ],
    ),
  });
  await widget.drag([0.25, 0.25], [0.75, 0.75]);
  const range = { gte: expect.closeTo(26, -1), lte: expect.closeTo(78, -1) };
  await widget.expectSelection([
    { column: "x", ...range },
    { column: "y", ...range },
  ]);
  expect((await widget.dimmed()).sort()).toEqual(["0 / 0", "100 / 100"]);

  await widget.show({
    type: "scatter",
    data: table(
      [origin, flights, delay],
      [
        ["SEA", 10, 10],
        ["LAX", 60, 60],
        ["ORD", 90, 90],
      ],
    ),
  });
  await widget.drag([0.4, 0.6], [1.1, -0.1]);
  await widget.expectSelection(origins("LAX", "ORD"));
  await widget.mark("SEA").click();
  await widget.expectSelection(origins("SEA"));
});

test("a heatmap's cell selects both of its values, and a label its whole row", async ({ widget }) => {
  const hour = dimension("date", { name: "date_hour", part: "hour" });
  await widget.show({
    type: "heatmap",
    data: table(
      [hour, carrier, flights],
      times(12, (at) => [at % 6, at < 6 ? "AA" : "DL", at]),
    ),
  });
  await widget.mark("4 / DL").click();
  await widget.expectSelection([
    { column: "date", part: "hour", in: [4] },
    { column: "carrier", in: ["DL"] },
  ]);
  await widget.root.getByText("AA").click();
  await widget.expectSelection([{ column: "carrier", in: ["AA"] }]);
});

test("a chart is one tab stop, whose named marks the arrows visit and Enter selects", async ({ page, widget }) => {
  await widget.show([
    { type: "bar", title: "By origin", data: byOrigin },
    { id: "next", type: "table", data: byOrigin },
  ]);
  const chart = page.getByRole("listbox", { name: "By origin" });
  await page.keyboard.press("Tab");
  await expect(chart).toBeFocused();
  await page.keyboard.press("ArrowRight");
  const option = chart.getByRole("option", { name: "LAX, Flights: 500" });
  await expect(chart).toHaveAttribute("aria-activedescendant", (await option.getAttribute("id"))!);
  await expect(page.getByRole("tooltip")).toContainText("LAX");
  for (const key of ["Enter", "End", "Shift+Enter"]) await page.keyboard.press(key);
  await widget.expectSelection(origins("LAX", null));

  for (const key of ["Tab", "Tab", "Tab", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(page.getByRole("row", { selected: true })).toHaveText("LAX500");
});

test.describe("by touch", () => {
  test.use({ hasTouch: true, viewport: { width: 375, height: 400 } });

  test("a tap selects and shows its tooltip, a swipe across brushes, and a swipe up scrolls", async ({
    page,
    widget,
  }) => {
    await widget.show([
      { type: "bar", data: byMonth, width: 330 },
      { id: "tall", type: "text", data: byMonth, width: 330, height: 900 },
    ]);
    await widget.mark("2001-01-01").tap();
    await widget.expectSelection([months("2001-01-01", "2001-02-01")]);
    await expect(page.getByRole("tooltip")).toContainText("January 2001");

    const browser = await page.context().newCDPSession(page);
    async function swipe(points: Array<readonly [number, number]>) {
      for (const [index, [x, y]] of points.entries()) {
        await browser.send("Input.dispatchTouchEvent", {
          type: index ? "touchMove" : "touchStart",
          touchPoints: [{ x, y }],
        });
      }
      await browser.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    }
    await swipe(await Promise.all([0.25, 0.4, 0.6].map((across) => widget.pointAt(across, 0.5))));
    await widget.expectSelection([months("2001-02-01", "2001-05-01")]);
    await swipe(await Promise.all([0.9, 0.6, 0.3].map((down) => widget.pointAt(0.9, down))));
    await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(0);
    await widget.expectSelection([months("2001-02-01", "2001-05-01")]);
  });
});
