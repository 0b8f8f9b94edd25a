import type { Response } from "@playwright/test";
import { expect, probeHtml, showProbe, test } from "../support/fixtures.ts";
import { gate } from "../support/gated-model.ts";
import { serve, servePartner } from "../support/loopback.ts";
import { probeServer, text } from "../support/probe-server.ts";
import { heard } from "../support/probe-tools.ts";

test("an app gets its input and whole result once for each handshake", async ({ chat, open }) => {
  const whole = {
    content: [...text("12 seats are free").content, { type: "image", mimeType: "image/png", data: "AAAA" }],
    structuredContent: { free: 12 },
    _meta: { note: "for the app" },
  };
  const { model } = await open({
    script: [
      { calls: [{ tool: "probe__map", args: { flight: "OR 1" } }] },
      { text: "Here." },
      { text: "word ".repeat(500) },
    ],
    probe: { viewTools: { map: () => whole }, roundabout: true },
  });
  await chat.ask("Go");
  const app = await chat.appFrame();
  await expect(app.getByRole("heading")).toHaveText("Größe 東京");
  await chat.ask("Talk");
  const delivery = [{ params: { arguments: { flight: "OR 1" } } }, { params: whole }];
  expect(await heard(app, "/tool-")).toMatchObject(delivery);
  expect(JSON.stringify(model.prompts)).not.toContain("for the app");

  await Promise.all([app.waitForNavigation(), app.evaluate("location.reload()")]);
  await expect.poll(() => heard(app, "/tool-")).toMatchObject(delivery);
});

test("an app calls its server's tools and reads its resources, within their visibility", async ({ chat, open }) => {
  await open({ script: showProbe(), probe: {} });
  await chat.ask("Go");
  const app = await chat.appFrame();
  expect(await app.evaluate("app.callServerTool({ name: 'echo', arguments: { a: 1 } })")).toMatchObject(
    text('{"a":1}'),
  );
  expect(await app.evaluate("app.callServerTool({ name: 'wipe' }).catch((error) => error.message)")).toContain("wipe");
  const { tools } = await app.evaluate<any>("app.request({ method: 'tools/list' })");
  expect(tools.map(({ name }: any) => name)).toEqual(["show", "echo"]);
  const { resources } = await app.evaluate<any>("app.listServerResources()");
  expect(resources).toContainEqual(expect.objectContaining({ uri: "probe://fares" }));
  expect(await app.evaluate("app.readServerResource({ uri: 'probe://fares' })")).toMatchObject({
    contents: [{ text: "From 49" }],
  });
});

test("an app follows the theme without a reload, shows the chat behind it, and has a capped height", async ({
  page,
  chat,
  open,
}) => {
  await open({ script: showProbe(), probe: {} });
  await chat.ask("Go");
  const app = await chat.appFrame();
  await app.getByLabel("Note").fill("typed");
  const look = () =>
    app.evaluate("[app.getHostContext().theme, app.getHostContext().styles.variables['--color-background-primary']]");
  expect(await look()).toEqual(["light", "rgb(255, 255, 255)"]);
  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(look).toEqual(["dark", "rgb(20, 21, 24)"]);

  // Emulation would override the scheme that a frame takes from the element that holds it.
  await page.emulateMedia({ colorScheme: null });
  const frame = chat.app().locator("iframe");
  const { x, y, width } = (await frame.boundingBox())!;
  const pixel = (left: number) => page.screenshot({ clip: { x: left, y: y + 20, width: 1, height: 1 } });
  const showsThrough = async () => (await pixel(x + width - 20)).equals(await pixel(x - 20));
  await page.addStyleTag({
    content: `.oriel { --oriel-background: light-dark(rgb(255, 240, 200), rgb(0, 0, 90)) !important }
      .dark .oriel { color-scheme: dark }`,
  });
  for (const [theme, background] of Object.entries({ light: "rgb(255, 240, 200)", dark: "rgb(0, 0, 90)" })) {
    await page.evaluate(`document.documentElement.className = "${theme}"`);
    await expect.poll(look).toEqual([theme, background]);
    await expect.poll(showsThrough).toBe(true);
  }

  await app.evaluate("document.body.style.cssText = 'margin: 0; height: 300px; overflow: hidden; display: grid'");
  await expect(frame).toHaveCSS("height", "300px");
  await app.evaluate("document.body.style.cssText = 'height: 100vh; padding: 16px'");
  await expect(frame).toHaveCSS("height", "480px");
  await app.evaluate("document.body.style.cssText = 'height: 90000px'");
  await expect(frame).toHaveCSS("height", "720px");
  await expect(app.getByLabel("Note")).toHaveValue("typed");
});

test("an app's calls run side by side while the agent streams, and never make the chat run", async ({ chat, open }) => {
  const everyone = gate();
  let arrived = 0;
  const meet = async () => {
    if (++arrived === 3) everyone.open();
    await everyone.opened;
    return text("met");
  };
  const alone = gate();
  const wait = async () => {
    arrived++;
    await alone.opened;
    return text("waited");
  };
  const { model } = await open({
    script: [showProbe()[0]!, { text: "Still … talking." }],
    probe: { tools: { meet, wait } },
  });
  await chat.send("Go");
  const app = await chat.appFrame();
  const answers = await app.evaluate("Promise.all([1, 2, 3].map(() => app.callServerTool({ name: 'meet' })))");
  expect(answers).toMatchObject([text("met"), text("met"), text("met")]);
  await expect(chat.messages("assistant")).toHaveText("Still");
  model.resume();
  await chat.idle();

  const waiting = app.evaluate("app.callServerTool({ name: 'wait' })");
  await expect.poll(() => arrived).toBe(4);
  expect(await chat.root.getAttribute("data-state")).toBe("idle");
  alone.open();
  expect(await waiting).toMatchObject(text("waited"));
});

