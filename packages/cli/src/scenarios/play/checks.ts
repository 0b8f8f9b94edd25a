import type { ScriptPrompt } from "@oriel/runtime/testing";
import type { Locator } from "@playwright/test";
import type { Expectation, TextCheck } from "../format/step-schema.ts";
import { checkCanvas } from "./canvas-checks.ts";
import { canvasContextOf } from "./parity.ts";
import type { Player } from "./player.ts";
import { list, must, quote, unmet } from "./unmet.ts";

const textOf = async (locator: Locator) => (await locator.allInnerTexts().catch(() => [])).at(0);

async function checkText({ expect }: Player, what: string, locator: Locator, check: TextCheck = {}): Promise<void> {
  const see = (near?: string) => async () => {
    const text = await textOf(locator);
    return text === undefined ? "there is none" : quote(text, near);
  };
  await must(expect(locator).toBeVisible(), `${what} to be visible`, see());
  // Inner text leaves out scripts, and an app's inlined source would match nearly anything.
  const options = { useInnerText: true };
  for (const text of check.contains ?? []) {
    await must(expect(locator).toContainText(text, options), `${what} to contain "${text}"`, see());
  }
  for (const text of check.lacks ?? []) {
    await must(expect(locator).not.toContainText(text, options), `${what} to lack "${text}"`, see(text));
  }
}

/** Checks the newest element that has `data-oriel-<kind>="<name>"`, and returns it. */
async function checkStatus(player: Player, kind: "tool" | "app" | "ask", name: string, status: string) {
  const { page } = player.person;
  const marker = `data-oriel-${kind}`;
  const noun = { tool: "tool call", app: "app", ask: "card" }[kind];
  const newest = page.locator(`[${marker}=${JSON.stringify(name)}]`).last();
  await must(
    player.expect(newest).toHaveAttribute("data-status", status),
    `the ${noun} ${name} with the status ${status}`,
    async () => {
      if (await newest.count()) {
        const text = await textOf(newest);
        return `the status ${await newest.getAttribute("data-status")}${text ? `, and ${quote(text)}` : ""}`;
      }
      const others = await Promise.all(
        (await page.locator(`[${marker}]`).all()).map((one) => one.getAttribute(marker)),
      );
      return `no such ${noun}. The chat has: ${list([...new Set(others)])}`;
    },
  );
  return newest;
}

/** Checks a part of the last request to the model. A click may only just have started the turn, so it looks again. */
async function checkRequest(
  player: Player,
  what: string,
  read: (request: ScriptPrompt) => string | string[],
  { contains = [], lacks = [] }: TextCheck = {},
): Promise<void> {
  const record = () => {
    const request = player.stage.prompts?.at(-1);
    return request && read(request);
  };
  const see = (near?: string) => () => {
    const seen = record();
    if (seen === undefined) return "the model has not been asked anything yet";
    return typeof seen === "string" ? quote(seen, near) : list(seen);
  };
  const holds = (text: string) => player.expect.poll(() => record()?.includes(text));
  for (const text of contains) await must(holds(text).toBe(true), `${what} to contain "${text}"`, see());
  for (const text of lacks) await must(holds(text).toBe(false), `${what} to lack "${text}"`, see(text));
}

const wholePrompt = ({ system, messages }: ScriptPrompt) => [system, ...messages.map(({ text }) => text)].join("\n");

/** Checks the newest reply, card, app, notice and request to the model. */
export async function check(expected: Expectation, player: Player): Promise<void> {
  const { when, reply, streaming, tool, card, app, notice, page, screen, address, turns, prompt, tools, context } =
    expected;
  if (when && when !== player.mode) return;
  const { person, runs, stage, expect } = player;
  // A real model chooses its own words, so there it is enough that it answered.
  const checkReply = (wording: TextCheck) =>
    checkText(player, "the reply", person.messages("assistant").last(), stage.prompts && wording);

  if (streaming) {
    await checkReply(streaming);
    await must(expect(person.chat).toHaveAttribute("data-state", "running"), "a running turn", () => "it has ended");
  }
  if (tool) await checkStatus(player, "tool", tool.name, tool.status);
  if (card) await checkText(player, "the card", await checkStatus(player, "ask", card.kind, card.status), card);
  if (app) {
    const frame = await checkStatus(player, "app", app.server, app.status);
    const shown = app.status === "ready" ? person.app(app.server).locator("body") : frame;
    await checkText(player, `the app ${app.server}`, shown, app);
  }
  if (notice) await checkText(player, `the notice ${notice.kind}`, person.notices(notice.kind).last(), notice);
  if (reply) {
    await person.idle();
    await checkReply(reply);
    await person.idle();
  }
  if (address) {
    const seen = () => person.page.url().replace(stage.url, "");
    await must(expect(person.page).toHaveURL(stage.url + address), `the address ${address}`, seen);
  }
  if (screen) await checkText(player, "the app on screen", person.screen.locator("body"), screen);
  if (page) await checkText(player, `the page's ${page.selector}`, person.page.locator(page.selector).first(), page);
  await checkCanvas(expected, player);
  if (turns !== undefined) {
    await person.idle();
    const sent = runs.flatMap(({ messages }) => messages.filter(({ role }) => role === "user").map(({ id }) => id));
    if (new Set(sent).size !== turns) throw unmet(`turns: ${turns}`, `turns: ${new Set(sent).size}`);
  }
  // A real model's requests are not recorded.
  if (!(prompt || tools || context) || !stage.prompts) return;

  await person.idle();
  await checkRequest(player, "the model's prompt", wholePrompt, prompt);
  await checkRequest(player, "the canvas's context", (request) => canvasContextOf(request).join("\n"), context);
  await checkRequest(player, "the model's tools", (request) => request.tools.map(({ name }) => name), tools);
  await person.idle();
}
