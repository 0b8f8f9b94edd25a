import { canvasActions } from "../format/canvas-schema.ts";
import type { Step } from "../format/step-schema.ts";
import { describeCanvas } from "./describe-canvas.ts";
import type { Player } from "./player.ts";
import { must } from "./unmet.ts";

/** Does what makes the canvas send a message. The chat asks about a viewer's second one in five seconds. */
async function sendFromCanvas({ person }: Player, action: () => Promise<void>): Promise<void> {
  const sent = person.messages("user").or(person.messages("app"));
  const allow = person.chat.getByRole("button", { name: "Allow message" });
  await person.startTurn(async () => {
    const before = await sent.count();
    await action();
    await sent.nth(before).or(allow).waitFor();
    if (await allow.isVisible()) await allow.click();
  });
}

async function act(step: Step, player: Player): Promise<void> {
  const { clickMark, brush, setVariable, widgetMenu, ask } = step;
  const { canvas } = player;
  if (clickMark) await canvas.clickMark(clickMark.widget, clickMark.key, clickMark);
  if (brush) await canvas.brush(brush.widget, brush.from, brush.to);
  if (setVariable) {
    await canvas.setVariable(setVariable.id, setVariable.value ? { values: setVariable.value } : setVariable);
  }
  if (step.clearVariable) await canvas.clearVariable(step.clearVariable);
  if (step.removeChip) await canvas.removeChip(step.removeChip);
  if (step.selectWidget) await canvas.selectWidget(step.selectWidget);
  if (widgetMenu) await canvas.useMenu(widgetMenu.widget, widgetMenu.item);
  if (ask) await sendFromCanvas(player, () => canvas.ask(ask.widget, ask.question));
  if (step.updateAnalysis) await sendFromCanvas(player, () => canvas.button("Update analysis").click());
  // A notice may have an Undo of its own.
  if (step.undo) await canvas.button("Undo").first().click();
  if (step.redo) await canvas.button("Redo").click();
  if (step.switchMode) await player.choose(player.mode === "native" ? "viewer" : "native");
}

export async function takeCanvasStep(step: Step, player: Player): Promise<void> {
  const [name = "", value] = Object.entries(step)[0] ?? [];
  if (!(name in canvasActions)) return;
  const expected = `a dashboard that allows ${name}${value === true ? "" : `: ${JSON.stringify(value)}`}`;
  await must(act(step, player), expected, () => describeCanvas(player.canvas));
}
