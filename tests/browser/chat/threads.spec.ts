import { randomUUID } from "node:crypto";
import { expect, showProbe, test } from "../support/fixtures.ts";
import { text } from "../support/probe-server.ts";
import { heard } from "../support/probe-tools.ts";

test("after a restart the history and its app are back, with no tool run again, and the next turn works", async ({
  chat,
  open,
}, { outputDir }) => {
  const options = { database: `${outputDir}/oriel.db`, probe: {}, props: { threadId: "kept" } };
  const first = await open({ ...options, script: [...showProbe({ flight: "OR 1" }), { text: "Two." }] });
  await chat.ask("First");
  await chat.ask("Second");
  await first.close();

  const calls: string[] = [];
  const spied = { ...options.probe, onShow: () => calls.push("show") };
  const { model } = await open({ ...options, probe: spied, script: [{ text: "Three." }] });
  await expect(chat.root.locator("[data-oriel-message]")).toHaveText([/First/, "Here it is.", /Second/, "Two."]);
  const app = await chat.appFrame();
  await expect
    .poll(() => heard(app, "tool-"))
    .toMatchObject([{ params: { arguments: { flight: "OR 1" } } }, { params: { structuredContent: { free: 12 } } }]);
  await chat.ask("Third");
  await expect(chat.messages("assistant").last()).toHaveText("Three.");
  expect(model.prompts.map(({ messages }) => messages.length)).toEqual([7]);
  expect(calls).toEqual([]);
});

test("an app's waiting message, a draft and a refused file all stay in the thread that is left", async ({
  page,
  chat,
  open,
}) => {
  const { model } = await open({
    script: [showProbe()[0]!, { text: "Still … talking." }, { text: "New." }],
    probe: {},
  });
  await chat.send("Go");
  await (await chat.appFrame()).getByRole("button", { name: "Ask" }).click();
  await expect(chat.messages("app")).toContainText("Waiting");
  await chat.input.fill("Half a thought");
  const huge = { name: "huge.txt", mimeType: "text/plain", buffer: Buffer.alloc(11 * 2 ** 20, "a") };
  await chat.root.locator("input[type=file]").setInputFiles(huge);
  const file = chat.root.locator("[data-oriel-file]");
  await expect(file).toContainText('"huge.txt" is larger than 10 MiB');

  await chat.button("New chat").click();
  await expect(chat.input).toHaveValue("");
  await expect(file).toHaveCount(0);
  model.resume();
  await chat.ask("Elsewhere");
  await expect(chat.root.locator("[data-oriel-message]")).toHaveText([/Elsewhere/, "New."]);
  expect(JSON.stringify(model.prompts.at(-1))).not.toMatch(/selected/);

  await chat.button("Chat history").click();
  await chat.root.getByRole("button", { name: /^Go/ }).click();
  await expect(chat.messages("app")).toContainText("Not sent");
  await expect(chat.input).toHaveValue("Half a thought");
  await expect(file).toHaveCount(1);
  expect(await page.evaluate("product.errors")).toMatchObject([{ kind: "attachment", code: "too_large" }]);
});

/** Runs in the page. AG-UI copies with `structuredClone`, so what passes through it is the cost of an event. */
function watchStreaming() {
  const seen = { copies: 0, mostMessages: 0, oldRowChanges: 0 };
  const clone = structuredClone;
  window.structuredClone = (value: any) => {
    const messages = Array.isArray(value) ? value : value?.messages;
    if (messages?.[0]?.role) {
      seen.copies++;
      seen.mostMessages = Math.max(seen.mostMessages, messages.length);
    }
    return clone(value);
  };
  const observer = new MutationObserver((changes) => (seen.oldRowChanges += changes.length));
  for (const reply of [...document.querySelectorAll('[data-oriel-message="assistant"]')].slice(0, -1)) {
    observer.observe(reply, { subtree: true, childList: true, characterData: true, attributes: true });
  }
  return seen;
}

test("a token copies no history and redraws no old reply, and old results still reach `useRenderTool`", async ({
  page,
  chat,
  open,
}) => {
  const megabyte = () => ({ ...text("fog"), structuredContent: { rows: "x".repeat(2 ** 20) } });
  const { model, url } = await open({
    script: ({ userText, results }) => {
      if (userText === "Write") return { text: `Now … ${"word ".repeat(2000)}end.` };
      return userText === "Weather" && !results[0] ? { calls: [{ tool: "probe__weather" }] } : { text: "Noted." };
    },
    probe: { tools: { weather: megabyte } },
    props: { threadId: "long", tools: true },
  });
  for (let turn = 0; turn < 100; turn++) {
    const messages = [{ id: randomUUID(), role: "user", content: turn < 3 ? "Weather" : `Note ${turn}` }];
    const data = { threadId: "long", runId: randomUUID(), messages, tools: [], context: [] };
    await page.request.post(`${url}/api/oriel/agent/default/run`, { data, failOnStatusCode: true });
  }
  await page.reload();
  await chat.idle();
  expect(await chat.messages("user").count()).toBeLessThan(40);
  const scrollUp = async () => {
    await chat.root.getByRole("log").evaluate((log) => log.scrollTo(0, 0));
    return chat.tool("probe__weather").allInnerTexts();
  };
  await expect.poll(scrollUp, { intervals: [20], timeout: 20_000 }).toEqual(Array(3).fill("Forecast: fog"));

  await chat.send("Write");
  await expect(chat.messages("assistant").last()).toHaveText("Now");
  const seen = await page.evaluateHandle(watchStreaming);
  model.resume();
  await chat.input.pressSequentially("Typed meanwhile");
  await chat.idle();
  await expect(chat.messages("assistant").last()).toContainText("word end.");
  await expect(chat.input).toHaveValue("Typed meanwhile");
  const { copies, ...work } = await seen.jsonValue();
  // Tokens that arrive together are joined, so their copies have no fixed count.
  expect(copies).toBeGreaterThan(0);
  expect(work).toEqual({ mostMessages: 2, oldRowChanges: 0 });
});
