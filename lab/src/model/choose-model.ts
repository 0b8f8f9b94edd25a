import { OrielError, type OrielOptions } from "@oriel/runtime";
import { scriptedModel } from "@oriel/runtime/testing";
import { demoScript } from "./demo-script.ts";

export interface LabModel {
  model: NonNullable<OrielOptions["model"]>;
  /** Shown above the chat. */
  label: string;
  scripted: boolean;
}

export interface ModelChoice {
  /** "provider/model", "scripted", or with `modelUrl` the name that this server knows. */
  model?: string;
  /** An OpenAI-compatible address. */
  modelUrl?: string;
}

const DEFAULT_MODELS = {
  ANTHROPIC_API_KEY: "anthropic/claude-sonnet-5-5",
  OPENAI_API_KEY: "openai/gpt-5.6",
  GOOGLE_API_KEY: "google/gemini-flash-latest",
  GOOGLE_GENERATIVE_AI_API_KEY: "google/gemini-flash-latest",
};

/** The model that was asked for, else that of the first provider with a key, else the scripted one. */
export function chooseModel(choice: ModelChoice = {}, env = process.env): LabModel {
  const asked = choice.model || env.ORIEL_MODEL;
  const baseURL = choice.modelUrl || env.ORIEL_MODEL_URL;
  if (baseURL && !asked) {
    throw new OrielError("invalid_option", `Name the model that ${baseURL} serves, with --model or ORIEL_MODEL.`);
  }
  const name = asked || Object.entries(DEFAULT_MODELS).find(([key]) => env[key])?.[1];
  if (!name || name === "scripted")
    return { model: scriptedModel(demoScript), label: "Scripted model", scripted: true };
  const model = baseURL ? { baseURL, model: name, apiKey: env.ORIEL_MODEL_KEY } : name;
  return { model, label: name, scripted: false };
}

export function requireLiveModel(choice: ModelChoice = {}, env = process.env): LabModel {
  const chosen = chooseModel(choice, env);
  if (!chosen.scripted) return chosen;
  throw new OrielError(
    "invalid_option",
    "--live needs a real model. Set ANTHROPIC_API_KEY, OPENAI_API_KEY or GOOGLE_API_KEY, or pass --model-url and --model.",
  );
}
