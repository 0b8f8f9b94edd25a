import { type Scenario, usesCanvas } from "../format/schema.ts";
import type { Step } from "../format/step-schema.ts";
import { takeCanvasStep } from "./canvas-steps.ts";
import { check } from "./checks.ts";
import { notesOn, scriptProblem } from "./notes.ts";
import { takePageStep } from "./page-steps.ts";
import { differences, factsOf } from "./parity.ts";
import type { Player } from "./player.ts";
import { atLine, briefly, untilNone } from "./unmet.ts";

async function take(step: Step, player: Player): Promise<void> {
  await takePageStep(step, player);
  await takeCanvasStep(step, player);
  if (step.expect) await check(step.expect, player);
}

/** Fails unless the two players come to see the same. */
function compare(native: Player, viewer: Player): Promise<void> {
  const look = async (player: Player) => factsOf(await player.look(), player.stage.url);
  const find = async () => differences(...(await Promise.all([look(native), look(viewer)])));
  return untilNone("The two modes differ", find, native.checkMs);
}

/**
 * Takes each step, and then checks that the model gave exactly the answers in its script. Two players, native and
 * viewer, go in step and are compared after each.
 */
export async function play(scenario: Scenario, players: Player[], onStep?: (doing: string) => void): Promise<void> {
  const { file, steps, lineOf } = scenario;
  const [native, viewer] = players;
  const isCanvas = usesCanvas(scenario);

  async function report(player: Player, failure: Error): Promise<string> {
    const lines = [briefly(failure)];
    for await (const note of notesOn(scenario, player)) lines.push(`Note      ${note}`);
    return lines.join("\n");
  }

  /** Lets all of them finish, so that none is still clicking when its lab closes. */
  async function each(act: (player: Player) => Promise<unknown>) {
    const reports = await Promise.all(
      players.map((player) =>
        act(player).then(
          () => "",
          (failure) => report(player, failure),
        ),
      ),
    );
    if (!reports.some(Boolean)) return;
    const [first, second] = reports;
    if (first === second) throw new Error(`In both modes:\n${first}`);
    const heading = (index: number) => (isCanvas ? `In the ${players[index]?.name} run:\n` : "");
    throw new Error(reports.flatMap((text, index) => (text ? heading(index) + text : [])).join("\n"));
  }

  await atLine(file, lineOf(["start"]), () => each((player) => player.signIn(scenario.account, scenario.start)));
  for (const [index, { line, step }] of steps.entries()) {
    onStep?.(`step ${index + 1} of ${steps.length}, line ${line}: ${Object.keys(step)}`);
    await atLine(file, line, async () => {
      await each((player) => take(step, player));
      // A step that needs a running turn cannot wait for its end.
      const next = steps[index + 1]?.step;
      if (!isCanvas || next?.stop || next?.expect?.streaming) return;
      await each((player) => player.settle());
      if (native && viewer) await compare(native, viewer);
    });
  }

  await atLine(file, lineOf(["model"]), async () => {
    await each((player) => player.person.idle());
    const problem = players.map((player) => scriptProblem(scenario, player, true)).find(Boolean);
    if (problem) throw new Error(problem);
  });
}
