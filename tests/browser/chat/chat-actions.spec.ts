import { readFile } from "node:fs/promises";
import { expectAccessible } from "../support/axe.ts";
import { addTurn, CODE, complaintsOf, PNG, RICH_REPLY, withEntryPoints } from "../support/chat-samples.ts";
import { expect, test } from "../support/fixtures.ts";
import { gate } from "../support/gated-model.ts";

const pageCsp = "default-src 'self'; img-src 'self' data:";

test("a reply is announced once, and can be copied, rated, regenerated and asked for anew", async ({
  page,
  chat,
  open,
}) => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  const complaints = complaintsOf(page);
  const { model, requests } = await open({
    script: [{ reasoning: "Check the board … first.", text: RICH_REPLY }, { text: "Again." }, { text: "Edited." }],
    props: { feedback: true },
    pageCsp,
  });
  const spoken = chat.root.locator("[aria-live=polite] > *");
  const highlighters = () => requests.filter((line) => line.includes("/highlight"));
  await chat.send("Status?");
  const reasoning = chat.root.locator("[data-oriel-reasoning]");
  await expect(reasoning).toContainText("Check the board");
  await expect(spoken).toHaveCount(0);
  expect(highlighters()).toEqual([]);
  model.resume();
  await expect(spoken).toHaveText([`Flight OR 101 is on time. ${CODE} Leg, Delay OSL, 0 Crew chart`]);
  await expect(reasoning).toHaveText("Reasoning");
  await chat.button("Reasoning").click();
  await expect(reasoning).toContainText("Check the board first.");
  await expect(chat.root.locator("[data-token=kwd]")).toHaveText("const");
  expect(highlighters()).toHaveLength(1);

  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await chat.button("Copy code").click();
  await expect.poll(clipboard).toBe(CODE);
  await chat.button("Copy reply").click();
  await expect.poll(clipboard).toBe(RICH_REPLY);
  await chat.button("Good reply").click();
  await expect(chat.button("Good reply")).toHaveAttribute("aria-pressed", "true");
  await chat.button("Good reply").click();
  expect(await page.evaluate("product.feedback")).toMatchObject([
    { rating: "good", text: RICH_REPLY },
    { rating: null },
  ]);

  await chat.button("Edit prompt").press("Enter");
  // Zod, in AG-UI's client, tries `eval` once and does without. A real need of it would be an error in the page.
  expect(complaints.filter((line) => !line.includes("'script-src' was not explicitly set"))).toEqual([]);
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect(chat.button("Edit prompt")).toBeFocused();

  await chat.button("Regenerate").click();
  await expect(chat.messages("assistant")).toHaveText(["Again."]);
  await expect(chat.input).toBeFocused();
  await chat.button("Edit prompt").click();
  await page.keyboard.type(" Now!");
  await page.keyboard.press("Enter");
  await expect(spoken.last()).toHaveText("Edited.");
  expect(model.prompts[2]!.messages).toHaveLength(1);

  await page.reload();
  await expect(chat.root.locator("[data-oriel-message]")).toHaveText(["Status? Now!", "Edited."]);
  await expect(spoken).toHaveCount(0);
  await page.evaluate("product.setProps({ feedback: false })");
  await expect(chat.button("Good reply")).toHaveCount(0);
});

test("files come by picker, paste and drop, with thumbnails under a strict CSP and a bearer token", async ({
  page,
  chat,
  open,
}) => {
  const { model } = await open({
    script: [{ text: "Seen." }],
    props: { bearer: "secret" },
    identify: (request: Request) =>
      request.headers.get("Authorization") === "Bearer secret" ? { id: "ada", name: "ada" } : null,
    pageCsp: "default-src 'self'",
  });
  const files = (status: string) => chat.root.locator(`[data-oriel-file=${status}]`);
  const colour = (status: string) =>
    files(status)
      .locator("canvas:visible")
      .evaluate((canvas: any) => [...canvas.getContext("2d").getImageData(9, 9, 1, 1).data]);
  const bring = (type: "paste" | "drop", name: string, bytes: number[]) =>
    chat.input.evaluate(
      (input, [type, name, bytes]) => {
        const data = new DataTransfer();
        data.items.add(new File([new Uint8Array(bytes)], name));
        const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
        input.dispatchEvent(type === "paste" ? new ClipboardEvent(type, init) : new DragEvent(type, init));
      },
      [type, name, bytes] as const,
    );

  const [picker] = await Promise.all([page.waitForEvent("filechooser"), chat.button("Attach files").click()]);
  await picker.setFiles({ name: "gate.png", mimeType: "image/png", buffer: PNG });
  await bring("paste", "notes.txt", [104, 105]);
  await bring("drop", "tool.exe", [77, 90, 0, 255]);
  await expect(files("ready")).toHaveText(["gate.png", "notes.txt"]);
  expect(await colour("ready")).toEqual([255, 0, 0, 255]);
  await expect(files("failed").getByRole("alert")).toContainText("tool.exe");
  await expect(chat.button("Send")).toBeDisabled();
  await expectAccessible(page);

  await chat.button("Remove tool.exe").click();
  await page.keyboard.press("Enter");
  await expect(chat.messages("assistant")).toHaveText("Seen.");
  expect(model.prompts[0]).toMatchObject({
    files: [{ mimeType: "image/png" }],
    userText: expect.stringMatching(/notes\.txt.*\nhi\n/),
  });

  await page.reload();
  expect(await colour("sent")).toEqual([255, 0, 0, 255]);
  const [download] = await Promise.all([page.waitForEvent("download"), chat.button("Download notes.txt").click()]);
  expect([download.suggestedFilename(), await readFile(await download.path(), "utf8")]).toEqual(["notes.txt", "hi"]);
});

