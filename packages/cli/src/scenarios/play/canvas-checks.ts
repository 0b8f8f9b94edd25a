import { expect } from "@playwright/test";
import type { Expectation } from "../format/step-schema.ts";
import { mismatches } from "./canvas-mismatches.ts";
import type { Player } from "./player.ts";
import { list, must, unmet, untilNone } from "./unmet.ts";

export async function checkCanvas({ canvas, showCanvas, action }: Expectation, player: Player): Promise<void> {
  if (canvas) {
    await player.drawn();
    const look = async () => [...mismatches(await player.canvas.read(), canvas)];
    await untilNone("The canvas is not as expected", look, player.checkMs);
  }
  if (!showCanvas && !action) return;

  await player.person.idle();
  const turn = player.runs.findLast(({ messages }) => messages.at(-1)?.role === "user");
  if (!turn) throw unmet("a turn", "none has started yet");
  if (action) {
    const sent = turn.forwardedProps?.oriel_action;
    const matches = async () => expect(sent).toMatchObject(action);
    await must(matches(), `the action ${JSON.stringify(action)}`, () => JSON.stringify(sent) ?? "none");
  }
  if (showCanvas) {
    const servers = await player.stage.servers(turn.threadId, player.account);
    const lists = { browser: turn.tools, runtime: servers.flatMap(({ tools }) => tools) };
    const declarers = Object.entries(lists).filter(([, tools]) => tools.some(({ name }) => name === "show_canvas"));
    const seen = list(declarers.map(([who]) => who));
    if (seen !== showCanvas) throw unmet(`show_canvas to be declared by the ${showCanvas} alone`, `by: ${seen}`);
  }
}
