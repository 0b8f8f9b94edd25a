import { join } from "node:path";
import type { CanvasApi, NewWidget } from "@oriel/canvas";
import { test as base, expect, type FrameLocator, type Locator, type Page } from "@playwright/test";
import type { Renderer } from "../support/renderers.ts";
import { startProduct } from "./product.ts";

export { expect };

const DATA = {
  datasets: { sales: { file: join(import.meta.dirname, "sales.csv") } },
  limits: { rows: 5, exportRows: 4 },
};

export const TOTAL = { dataset: "sales", measures: [{ op: "sum" as const, column: "amount" }] };
export const BY_REGION = { ...TOTAL, dimensions: [{ column: "region" }] };
export const WIDGETS: NewWidget[] = [
  { id: "total", type: "kpi", title: "Total", query: TOTAL },
  { id: "regions", type: "bar", title: "Regions", query: BY_REGION },
];

export function canvasIn(scope: Page | FrameLocator) {
  const root = scope.locator("[data-oriel-canvas]");
  const widget = (id: string) => root.locator(`[data-oriel-widget="${id}"]`);
  const button = (name: string, within: Locator = root) => within.getByRole("button", { name, exact: true });
  const ready = () => expect(root).toHaveAttribute("data-state", "ready");
  return {
    root,
    widget,
    button,
    ready,
    dialog: root.getByRole("dialog").first(),
    variable: (id: string) => root.locator(`[data-oriel-variable="${id}"]`),
    expectTotal: (value: number) =>
      expect(widget("total").locator("[data-oriel-kpi]")).toHaveAttribute("data-value", `${value}`),
    async clickMark(id: string, key: string) {
      // A chart may take its clicks on a surface above the marks.
      await widget(id).locator(`[data-oriel-mark="${key}"]`).click({ force: true });
    },
    async menu(id: string, item: string) {
      await button("Widget menu", widget(id)).click();
      await root.getByRole("menuitem", { name: item }).click();
    },
  };
}

type Content = Partial<Parameters<CanvasApi["canvas_create"]>[0]>;

interface Fixtures {
  renderer: Renderer;
  canvas: ReturnType<typeof canvasIn>;
  /** Creates a dashboard, opens it with these query parameters and waits for its rows. */
  open(content?: Content, query?: Record<string, string>): Promise<{ dashboardId: string; stored(): Promise<any> }>;
  /** What the page has recorded. */
  recorded(): Promise<{ messages: string[]; context: string; visited: string; renders: number }>;
}

export const test = base.extend<Fixtures, { product: Awaited<ReturnType<typeof startProduct>> }>({
  renderer: ["react-19", { option: true }],

  product: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const product = await startProduct(DATA);
      await use(product);
      await product.close();
    },
    { scope: "worker" },
  ],

  canvas: async ({ page }, use) => {
    const complaints: string[] = [];
    page.on("pageerror", ({ message }) => complaints.push(message));
    page.on("console", (line) => ["error", "warning"].includes(line.type()) && complaints.push(line.text()));
    await use(canvasIn(page));
    expect(complaints.filter((text) => !/Failed to load resource|It broke/.test(text))).toEqual([]);
  },

  open: ({ page, product, canvas, renderer }, use) =>
    use(async (content, query) => {
      const { dashboardId } = await product.api.canvas_create({ title: "Sales", widgets: WIDGETS, ...content });
      await page.goto(`${product.url}/${renderer}/?${new URLSearchParams({ id: dashboardId, ...query })}`);
      await canvas.ready();
      return { dashboardId, stored: async () => (await product.api.canvas_get({ dashboardId })).dashboard };
    }),

  recorded: ({ page }, use) => use(() => page.evaluate(() => ({ ...(window as any).product, show: undefined }))),
});

/** Declares tests that run once on React, and once as the built-in viewer runs them. */
export function onReactAndPreact(declare: () => void): void {
  for (const renderer of ["react-19", "preact"] as const) {
    test.describe(renderer, () => {
      test.use({ renderer });
      declare();
    });
  }
}
