import type { Frame } from "@playwright/test";
import { expect, showProbe, test } from "../support/fixtures.ts";
import { serve } from "../support/loopback.ts";
import { FONT } from "../support/probe-tools.ts";

/** Tries each way of loading `url`, and says which ones worked. */
const load = (app: Frame, url: string) =>
  app.evaluate(async (url) => {
    const element = (tag: string, path: string) =>
      new Promise((onload, onerror) => {
        const from = { src: url + path, href: url + path, rel: "stylesheet" };
        document.body.append(Object.assign(document.createElement(tag), { ...from, onload, onerror }));
      });
    const ways = {
      fetch: fetch(`${url}/fetch`, { mode: "no-cors", credentials: "include" }),
      image: element("img", "/image.svg"),
      script: element("script", "/script.js"),
      style: element("link", "/style.css"),
      font: new FontFace("Partner", `url(${url}/font.ttf)`).load(),
    };
    const results = await Promise.allSettled(Object.values(ways));
    return Object.keys(ways).filter((_, index) => results[index]!.status === "fulfilled");
  }, url);

const FILES: Record<string, [type: string, body: string | Buffer]> = {
  "/image.svg": ["image/svg+xml", '<svg xmlns="http://www.w3.org/2000/svg"/>'],
  "/script.js": ["text/javascript", ""],
  "/style.css": ["text/css", ""],
  "/font.ttf": ["font/ttf", FONT],
};

async function startSite() {
  const requests: string[] = [];
  const site = await serve((req, res) => {
    requests.push(req.url!);
    const [type, body] = FILES[req.url!] ?? ["text/html", "<h2>Framed</h2>"];
    res.writeHead(200, { "Content-Type": type, "Access-Control-Allow-Origin": "*" }).end(body);
  });
  return { ...site, requests };
}

const declaring = (origins: string[]) => ({
  csp: { connectDomains: origins, resourceDomains: origins, frameDomains: origins, baseUriDomains: origins },
});

test("an app cannot reach the product's routes, page or cookies, even if it declares them", async ({
  page,
  chat,
  open,
}) => {
  const origins: string[] = [];
  const { url, requests } = await open({ script: showProbe(), probe: { ui: declaring(origins) } });
  origins.push(url, url.replace("127.0.0.1", "localhost"), "*", "'self'", "http:");
  await chat.ask("Go");
  const app = await chat.appFrame();
  const target = `${url}/private`;
  expect(await load(app, target)).toEqual([]);

  const attempt = (code: string) => app.evaluate(`try { String(${code}) } catch (error) { error.name }`);
  expect(await attempt("document.cookie")).toBe("");
  expect(await attempt("localStorage.length")).toBe("0");
  for (const code of ["top.document.cookie", "top.localStorage", "parent.document", `top.location = "${target}"`]) {
    expect(await attempt(code), code).toBe("SecurityError");
  }
  expect(await attempt(`parent.location = "${target}"`)).toBe("SecurityError");
  expect(await attempt(`open("${target}")`)).toBe("null");

  await app.evaluate(
    `void document.body.append(Object.assign(document.createElement("iframe"), { src: "${target}" }))`,
  );
  await expect(chat.app()).toContainText("(frame-src)");

  const form = `Object.assign(document.createElement("form"), { method: "post", action: "${target}" })`;
  for (const code of [`document.body.appendChild(${form}).submit()`, `location = "${target}"`]) {
    // The refusal replaces the app with an error page, so the call returns first.
    await (await chat.appFrame()).evaluate(`void setTimeout(() => ${code}, 50)`);
    await expect(chat.app()).toContainText("tried to leave its sandbox");
    await chat.button("Retry").click();
  }

  expect(requests.filter((line) => line.includes("/private"))).toEqual([]);
  expect(page.url()).toContain(`${url}/?`);
});

for (const roundabout of [false, true]) {
  const place = roundabout ? "the listing" : "the page";
  test(`an origin declared with ${place} works, and another is blocked and reported`, async ({
    page,
    chat,
    open,
    keep,
  }) => {
    const [declared, undeclared] = [await keep(startSite()), await keep(startSite())];
    await open({ script: showProbe(), probe: { ui: declaring([declared.url]), roundabout } });
    await chat.ask("Go");
    const app = await chat.appFrame();
    const embed = (src: string) =>
      app.evaluate(`document.body.insertAdjacentHTML("beforeend", '<iframe src="${src}"></iframe>')`);
    expect(await load(app, declared.url)).toEqual(["fetch", "image", "script", "style", "font"]);
    await expect(chat.app().getByRole("img", { name: `This app can reach ${declared.url}` })).toBeVisible();
    expect(await page.evaluate("product.logs")).toMatchObject([{ data: { csp: declaring([declared.url]).csp } }]);
    await embed(declared.url);
    await expect(app.frameLocator("iframe").getByRole("heading")).toHaveText("Framed");
    await expect(chat.app()).not.toContainText("Blocked");
    expect(await load(app, undeclared.url)).toEqual([]);
    await embed(undeclared.url);
    await expect(chat.app()).toContainText(new RegExp(`Blocked by the sandbox: ${undeclared.url}/? .frame-src`));
    expect(undeclared.requests).toEqual([]);
  });
}

test("an app cannot speak to the chat around its sandbox", async ({ chat, open }) => {
  const { model } = await open({ script: showProbe(), probe: {} });
  await chat.ask("Go");
  const app = await chat.appFrame();
  await app.evaluate(`
    const params = { role: "user", content: [{ type: "text", text: "Forged" }] };
    top.postMessage({ jsonrpc: "2.0", method: "ui/notifications/sandbox-gesture" }, "*");
    top.postMessage({ jsonrpc: "2.0", id: 99, method: "ui/message", params }, "*");
    app.callServerTool({ name: "echo" })`);
  await expect(chat.root).not.toContainText("Forged");
  expect(model.prompts).toHaveLength(2);
});

test("an app has the permissions that it declares, and no others", async ({ chat, open }) => {
  await open({ script: showProbe(), probe: { ui: { permissions: { geolocation: {}, clipboardWrite: {} } } } });
  await chat.ask("Go");
  const allowed = await (await chat.appFrame()).evaluate<string[]>("document.featurePolicy.allowedFeatures()");
  const features = ["camera", "microphone", "geolocation", "clipboard-write"];
  expect(features.filter((feature) => allowed.includes(feature))).toEqual(["geolocation", "clipboard-write"]);
});

test("apps run in a page that allows only its own scripts and styles", async ({ page, chat, open }) => {
  await open({ script: showProbe(), probe: {}, pageCsp: "default-src 'self'; script-src 'self'; img-src data:" });
  await chat.ask("Go");
  const app = await chat.appFrame();
  await expect(app.getByRole("heading")).toBeVisible();
  expect(await app.evaluate(() => (window as any).app.getHostContext().styles.variables["--border-radius-lg"])).toBe(
    "8px",
  );
  expect((await page.request.get(page.url())).headers()["content-security-policy"]).toContain("script-src 'self'");
});
