import { expect, showProbe, test } from "../support/fixtures.ts";

const props = { tools: true };
const showGate = (gate: string) => ({ tool: "show_gate", args: { gate } });

for (const react of ["19-development", "18-development"] as const) {
  test(`a browser tool and a partner's app share a turn in StrictMode on React ${react}`, async ({
    page,
    chat,
    open,
  }) => {
    const complaints: string[] = [];
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (line) => {
      const fromPage = line.location().url.includes("/assets/");
      if (fromPage && ["warning", "error"].includes(line.type())) complaints.push(line.text());
    });
    const script = [{ calls: [showGate("B7"), { tool: "probe__show" }] }, { text: "**Both** are shown." }];
    const { model, requests } = await open({ script, probe: {}, props, react });
    expect(await page.evaluate("product.reactVersion")).toMatch(new RegExp(`^${react.slice(0, 2)}\\.`));
    await page.evaluate("void setInterval(() => product.setProps({ suggestions: ['Same'] }), 20)");

    await chat.ask("Go");
    await expect(chat.messages("assistant")).toHaveText("Both are shown.");
    await expect(chat.tool("show_gate")).toHaveAttribute("data-status", "done");
    expect(model.prompts[1]!.results.map(({ text }) => text).sort()).toEqual(["12 seats are free", "Showing B7"]);
    expect(model.prompts[0]!.system).toContain("A1");
    expect(model.prompts[1]!.system).toContain("B7");

    await expect((await chat.appFrame()).getByRole("heading")).toBeVisible();
    expect(requests.filter((line) => /connect|sandbox/.test(line))).toHaveLength(2);
    expect(await page.evaluate("[product.toolRuns, product.threads.length]")).toEqual([1, 1]);
    expect(complaints).toEqual([]);
  });
}

test("a question to the person outlives a reload, and `useRenderTool` replaces the card", async ({
  page,
  chat,
  open,
}) => {
  const weather = () => ({ content: [{ type: "text", text: "fog" }] });
  const script = [{ calls: [{ tool: "probe__weather" }, { tool: "confirm" }] }, { text: "Delayed." }];
  const { model } = await open({ script, probe: { tools: { weather } }, props });
  await chat.send("Go");
  await expect(chat.button("Approve")).toBeVisible();
  await page.reload();
  await expect(chat.tool("probe__weather")).toHaveText("Forecast: fog");
  await chat.button("Approve").click();
  await expect(chat.messages("assistant")).toHaveText("Delayed.");
  await expect(chat.tool("confirm")).toHaveText("Answer: approved");
  expect(model.prompts[1]!.results).toContainEqual({ tool: "confirm", args: {}, text: "approved" });
});

test("a rejoined run's browser tool is executed, and a finished one is not executed again", async ({
  page,
  chat,
  open,
}) => {
  const { model } = await open({
    script: [{ text: "Wait … now.", calls: [showGate("C3")] }, { text: "Done." }],
    props,
  });
  await chat.send("Go");
  await expect(chat.messages("assistant")).toHaveText("Wait");
  await page.reload();
  await expect(chat.root).toHaveAttribute("data-state", "running");
  model.resume();
  await expect(chat.messages("assistant")).toHaveText(["Wait now.", "Done."]);
  expect(await page.evaluate("product.toolRuns")).toBe(1);
  await chat.idle();
  await page.reload();
  await chat.idle();
  expect(await page.evaluate("product.toolRuns")).toBe(0);
});

test("the model hears of a browser tool that threw, and Stop ends one that hangs", async ({ page, chat, open }) => {
  const script = [
    { calls: [showGate("none")] },
    { text: "No such gate." },
    { calls: [showGate("slow")] },
    { text: "Fine." },
  ];
  const { model } = await open({ script, props });
  await chat.ask("Go");
  await expect(chat.tool("show_gate")).toHaveAttribute("data-status", "failed");
  expect(model.prompts[1]!.results[0]!.text).toContain("No such gate");

  await chat.send("Again");
  await page.waitForFunction("product.toolRuns === 2");
  await chat.button("Stop").click();
  await expect(chat.tool("show_gate").last()).toHaveAttribute("data-status", "stopped");
  await expect(chat.notice("stopped").getByRole("button", { name: "Retry" })).toBeVisible();
  await chat.ask("Never mind");
  await expect(chat.messages("assistant").last()).toHaveText("Fine.");
});

test("`useOrielChat` sends with forwarded props, and tokens do not render its caller", async ({ page, chat, open }) => {
  await open({ script: [{ text: "word ".repeat(30), delayMs: 10 }], props });
  const upload = page.waitForRequest("**/run");
  await page.evaluate("product.renders = 0; product.chat.send('Go', { forwardedProps: { intent: 'drill' } })");
  expect((await upload).postDataJSON().forwardedProps).toMatchObject({ intent: "drill" });
  await chat.idle();
  expect(await page.evaluate("product.renders")).toBe(2);
});

test("a controlled `threadId` decides what is shown", async ({ page, chat, open }) => {
  await open({ script: [...showProbe(), { text: "In two." }], probe: {}, props: { threadId: "one" } });
  await chat.ask("First");
  await chat.button("New chat").click();
  expect(await page.evaluate("product.threads")).toHaveLength(1);
  await expect(chat.messages("user")).toHaveText(["First"]);

  await page.evaluate("product.setProps({ threadId: 'two' })");
  await expect(chat.app()).toHaveCount(0);
  await chat.idle();
  await chat.ask("Second");
  await page.evaluate("product.setProps({ threadId: 'one' })");
  await expect(chat.messages("user")).toHaveText(["First"]);
  await expect(chat.app()).toHaveAttribute("data-status", "ready");
});
