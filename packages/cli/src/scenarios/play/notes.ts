import type { Scenario } from "../format/schema.ts";
import type { Player } from "./player.ts";
import { list, quote } from "./unmet.ts";

const SHOWN_ERRORS = 3;

/** Says so if the model was asked for more answers than its script has, or with `isOver` for fewer. */
export function scriptProblem({ model }: Scenario, { stage }: Player, isOver = false): string | undefined {
  const asked = stage.prompts?.length ?? model.length;
  const tally = `the script has ${model.length} and the model was asked for ${asked}`;
  if (asked > model.length) {
    return `The model ran out of answers: ${tally}. It is asked after each message, and again after each answer with calls.`;
  }
  return isOver && asked < model.length ? `Some answers were not played: ${tally}.` : undefined;
}

/** The likely causes of a failed step, which often lie in an earlier one. */
export async function* notesOn(scenario: Scenario, player: Player): AsyncGenerator<string> {
  const { person, stage } = player;
  const prompts = stage.prompts ?? [];
  const problem = scriptProblem(scenario, player);
  if (problem) yield problem;

  const unknown = new Set<string>();
  for (const [index, { tools }] of prompts.entries()) {
    const offered = tools.map(({ name }) => name);
    for (const [at, { tool }] of scenario.model[index]?.calls?.entries() ?? []) {
      if (offered.includes(tool) || unknown.has(tool)) continue;
      unknown.add(tool);
      const own = offered.filter((name) => stage.ownIds.some((id) => name.startsWith(`${id}__`)));
      const line = scenario.lineOf(["model", index, "calls", at]);
      yield `Line ${line} calls ${tool}, which the model was not offered. It has: ${list(own.length > 0 ? own : offered)}`;
    }
  }
  for (const { tool, text } of prompts.at(-1)?.results ?? []) {
    const failed = person.toolCards(tool).last().and(person.page.locator('[data-status="failed"]'));
    if (!unknown.has(tool) && (await failed.count())) yield `The call of ${tool} failed: ${quote(text)}`;
  }
  if (await person.page.locator('[data-oriel-ask="approval"][data-status="open"]').count()) {
    yield 'A call is waiting for approval. Add the step "click: Allow once", or give its server "trust: true".';
  }
  for (const error of [...player.errors].slice(-SHOWN_ERRORS)) yield `The browser reported: ${quote(error)}`;
}
