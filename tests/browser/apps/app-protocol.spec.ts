import { chatOn } from "../support/chat-page.ts";
import { expect, probeHtml, showProbe, test } from "../support/fixtures.ts";
import { gate } from "../support/gated-model.ts";
import { servePartner } from "../support/loopback.ts";
import { probeServer, text } from "../support/probe-server.ts";
import { FONT, heard, probeAt, probeWith } from "../support/probe-tools.ts";

test("an app starts while its call is written, and hears each later call to its end", async ({ chat, open, keep }) => {
  const written = gate();
  const html = await probeHtml();
  let hanging = 0;
  const viewTools = {
    refuse: () => ({ ...text("Sold out"), isError: true }),
    hang: () => new Promise(() => hanging++),
  };
  const partner = await keep(servePartner(() => probeServer({ html, viewTools })));
  const call = (tool: string) => ({ calls: [{ tool: `probe__${tool}` }] });
  const first = {
    id: "first",
    tool: "probe__show",
    args: { city: "Zürich and back" },
    pieces: 2,
    until: written.opened,
  };
  const { requests } = await open({
    script: [{ calls: [first] }, call("refuse"), call("hang"), call("hang"), { text: "It broke." }],
    servers: { probe: { url: partner.url, reuseView: true } },
  });
  await chat.send("Go");
  const app = await chat.appFrame();
  const news = async () => (await heard(app, "/tool-")).map(({ method }) => method.split("tool-")[1]).join(" ");
  await expect.poll(news).toBe("input-partial");
  expect((await heard(app, "partial"))[0].params.arguments.city).toMatch(/^Zü.{0,6}$/);

  written.open();
  await expect.poll(news).toBe("input-partial input result input result input");
  expect((await heard(app, "tool-result"))[1].params).toMatchObject({ ...text("Sold out"), isError: true });
  expect(requests.join(), "a small result comes with the stream").not.toContain("/calls/first");
  await expect.poll(() => hanging).toBe(1);
  await chat.button("Stop").click();
  await expect.poll(news).toMatch(/result input cancelled$/);

  await chat.send("Again");
  await expect.poll(news).toMatch(/cancelled input$/);
  await expect.poll(() => hanging).toBe(2);
  partner.close();
  await expect.poll(news).toMatch(/cancelled input cancelled$/);
});

test("an app keeps its state through a reload, and saves more as its thread is left", async ({
  page,
  browser,
  chat,
  open,
}) => {
  const html = await probeWith(`setUp = (app) => app.onteardown = async () => {
    await app.setViewState({ filter: "aisle", left: true });
    return {};
  }`);
  const { model } = await open({
    script: [...showProbe(), { text: "Yes." }],
    probe: { html },
    props: { threadId: "one" },
  });
  const saved = async () => (await chat.appFrame()).evaluate("app.getHostContext().viewState");
  await chat.ask("Go");
  expect(await saved()).toBeNull();
  const app = await chat.appFrame();
  await app.evaluate("app.setViewState({ filter: 'window' })");
  await expect(app.evaluate("app.setViewState({ big: 'x'.repeat(64000) })")).rejects.toThrow("too large");
  await chat.ask("Still there?");
  expect(JSON.stringify(model.prompts)).not.toContain("window");
  await page.reload();
  expect(await saved()).toEqual({ filter: "window" });
  await expect.poll(async () => heard(await chat.appFrame(), "/tool-")).toHaveLength(2);
  const elsewhere = await browser.newPage({ storageState: { cookies: await page.context().cookies(), origins: [] } });
  await elsewhere.goto(page.url());
  const sameView = await chatOn(elsewhere).appFrame();
  expect(await sameView.evaluate("app.getHostContext().viewState")).toEqual({ filter: "window" });
  await elsewhere.close();

  await page.evaluate("product.setProps({ threadId: 'two' })");
  await expect(page.locator("iframe.oriel-app-frame")).toHaveCount(0);
  await page.evaluate("product.setProps({ threadId: 'one' })");
  expect(await saved()).toEqual({ filter: "aisle", left: true });

  await (await chat.appFrame()).evaluate("app.setViewState(null).then(() => void app.requestTeardown())");
  await expect(chat.app()).toHaveAttribute("data-status", "closed");
  await expect(page.locator("iframe.oriel-app-frame")).toHaveCount(0);
  await page.reload();
  expect(await saved()).toMatchObject({ left: true });
});

