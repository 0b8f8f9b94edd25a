import { OrielChat } from "@oriel/react";
import { createElement } from "react";
import { renderToString } from "react-dom/server";
import { chatOn } from "../support/chat-page.ts";
import { complaintsOf, PNG, withEntryPoints } from "../support/chat-samples.ts";
import { expect, test } from "../support/fixtures.ts";

test("with every label replaced no English is left, and right-to-left text is mirrored", async ({
  page,
  chat,
  open,
}) => {
  const reply = "- [x] ١ ![](https://127.0.0.1/1)\n\n```\n٢\n```";
  await open({
    script: [{ reasoning: "٣", calls: [{ tool: "probe__show" }] }, { text: reply }, { text: "٤ … ٥" }],
    servers: await withEntryPoints(),
    props: { feedback: true, dir: "rtl", suggestions: ["٦"] },
  });
  // Each label becomes its own key in Arabic letters, so that the test can still find a button.
  const arabic = (key: string) =>
    key.replace(/[a-z]/gi, (letter) => String.fromCharCode(0x5e6 + letter.toUpperCase().charCodeAt(0)));
  await page.evaluate(`product.setProps({ labels: Object.fromEntries(Object.entries(product.defaultLabels).map(([key, value]) => {
    const word = (${arabic})(key);
    return [key, typeof value === "string" ? word : () => word];
  })) })`);
  const button = (key: string) => chat.button(arabic(key)).first();
  const input = chat.root.locator("[data-oriel-input]");
  const words = new Set<string>();
  const collect = async () => {
    const text = await chat.root.evaluate((root) =>
      [root, ...root.querySelectorAll("*")]
        .flatMap((element) => [
          ...["aria-label", "title", "placeholder", "alt"].map((name) => element.getAttribute(name)),
          ...[...element.childNodes].map((node) => node.nodeValue),
        ])
        .join(" "),
    );
    for (const [word] of text.matchAll(/[a-z]+/gi)) words.add(word);
  };

  await expect(button("newChat")).toBeVisible();
  await collect();
  await chat.root.locator("[type=file]").setInputFiles([{ name: "١", mimeType: "image/png", buffer: PNG }]);
  await chat.button("٦").click();
  const app = await chat.appFrame();
  await app.evaluate('app.updateModelContext({ content: [{ type: "text", text: "٧" }] })');
  await button("contextFrom").click();
  await chat.tool("probe__show").getByRole("button").click();
  await input.fill("٨");
  await collect();
  await input.press("Enter");
  await expect(chat.messages("assistant").last()).toHaveText("٤");
  await collect();
  await button("stop").click();
  await button("editPrompt").click();
  await button("entryPoints").click();
  await collect();

  const [bubble, log] = [await chat.messages("user").boundingBox(), await chat.root.getByRole("log").boundingBox()];
  expect(bubble!.x).toBeLessThan(log!.width / 2);
  await expect(button("reasoning").locator("svg")).toHaveCSS("scale", "-1 1");

  await button("threads").click();
  await expect(button("renameThread")).toBeAttached();
  await collect();
  await button("deleteThread").click();
  await collect();
  // What is left is the partner's and the model's: names, a result and an address.
  expect([...words].sort()).toEqual(["Fleet", "Probe", "Seats", "Show", "are", "free", "https", "seats"]);
});

test("inline components keep their state, two chats keep apart, and the docs' own chat works", async ({
  page,
  chat,
  open,
}) => {
  await open({
    script: ({ userText }) => ({ text: `\`\`\`\n${userText}\n\`\`\`` }),
    props: { replaced: true, second: {} },
  });
  const other = chatOn(page, 1);
  await expect(chat.root).toContainText("Nothing yet");
  await chat.ask("One");
  await other.ask("Two");
  await chat.root.getByLabel("Note").fill("Kept");
  await page.evaluate('product.setProps({ title: "Again" })');
  await expect(chat.root.getByRole("heading")).toHaveText("Again");
  await expect(chat.root.getByLabel("Note")).toHaveValue("Kept");
  await expect(chat.root.locator(".own-reply .own-code")).toHaveText(["One"]);
  await expect(other.messages("assistant")).toHaveText(["Two"]);

  await page.evaluate("product.setProps({ own: true })");
  await page.getByRole("button", { name: /^Two/ }).click();
  await page.getByRole("textbox", { name: "Ask" }).fill("Three");
  await page.keyboard.press("Enter");
  await expect(chat.messages("assistant")).toHaveText(["Two", "Three"]);
});

test("a server's rendering hydrates in StrictMode with no warning", async ({ page, chat, open }) => {
  const complaints = complaintsOf(page);
  const html = renderToString(createElement(OrielChat, { runtimeUrl: "/api/oriel" }));
  await page.route(/\/\?props/, async (route) => {
    const response = await route.fetch();
    const marker = '<script>window.served = document.querySelector("textarea")</script>';
    await route.fulfill({
      response,
      body: (await response.text()).replace('root"></div>', `root">${html}</div>${marker}`),
    });
  });
  await open({ script: [{ text: "```js\n1\n```" }], react: "19-development" });
  await chat.ask("Go");
  await chat.button("Chat history").click();
  await expect(page.getByRole("searchbox")).toBeFocused();
  expect(await page.evaluate("served.isConnected")).toBe(true);
  expect(complaints).toEqual([]);
});
