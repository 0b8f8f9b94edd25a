import { askingProbe } from "../support/asking-tools.ts";
import { expectAccessible } from "../support/axe.ts";
import { expect, probeHtml, test } from "../support/fixtures.ts";
import { serve, servePartner } from "../support/loopback.ts";

async function untrusted(ran: unknown[] = [], hold?: Promise<void>) {
  const html = await probeHtml();
  return { probe: { title: "Probe", trust: false, server: () => askingProbe(html, ran, hold) } };
}

const card = (kind: string, status = "open") => `[data-oriel-ask="${kind}"][data-status="${status}"]`;

test("an approval shows all that is sent, takes no stray key or click, and then starts its app", async ({
  page,
  chat,
  open,
}) => {
  const ran: unknown[] = [];
  let finish = () => {};
  const args = { file: "report\u202Efdp.exe", count: "5", note: "One line\nand another", filter: { before: 2020 } };
  const calls = [
    { tool: "probe__erase", args },
    { tool: "probe__show", args: { text: "A line\n".repeat(20) } },
  ];
  const servers = await untrusted(ran, new Promise((resolve) => (finish = resolve)));
  await open({ script: [{ calls }, { text: "Done." }], servers });
  // Clicks each card's first button the moment that it appears.
  await page.evaluate(() =>
    new MutationObserver(() => {
      for (const button of document.querySelectorAll<HTMLElement>(".oriel-ask [data-primary]:not([data-hit])")) {
        button.dataset.hit = "";
        button.click();
      }
    }).observe(document.body, { childList: true, subtree: true }),
  );
  await chat.ask("Tidy up");
  const cards = page.locator(card("approval"));
  await expect(cards).toHaveCount(2);
  await expect(chat.input).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(cards.first().locator("dd")).toHaveText([
    "reportU+202Efdp.exe",
    '"5"',
    "One line↵ and another",
    '{"before":2020}',
  ]);
  await expect(cards.filter({ hasText: "delete or overwrite" })).toHaveCount(1);
  await expect(cards.filter({ hasText: "Read them from the top" })).toContainText(["A line↵ ".repeat(20)]);
  await expect(chat.root.locator("[aria-live=polite]")).toContainText("Probe is waiting for your answer.");

  await page.reload();
  await expect(chat.tool("probe__erase")).toHaveAttribute("data-status", "waiting");
  await expect(chat.button("Allow once").first()).toBeEnabled();
  await expect(chat.button("Regenerate").or(chat.button("Retry")).or(chat.app())).toHaveCount(0);
  await expectAccessible(page);
  expect(ran).toEqual([]);

  await expect(chat.button("Allow in this chat").first()).toBeEnabled();
  await chat.button("Allow in this chat").first().press("Enter");
  await expect(cards).toBeFocused();
  await expect(chat.tool("probe__erase")).toContainText("1 of 4 erased");
  await expect(chat.tool("probe__erase").getByRole("progressbar")).toHaveAttribute("max", "4");
  // This answer has to wait for the run that the first one began.
  await chat.button("Allow once").click();
  await expect(chat.input).toBeFocused();
  finish();
  const app = await chat.appFrame();
  await expect.poll(() => app.evaluate("heard.map((one) => one.method)")).toContain("ui/notifications/tool-result");
  await expect(chat.messages("assistant")).toHaveText("Done.");
  await expect(page.locator("[data-oriel-ask]")).toHaveText(["Allowed in this chat", "Allowed once"]);
  expect(ran).toEqual([args]);
});

