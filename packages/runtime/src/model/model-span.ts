import { traced } from "@oriel/app-kit/internal/operate";
import type { LanguageModel } from "ai";

/** The AI SDK's names, where OpenTelemetry has another. */
const PROVIDERS: Record<string, string> = { google: "gcp.gemini", "amazon-bedrock": "aws.bedrock" };

interface ModelCall<Result> {
  threadId?: string;
  signal: AbortSignal;
  usageOf(result: Result): Usage | undefined;
}

interface Usage {
  inputTokens?: number;
  outputTokens?: number;
}

/** One request to a model, as a GenAI `chat` span. */
export function tracedChat<Result>(
  model: LanguageModel,
  { threadId, signal, usageOf }: ModelCall<Result>,
  ask: () => Promise<Result>,
): Promise<Result> {
  const { modelId, provider } = typeof model === "string" ? { modelId: model, provider: "gateway" } : model;
  const [family = provider] = provider.split(".");
  const attributes = {
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": PROVIDERS[family] ?? family,
    "gen_ai.request.model": modelId,
    "gen_ai.conversation.id": threadId,
  };
  return traced(`chat ${modelId}`, { kind: "CLIENT", attributes, signal }, async (span) => {
    const result = await ask();
    const usage = usageOf(result);
    span.setAttributes({
      "gen_ai.usage.input_tokens": usage?.inputTokens,
      "gen_ai.usage.output_tokens": usage?.outputTokens,
    });
    return result;
  });
}
