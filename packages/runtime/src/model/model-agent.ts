import { randomUUID } from "node:crypto";
import { AbstractAgent, type BaseEvent, EventType, type RunAgentInput } from "@ag-ui/client";
import { convertAISDKStream, createSafeUrlDownload } from "@copilotkit/runtime/v2";
import { type LanguageModel, streamText, type TextStreamPart, type ToolSet } from "ai";
import { defer, from, type Observable, tap } from "rxjs";
import { modelFailure } from "./model-failure.ts";
import { modelMessages, modelTools, systemPrompt } from "./model-request.ts";
import { Signatures } from "./signed-reasoning.ts";

async function* cleanStream(parts: AsyncIterable<TextStreamPart<ToolSet>>, signatures: Signatures) {
  // The converter would merge calls that share an id, as those of some local models do.
  const finished = new Map<string, number>();
  const callId = (id: string) => (finished.has(id) ? `${id}_${finished.get(id)}` : id);
  try {
    for await (const part of parts) {
      if (part.type === "error") throw part.error;
      signatures.read(part);
      // The turn answers a call to an unknown tool itself, and then asks the model again.
      if (part.type === "tool-error") continue;
      if (part.type === "tool-call") {
        yield { ...part, toolCallId: callId(part.toolCallId) };
        finished.set(part.toolCallId, (finished.get(part.toolCallId) ?? 0) + 1);
      } else if (part.type === "tool-input-start" || part.type === "tool-input-delta")
        yield { ...part, id: callId(part.id) };
      else if (part.type === "text-start" || part.type === "reasoning-start") yield { ...part, id: randomUUID() };
      else yield part;
    }
  } catch (error) {
    throw modelFailure(error);
  }
}

/** An AG-UI agent that asks the model once for each run. Unsubscribing cancels the request. */
export class ModelAgent extends AbstractAgent {
  readonly model: LanguageModel;
  private readonly instructions: string | undefined;

  constructor(model: LanguageModel, instructions: string | undefined) {
    super();
    this.model = model;
    this.instructions = instructions;
  }

  /** It holds nothing of any run. */
  override clone(): this {
    return Object.create(this);
  }

  run(input: RunAgentInput): Observable<BaseEvent> {
    return defer(() => {
      const abort = new AbortController();
      return from(this.ask(input, abort.signal)).pipe(tap({ unsubscribe: () => abort.abort() }));
    });
  }

  private async *ask(input: RunAgentInput, signal: AbortSignal): AsyncGenerator<BaseEvent> {
    const { threadId, runId, messages } = input;
    yield { type: EventType.RUN_STARTED, threadId, runId };
    const history = modelMessages(messages);
    const { fullStream } = streamText({
      model: this.model,
      system: systemPrompt(this.instructions, input),
      // A stand-in, since the SDK would validate `messages` on every request: a sixth of the time in a long thread.
      messages: history.slice(-1).map(() => ({ role: "user", content: "" })),
      prepareStep: () => ({ messages: history }),
      tools: modelTools(input, this.model),
      abortSignal: signal,
      // A user message can name a file by address, and fetching it must not reach a private network.
      experimental_download: createSafeUrlDownload({ signal }),
      // The error also comes down the stream. By default it would be printed, with the whole prompt.
      onError: () => {},
    });
    const details = {};
    const signatures = new Signatures();
    for await (const event of convertAISDKStream(
      cleanStream(fullStream, signatures),
      signal,
      undefined,
      undefined,
      details,
    )) {
      yield event;
      if (event.type === EventType.REASONING_MESSAGE_END) yield* signatures.take(event.messageId);
    }
    yield { type: EventType.RUN_FINISHED, threadId, runId, ...details };
  }
}
