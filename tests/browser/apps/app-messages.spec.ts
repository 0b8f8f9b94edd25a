import { readFile } from "node:fs/promises";
import { expect, showProbe, test } from "../support/fixtures.ts";
import { serve } from "../support/loopback.ts";

test("a click in an app sends its message as the app's, after its context has landed", async ({ page, chat, open }) => {
  const { model } = await open({ script: [...showProbe(), { text: "Booked." }], probe: {} });
  await chat.ask("Go");
  const app = await chat.appFrame();
  await app.evaluate("app.updateModelContext({ content: [{ type: 'text', text: 'Seat 2A is selected' }] })");
  expect(model.prompts).toHaveLength(2);

  await page.route("**/context", async (route) => {
    await expect(chat.messages("app")).toBeVisible();
    await route.continue();
  });
  await app.getByRole("button", { name: "Ask" }).click();
  await expect(chat.messages("assistant").last()).toHaveText("Booked.");
  const told = JSON.stringify(model.prompts[2]);
  expect(told).toContain("Seat 14C is selected");
  expect(told).not.toContain("Seat 2A");
  await page.reload();
  await expect(chat.messages("app")).toHaveText(/From Probe.*Book the selected seat/);
  await expect(chat.messages("user")).toHaveText(["Go"]);
});

test("an app's message waits for the running turn, and stays in its thread", async ({ page, chat, open }) => {
  const script = [showProbe()[0]!, { text: "Still … talking." }, { text: "Booked." }];
  const { model } = await open({ script, probe: {}, props: { threadId: "one" } });
  await chat.send("Go");
  await (await chat.appFrame()).getByRole("button", { name: "Ask" }).click();
  await expect(chat.messages("app")).toContainText("Waiting");

  await page.evaluate("product.setProps({ threadId: 'two' })");
  await chat.idle();
  model.resume();
  await expect(chat.root.locator("[data-oriel-message]")).toHaveCount(0);
  await page.evaluate("product.setProps({ threadId: 'one' })");
  await expect(chat.messages("app")).toContainText("Not sent");
  await chat.button("Retry").click();
  await expect(chat.messages("assistant")).toHaveText(["Still talking.", "Booked."]);
});

test("a message with no gesture in the app is put to the person, even just after they typed", async ({
  chat,
  open,
}) => {
  const { model } = await open({ script: [...showProbe({ say: "Upgrade me" }), { text: "Upgraded." }], probe: {} });
  await chat.ask("Go");
  await expect(chat.app()).toContainText(/wants to send this message.*Upgrade me/);
  expect(model.prompts).toHaveLength(2);
  await chat.button("Allow message").click();
  await expect(chat.messages("app")).toContainText("Upgrade me");
  await expect(chat.messages("assistant").last()).toHaveText("Upgraded.");
});

test("one click buys an app one message, so it cannot loop", async ({ chat, open }) => {
  await open({ script: [...showProbe(), { text: "Once." }], probe: {} });
  await chat.ask("Go");
  const app = await chat.appFrame();
  await app.getByRole("button", { name: "Loop" }).click();
  await expect(chat.app()).toContainText("Loop 2");
  await chat.button("Dismiss").click();
  await expect(app.locator("output")).toHaveText('"refused"');
  await expect(chat.messages("app")).toHaveText([/Loop 1/]);
});

test("an app opens web links only, and needs consent without a gesture or for the product's own", async ({
  page,
  chat,
  open,
  keep,
}) => {
  const site = await keep(serve((_req, res) => res.end("A page")));
  const { url, requests } = await open({ script: showProbe({ open: `${site.url}/unasked` }), probe: {} });
  const opened = async (act: () => Promise<unknown>) => {
    const [tab] = await Promise.all([page.context().waitForEvent("page"), act()]);
    await tab.waitForURL(/^http/);
    expect(await tab.evaluate("opener")).toBeNull();
    await tab.close();
    return tab.url();
  };
  await chat.ask("Go");
  await expect(chat.app()).toContainText("wants to open this link");
  expect(await opened(() => chat.button("Open link").click())).toBe(`${site.url}/unasked`);

  const app = await chat.appFrame();
  const openLink = (link: string) => app.evaluate(`app.openLink({ url: ${JSON.stringify(link)} })`);
  expect(await openLink("javascript:alert(1)")).toEqual({ isError: true });
  const own = openLink(`${url}/private`);
  await chat.button("Dismiss").click();
  expect(await own).toEqual({ isError: true });
  expect(requests).not.toContain("GET /private");
  expect(await opened(() => openLink(`${site.url}/clicked`))).toBe(`${site.url}/clicked`);
});

test("an app's file is saved only after the person has seen its name", async ({ page, chat, open }) => {
  await open({ script: showProbe(), probe: {} });
  await chat.ask("Go");
  const app = await chat.appFrame();
  const text = "city,seats\nZürich,3\n東京,4\n";
  const offer = (item: unknown) => app.evaluate(`app.downloadFile({ contents: [${JSON.stringify(item)}] })`);
  const file = { type: "resource", resource: { uri: "file:///seats.csv", mimeType: "text/csv", text } };

  const dismissed = offer(file);
  await chat.button("Dismiss").click();
  expect(await dismissed).toEqual({ isError: true });

  const allowed = offer(file);
  await expect(chat.app()).toContainText("seats.csv (1 kB)");
  const [download] = await Promise.all([page.waitForEvent("download"), chat.button("Download").click()]);
  expect(await allowed).toEqual({});
  expect(download.suggestedFilename()).toBe("seats.csv");
  expect(await readFile(await download.path(), "utf8")).toBe(text);

  await expect(offer({ type: "resource_link", name: "x", uri: `${page.url()}private` })).rejects.toThrow("Embed");
});
