import { join } from "node:path";
import type { Page } from "@playwright/test";
import { build } from "vite";
import type { Widget } from "../../../packages/canvas/src/model/dashboard.ts";
import type { TableView, WidgetData } from "../../../packages/canvas/src/model/data.ts";
import type { Filter } from "../../../packages/canvas/src/model/query.ts";
import type { BuiltInType } from "../../../packages/canvas/src/model/widget-types.ts";
import { serve } from "../support/loopback.ts";
import { RENDERERS, type Renderer } from "../support/renderers.ts";

export interface Card extends Partial<Omit<Widget, "type" | "layout">> {
  /** `data` is the view of a widget's data. */
  type: BuiltInType | "data";
  data: WidgetData;
  width?: number;
  height?: number;
  selection?: Filter[];
  view?: TableView;
}

export interface Look {
  locale?: string;
  theme?: "light" | "dark";
}

/** Serves a page that shows widgets, under a CSP that allows no inline style, no eval and no image. */
export async function serveWidgets(library: Renderer = "react-19") {
  const { output }: any = await build({
    configFile: false,
    logLevel: "error",
    define: { "process.env.NODE_ENV": '"development"' },
    resolve: { alias: RENDERERS[library] },
    build: {
      write: false,
      minify: false,
      cssMinify: false,
      rolldownOptions: { input: join(import.meta.dirname, "page.tsx") },
    },
  });
  const styles = output.find((file: any) => file.fileName.endsWith(".css")).source;
  const html = `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<link rel="stylesheet" href="/page.css"><script type="module" src="/page.js"></script>`;
  return serve(({ url }, response) => {
    const [type, body] =
      url === "/page.js" ? ["javascript", output[0].code] : url === "/page.css" ? ["css", styles] : ["html", html];
    response.setHeader("content-security-policy", "default-src 'none'; script-src 'self'; style-src 'self'");
    response.setHeader("content-type", `text/${type}; charset=utf-8`).end(body);
  });
}

/** Shows these cards. One that has the id and type of a card already shown is updated in place. */
export function show(page: Page, cards: Card | Card[], look: Look = {}): Promise<void> {
  const json = JSON.stringify([[cards].flat(), look]);
  return page.evaluate((text) => (window as any).show(...JSON.parse(text)), json);
}
