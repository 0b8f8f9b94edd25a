import { randomUUID } from "node:crypto";
import type { AbstractAgent, AGUIEvent, Context, RunAgentInput, RunFinishedEvent, ToolCall } from "@ag-ui/client";
import type { User } from "@oriel/app-kit";
import { traced } from "@oriel/app-kit/internal/operate";
import type { AttachmentStore } from "../attachments/attachment-store.ts";
import { contentWithFiles } from "../attachments/file-parts.ts";
import type { ToolCalls } from "../calls/tool-calls.ts";
import { offerRound } from "../catalogue/round-offer.ts";
import type { Catalogue } from "../catalogue/shelf.ts";
import { type Toolbox, unavailableText } from "../catalogue/toolbox.ts";
import { unlessAborted } from "../common/unless-aborted.ts";
import { ownerIdOf } from "../membership.ts";
import type { AttachedServer } from "../partners/attached-server.ts";
import type { Partners } from "../partners/partners.ts";
import { addSignInTool } from "../sign-in/sign-in-tool.ts";
import { asksOf, parkedCallIds } from "../threads/asks.ts";
import { noticeEvent, noticeOf } from "../threads/events.ts";
import type { RunLog } from "../threads/run-log.ts";
import { CallViews } from "../views/call-views.ts";
import { viewReports } from "../views/view-reports.ts";
import type { ViewStore } from "../views/view-store.ts";
import type { Ask, Notice } from "../wire/index.ts";
import { answerCall, type CallContext } from "./answer-call.ts";
import { forwardEvents } from "./forward-events.ts";
import { historyForAgent } from "./history.ts";
import type { HistoryFitter } from "./history-fitter.ts";
import type { HistoryWindow } from "./history-window.ts";
import { openAppOf } from "./open-app.ts";
import { runRound } from "./run-round.ts";

/** A server's outage is mentioned again only once the last mention is this many messages away, not counting notices. */
const NOTICE_MEMORY = 20;

const TRIMMED_NOTICE: Notice = {
  kind: "trimmed",
  text: "This conversation is too long for the model, so some earlier messages are left out of what it reads.",
};
const TRIMMED_CONTEXT: Context = {
  description: "The history is incomplete",
  value: "Some earlier turns of this conversation were left out because of its length.",
};

export interface LoopServices {
  partners: Partners;
  calls: ToolCalls;
  views: ViewStore;
  attachments: AttachmentStore;
  fitter: HistoryFitter;
  catalogue: Catalogue;
  maxRounds: number;
}

export interface LoopRun {
  user: User;
  agent: AbstractAgent;
  input: RunAgentInput;
  canAsk: boolean;
  /** Set when nobody watches the turn. It collects the titles of the tools that the turn had to go without. */
  unattended?: Set<string>;
  log: RunLog;
  signal: AbortSignal;
}

export type Ending = Pick<RunFinishedEvent, "result" | "outcome" | "usage">;

function reportOutages(servers: AttachedServer[], log: RunLog): void {
  const { messages } = log.transcript;
  let counted = 0;
  const recent = messages.slice(
    messages.findLastIndex((message) => !noticeOf(message) && ++counted > NOTICE_MEMORY) + 1,
  );
  for (const text of servers.map(unavailableText)) {
    const isKnown = recent.some((message) => noticeOf(message)?.text === text);
    if (!isKnown) log.stream(noticeEvent({ kind: "server-unavailable", text }));
  }
}

async function contextForAgent({ views }: LoopServices, { input }: LoopRun, toolbox: Toolbox): Promise<Context[]> {
  const fromApps = await viewReports(views, input.threadId);
  const outages = toolbox.missing.map((server) => ({
    description: "Tools are missing",
    value: unavailableText(server),
  }));
  return [...input.context, ...fromApps, ...outages];
}

/** Runs the agent once, on as much of the history as the model takes. */
function runFitted(
  { fitter }: LoopServices,
  { agent, log, signal }: LoopRun,
  input: RunAgentInput,
  forward: (event: AGUIEvent) => void,
): Promise<RunFinishedEvent> {
  let hasAnswered = false;
  const ask = ({ messages, isTrimmed }: HistoryWindow) => {
    const onEvent = (event: AGUIEvent) => {
      // Only now is it known that this much history was taken.
      const isNews =
        isTrimmed && !hasAnswered && !log.transcript.messages.some((message) => noticeOf(message)?.kind === "trimmed");
      if (isNews) log.stream(noticeEvent(TRIMMED_NOTICE));
      hasAnswered = true;
      forward(event);
    };
    const context = isTrimmed ? [...input.context, TRIMMED_CONTEXT] : input.context;
    return runRound(agent, { ...input, messages, context }, { signal, onEvent });
  };
  return fitter.fit(input.threadId, input.messages, { ask, hasAnswered: () => hasAnswered });
}

