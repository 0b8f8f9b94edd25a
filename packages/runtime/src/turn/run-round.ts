import {
  type AbstractAgent,
  type AGUIEvent,
  type AgentSubscriber,
  type BaseEvent,
  EventType,
  type RunAgentInput,
  type RunFinishedEvent,
  transformChunks,
} from "@ag-ui/client";
import { OrielError } from "@oriel/app-kit";
import { traced } from "@oriel/app-kit/internal/operate";
import { fromEvent, Observable, takeUntil } from "rxjs";
import { networkReason } from "../common/network-reason.ts";
import { ModelAgent } from "../model/model-agent.ts";
import { tracedChat } from "../model/model-span.ts";

function agentFailure(cause: unknown): OrielError {
  if (OrielError.isInstance(cause)) return cause;
  const status = (cause as { status?: unknown } | null)?.status;
  const reason =
    networkReason(cause) ??
    (typeof status === "number" ? `it answered with HTTP ${status}` : cause instanceof Error ? cause.message : cause);
  return new OrielError("agent_failed", `The agent failed: ${reason}`, { cause });
}

/** A product's agent runs through `runAgent`, which applies its middleware and checks its events. */
function checkedEvents(template: AbstractAgent, { threadId, messages, state, ...parameters }: RunAgentInput) {
  return new Observable<BaseEvent>((subscriber) => {
    const agent: AbstractAgent = Object.assign(template.clone(), { threadId, messages, state });
    let isOver = false;
    const halt = () => {
      if (isOver) return;
      agent.abortRun();
      void agent.detachActiveRun();
    };
    const end = (error?: unknown) => {
      isOver = true;
      if (error) subscriber.error(error);
      else subscriber.complete();
    };
    // Stopping propagation skips the agent's own reducer, whose work for each token grows with the thread.
    const handled = { stopPropagation: true } as object;
    const listener: AgentSubscriber = {
      onEvent: ({ event }) => {
        // A stop that came while the agent was still starting could not reach it.
        if (subscriber.closed) halt();
        subscriber.next(event);
        return handled;
      },
      onRunFailed: ({ error }) => {
        end(error);
        return handled;
      },
    };
    agent.runAgent(parameters, listener).then(() => end(), end);
    return halt;
  });
}

interface Round {
  signal: AbortSignal;
  onEvent(event: AGUIEvent): void;
}

/** Runs the agent once. Everything between its first event and its last goes to `onEvent`. */
export function runRound(agent: AbstractAgent, input: RunAgentInput, round: Round): Promise<RunFinishedEvent> {
  const [{ threadId }, { signal }] = [input, round];
  const run = () => follow(agent, input, round);
  if (agent instanceof ModelAgent)
    return tracedChat(agent.model, { threadId, signal, usageOf: ({ usage }) => usage?.[0] }, run);
  const attributes = { "gen_ai.operation.name": "invoke_agent", "gen_ai.conversation.id": threadId };
  return traced("invoke_agent", { kind: "CLIENT", attributes, signal }, run);
}

async function follow(
  agent: AbstractAgent,
  input: RunAgentInput,
  { signal, onEvent }: Round,
): Promise<RunFinishedEvent> {
  signal.throwIfAborted();
  // Our own agent has no middleware and needs no checking, so it is spared `runAgent`'s copies of the thread.
  const events = agent instanceof ModelAgent ? agent.run(input).pipe(transformChunks()) : checkedEvents(agent, input);
  let finished: RunFinishedEvent | undefined;
  try {
    await (events as Observable<AGUIEvent>).pipe(takeUntil(fromEvent(signal, "abort"))).forEach((event) => {
      if (event.type === EventType.RUN_ERROR) throw new OrielError("agent_failed", event.message);
      if (event.type === EventType.RUN_FINISHED) finished = event;
      else if (event.type !== EventType.RUN_STARTED) onEvent(event);
    });
  } catch (error) {
    throw agentFailure(error);
  }
  signal.throwIfAborted();
  if (!finished) throw agentFailure("its stream ended before the run had finished.");
  return finished;
}
