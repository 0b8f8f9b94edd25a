import { addDarkTailwind } from "../support/chat-samples.ts";
import { expect, test } from "../support/fixtures.ts";
import { gate } from "../support/gated-model.ts";
import { text } from "../support/probe-server.ts";

test("a suggestion starts a thread, only new messages are uploaded, and New chat starts another", async ({
  page,
  chat,
  open,
}) => {
  const { model } = await open({
    script: ({ userText }) => ({ text: `You said: ${userText}` }),
    props: { suggestions: ["Any delays?", { label: "Seats", prompt: "Show the seat map" }] },
  });
  await chat.button("Seats").click();
  await expect(chat.messages("assistant")).toHaveText("You said: Show the seat map");
  await chat.idle();

  const upload = page.waitForRequest("**/run");
  await chat.input.fill("Thanks");
  await chat.button("Send").click();
  expect((await upload).postDataJSON().messages).toMatchObject([{ role: "user", content: "Thanks" }]);
  await chat.idle();
  expect(model.prompts[1]!.messages).toHaveLength(3);

  await page.reload();
  await expect(chat.messages("user")).toHaveText(["Show the seat map", "Thanks"]);
  await chat.button("New chat").click();
  await expect(chat.button("Any delays?")).toBeVisible();
  await expect(chat.input).toBeFocused();
  await page.reload();
  await expect(chat.button("Any delays?")).toBeVisible();
});

test("the composer grows, and Enter sends unless Shift is held or an IME is composing", async ({
  page,
  chat,
  open,
}) => {
  await open({ script: [{ text: "OK" }] });
  await expect(chat.button("Send")).toBeDisabled();
  const oneLine = (await chat.input.boundingBox())!.height;
  await chat.input.fill("first");
  await chat.input.press("Shift+Enter");
  expect((await chat.input.boundingBox())!.height).toBeGreaterThan(oneLine);

  const browser = await page.context().newCDPSession(page);
  await browser.send("Input.imeSetComposition", { text: "とう", selectionStart: 2, selectionEnd: 2 });
  await browser.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 13 });
  await browser.send("Input.insertText", { text: "東" });
  await expect(chat.input).toHaveValue("first\n東");
  await chat.input.press("Enter");
  await expect(chat.messages("user")).toHaveText(["first\n東"]);
  await expect(chat.input).toHaveValue("");
});

test("a tool card shows progress, then its arguments and result", async ({ chat, open }) => {
  const finish = gate();
  const search = async (_args: unknown, { mcpReq }: any) => {
    const params = { progressToken: mcpReq._meta.progressToken, progress: 1, total: 4, message: "Reading schedules" };
    await mcpReq.notify({ method: "notifications/progress", params });
    await finish.opened;
    return text("3 flights");
  };
  await open({
    script: [{ calls: [{ tool: "probe__search", args: { to: "OSL" } }] }, { text: "Three." }],
    probe: { tools: { search } },
  });
  await chat.send("Flights?");
  const card = chat.tool("probe__search");
  await expect(card).toContainText("Reading schedules");
  await expect(card).toHaveAttribute("data-status", "running");
  await expect(card.getByRole("progressbar")).toHaveAttribute("max", "4");
  finish.open();
  await expect(card).toHaveAttribute("data-status", "done");
  await card.getByRole("button").click();
  await expect(card.locator("pre")).toHaveText(['{ "to": "OSL" }', "3 flights"]);
});

test("Stop keeps what was written, and Retry takes the turn up again", async ({ chat, open }) => {
  await open({ script: [{ text: "The first half … and the rest." }, { text: "A second try." }] });
  await chat.send("Go");
  await expect(chat.messages("assistant")).toHaveText("The first half");
  await chat.button("Stop").click();
  await expect(chat.notice("stopped")).toBeVisible();
  await chat.button("Retry").click();
  await expect(chat.messages("assistant")).toHaveText(["The first half", "A second try."]);
  await expect(chat.button("Retry")).toHaveCount(0);
});

test("a Stop that overtakes its run still stops it", async ({ page, chat, open }) => {
  await open({ script: [{ text: "Start … end" }] });
  await page.route("**/run", async (route) => {
    await page.waitForResponse("**/stop/*");
    await route.continue();
  });
  await Promise.all([page.waitForRequest("**/run"), chat.send("Go")]);
  await chat.button("Stop").click();
  await expect(chat.notice("stopped")).toBeVisible();
  await chat.idle();
});

