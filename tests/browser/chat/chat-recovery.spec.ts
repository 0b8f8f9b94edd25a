import { expectAccessible } from "../support/axe.ts";
import { chatOn } from "../support/chat-page.ts";
import { expect, showProbe, test } from "../support/fixtures.ts";
import { serve } from "../support/loopback.ts";

test("a reload in mid-stream rejoins the run", async ({ page, chat, open }) => {
  const { model } = await open({ script: [{ text: "Before … after." }] });
  await chat.send("Go");
  await expect(chat.messages("assistant")).toHaveText("Before");
  await page.reload();
  await expect(chat.messages("assistant")).toHaveText("Before");
  await expect(chat.root).toHaveAttribute("data-state", "running");
  model.resume();
  await chat.idle();
  await expect(chat.root.locator("[data-oriel-message]")).toHaveText(["Go", "Before after."]);
  expect(model.prompts).toHaveLength(1);
});

test("a dropped connection rejoins the run without reloading its app", async ({ page, chat, open }) => {
  const { model, dropConnections } = await open({ script: [showProbe()[0]!, { text: "Before … after." }], probe: {} });
  await chat.send("Go");
  const app = await chat.appFrame();
  await app.getByLabel("Note").fill("typed");
  await expect(chat.messages("assistant")).toHaveText("Before");
  const rejoined = page.waitForResponse("**/connect");
  dropConnections();
  await rejoined;
  await expect(chat.notice("reconnecting")).toHaveCount(0);
  model.resume();
  await chat.idle();
  await expect(chat.messages("assistant")).toHaveText("Before after.");
  await expect(app.getByLabel("Note")).toHaveValue("typed");
});

test("a message that could not be sent outlives a reload, and can be sent again or edited", async ({
  page,
  chat,
  open,
}) => {
  await open({ script: [{ text: "Got it." }] });
  await page.route("**/run", (route) => route.abort());
  await chat.ask("First");
  await expect(chat.notice("unreachable")).toBeVisible();
  await chat.ask("Second");
  await page.unroute("**/run");

  await page.reload();
  await expect(chat.messages("user")).toHaveText([/First.*Not sent/, /Second.*Not sent/]);
  await chat.button("Edit").last().click();
  await expect(chat.input).toHaveValue("Second");
  await chat.button("Retry").click();
  await expect(chat.root.locator("[data-oriel-message]")).toHaveText(["First", "Got it."]);
});

test("a message whose answer was lost is not sent twice", async ({ page, chat, open }) => {
  const { model } = await open({ script: [{ text: "Got it." }] });
  await page.route("**/run", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await chat.ask("Once");
  await chat.button("Retry").click();
  await expect(chat.root.locator("[data-oriel-message]")).toHaveText(["Once", "Got it."]);
  await chat.idle();
  expect(model.prompts).toHaveLength(1);
});

test("a message to a thread that is busy in another window goes next", async ({ page, chat, open }) => {
  const { model } = await open({ script: [{ text: "One … done." }, { text: "Two." }] });
  const otherPage = await page.context().newPage();
  await otherPage.goto(page.url());
  const other = chatOn(otherPage);
  await other.idle();
  await chat.send("First");
  await expect(chat.messages("assistant")).toHaveText("One");
  await other.send("Second");
  await expect(other.notice("busy")).toBeVisible();
  model.resume();
  await expect(other.root.locator("[data-oriel-message]")).toHaveText(["First", "One done.", "Second", "Two."]);
  await expect(other.notice("busy")).toHaveCount(0);
});

test("signing out is said, and the next user gets a thread of their own", async ({ page, chat, open }) => {
  const { url } = await open({ script: [{ text: "For Ada." }, { text: "For Bo." }] });
  await chat.ask("Hello");
  await page.context().clearCookies();
  await chat.ask("Ada's unsent words");
  await expect(chat.notice("signed-out")).toBeVisible();

  await page.context().addCookies([{ name: "user", value: "bo", url }]);
  await page.reload();
  await chat.idle();
  await chat.ask("Hi");
  await expect(chat.root.locator("[data-oriel-message]")).toHaveText(["Hi", "For Bo."]);
});

test("`headers` is asked for a fresh token on every request", async ({ page, chat, open }) => {
  let valid = "first";
  await open({
    script: showProbe(),
    probe: {},
    props: { bearer: "first" },
    identify: (request) => (request.headers.get("Authorization") === `Bearer ${valid}` ? { id: "a", name: "A" } : null),
  });
  valid = "second";
  await chat.ask("Go");
  await expect(chat.notice("signed-out")).toBeVisible();
  await page.evaluate("product.token = 'second'");
  await chat.button("Retry").click();
  const app = await chat.appFrame();

  valid = "third";
  await page.evaluate("product.token = 'third'");
  expect(await app.evaluate("app.callServerTool({ name: 'echo' })")).toMatchObject({ content: [{ text: "{}" }] });
});

test("a model error names its cause, and Retry answers the same message", async ({ page, chat, open }) => {
  await open({ script: [{ error: "The quota is used up" }, { text: "Better now." }] });
  await chat.ask("Go");
  await expect(chat.root.locator("[data-oriel-notice]")).toHaveText([/The quota is used up/]);
  await expect(chat.button("Regenerate")).toHaveCount(0);
  await expectAccessible(page);
  await chat.button("Retry").click();
  await expect(chat.root.locator("[data-oriel-message]")).toHaveText(["Go", "Better now."]);
});

test("a partner that is down is named, and the turn goes on", async ({ chat, open }) => {
  const partner = await serve(() => {});
  partner.close();
  await open({ script: [{ text: "I can still talk." }], servers: { seats: { url: partner.url, title: "Seat maps" } } });
  await chat.ask("Go");
  await expect(chat.notice("server-unavailable")).toContainText("Seat maps");
  await expect(chat.messages("assistant")).toHaveText("I can still talk.");
});

test("a wrong `runtimeUrl` is named", async ({ chat, open }) => {
  await open({ script: [], props: { runtimeUrl: "/api/elsewhere" } });
  await expect(chat.notice("refused")).toContainText("No Oriel runtime answers at /api/elsewhere");
});

test("when reconnecting fails the chat says so, and Retry finds the finished reply", async ({ page, chat, open }) => {
  await page.clock.install();
  const { model, dropConnections } = await open({ script: [{ text: "Before … after." }] });
  await chat.send("Go");
  await expect(chat.messages("assistant")).toHaveText("Before");
  await page.route("**/connect", (route) => route.abort());
  dropConnections();
  await expect(chat.notice("reconnecting")).toBeVisible();
  const gaveUp = () => page.clock.fastForward(10_000).then(() => chat.notice("unreachable").count());
  await expect.poll(gaveUp, { intervals: [50] }).toBe(1);

  model.resume();
  await page.unroute("**/connect");
  await chat.button("Retry").click();
  await expect(chat.root.locator("[data-oriel-message]")).toHaveText(["Go", "Before after."]);
  expect(model.prompts).toHaveLength(1);
});
