import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { LanguageModelV2, LanguageModelV3 } from "@ai-sdk/provider";
import { resolveModel as resolveProviderModel } from "@copilotkit/runtime/v2";
import { OrielError } from "@oriel/app-kit";
import { parseInput } from "@oriel/app-kit/internal";
import type { LanguageModel } from "ai";
import { z } from "zod";

/** A server that speaks OpenAI's Chat Completions API, such as Ollama. */
interface CompatibleModel {
  baseURL: string;
  model: string;
  apiKey?: string;
}

export type ModelOption = string | CompatibleModel | LanguageModelV3 | LanguageModelV2;

const KEY_VARIABLES: Record<string, string[] | undefined> = {
  anthropic: ["ANTHROPIC_API_KEY"],
  openai: ["OPENAI_API_KEY"],
  google: ["GOOGLE_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"],
};

const compatibleModel = z.strictObject({
  baseURL: z.url({ protocol: /^https?$/, error: "must be an http(s) address" }),
  model: z.string().min(1),
  apiKey: z.string().optional(),
});

function fromName(name: string): LanguageModel {
  const variables = KEY_VARIABLES[/^(anthropic|openai|google)\/./.exec(name)?.[1] ?? ""];
  if (!variables) {
    const forms = '"anthropic/<model>", "openai/<model>", "google/<model>", { baseURL, model } or an AI SDK model';
    throw new OrielError("invalid_option", `Invalid \`model\` "${name}". Use ${forms}.`);
  }
  const key = variables.map((variable) => process.env[variable]).find(Boolean);
  if (!key)
    throw new OrielError("invalid_option", `The \`model\` "${name}" needs ${variables.join(" or ")} to be set.`);
  return resolveProviderModel(name, key);
}

export function resolveModel(option: ModelOption): LanguageModel {
  if (typeof option === "string") return fromName(option);
  if ("doStream" in option) {
    if (["v2", "v3"].includes(option.specificationVersion)) return option;
    throw new OrielError("invalid_option", "Invalid `model`. It must come from a provider for AI SDK 5 or 6.");
  }
  const { baseURL, model, apiKey } = parseInput(compatibleModel, option, {
    code: "invalid_option",
    subject: "`model`",
  });
  // OpenAI's own provider would drop the reasoning that these servers stream.
  return createOpenAICompatible({ name: "compatible", baseURL, apiKey, includeUsage: true }).chatModel(model);
}
