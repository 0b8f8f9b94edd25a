import { readFileSync } from "node:fs";
import { LLMock } from "@copilotkit/aimock";
import { listen } from "@oriel/app-kit/connect";
import { createCanvasServer } from "@oriel/canvas/server";
import { requireLiveModel } from "@oriel/lab";
import { expect, type Page, test } from "@playwright/test";
import express from "express";
import { parseScenario } from "../../../packages/cli/src/scenarios/format/parse.ts";
import type { Scenario } from "../../../packages/cli/src/scenarios/format/schema.ts";
import { takeCanvasStep } from "../../../packages/cli/src/scenarios/play/canvas-steps.ts";
import { check } from "../../../packages/cli/src/scenarios/play/checks.ts";
import { takePageStep } from "../../../packages/cli/src/scenarios/play/page-steps.ts";
import { play } from "../../../packages/cli/src/scenarios/play/play.ts";
import { Player } from "../../../packages/cli/src/scenarios/play/player.ts";
import { runScenario } from "../../../packages/cli/src/scenarios/play/run-scenario.ts";
import { openStage, type StageOptions } from "../../../packages/cli/src/scenarios/play/stage.ts";

const PROJECT = "packages/cli/test/project";

/** One of a user's own files, after an edit. */
const own = (name: string, edit = (source: string) => source) =>
  parseScenario(edit(readFileSync(`${PROJECT}/${name}`, "utf8")), `${PROJECT}/${name}`);

function scenarioOf(model: string, steps: string[], more = "") {
  const source = ["description: A test", `model: ${model}`, "steps:", ...steps.map((step) => `  - ${step}`), more];
  return parseScenario(source.join("\n"), `${PROJECT}/a.yaml`);
}

async function run(page: Page, scenario: Scenario, options?: StageOptions) {
  const stage = await openStage(scenario, options);
  await play(scenario, [new Player(page, stage, "native")]).finally(stage.close);
}

/** What a check says when it does not hold. */
function failureOf({ person, stage, name }: Player, checks: string) {
  const { step } = scenarioOf("[]", [`expect: ${checks}`]).steps[0]!;
  return check(step.expect!, new Player(person.page, stage, name, { checkMs: 300 })).catch(({ message }) => message);
}

test("a scenario drives its author's own server, and a failed step says what it expected and saw", async ({ page }) => {
  const scenario = own("cart.yaml", (source) => source.replace("Here is your cart.\n", "$&  - text: Unplayed\n"));
  const player = new Player(page, await openStage(scenario), "native");
  try {
    await expect(play(scenario, [player])).rejects.toThrow(
      "cart.yaml:7\nSome answers were not played: the script has 3 and the model was asked for 2",
    );
    for (const [step, message] of Object.entries({
      "{ reply: Paid }": /the reply to contain "Paid"\nSeen +"Here is your cart/,
      "{ app: shpo }": /app shpo with the status ready\nSeen +no such app. The chat has: shop$/,
      "{ prompt: { lacks: 0 items } }": /prompt to lack "0 items"\nSeen +".*The cart has 0 items/,
    })) {
      expect(await failureOf(player, step)).toMatch(message);
    }
    page.setDefaultTimeout(300);
    await expect(takePageStep({ click: { app: "shop", button: "Pay" } }, player)).rejects.toThrow(
      'Expected  the button "Pay" in the app shop\nSeen      no match among: button "Add one"',
    );
  } finally {
    await player.stage.close();
  }
});