test("apps outlast 100 calls and ten reopenings, and the history does not grow", async ({ page, chat, open }) => {
  const { model, requests } = await open({ script: [...showProbe({ n: 1 }), ...showProbe({ n: 2 })], probe: {} });
  await chat.ask("One");
  await chat.ask("Two");
  await chat.appFrame("probe", 1);
  expect(requests.filter((line) => line.endsWith("/html"))).toHaveLength(1);
  const app = await chat.appFrame();
  await app.evaluate("Promise.all(Array.from({ length: 100 }, () => app.callServerTool({ name: 'echo' })))");
  const sizes = new Set<number>();
  for (let reopening = 0; reopening < 10; reopening++) {
    const [history] = await Promise.all([page.waitForResponse("**/connect"), page.reload()]);
    await expect(chat.app().and(page.locator("[data-status=ready]"))).toHaveCount(2);
    sizes.add((await history.request().sizes()).responseBodySize);
  }
  expect(Math.max(...sizes)).toBeLessThan(5000);
  const second = await chat.appFrame("probe", 1);
  await expect.poll(() => heard(second, "tool-input")).toMatchObject([{ params: { arguments: { n: 2 } } }]);
  expect(model.prompts).toHaveLength(4);
});

test("list changes reach every app over one stream, which is open only while an app can be seen", async ({
  page,
  chat,
  open,
  keep,
}) => {
  const html = await probeHtml();
  const partner = await keep(servePartner(() => probeServer({ html })));
  const { requests } = await open({
    script: [...showProbe(), ...showProbe()],
    servers: { probe: { url: partner.url } },
  });
  const streams = () => requests.filter((line) => line.endsWith("/events"));
  expect(streams()).toHaveLength(0);
  const [stream] = await Promise.all([page.waitForResponse("**/events"), chat.ask("One")]);
  await chat.ask("Two");
  const apps = [await chat.appFrame("probe", 0), await chat.appFrame("probe", 1)];
  partner.notify.toolsChanged();
  for (const app of apps) await expect.poll(() => heard(app, "tools/list_changed")).toHaveLength(1);
  expect(streams()).toHaveLength(1);

  const closing = (response: Response) =>
    page.waitForEvent("requestfailed", (request) => request === response.request());
  const setHidden = (value: boolean) =>
    page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, value);
  await Promise.all([closing(stream), setHidden(true)]);
  const [reopened] = await Promise.all([page.waitForResponse("**/events"), setHidden(false)]);
  await expect.poll(() => heard(apps[0]!, "tools/list_changed")).toHaveLength(2);
  await Promise.all([closing(reopened), chat.button("New chat").click()]);
});

test("an app that fails gets a card with the cause, the text result and a retry", async ({
  page,
  chat,
  open,
  keep,
}) => {
  let library = "";
  const site = await keep(serve((_req, res) => res.setHeader("Content-Type", "text/javascript").end(library)));
  const html = `<h1>Handwritten</h1><script src="${site.url}/library.js"></script><script>connect()</script>`;
  await open({ script: showProbe(), probe: { html, ui: { csp: { resourceDomains: [site.url] } } } });
  await page.route("**/sandbox?*", (route) => route.fulfill({ status: 404, body: "Not here" }), { times: 1 });
  await chat.ask("Go");
  await expect(chat.app()).toHaveAttribute("data-status", "failed");
  await expect(chat.app()).toContainText(/Its sandbox did not load.*12 seats are free/);

  await chat.button("Retry").click();
  await expect(chat.app()).toContainText("connect is not defined");
  library = `function connect() {
    const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
    onmessage = ({ data }) => data.id === 1 && post({ method: "ui/notifications/initialized" });
    post({ id: 1, method: "ui/initialize", params: { clientInfo: { name: "plain", version: "1" }, capabilities: {} } });
  }`;
  await chat.button("Retry").click();
  await expect((await chat.appFrame()).getByRole("heading")).toBeVisible();
  await expect(chat.app().locator("iframe")).toHaveCount(1);
});

test("an app that never starts is reported, and the thread goes on", async ({ page, chat, open }) => {
  await page.clock.install();
  await open({ script: [...showProbe(), { text: "Still here." }], probe: { html: "<p>Silent</p>" } });
  await chat.ask("Go");
  await expect(chat.app().frameLocator("iframe").frameLocator("iframe").getByText("Silent")).toBeAttached();
  await page.clock.fastForward(10_000);
  await expect(chat.app()).toContainText(/did not connect to the chat.*12 seats are free/);
  await expect(chat.button("Retry")).toBeVisible();
  expect(await page.evaluate("product.errors")).toMatchObject([{ kind: "app", stage: "handshake" }]);
  await chat.ask("Hello?");
  await expect(chat.messages("assistant").last()).toHaveText("Still here.");
});

test("an app whose page cannot be read says why", async ({ chat, open }) => {
  const html = () => {
    throw new Error("The bundle is missing");
  };
  await open({ script: showProbe(), probe: { html } });
  await chat.ask("Go");
  await expect(chat.app()).toContainText(/The bundle is missing.*12 seats are free/);
});
