import { expect, type FrameLocator, type Locator, type Page } from "@playwright/test";
import { LOCATORS, type Step, type Target } from "../format/step-schema.ts";
import type { Player } from "./player.ts";
import { briefly, LOOK, list, must, quote } from "./unmet.ts";

type Scope = Page | FrameLocator;

const CONTROL =
  /- ((?:button|link|textbox|searchbox|combobox|spinbutton|slider|checkbox|radio|switch|tab) ".*?(?<!\\)")/g;

async function openedBy(page: Page): Promise<Page> {
  const context = page.context();
  return context.pages().findLast((other) => other !== page) ?? context.waitForEvent("page");
}

function locate(scope: Scope, { button, link, label, text, selector = "" }: Target): Locator {
  if (button) return scope.getByRole("button", { name: button }).first();
  if (link) return scope.getByRole("link", { name: link }).first();
  if (label) return scope.getByLabel(label).first();
  return (text ? scope.getByText(text) : scope.locator(selector)).first();
}

/** What a person could use there instead. */
async function describeScope(scope: Scope, { text, selector }: Target): Promise<string> {
  const body = scope.locator("body");
  if (!(await body.count().catch(() => 0))) return "no such app is open";
  if (text || selector) return `no match in ${quote(await body.innerText(LOOK))}`;
  // YAML's quotes surround a whole line that has a colon in it.
  const outline = (await body.ariaSnapshot(LOOK)).replaceAll("- '", "- ");
  return `no match among: ${list([...new Set([...outline.matchAll(CONTROL)].map(([, control]) => control))])}`;
}

async function actOn(target: Target, verb: string, { person }: Player, act: (element: Locator) => Promise<unknown>) {
  const { app, screen, window } = target;
  const scope = screen ? person.screen : app ? person.app(app) : window ? await openedBy(person.page) : person.page;
  const place = screen ? "the app on screen" : app ? `the app ${app}` : window ? "the opened window" : "the page";
  const kind = LOCATORS.find((name) => target[name]) ?? "selector";
  const element = locate(scope, target);
  await must(element.waitFor({ state: "attached" }), `the ${kind} "${target[kind]}" in ${place}`, async () => {
    const seen = await describeScope(scope, target);
    return scope === person.page ? `${seen}\nTo look inside an app, add app: and its server's id.` : seen;
  });
  await must(act(element), `to ${verb} the ${kind} "${target[kind]}" in ${place}`, async (failure) => {
    if (!(await element.isVisible())) return "it is hidden";
    return (await element.isDisabled()) ? "it is disabled" : briefly(failure);
  });
}

async function click(element: Locator, isInFrame: boolean, timeout: number): Promise<void> {
  // Behind a tab that an earlier step opened, a page draws once a second, and a click waits for several pictures.
  await element.page().bringToFront();
  // Chromium aims at a frame in another process by the last picture drawn, so just after a move a click can miss.
  if (isInFrame) {
    await expect(async () => {
      await element.hover();
      expect(await element.evaluate((node) => node.matches(":hover")), "the pointer reaches it").toBe(true);
    }).toPass({ timeout, intervals: [20] });
  }
  await element.click();
}

async function fill(field: Locator, value: string): Promise<void> {
  if (await field.evaluate((element) => element.matches("select"))) await field.selectOption(value);
  else await field.fill(value);
}

export async function takePageStep(step: Step, player: Player): Promise<void> {
  const { person, stage, timeoutMs } = player;
  const { click: target, fill: field } = step;
  const press = (name: string) =>
    must(
      person.chat.getByRole("button", { name, exact: true }).last().click(),
      `${name} in the chat`,
      () => "no such button",
    );
  if (step.send) await person.send(step.send);
  if (target)
    await actOn(target, "click", player, (one) => click(one, Boolean(target.app || target.screen), timeoutMs));
  if (field) await actOn(field, "fill", player, (one) => fill(one, field.value));
  if (step.stop) await press("Stop");
  if (step.retry) await person.startTurn(() => press("Retry"));
  if (step.continue) await person.startTurn(() => press("Continue"));
  if (step.visit) await person.page.goto(stage.url + step.visit);
  if (step.back) await person.page.goBack();
  if (step.signIn) await player.signIn(step.signIn, person.page.url().slice(stage.url.length));
  if (step.width) await person.page.setViewportSize({ width: step.width, height: 720 });
  if (step.reload) await person.page.reload();
  if (step.restart) await stage.restart();
  if (step.stopPartner) await stage.stopPartner(step.stopPartner);
  if (step.startPartner) await stage.startPartner(step.startPartner);
}