test("a message typed during a turn waits for it", async ({ chat, open }) => {
  const { model } = await open({ script: [{ text: "One … done." }, { text: "Two." }] });
  await chat.send("First");
  await chat.send("Second");
  await expect(chat.messages("user").last()).toContainText("Waiting");
  model.resume();
  await expect(chat.root.locator("[data-oriel-message]")).toHaveText(["First", "One done.", "Second", "Two."]);
});

test("Continue goes on after the round limit", async ({ chat, open }) => {
  const call = { calls: [{ tool: "probe__wipe" }] };
  await open({ script: [call, call, { text: "Finished." }], probe: {}, maxRounds: 2 });
  await chat.ask("Go");
  await expect(chat.notice("round-limit")).toBeVisible();
  await chat.button("Continue").click();
  await expect(chat.messages("assistant")).toHaveText("Finished.");
  await expect(chat.messages("user")).toHaveCount(1);
});

test("the view follows a reply until the reader scrolls up", async ({ page, chat, open }) => {
  const lines = (name: string) => Array.from({ length: 40 }, (_, line) => `${name} ${line}.`).join("\n\n");
  const { model } = await open({ script: [{ text: `${lines("Early")} … \n\n${lines("Late")}` }] });
  await chat.send("Go");
  await expect(chat.messages("assistant").getByText("Early 39.")).toBeInViewport();
  await page.mouse.move(600, 300);
  await page.mouse.wheel(0, -5000);
  await expect(chat.messages("assistant").getByText("Early 0.")).toBeInViewport();
  model.resume();
  await chat.idle();
  await expect(chat.messages("assistant").getByText("Early 0.")).toBeInViewport();
  await chat.button("Jump to the latest").click();
  await expect(chat.messages("assistant").getByText("Late 39.")).toBeInViewport();
});

test("hostile markdown runs nothing and loads nothing until an image is clicked", async ({ page, chat, open }) => {
  let reply = "";
  const { url, requests } = await open({ script: () => ({ text: reply }) });
  reply = [
    `<script>window.ran = 1</script>`,
    `<img src="${url}/private/tag" onerror="window.ran = 1">`,
    `[a](javascript:window.ran=1) [b](JaVa&#115;cript:window.ran=1) [c](data:text/html,x) [d](/private/link)`,
    `[safe](${url}/docs) ![chart](${url}/private/image)`,
  ].join("\n\n");
  await chat.ask("Go");
  const message = chat.messages("assistant");
  await expect(message).toContainText("<script>window.ran = 1</script>");
  await expect(message.getByRole("link")).toHaveText(["safe"]);
  await expect(message.locator("img, script")).toHaveCount(0);
  const reached = () => requests.filter((line) => line.includes("/private"));
  expect(reached()).toEqual([]);
  expect(await page.evaluate("window.ran")).toBeUndefined();

  await message.getByRole("button", { name: /Load image from 127\.0\.0\.1/ }).click();
  await expect.poll(reached).toContain("GET /private/image");
});

test("the page's reset does not change the chat, and the chat fits in 320 px", async ({ page, chat, open }) => {
  await page.setViewportSize({ width: 320, height: 640 });
  const reply = `# Title\n\n- ${"x".repeat(90)}\n\n| a | b |\n|-|-|\n| ${"y".repeat(90)} | 2 |\n\n\`\`\`\n${"z".repeat(90)}\n\`\`\``;
  await open({ script: [{ calls: [{ tool: "probe__wipe" }] }, { text: reply }], probe: {} });
  await chat.ask("w".repeat(90));
  const boxes = () =>
    chat.root.evaluate((root) =>
      [...root.querySelectorAll(":not(svg *, [hidden])")].map((element) => {
        const { color, fontSize, listStyleType } = getComputedStyle(element);
        return JSON.stringify([element.className, element.getBoundingClientRect(), color, fontSize, listStyleType]);
      }),
    );
  const before = await boxes();
  await addDarkTailwind(page);
  expect(await boxes()).toEqual(before);
  await page.addStyleTag({
    content: `* { margin: 0; padding: 0; border: 0 solid; box-sizing: content-box }
      body { font: 24px/2 serif; color: red; text-align: center } ul { list-style: none } svg { display: block }
      p, h2, h3, td, pre { margin: 2em; color: red } button, textarea { padding: 1em; text-transform: uppercase }`,
  });
  expect(await boxes()).toEqual(before);
  expect(await chat.root.getByRole("log").evaluate((log) => log.scrollWidth)).toBeLessThanOrEqual(320);
});
