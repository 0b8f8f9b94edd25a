import { McpServer } from "@modelcontextprotocol/server";
import { labPage } from "@oriel/cli/lab-page";
import { expect, type Frame } from "@playwright/test";
import { test } from "../support/lab-fixture.ts";

const NB = "ai.nimblebrain/";

/** An app with no SDK and no styles. Its first requests go before any test can touch the frame, which is a gesture. */
const PAGE = `<p>Wire</p><script>
  const waiting = new Map();
  let lastId = 0;
  window.heard = [];
  window.post = (method, params, id) => parent.postMessage({ jsonrpc: "2.0", ...(id && { id }), method, params }, "*");
  window.ask = (method, params) => new Promise((resolve) => post(method, params, waiting.set(++lastId, resolve) && lastId));
  onmessage = ({ data }) => (waiting.has(data.id) && !data.method ? waiting.get(data.id)(data) : heard.push(data));
  ask("ui/initialize", {}).then(async ({ result }) => {
    window.hello = result;
    window.unasked = await ask("${NB}request-file");
    post("ui/notifications/initialized");
  });
</script>`;

function wireServer() {
  const server = new McpServer({ name: "wire", version: "1" });
  const [uri, mimeType] = ["ui://wire/page", "text/html;profile=mcp-app"];
  server.registerResource("page", uri, { mimeType }, () => ({ contents: [{ uri, mimeType, text: PAGE }] }));
  const ui = { resourceUri: uri, entrypoints: [{ type: "global" }] };
  server.registerTool("show", { title: "Wire", _meta: { ui } }, () => ({ content: [] }));
  return server;
}

test.use({
  fewFlights: true,
  servers: { wire: { server: wireServer, title: "Wire", trust: true, hostName: "nimblebrain" } },
});

const ask = (app: Frame, method: string, params?: object): Promise<any> =>
  app.evaluate(([method, params]) => (window as any).ask(method, params), [method, params]);
const post = (app: Frame, method: string, params: object) =>
  app.evaluate(([method, params]) => (window as any).post(method, params), [method, params]);
const heard = (app: Frame, method: string) =>
  expect.poll(async () => (await app.evaluate<any[]>("heard")).findLast((one) => one.method === method)?.params);

test("an app that speaks the wire format has the shell's methods and look, and loses its say while hidden", async ({
  page,
  lab,
}) => {
  const warnings: string[] = [];
  page.on("console", (message) => warnings.push(message.text()));
  const person = labPage(page);
  async function ready(card = page.locator("[data-active] [data-oriel-app=wire]")) {
    await expect(card).toHaveAttribute("data-status", "ready");
    return (await (await card.locator("iframe").elementHandle())?.contentFrame())?.childFrames()[0] as Frame;
  }
  await person.visitAs("dispatcher", `${lab.url}/shell/w/ops/apps`);
  await page.locator("[data-oriel-card=wire][href*='/app/']").click();
  const app = await ready();

  const { hostInfo, hostCapabilities, hostContext } = await app.evaluate<any>("hello");
  expect(hostInfo.name).toBe("nimblebrain");
  const offered = Object.keys(hostCapabilities.experimental).flatMap((name) => name.split(NB)[1] ?? []);
  expect(offered.sort().join()).toBe(
    "action,keydown,location,navigate,notify,open,open-connector-settings,request-file",
  );
  expect(hostContext).toMatchObject({
    origin: lab.url,
    displayMode: "inline",
    workspace: { id: "ops", name: "Ops", isPersonal: false },
    [`${NB}styles`]: { variables: { "--color-text-accent": "rgb(61, 86, 214)" } },
  });
  expect(Object.keys(hostContext.styles.variables).join()).not.toMatch(/accent|--nb-/);
  expect(await app.evaluate("unasked.error.code")).toBe(-32000);
  expect((await ask(app, `${NB}upload-files`, { files: [] })).error.code).toBe(-32601);

  await post(app, `${NB}notify`, { level: "loud", title: "Dropped" });
  await ask(app, `${NB}notify`, { level: "error", title: "<b>Kept</b>" });
  await expect(page.locator("[data-oriel-toast]")).toHaveText([/<b>Kept<\/b>/]);
  expect(warnings.join()).toMatch(/notify from the server "wire". `level`/);

  const trail = [
    { id: "root", label: "Start" },
    { id: "leaf", label: "Deep" },
  ];
  await post(app, `${NB}location`, { trail });
  await page.getByLabel("Breadcrumb").getByText("Start").click();
  await heard(app, `${NB}navigate`).toEqual({ id: "root" });

  const picking = page.waitForEvent("filechooser");
  const picked = ask(app, `${NB}request-file`, { multiple: true, maxSize: 4 });
  const file = (name: string, text: string) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  await (await picking).setFiles([file("long.txt", "12345"), file("short.txt", "1234")]);
  expect((await picked).error).toMatchObject({
    code: -32602,
    data: { files: [{ filename: "short.txt", size: 4 }], errors: [expect.stringContaining("long.txt")] },
  });

  await app.getByText("Wire").click();
  await post(app, "synapse/keydown", { key: "/", ctrlKey: true });
  await expect(person.chat).toBeHidden();
  await post(app, "ui/update-model-context", { content: [{ type: "text", text: "Row 4" }] });
  await post(app, "ui/message", { role: "user", content: { type: "text", text: "Hello" } });
  await expect(person.messages("app")).toContainText("Hello");
  await person.send("Open wire__show");
  await page.getByRole("button", { name: /^Remove.*Wire/ }).click();
  await expect(page.locator("[data-oriel-context]")).toHaveCount(0);
  await heard(app, "synapse/data-changed").toEqual({ source: "agent", server: "wire", tool: "show" });
  const inChat = await ready(person.appCards("wire"));
  await ask(app, "synapse/persist-state", { state: { row: 4 }, version: 2 });
  const wire = page.url();

  await ask(inChat, "synapse/action", { action: "openApp", name: "gates" });
  await expect(page).toHaveURL(/app\/gates$/);
  expect((await ask(app, `${NB}open`, { uri: "ui://tasks/list" })).error.code).toBe(-32000);
  expect((await ask(app, `${NB}request-file`)).error.code).toBe(-32000);
  expect((await ask(inChat, `${NB}open`, { uri: "no://where" })).error.message).toContain("no://where");

  await page.getByRole("button", { name: "Dark theme" }).click();
  await page.getByRole("button", { name: "White-label kit" }).click();
  for (const body of [app.locator("body"), inChat.locator("body"), person.screen.locator("body")]) {
    await expect(body).toHaveCSS("background-color", "rgb(21, 26, 22)");
    await expect(body).toHaveCSS("accent-color", "rgb(127, 209, 164)");
    await expect(body).toHaveCSS("color-scheme", "dark");
    await expect(body).toHaveCSS("font-family", /^Charter/);
  }
  expect(await app.evaluate("[hello.hostContext.theme, heard.filter(({ method }) => !method)]")).toEqual(["light", []]);

  await page.goto(wire);
  await heard(await ready(), "synapse/state-loaded").toEqual({ state: { row: 4 }, version: 2 });
});