test("an app follows its place, language and fonts, and never gets a mode that it did not declare", async ({
  page,
  chat,
  open,
}) => {
  const html = await probeWith("capabilities = { availableDisplayModes: ['inline', 'fullscreen', 'hologram'] }");
  await open({ script: showProbe(), probe: { html } });
  await chat.ask("Go");
  const app = await chat.appFrame();
  const context = () => app.evaluate<any>("app.getHostContext()");
  expect(await context()).toMatchObject({
    displayMode: "inline",
    availableDisplayModes: ["inline", "fullscreen"],
    containerDimensions: { maxHeight: expect.any(Number) },
    safeAreaInsets: { top: 0 },
    toolInfo: { tool: { name: "show" } },
    oriel: { direction: "ltr" },
  });

  const frame = chat.app().locator("iframe");
  const ask = (mode: string) => app.evaluate(`app.requestDisplayMode({ mode: "${mode}" })`);
  await app.evaluate("document.body.style.cssText = 'height: 100vh; padding: 16px'");
  await expect(frame).toHaveCSS("height", "480px");
  expect(await ask("pip")).toEqual({ mode: "inline" });
  expect(await ask("fullscreen")).toEqual({ mode: "fullscreen" });
  await expect
    .poll(context)
    .toMatchObject({ displayMode: "fullscreen", containerDimensions: { height: expect.any(Number) } });
  await app.getByLabel("Note").press("Escape");
  await expect.poll(context).toMatchObject({ displayMode: "inline" });
  await expect(frame).toHaveCSS("height", "480px");

  await page.route("**/brand.ttf", (route) => route.fulfill({ body: FONT }));
  await page.addStyleTag({
    content: "@font-face { font-family: Brand; src: url(/brand.ttf) } .oriel { --oriel-font: Brand, serif !important }",
  });
  await page.evaluate(
    "Object.assign(document.documentElement, { lang: 'ar-EG', dir: 'rtl' }), document.fonts.load('1em Brand')",
  );
  await expect.poll(context).toMatchObject({ locale: "ar-EG", oriel: { direction: "rtl" }, styles: { css: {} } });
  const faces = await app.evaluate(`
    document.head.appendChild(document.createElement("style")).append(app.getHostContext().styles.css.fonts);
    document.fonts.load("1em Brand").then((faces) => faces.length)`);
  expect(faces).toBe(1);

  await app.evaluate("app.sendLog({ level: 'info', logger: 'map', data: { zoom: 3 } })");
  await expect
    .poll(() => page.evaluate("product.logs"))
    .toMatchObject([{ serverId: "probe", level: "info", logger: "map", data: { zoom: 3 } }]);
});

test("the model uses the newest view's tools, with consent unless they only read", async ({ page, chat, open }) => {
  const html = await probeWith(`capabilities = { tools: { listChanged: true } };
    tools = [{ name: "read", description: "Reads the seat", annotations: { readOnlyHint: true } }];
    setUp = (app) => {
      app.onlisttools = () => ({ tools: tools.map((tool) => ({ ...tool, inputSchema: { type: "object" } })) });
      app.oncalltool = ({ name }) => ({ content: [{ type: "text", text: name + " in view " + heard.find((line) => line.params?.arguments?.n).params.arguments.n }] });
    }`);
  const use = (tool: string) => [{ calls: [{ tool: `app_probe__${tool}`, args: { seat: "14C" } }] }, { text: "Done." }];
  const { model } = await open({
    script: [
      ...showProbe({ n: 1 }),
      ...showProbe({ n: 2 }),
      ...use("read"),
      ...use("pick"),
      ...use("pick"),
      ...use("read"),
      { text: "Hi." },
    ],
    probe: { html },
  });
  const offered = () => model.prompts.at(-1)!.tools.filter(({ name }) => name.startsWith("app_"));
  const answer = () => model.prompts.at(-1)!.results.at(-1)!.text;
  await chat.ask("One");
  await chat.appFrame();
  await chat.ask("Two");
  const newest = await chat.appFrame("probe", 1);
  await chat.ask("Read");
  expect(offered()).toMatchObject([
    { name: "app_probe__read", description: expect.stringMatching(/app from Probe.*Reads the seat/) },
  ]);
  expect(answer()).toContain("read in view 2");

  await newest.evaluate("tools.push({ name: 'pick' }), app.sendToolListChanged()");
  await expect.poll(() => heard(newest, "tools/list")).toHaveLength(2);
  const question = page.locator("[data-oriel-consent=tool]");
  for (const [button, outcome] of [
    [question.getByRole("button").last(), "did not allow"],
    [question.getByRole("button").first(), "pick in view 2"],
  ] as const) {
    await chat.send("Pick");
    await expect(question).toContainText(/pick.*14C/s);
    await button.click();
    await chat.idle();
    expect(answer()).toContain(outcome);
  }

  await newest.evaluate("void app.requestTeardown()");
  await expect(chat.app().nth(1)).toHaveAttribute("data-status", "closed");
  await chat.ask("Read");
  expect(answer()).toContain("read in view 1");
  await chat.button("New chat").click();
  await chat.ask("Hello");
  expect(offered()).toEqual([]);
});

