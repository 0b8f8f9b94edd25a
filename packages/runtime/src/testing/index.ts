export { demoModel } from "./demo-model.ts";
export type { ScriptMessage, ScriptPrompt, ScriptResult } from "./script-prompt.ts";
export { type Script, type ScriptCall, type ScriptedModel, type ScriptStep, scriptedModel } from "./scripted-model.ts";
