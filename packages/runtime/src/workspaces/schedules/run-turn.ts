import { randomUUID } from "node:crypto";
import { EventType, type RunAgentInput } from "@ag-ui/client";
import type { User } from "@oriel/app-kit";
import { unlessAborted } from "../../common/unless-aborted.ts";
import { ownerIdOf } from "../../membership.ts";
import type { Notice } from "../../wire/index.ts";
import type { Core } from "../core.ts";
import { INTERRUPTED, type Outcome, type TakenRun } from "./run-queue.ts";

const ENDINGS: Partial<Record<Notice["kind"], Outcome>> = {
  interrupted: INTERRUPTED,
  stopped: { status: "interrupted", detail: "It was stopped." },
  "round-limit": { status: "failed", detail: "It reached the limit on rounds of tool calls." },
};

function inputOf({ runId, prompt, dueAt, time_zone: timeZone }: TakenRun): RunAgentInput {
  const time = new Date(dueAt).toLocaleString("en", { timeZone, dateStyle: "full", timeStyle: "short" });
  const value =
    `The user wrote this request earlier, to be run on ${time} (${timeZone}). They are away and cannot answer. ` +
    "A call that needs their approval is refused: do the rest, and say what is left for them.";
  return {
    threadId: runId,
    runId: randomUUID(),
    messages: [{ id: randomUUID(), role: "user", content: prompt }],
    context: [{ description: "This is a scheduled run", value }],
    tools: [],
    state: {},
    forwardedProps: {},
  };
}

/** One ordinary turn in a new thread, with nobody there to ask. */
export async function runTurn(core: Core, user: User, run: TakenRun, signal: AbortSignal): Promise<Outcome> {
  const { runs, directory } = core;
  const threadId = run.runId;
  const agent = (await unlessAborted(Promise.resolve(core.agentFor(user)), signal)).clone();
  signal.throwIfAborted();
  // Nothing of it has run, so another process can take it.
  if (runs.isDraining) return { status: "waiting" };
  // It can fail only once the turn has ended here, when it asks the database whether another process has one.
  signal.addEventListener("abort", () => void runs.stop(user, threadId).catch(() => {}));
  const refused = new Set<string>();
  let ending: Outcome | undefined;
  let named: Promise<unknown> | undefined;
  await runs.run({ user, isOurChat: false, unattended: refused }, agent, inputOf(run)).forEach((event) => {
    if (event.type === EventType.RUN_STARTED) {
      // Its owner may have deleted it already.
      named = directory.rename({ threadId, ownerId: ownerIdOf(user) }, run.name).catch(() => {});
    } else if (event.type === EventType.RUN_ERROR) ending = { status: "failed", detail: event.message };
    else if (event.type === EventType.ACTIVITY_SNAPSHOT && event.activityType === "oriel-notice") {
      ending ??= ENDINGS[event.content.kind as Notice["kind"]];
    } else if (event.type === EventType.RUN_FINISHED && event.outcome?.type === "interrupt") {
      ending = { status: "refused", detail: "The agent waits for your answer." };
    }
  });
  await named;
  if (ending || refused.size === 0) return ending ?? { status: "done" };
  return { status: "refused", detail: `Not done without your approval: ${[...refused].join(", ")}.` };
}