test("a late server's entry points open from a menu, and an app's context can be removed", async ({
  page,
  chat,
  open,
}) => {
  const late = gate();
  const answers = [/\/entry-points/, /\/servers\?/].map(async (path) => (await page.waitForResponse(path)).json());
  const { model } = await open({ script: [{ text: "OK" }], servers: await withEntryPoints(late.opened) });
  expect(await Promise.all(answers)).toMatchObject([[], [{ status: "connecting" }]]);
  late.open();
  await chat.button("Open an app").press("Enter");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  const sheet = chat.root.getByRole("dialog", { name: "Fleet" });
  await expect(sheet.locator("[data-oriel-app]")).toHaveAttribute("data-status", "ready");
  await page.keyboard.press("Escape");
  await expect(chat.button("Open an app")).toBeFocused();
  await expect(chat.app()).toHaveCount(0);

  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  const app = await chat.appFrame();
  await app.evaluate('app.updateModelContext({ content: [{ type: "text", text: "Seat <b>14C</b>" }] })');
  await chat.button("Context from Probe").click();
  await expect(chat.root.locator("pre")).toHaveText("Seat <b>14C</b>");
  await chat.button("Open an app").click();
  await expectAccessible(page);

  await page.keyboard.press("Escape");
  await chat.button("Remove the context from Probe").click();
  await expect(chat.input).toBeFocused();
  await chat.ask("Which seat?");
  expect(JSON.stringify(model.prompts[0])).not.toContain("14C");
});

test("the thread list searches, renames, opens and deletes, by keyboard and mouse", async ({ page, chat, open }) => {
  const { requests } = await open({ script: ({ userText }) => ({ text: `About ${userText.toLowerCase()}: zebra` }) });
  const list = chat.root.getByRole("dialog", { name: "Chat history" });
  const titles = list.locator(".oriel-thread-title");
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await expect(chat.button("Open an app")).toHaveCount(0);
  await expectAccessible(page);
  expect(requests.filter((line) => /thread-list|\/threads$/.test(line))).toEqual([]);

  await page.route("**/threads?*", (route) => route.abort());
  await chat.button("Chat history").click();
  await expect(list.getByRole("alert")).toContainText("cannot be reached");
  await page.unrouteAll();
  await chat.button("Try again").click();
  await expect(list).toContainText("No chats yet");
  await press("Escape");
  await expect(chat.button("Chat history")).toBeFocused();

  await addTurn(page, "one", "Delays");
  await addTurn(page, "two", "Seats");
  await press("Enter");
  await expect(titles).toHaveText(["Seats", "Delays"]);
  await expect(list.getByRole("heading")).toHaveText(["Today"]);
  await page.keyboard.type("about delays");
  await expect(titles).toHaveText(["Delays"]);
  await press("ArrowDown", "Tab", "Enter");
  await page.keyboard.type("Late flights");
  await press("Enter");
  await expect(titles).toHaveText(["Late flights"]);
  await press("Enter");
  await expect(chat.messages("user")).toHaveText(["Delays"]);
  await expect(chat.input).toBeFocused();

  await chat.button("Chat history").click();
  await expect(titles).toHaveCount(2);
  await chat.button("Delete Late flights").click();
  await expect(chat.button("Cancel")).toBeFocused();
  await expectAccessible(page);
  await press("Tab", "Enter");
  await expect(titles).toHaveText(["Seats"]);
  await press("Escape");
  await expect(chat.root).toContainText("How can I help?");
  await expect(list).toHaveCount(0);
});
