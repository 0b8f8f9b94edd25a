import type { ScriptPrompt } from "./script-prompt.ts";
import { type ScriptedModel, type ScriptStep, scriptedModel } from "./scripted-model.ts";

const INTRODUCTION = "I am a **scripted model**";
const QUOTED_CHARACTERS = 500;

/** Indented, since a result could close a fence. */
const asCode = (text: string) => text.replace(/^/gm, "    ");

function answer({ userText, tools, results }: ScriptPrompt): ScriptStep {
  const result = results.at(-1);
  if (result) {
    const quoted = result.text.length > QUOTED_CHARACTERS ? `${result.text.slice(0, QUOTED_CHARACTERS)}…` : result.text;
    return { text: `${INTRODUCTION}, so I can only repeat the result:\n\n${asCode(quoted)}` };
  }

  const [words = "", args = "{}"] = userText.split(/(\{.*)/s);
  const named = words.split(/[^\w-]+/).find((word) => tools.some(({ name }) => name === word));
  if (named) return { calls: [{ tool: named, args }] };

  if (tools.length === 0) return { text: `${INTRODUCTION}, and I have no tools. Attach a server to give me some.` };
  const list = tools.map(({ name }) => `- \`${name}\``).join("\n");
  return { text: `${INTRODUCTION}. Name one of these tools, with any arguments as JSON, and I call it:\n\n${list}` };
}

/** A model that needs no key, for a first run. It calls the tool that a message names, and otherwise lists them. */
export function demoModel(): ScriptedModel {
  return scriptedModel((prompt) => ({ ...answer(prompt), delayMs: 10 }));
}
