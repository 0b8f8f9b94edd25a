import { randomUUID } from "node:crypto";
import type { AbstractAgent, AGUIEvent } from "@ag-ui/client";
import {
  AgentRunner,
  type AgentRunnerConnectRequest,
  type AgentRunnerIsRunningRequest,
  type AgentRunnerRunRequest,
  type AgentRunnerStopRequest,
  CopilotRuntime,
  createCopilotRuntimeHandler,
} from "@copilotkit/runtime/v2";
import type { User } from "@oriel/app-kit";
import { EMPTY, type Observable } from "rxjs";
import type { Reader, ThreadRuns } from "../turn/thread-runs.ts";

/** Gives the events of a run or a connection, and CopilotKit's own answer to anything else. */
export type CopilotKitHandler = (request: Request, caller: Reader) => Promise<Response | Observable<AGUIEvent>>;

/** The runner leaves its events here, because CopilotKit would queue them without limit and write them one by one. */
type Ticket = Reader & { events?: Observable<AGUIEvent> };

/**
 * CopilotKit tells a runner only an `ownerId`, and rejects ids such as "auth0|123". So each request gets a ticket
 * for an id, which stands for the whole caller until the request has been dispatched.
 */
const TICKET_HEADER = "oriel-ticket";

class OrielRunner extends AgentRunner {
  readonly callers = new Map<string, Ticket>();
  private readonly runs: ThreadRuns;

  constructor(runs: ThreadRuns) {
    super();
    this.runs = runs;
  }

  /** Our routes have refused another user's thread already, and the store does so again. */
  override isThreadAccessible(): boolean {
    return true;
  }

  run({ ownerId, agent, input }: AgentRunnerRunRequest): Observable<AGUIEvent> {
    // The turn gives the agent the stored history, so the client's need not be copied for each round.
    agent.messages = [];
    const caller = this.caller(ownerId);
    caller.events = this.runs.run(caller, agent, input);
    return EMPTY;
  }

  connect({ ownerId, threadId }: AgentRunnerConnectRequest): Observable<AGUIEvent> {
    const caller = this.caller(ownerId);
    caller.events = this.runs.connect(caller, threadId);
    return EMPTY;
  }

  isRunning({ ownerId, threadId }: AgentRunnerIsRunningRequest): Promise<boolean> {
    return this.runs.isRunning(this.caller(ownerId).user, threadId);
  }

  stop({ ownerId, threadId, runId }: AgentRunnerStopRequest): Promise<boolean> {
    return this.runs.stop(this.caller(ownerId).user, threadId, runId);
  }

  caller(ticket: string | null | undefined): Ticket {
    const caller = this.callers.get(ticket ?? "");
    if (!caller) throw new Error("CopilotKit called the runner outside a request.");
    return caller;
  }
}

interface CopilotKitOptions {
  basePath: string;
  runs: ThreadRuns;
  agentFor(user: User): AbstractAgent | Promise<AbstractAgent>;
}

/** CopilotKit's runtime, which speaks the wire format, over our runner. */
export function createCopilotKitHandler({ basePath, runs, agentFor }: CopilotKitOptions): CopilotKitHandler {
  // On by default in CopilotKit, which checks this before each report. A product that wants it sets "false".
  process.env.COPILOTKIT_TELEMETRY_DISABLED ||= "true";
  const runner = new OrielRunner(runs);
  const runtime = new CopilotRuntime({
    runner,
    // `bufferedStream` sends them.
    sseKeepAliveIntervalSeconds: 0,
    identifyUser: (request) => ({ id: request.headers.get(TICKET_HEADER) ?? "", name: "" }),
    agents: async ({ request }) => ({
      default: await agentFor(runner.caller(request.headers.get(TICKET_HEADER)).user),
    }),
  });
  const handle = createCopilotRuntimeHandler({ runtime, basePath });

  return async (request, caller) => {
    const ticket = randomUUID();
    request.headers.set(TICKET_HEADER, ticket);
    const held: Ticket = { ...caller };
    runner.callers.set(ticket, held);
    try {
      const response = await handle(request);
      return held.events ?? response;
    } finally {
      runner.callers.delete(ticket);
    }
  };
}