test("a failure comes with its line and its likely causes, and leaves evidence", async ({ browser }, info) => {
  const scenario = scenarioOf(
    "[calls: [tool: show_cart, tool: shop__check_out]]",
    ["send: Pay", "expect: { turns: 2 }"],
    "servers: { shop: { command: node, args: [cart-server.mjs], trust: true } }",
  );
  const folder = info.outputPath("failure");
  const message = await runScenario(browser, scenario, { modes: ["native"], folder }).catch((error) => error.message);
  expect(message.split("\n")).toEqual([
    `${PROJECT}/a.yaml:5`,
    "Expected  turns: 2",
    "Seen      turns: 1",
    expect.stringContaining("The model ran out of answers: the script has 1 and the model was asked for 2"),
    expect.stringMatching(/Line 2 calls show_cart, which the model was not offered. It has: .*shop__show_cart/),
    expect.stringMatching(/The call of shop__check_out failed: ".*No card on file/),
  ]);
  expect(readFileSync(`${folder}/native-prompts.json`, "utf8")).toContain("Pay");
});

test("a scenario fails when its script runs out, although every check holds", async ({ page }) => {
  const scenario = scenarioOf("[]", ["send: Hi", "expect: { notice: error }"]);
  await expect(run(page, scenario)).rejects.toThrow("ran out of answers");
});

test("a server or a file that is not there fails with its line, before any step", async () => {
  const open = (more: string) => openStage(scenarioOf("[]", ["expect: { turns: 0 }"], more));
  await expect(open("servers:\n  shop: { command: no-such-command }")).rejects.toThrow(
    /a.yaml:6\nExpected +the server shop to answer\n.*oriel doctor/s,
  );
  await expect(open("data: nothing.csv")).rejects.toThrow(/a.yaml:5\n.*nothing\.csv/);
});

test("a live run asks the model at the given address, and accepts its own words", async ({ page }) => {
  const provider = new LLMock({ host: "127.0.0.1", port: 0 });
  provider.onMessage("Hi", { content: "Words of its own" });
  const live = requireLiveModel({ model: "small", modelUrl: `${await provider.start()}/v1` });
  const scenario = scenarioOf("[text: One]", ["send: Hi", "expect: { reply: One }"]);
  await run(page, scenario, { live }).finally(() => provider.stop());
  await expect(page.getByRole("log")).toContainText("Words of its own");
  await expect(page.getByText("Scripted model")).toBeHidden();
});

test("on its author's data, a step after which the two modes differ fails with its line", async ({ page, browser }) => {
  const scenario = own("sales.yaml");
  const native = new Player(page, await openStage(scenario), "native", { checkMs: 1000 });
  const viewer = new Player(await browser.newPage(), await openStage(scenario), "viewer");
  // One figure is wrong on its way to the native page, and right everywhere else.
  await page.route("**/canvas_query_data", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: (await response.text()).replace(/\b750\b/g, "751") });
  });
  try {
    await expect(play(scenario, [native, viewer])).rejects.toThrow(
      /sales.yaml:22\nThe two modes differ:\n {2}KPI revenue\n {4}native: 751, .*\n {4}viewer: 750, .*$/,
    );
    page.setDefaultTimeout(300);
    await expect(takeCanvasStep({ clickMark: { widget: "region", key: "East" } }, native)).rejects.toThrow(
      "widget regions (bar, ready) with the marks East, West",
    );
  } finally {
    await viewer.person.page.close();
    for (const { stage } of [native, viewer]) await stage.close();
  }
});

test("a product's own canvas plays in both modes, on copies of its dashboard", async ({ browser }, info) => {
  const user = { id: "tester" };
  const canvas = await createCanvasServer({
    identify: (request) => (request.headers.get("x-user") === user.id ? user : null),
    datasets: { sales: { file: `${PROJECT}/sales.csv` } },
    database: ":memory:",
  });
  const site = await listen(express().use(canvas.express()), 0);
  const api = canvas.as(user);
  const { dashboardId } = await api.canvas_create({ title: "Sales", widgets: own("sales.yaml").dashboard!.widgets });
  const before = await api.canvas_get({ dashboardId });
  const scenarioWith = (headers: string, title: string) =>
    own("sales.yaml", (source) =>
      source.replace(
        /data:.*model:/s,
        `canvas: { url: "${site.url}/api/canvas", headers: ${headers} }\ndashboard: ${title}\nmodel:`,
      ),
    );
  try {
    await expect(openStage(scenarioWith("{}", "Sales"))).rejects.toThrow(/sales.yaml:4\n.*Give it headers/s);
    const folder = info.outputPath("failure");
    await runScenario(browser, scenarioWith("{ x-user: tester }", "Sales"), { modes: ["native", "viewer"], folder });
    expect(await api.canvas_get({ dashboardId })).toEqual(before);
    expect((await api.canvas_list({})).total).toBe(1);
    expect((await api.canvas_list({ archived: true })).total).toBe(2);
  } finally {
    await canvas.close();
    await site.close();
  }
});
