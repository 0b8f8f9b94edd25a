import type { ScriptPrompt, ScriptStep } from "@oriel/runtime/testing";
import { codeText, reportText, tableText } from "./report-text.ts";

export const words = (count: number): string => Array.from({ length: count }, (_, index) => `w${index}`).join(" ");

/** The reply to plain text. It counts what reached the model, so that a side cannot gain by leaving some out. */
export const plainReply = (text: string, messages: number, tools: number): string =>
  `Heard ${text}, with ${messages} messages and ${tools} tools.`;

/** A short call at 50 tokens a second. */
const PACE = { tokens: 20, delayMs: 20 };
export const COMPOSE_MS = PACE.tokens * PACE.delayMs;

export const MEETING_TOKENS = 50;
/** Each token names its turn, so that one in the wrong stream shows. */
export const meetingReply = (tag: string): string => words(MEETING_TOKENS).replaceAll("w", `${tag}-`);

const WRITERS = new Map([
  ["write", words],
  ["report", (tokens: number) => reportText(tokens).text],
  ["code", codeText],
  ["table", tableText],
]);

const waiting: Array<() => void> = [];

/** Holds every turn until `count` have reached the model. */
async function meet(count: number, tag: string): Promise<ScriptStep> {
  await new Promise<void>((resolve) => {
    if (waiting.push(resolve) === count) for (const release of waiting.splice(0)) release();
  });
  return { text: meetingReply(tag), delayMs: PACE.delayMs };
}

/**
 * The model of both sides. It knows `write <count> [pause in ms]`, `report`, `code` and `table` likewise for markdown,
 * `call <tool> [text]`, which is instant, `compose <tool>`, which takes time to write the call, and `meet <turns> <tag>`.
 */
export function script({ userText, messages, tools, results }: ScriptPrompt): ScriptStep | Promise<ScriptStep> {
  const [verb, object = "", text] = userText.split(" ");
  if (verb === "meet") return meet(Number(object), text ?? "");
  const write = WRITERS.get(verb ?? "");
  if (write) return { text: write(Number(object)), delayMs: Number(text ?? 0) };
  // CopilotKit's agent adds tools of its own, for shared state.
  const partnerTools = tools.filter(({ name }) => !name.startsWith("AGUI"));
  if (verb !== "call" && verb !== "compose")
    return { text: plainReply(userText, messages.length, partnerTools.length) };
  if (results[0]) return { text: `The tool said: ${results[0].text.slice(0, 80)}` };
  // Oriel puts the server's id before a tool's name.
  const tool = partnerTools.find(({ name }) => name.endsWith(object));
  if (!tool) return { error: `No tool is named ${object}.` };
  if (verb === "call") return { calls: [{ tool: tool.name, args: text ? { text } : {} }] };
  const { tokens, delayMs } = PACE;
  return { calls: [{ tool: tool.name, args: { text: words(tokens) }, pieces: tokens }], delayMs };
}