/** Runs the agent, answers its calls to partners, and runs it again, until it replies, or waits for the browser or the person. */
export function runToolLoop(services: LoopServices, run: LoopRun): Promise<Ending> {
  const views = new CallViews(services.views, { user: run.user, threadId: run.input.threadId });
  const attributes = {
    "gen_ai.operation.name": "invoke_agent",
    "gen_ai.agent.name": "oriel",
    "gen_ai.conversation.id": run.input.threadId,
  };
  return traced("invoke_agent oriel", { attributes, signal: run.signal }, () =>
    runRounds(services, run, views).finally(() => views.close()),
  );
}

/** Says whether every call of the turn now has its result. */
async function answerAll(calls: ToolCall[], context: CallContext): Promise<boolean> {
  const { log, toolbox } = context;
  // A call is on record before it is made, so that after a crash it is never made again. A run that has lost its
  // thread gets no further.
  await log.save("middle");
  const answers = calls.map(async (call) => log.commit(await answerCall(call, context)));
  // Every call has ended before the turn does, however one of them fails.
  await Promise.allSettled(answers);
  await Promise.all(answers);
  const called = new Set(calls.flatMap((call) => toolbox.tools.get(call.function.name)?.server ?? []));
  reportOutages(
    [...called].filter((server) => server.partner.failure),
    log,
  );
  return log.transcript.unansweredCalls().length === 0;
}

/** After a restart or a sign-in a server may still be connecting. A call waits for that, where a turn would not. */
function untilListed(servers: AttachedServer[], user: User, asks: Ask[], resumed: ToolCall[]): Promise<unknown> {
  const granted = asks.filter(
    ({ toolCallId, answer }) => answer !== "deny" && resumed.some(({ id }) => id === toolCallId),
  );
  const awaited = servers.filter(
    ({ id, partner }) => !partner.hasAnswered && granted.some((ask) => ask.serverId === id),
  );
  return Promise.allSettled(awaited.map(({ partner }) => partner.connectionFor(user)));
}

async function runRounds(services: LoopServices, run: LoopRun, views: CallViews): Promise<Ending> {
  const { partners, calls, attachments, catalogue, maxRounds } = services;
  const { user, input, canAsk, unattended, log, signal } = run;
  const { threadId } = input;
  const { transcript } = log;
  const servers = await unlessAborted(partners.contacted({ user, threadId }), signal);
  const withFiles = await contentWithFiles(transcript.messages, { threadId, ownerId: ownerIdOf(user) }, attachments);
  const usage: Ending["usage"] = [];
  const context = { user, threadId, calls, views, canAsk, unattended, log, signal };

  const open = await openAppOf(input.forwardedProps, user, servers, services.views);
  const offer = () =>
    offerRound(catalogue, { servers, user, messages: transcript.messages, pageTools: input.tools, open: open?.server });

  const asks = asksOf(transcript).map(([, ask]) => ask);
  const asked = new Set(asks.map(({ toolCallId }) => toolCallId));
  const waiting = transcript.unansweredCalls().filter(({ id }) => asked.has(id));
  if (waiting.length > 0) {
    const parked = parkedCallIds(transcript);
    const resumed = waiting.filter(({ id }) => !parked.has(id));
    await unlessAborted(untilListed(servers, user, asks, resumed), signal);
    const { toolbox, tools } = offer();
    // A server that the user has just signed in to no longer offers the tool whose call waited for that.
    for (const server of servers) addSignInTool(toolbox, server, user);
    const offered = tools.map(({ name }) => name);
    if (!(await answerAll(resumed, { ...context, toolbox, offered, asks }))) return { usage };
  }

  for (let round = 1; round <= maxRounds; round++) {
    const { toolbox, browserTools, tools, context: guidance } = offer();
    reportOutages(toolbox.missing, log);
    const roundInput = {
      ...input,
      ...(round > 1 && { runId: randomUUID(), resume: undefined }),
      messages: historyForAgent(transcript.messages, withFiles),
      state: transcript.state,
      context: [...guidance, ...(await contextForAgent(services, run, toolbox)), ...(open?.context ?? [])],
      tools,
    };
    const finished = await runFitted(services, run, roundInput, forwardEvents(log, { toolbox, user, views }));
    usage.push(...(finished.usage ?? []));
    const ending = { result: finished.result, usage };
    if (finished.outcome && finished.outcome.type !== "success") return { ...ending, outcome: finished.outcome };

    const pending = transcript.unansweredCalls();
    const ours = pending.filter((call) => !browserTools.some(({ name }) => name === call.function.name));
    if (ours.length === 0) return ending;
    const offered = tools.map(({ name }) => name);
    if (!(await answerAll(ours, { ...context, toolbox, offered, asks: [] }))) return ending;
  }

  const text = `Paused after ${maxRounds} ${maxRounds === 1 ? "round" : "rounds"} of tool calls.`;
  log.stream(noticeEvent({ kind: "round-limit", text }));
  return { usage };
}
