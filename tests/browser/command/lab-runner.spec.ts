import { LLMock } from "@copilotkit/aimock";
import { expect, type Page, test } from "@playwright/test";
import { labPage } from "../../../packages/cli/src/lab-page.ts";
import { parseScenario } from "../../../packages/cli/src/scenarios/parse.ts";
import type { Plan } from "../../../packages/cli/src/scenarios/plan.ts";
import { play } from "../../../packages/cli/src/scenarios/play.ts";
import { Player } from "../../../packages/cli/src/scenarios/player.ts";
import { openStage } from "../../../packages/cli/src/scenarios/stage.ts";

function scenarioOf(model: string, steps: string[]) {
  const source = ["description: A test", `model: ${model}`, "steps:", ...steps.map((step) => `  - ${step}`)];
  return parseScenario(source.join("\n"), "a.yaml");
}

async function run(page: Page, model: string, steps: string[], plan: Plan = {}) {
  const scenario = scenarioOf(model, steps);
  const stage = await openStage(scenario, plan);
  await play(scenario, [new Player(page, stage)]).finally(stage.close);
}

test("a scenario fails when an answer is left unplayed", async ({ page }) => {
  await expect(run(page, "[text: One, text: Two]", ["send: Hi", "expect: { reply: One }"])).rejects.toThrow(
    "not played: the script has 2 and the model was asked for 1",
  );
});

test("a scenario fails when its script runs out, although every check holds", async ({ page }) => {
  await expect(run(page, "[]", ["send: Hi", "expect: { notice: error }"])).rejects.toThrow("ran out of answers");
});

test("a check that does not hold fails with its line", async ({ page }) => {
  await expect(run(page, "[text: One]", ["send: Hi", "expect: { prompt: { lacks: Hi } }"])).rejects.toThrow("a.yaml:5");
});

test("a live run asks the model at the given address, and accepts its own words", async ({ page }) => {
  const provider = new LLMock({ host: "127.0.0.1", port: 0 });
  provider.onMessage("Hi", { content: "Words of its own" });
  const live = { model: "small", modelUrl: `${await provider.start()}/v1` };
  await run(page, "[text: One]", ["send: Hi", "expect: { reply: One }"], { live }).finally(() => provider.stop());
  await expect(labPage(page).messages("assistant")).toContainText("Words of its own");
  await expect(page.getByText("Scripted model")).toBeHidden();
});

test("a step after which the two modes show different things fails with its line", async ({ page, browser }) => {
  const scenario = {
    ...scenarioOf("[calls: [tool: show_canvas], text: Here]", ["send: Show it", "expect: { reply: Here }"]),
    account: "gate-agent",
  };
  const native = new Player(page, await openStage(scenario, {}), "native");
  const viewer = new Player(await browser.newPage(), await openStage(scenario, {}), "viewer");
  // One figure is wrong on its way to the native page, and right everywhere else.
  await page.route("**/canvas_query_data", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: (await response.text()).replace('"total":50231', '"total":50232') });
  });
  try {
    await expect(play(scenario, [native, viewer], { parityTimeoutMs: 1000 })).rejects.toThrow(
      /^a.yaml:4\nThe two modes differ:\n {2}KPI flights\n {4}native: 50232, .*\n {4}viewer: 50231, .*$/,
    );
  } finally {
    await viewer.person.page.close();
    for (const { stage } of [native, viewer]) await stage.close();
  }
});
