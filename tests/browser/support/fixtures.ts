import { test as base } from "@playwright/test";
import { buildPage, buildProbeApp, type ReactBuild } from "./bundles.ts";
import { chatOn } from "./chat-page.ts";
import { type ProbeOptions, probeServer } from "./probe-server.ts";
import { type Product, type ProductOptions, startProduct } from "./product.ts";

export { expect } from "@playwright/test";

interface OpenOptions extends ProductOptions {
  /**
   * The chat's props, plus: `tools` for the page's browser tools, `bearer` for a first token, `feedback` to record it,
   * `appView` and `dock` with those components' props, `second` with another chat's, `providerLabels`, `noChat`,
   * `popup` for a popup in the chat's place, `replaced` for own parts, and `own` for the chat in the docs' example.
   */
  props?: Record<string, unknown>;
  /** Attaches the probe server as `probe`. Its app is the probe app, unless `html` is given. */
  probe?: Partial<ProbeOptions>;
  react?: ReactBuild;
  /** A page that holds a popup and loads nothing else of Oriel. */
  folder?: "popup-page";
}

/** A script's steps for opening the probe app. */
export const showProbe = (args: Record<string, unknown> = {}) => [
  { calls: [{ tool: "probe__show", args }] },
  { text: "Here it is." },
];

const pages = new Map<string, ReturnType<typeof buildPage>>();
let probeApp: Promise<string> | undefined;

export const probeHtml = () => (probeApp ??= buildProbeApp());

interface Fixtures {
  chat: ReturnType<typeof chatOn>;
  /** Starts a product, signs in as `ada` and waits for the chat. */
  open(options: OpenOptions): Promise<Product>;
  /** Closes a server when the test ends. */
  keep<T extends { close(): unknown }>(starting: Promise<T>): Promise<T>;
}

export const test = base.extend<Fixtures>({
  chat: ({ page }, use) => use(chatOn(page)),

  keep: async ({ page }, use) => {
    const servers: Array<{ close(): unknown }> = [];
    await use(async (starting) => {
      servers.unshift(await starting);
      return starting;
    });
    await page.goto("about:blank");
    for (const server of servers) await server.close();
  },

  open: ({ page, chat, keep }, use) =>
    use(async ({ props = {}, probe, react = "19", folder, ...options }) => {
      const build = `${react} ${folder}`;
      if (!pages.has(build)) pages.set(build, buildPage(react, folder));
      const html = probe && (probe.html ?? (await probeHtml()));
      const servers = html ? { probe: { title: "Probe", server: () => probeServer({ ...probe, html }) } } : {};
      const product = await keep(startProduct(await pages.get(build)!, { servers, ...options }));
      await page.context().addCookies([{ name: "user", value: "ada", url: product.url }]);
      await page.goto(`${product.url}/?${new URLSearchParams({ props: JSON.stringify(props) })}`);
      if (!props.noChat && !props.popup && !folder) await chat.idle();
      return product;
    }),
});
