import { OrielError, type User } from "@oriel/app-kit";
import { parseInput, RateLimit } from "@oriel/app-kit/internal";
import { type LanguageModel, type ModelMessage, streamText } from "ai";
import { z } from "zod";
import { modelFailure } from "../model/model-failure.ts";
import { tracedChat } from "../model/model-span.ts";
import type { AttachedServer } from "../partners/attached-server.ts";
import { PARAMS } from "./relay.ts";

const DEFAULT_MAX_TOKENS = 2048;
const DEFAULT_REQUESTS_PER_MINUTE = 10;
const MAX_PROMPT_CHARACTERS = 100_000;
const MAX_IMAGES = 10;

const text = z.object({ type: z.literal("text"), text: z.string() });
// As bytes, because the AI SDK would fetch a string that reads as an address.
const image = z
  .object({ type: z.literal("image"), data: z.base64(), mimeType: z.string().startsWith("image/") })
  .transform(({ type, data, mimeType }) => ({ type, image: Buffer.from(data, "base64"), mediaType: mimeType }));

const oneOrMany = <Block extends z.ZodType>(block: Block) => z.preprocess((value) => [value].flat(), z.array(block));

/** `includeContext` and `modelPreferences` are left out: an app never sees the thread, and never picks the model. */
const samplingParams = z.object({
  messages: z
    .array(
      z.discriminatedUnion("role", [
        z.object({
          role: z.literal("user"),
          content: oneOrMany(z.discriminatedUnion("type", [text, image], "must be text or an image")),
        }),
        z.object({ role: z.literal("assistant"), content: oneOrMany(text) }),
      ]),
    )
    .min(1),
  systemPrompt: z.string().optional(),
  maxTokens: z.int().positive(),
  temperature: z.number().optional(),
  stopSequences: z.array(z.string()).optional(),
  tools: z.array(z.unknown()).max(0, "sampling with tools is not supported").optional(),
});

function requireBounded({ messages, systemPrompt = "" }: z.output<typeof samplingParams>): void {
  const blocks = messages.flatMap(({ content }) => content);
  const characters = blocks.reduce(
    (sum, block) => sum + (block.type === "text" ? block.text.length : 0),
    systemPrompt.length,
  );
  if (characters <= MAX_PROMPT_CHARACTERS && blocks.filter(({ type }) => type === "image").length <= MAX_IMAGES) return;
  const limits = `${MAX_PROMPT_CHARACTERS.toLocaleString("en")} characters and ${MAX_IMAGES} images`;
  throw new OrielError("too_large", `A request to the model may hold at most ${limits}.`);
}

/** Answers `sampling/createMessage` with the product's model, for the servers that the operator has allowed. */
export class Sampler {
  private readonly rate = new RateLimit();
  private readonly model: LanguageModel | undefined;

  constructor(model: LanguageModel | undefined) {
    this.model = model;
  }

  isAllowed(server: AttachedServer): boolean {
    return this.model !== undefined && server.sampling !== undefined;
  }

  async sample(
    server: AttachedServer,
    user: User,
    params: unknown,
    signal: AbortSignal,
  ): Promise<Record<string, unknown>> {
    const { model } = this;
    if (!server.sampling)
      throw new OrielError("sampling_off", `This product does not let ${server.title} use its model.`);
    if (!model) throw new OrielError("sampling_off", "Sampling needs `model`, and this product runs an `agent`.");
    const { maxTokens = DEFAULT_MAX_TOKENS, requestsPerMinute = DEFAULT_REQUESTS_PER_MINUTE } = server.sampling;
    const request = parseInput(samplingParams, params, PARAMS);
    requireBounded(request);
    if (!this.rate.take(`${server.id} ${user.id}`, requestsPerMinute)) {
      const message = `This app may ask the model ${requestsPerMinute} times a minute. Try again later.`;
      throw new OrielError("rate_limited", message);
    }

    const ask = async () => {
      const answer = streamText({
        model,
        system: request.systemPrompt,
        messages: request.messages satisfies ModelMessage[],
        maxOutputTokens: Math.min(request.maxTokens, maxTokens),
        temperature: request.temperature,
        stopSequences: request.stopSequences,
        abortSignal: signal,
        onError: () => {},
      });
      for await (const part of answer.fullStream) if (part.type === "error") throw part.error;
      return { answer, usage: await answer.usage };
    };
    try {
      const { answer } = await tracedChat(model, { signal, usageOf: ({ usage }) => usage }, ask);
      return {
        role: "assistant",
        content: { type: "text", text: await answer.text },
        model: (await answer.response).modelId,
        stopReason: (await answer.finishReason) === "length" ? "maxTokens" : "endTurn",
      };
    } catch (error) {
      throw modelFailure(error);
    }
  }
}