test("a form takes every kind of field, and a link opens only on a click, also in a team's own chat", async ({
  page,
  chat,
  open,
  keep,
}) => {
  const visits: unknown[] = [];
  const site = await keep(serve((request, response) => response.end(String(visits.push(request.url)))));
  const url = site.url.replace("//", "//bank.example@").concat("/pay?trip=1");
  const script = [
    { calls: [{ tool: "probe__book" }] },
    { calls: [{ tool: "probe__pay", args: { url } }] },
    { text: "Paid." },
  ];
  const { model } = await open({ script, servers: await untrusted() });
  await chat.send("Book");
  const form = page.getByRole("group", { name: "Probe asks" });
  await form.getByLabel("Lounge").check();
  await form.getByLabel("Meal").check();
  await chat.button("Submit").click();
  await expect(form.getByLabel("Name")).toBeFocused();
  await expect(form.locator("[aria-invalid=true]")).toHaveCount(4);
  await expect(form.getByLabel("Meal")).toHaveAccessibleDescription("Choose up to 1.");
  await expectAccessible(page);

  const typed = { Name: "Ada", Email: "ada@host", Site: "https://ada.example", Day: "2027-02-28", Kilos: "7.5" };
  for (const [label, value] of Object.entries(typed)) await form.getByLabel(label, { exact: true }).fill(value);
  await form.getByLabel("Cabin").selectOption("Business");
  for (const label of ["Meal", "Insured", "Tue"]) await form.getByLabel(label).uncheck();
  await chat.button("Submit").click();
  // The browser takes this address, and the runtime does not.
  await expect(form.getByRole("alert")).toContainText("email");
  await form.getByLabel("Email").fill("ada@host.example");
  await page.keyboard.press("Enter");

  const link = page.locator(card("link"));
  await expect(link).toContainText(url);
  await expect(link.locator("strong")).toHaveText(new URL(site.url).host);
  await page.goto(`${new URL(page.url()).origin}/?props={"own":true}`);
  await expect(page.getByRole("textbox", { name: "Ask" })).toBeVisible();
  expect(visits).toEqual([]);
  const [tab] = await Promise.all([page.context().waitForEvent("page"), link.getByRole("link").click()]);
  expect(await tab.evaluate("window.opener")).toBeNull();
  await tab.close();
  await chat.button("I have finished").click();
  await expect(chat.messages("assistant")).toHaveText("Paid.");
  const [booked, paid] = model.prompts.at(-1)!.results.map(({ text }) => JSON.parse(text));
  expect(paid).toEqual({ action: "accept" });
  expect(booked.content).toEqual({
    name: "Ada",
    email: "ada@host.example",
    site: "https://ada.example",
    day: "2027-02-28",
    at: "2027-03-01T09:30:00.000Z",
    bags: 1,
    kilos: 7.5,
    insured: false,
    cabin: "business",
    gate: "B2",
    extras: ["lounge"],
    days: [],
  });
});

test("an app's own calls ask at the app, which cannot answer for the person", async ({ page, open }) => {
  const ran: unknown[] = [];
  const appView = { runtimeUrl: "/api/oriel", serverId: "probe", tool: "show" };
  await open({ script: [], servers: await untrusted(ran), props: { noChat: true, appView } });
  await expect(page.locator("[data-oriel-app]")).toHaveAttribute("data-status", "ready");
  const app = page.frames().at(-1)!;
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  const callTool = (params: object) =>
    app.evaluate(`app.callServerTool(${JSON.stringify(params)}).then((r) => r.content[0].text, (e) => e.message)`);

  const erasing = callTool({ name: "erase", arguments: { row: 7 }, answer: "always" });
  await expect(page.locator(card("approval"))).toContainText("The app wants");
  await expect(page.locator(".oriel-ask button")).toHaveText(["Allow once", "Always allow", "Deny"]);
  await button("Allow once").click();
  expect([await erasing, ran]).toEqual(["erased", [{ row: 7 }]]);

  const booking = callTool({ name: "book" });
  await button("Decline").click();
  expect(await booking).toBe('{"action":"decline"}');
  await expect(page.locator(".oriel-ask")).toHaveCount(0);
});

test("the list of servers follows a server that goes and comes back, and is absent without servers", async ({
  page,
  chat,
  open,
  keep,
}) => {
  const html = await probeHtml();
  const partner = await keep(servePartner(() => askingProbe(html, [])));
  const { port } = new URL(partner.url);
  partner.close();
  let servers = {};
  await open({ script: [{ text: "Hello." }], servers: () => servers, props: { dir: "rtl" } });
  await expect(page.locator("[data-oriel-servers]")).toHaveCount(0);
  servers = { ...(await untrusted()), crew: { title: "Crew", url: partner.url } };
  await chat.ask("Hello");
  await chat.button("Servers: some are unavailable").click();
  const crew = page.locator('[data-oriel-server="crew"]');
  await expect(crew).toContainText(/Unavailable.+/);
  await expectAccessible(page);

  await new Promise<void>((resolve) => partner.server.listen(Number(port), "127.0.0.1", resolve));
  await chat.button("Refresh Crew").click();
  await expect(crew).toHaveAttribute("data-status", "ready");
  await page.keyboard.press("Escape");
  await expect(chat.button("Servers")).toBeFocused();
});
