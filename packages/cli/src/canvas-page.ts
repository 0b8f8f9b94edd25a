import { expect, type FrameLocator, type Locator, type Page } from "@playwright/test";

export interface MarkView {
  key: string;
  /** Its measures' raw values, joined by commas. */
  value: string;
  dimmed: boolean;
}

export interface WidgetView {
  type?: string;
  status?: string;
  selected: boolean;
  /** A KPI's raw figure, and the same as the person reads it. */
  kpi?: { value: string; text: string };
  marks: MarkView[];
}

/** What a canvas shows, less all that depends on its size. */
export interface CanvasView {
  widgets: Record<string, WidgetView>;
  /** Each chip's text, by the id of its source. */
  chips: Record<string, string>;
}

export type VariableValue = { values: string[] } | { from?: string; to?: string };

/** Runs in the page. */
function readCanvas(root: Element): CanvasView {
  const all = (scope: Element, name: string) => [...scope.querySelectorAll<HTMLElement>(`[data-oriel-${name}]`)];
  const widgets = all(root, "widget").map((card) => {
    const [kpi] = all(card, "kpi");
    const { orielWidget, type, status, selected } = card.dataset;
    const marks = all(card, "mark").map(({ dataset: { orielMark = "", value = "", dimmed } }) => ({
      key: orielMark,
      value,
      dimmed: dimmed !== undefined,
    }));
    const figure = kpi && { value: kpi.dataset.value ?? "", text: kpi.textContent };
    return [orielWidget, { type, status, selected: selected !== undefined, kpi: figure, marks }];
  });
  const chips = all(root, "chip").map((chip) => [chip.dataset.orielChip, chip.textContent]);
  return { widgets: Object.fromEntries(widgets), chips: Object.fromEntries(chips) };
}

/** A canvas as a person uses it, in a page or in an app's frame. */
export function canvasPage(page: Page, scope: Page | FrameLocator = page, timeout?: number) {
  const root = scope.locator("[data-oriel-canvas]");
  const marked = (within: Locator, name: string, value: string) =>
    within.locator(`[data-oriel-${name}=${JSON.stringify(value)}]`);
  const widget = (id: string) => marked(root, "widget", id);
  const mark = (id: string, key: string) => marked(widget(id), "mark", key);
  const button = (name: string, within = root) => within.getByRole("button", { name, exact: true });
  const ready = () =>
    expect(root, "the canvas has drawn its answer").toHaveAttribute("data-state", "ready", { timeout });

  /** Where to press for one end of a brush: the middle of a mark, or a share of the axis such as "25%". */
  async function offsetOf(id: string, surface: { x: number; width: number }, end: string): Promise<number> {
    if (/^[\d.]+%$/.test(end)) return (surface.width * Number.parseFloat(end)) / 100;
    const { x, width } = await boxOf(mark(id, end));
    return x + width / 2 - surface.x;
  }

  return {
    root,
    widget,
    mark,
    button,
    ready,
    read: () => root.evaluate(readCanvas, undefined, { timeout }),

    async clickMark(id: string, key: string, { add = false } = {}) {
      await widget(id).hover();
      // A chart takes the click on a surface that lies over its marks.
      await mark(id, key).click({ force: true, modifiers: add ? ["Shift"] : [] });
    },

    async brush(id: string, from: string, to: string) {
      const surface = widget(id).locator("[data-oriel-brush]");
      await surface.hover();
      const box = await boxOf(surface);
      const y = box.y + box.height / 2;
      await page.mouse.move(box.x + (await offsetOf(id, box, from)), y);
      await page.mouse.down();
      await page.mouse.move(box.x + (await offsetOf(id, box, to)), y, { steps: 4 });
      await page.mouse.up();
    },

    async setVariable(id: string, value: VariableValue) {
      const variable = marked(root, "variable", id);
      if (!("values" in value)) {
        for (const [name, end] of Object.entries({ From: value.from, To: value.to })) {
          if (end !== undefined) await variable.getByLabel(name, { exact: true }).fill(end);
        }
        return page.keyboard.press("Enter");
      }
      const options = root.getByRole("listbox", { name: "Values", exact: true });
      await variable.getByRole("button").first().click();
      for (const option of value.values) {
        await root.getByRole("combobox", { name: "Search" }).fill(option);
        await options
          .getByRole("option")
          .filter({ has: scope.getByText(option, { exact: true }) })
          .first()
          .click();
      }
      // A multi-select stays open.
      if (await options.isVisible()) await page.keyboard.press("Escape");
    },

    clearVariable: (id: string) =>
      marked(root, "variable", id)
        .getByRole("button", { name: /^Clear / })
        .click(),

    removeChip: (source: string) =>
      marked(root, "chip", source)
        .getByRole("button", { name: /^Remove filter/ })
        .click(),

    selectWidget: (id: string) => widget(id).getByRole("button").first().click(),

    async useMenu(id: string, item: string) {
      await widget(id).hover();
      await button("Widget menu", widget(id)).click();
      await root.getByRole("menuitem", { name: item }).click();
    },

    /** With no question, it sends the one that the canvas suggests. */
    async ask(id: string, question?: string) {
      await widget(id).hover();
      await button("Ask", widget(id)).click();
      if (question) await root.getByRole("textbox", { name: "Question" }).fill(question);
      await button("Send").click();
    },
  };
}

async function boxOf(locator: Locator) {
  const box = await locator.boundingBox();
  if (!box) throw new Error(`${locator} is not visible.`);
  return box;
}

export type CanvasPage = ReturnType<typeof canvasPage>;