test("eval, WebAssembly, workers and sampling work only for a server that is granted them", async ({
  page,
  chat,
  open,
}) => {
  const html = await probeHtml();
  const allow = { eval: true, wasm: true, workers: true };
  await open({
    script: [{ calls: [{ tool: "free__show" }, { tool: "probe__show" }] }, { text: "Here." }, { text: "Take 14C." }],
    servers: { probe: probeAt({ html }), free: { ...probeAt({ html }), allow, sampling: true } },
  });
  await chat.ask("Go");
  const [plain, free] = [await chat.appFrame(), await chat.appFrame("free")];
  await expect(chat.app()).not.toContainText("Blocked");
  const uses = {
    eval: "new Function('return 6 * 7')()",
    wasm: "WebAssembly.compile(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]))",
    workers: `new Promise((onmessage, onerror) =>
      Object.assign(new Worker(URL.createObjectURL(new Blob(["postMessage(1)"]))), { onmessage, onerror }))`,
  };
  for (const [grant, code] of Object.entries(uses)) {
    // Code that the browser's debugger evaluates is exempt from the policy, and a timer's is not.
    const works = `new Promise((later) => setTimeout(later)).then(() => ${code}).then(() => true, () => false)`;
    expect([await plain.evaluate(works), await free.evaluate(works)], grant).toEqual([false, true]);
    await expect(chat.app()).toContainText(`allow: { ${grant}: true }`);
  }

  const sample = `app.request({ method: "sampling/createMessage", params: {
    maxTokens: 50, messages: [{ role: "user", content: { type: "text", text: "Which seat?" } }] } })`;
  expect(await plain.evaluate("app.getHostCapabilities().sampling")).toBeUndefined();
  await expect(plain.evaluate(sample)).rejects.toThrow(/sampling/i);
  const sampled = free.evaluate(sample);
  const question = page.locator("[data-oriel-consent=sampling]");
  await expect(question).toContainText("Which seat?");
  await question.getByRole("button").first().click();
  expect(await sampled).toMatchObject({ content: { text: "Take 14C." } });
});

test("an app that connects and then shows nothing is reported, until it draws", async ({ page, chat, open }) => {
  await page.clock.install();
  const handshake = `<script>
    const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
    addEventListener("message", ({ data }) => data.id === 1 && post({ method: "ui/notifications/initialized" }));
    post({ id: 1, method: "ui/initialize", params: {} });
  </script>`;
  const chokes = `<p>Loading…</p><script>onmessage = ({ data }) => data.params?.content && data.params.rows.length</script>`;
  const { model } = await open({
    script: [
      { calls: [{ tool: "empty__show" }, { tool: "chokes__show" }] },
      { text: "Here." },
      { text: "Sorry." },
      { text: "Good." },
    ],
    servers: { empty: probeAt({ html: `<div></div>${handshake}` }), chokes: probeAt({ html: chokes + handshake }) },
  });
  await chat.ask("Go");
  const [empty] = [await chat.appFrame("empty"), await chat.appFrame("chokes")];
  const errors = () => page.clock.runFor(1000).then(() => page.evaluate<any[]>("product.errors"));
  await expect.poll(errors, { intervals: [20] }).toHaveLength(2);
  expect(await errors()).toMatchObject([
    { kind: "app", stage: "script", serverId: "chokes", message: expect.stringContaining("reading 'length'") },
    { kind: "app", stage: "script", serverId: "empty", message: expect.stringContaining("drew nothing") },
  ]);
  await expect(chat.app("empty")).toContainText(/drew nothing.*12 seats are free/);
  await chat.ask("I see nothing");
  expect(JSON.stringify(model.prompts.at(-1))).toContain("drew nothing");

  await empty.evaluate("document.body.append('Late')");
  await expect(chat.app("empty")).toHaveAttribute("data-status", "ready");
  await chat.ask("Now I do");
  expect(JSON.stringify(model.prompts.at(-1))).not.toContain("drew nothing");
});

test("an app starts once under StrictMode, a slow sandbox and constant renders", async ({ page, chat, open }) => {
  await page.clock.install();
  await open({ script: showProbe(), probe: {}, react: "19-development" });
  await page.evaluate(`handshakes = 0, renders = 0;
    addEventListener("message", ({ data }) => data.method === "ui/initialize" && handshakes++);
    setInterval(() => product.setProps({ suggestions: ["Go"], labels: {} }, renders++), 20)`);
  await page.route("**/sandbox?*", async (route) => {
    await page.evaluate("renders = 0");
    await page.waitForFunction("renders > 25");
    await route.continue();
  });
  await chat.ask("Go");
  await expect((await chat.appFrame()).getByRole("heading")).toBeVisible();
  await page.clock.fastForward(61_000);
  expect(await page.evaluate("[handshakes, product.errors]")).toEqual([1, []]);
  expect(await page.pageErrors()).toEqual([]);
});
