import { randomUUID } from "node:crypto";
import type { AbstractAgent, RunAgentInput } from "@ag-ui/client";
import { type AgentRunner, CopilotRuntime, createCopilotRuntimeHandler } from "@copilotkit/runtime/v2";
import { OrielError, type User } from "@oriel/app-kit";
import { EMPTY } from "rxjs";

export interface PreparedRun {
  agent: AbstractAgent;
  input: RunAgentInput;
}

export interface CopilotKit {
  /** What CopilotKit's own client asks first. */
  info(user: User): Promise<object>;
  /** Mends or refuses a run's input, and gives it a copy of the user's agent. It starts nothing. */
  prepare(user: User, body: unknown): Promise<PreparedRun>;
}

/** CopilotKit tells a runner only an `ownerId`, so each request has an id of its own in that place. */
const REQUEST_ID = "oriel-request";

function notRouted(): never {
  throw new Error("CopilotKit asked its runner for something that Oriel's routes answer.");
}

async function failureOf(response: Response): Promise<Error> {
  if (response.status !== 400) return new Error(`CopilotKit answered ${response.status}: ${await response.text()}`);
  const { error, details } = await response.json();
  const message = [error, details].filter(Boolean).join(". ").replace(/\s+/g, " ");
  return new OrielError("invalid_request", message.slice(0, 500));
}

/** CopilotKit's runtime, short of sending events: it would queue them without limit, and write them one by one. */
export function createCopilotKit(agentFor: (user: User) => AbstractAgent | Promise<AbstractAgent>): CopilotKit {
  // On by default in CopilotKit, which checks this before each report. A product that wants it sets "false".
  process.env.COPILOTKIT_TELEMETRY_DISABLED ||= "true";
  const open = new Map<unknown, { user: User; onRun?(run: PreparedRun): void }>();
  const runner: AgentRunner = {
    run({ ownerId, agent, input }) {
      // The turn gives the agent the stored history, so the client's need not be copied for each round.
      agent.messages = [];
      open.get(ownerId)?.onRun?.({ agent, input });
      return EMPTY;
    },
    // Our routes have refused another user's thread already, and the store does so again.
    isThreadAccessible: () => true,
    connect: notRouted,
    isRunning: notRouted,
    stop: notRouted,
  };
  const runtime = new CopilotRuntime({
    runner,
    sseKeepAliveIntervalSeconds: 0,
    identifyUser: ({ headers }) => ({ id: headers.get(REQUEST_ID) ?? "", name: "" }),
    agents: async ({ request }) => ({
      default: await agentFor((open.get(request.headers.get(REQUEST_ID)) ?? notRouted()).user),
    }),
  });
  const handle = createCopilotRuntimeHandler({ runtime, basePath: "/" });

  async function ask(user: User, path: string, init?: RequestInit, onRun?: (run: PreparedRun) => void) {
    const id = randomUUID();
    open.set(id, { user, onRun });
    // With none of the caller's headers: CopilotKit would pass `Authorization` on to a remote agent.
    const request = new Request(`http://oriel.invalid${path}`, { ...init, headers: { [REQUEST_ID]: id } });
    const response = await handle(request).finally(() => open.delete(id));
    if (!response.ok) throw await failureOf(response);
    return response;
  }

  return {
    info: async (user) => (await ask(user, "/info")).json(),
    prepare: (user, body) =>
      new Promise((resolve, reject) => {
        const init = { method: "POST", body: JSON.stringify(body) };
        ask(user, "/agent/default/run", init, resolve)
          .then(() => Promise.reject(new Error("CopilotKit answered a run without preparing it.")))
          .catch(reject);
      }),
  };
}
