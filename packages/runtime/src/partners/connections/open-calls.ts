import { AsyncLocalStorage } from "node:async_hooks";
import {
  type ElicitRequestParams,
  type ElicitResult,
  INVALID_REQUEST,
  ProtocolError,
} from "@modelcontextprotocol/client";

export type Elicit = (params: ElicitRequestParams, signal: AbortSignal) => Promise<ElicitResult>;

interface OpenCall {
  elicit: Elicit | undefined;
}

/** The SDK does not say which call an elicitation belongs to, but over HTTP it arrives in that call's async context. */
const current = new AsyncLocalStorage<OpenCall>();
let openEverywhere = 0;

/** The calls under way on one connection, so that a server's question reaches the person whose call raised it. */
export class OpenCalls {
  private readonly calls = new Set<OpenCall>();

  async during<Result>(elicit: Elicit | undefined, send: () => Promise<Result>): Promise<Result> {
    const call = { elicit };
    this.calls.add(call);
    openEverywhere++;
    try {
      return await current.run(call, send);
    } finally {
      this.calls.delete(call);
      // Before Node 24, a context that is in use slows every promise of the process. `run` turns it on again.
      if (--openEverywhere === 0) current.disable();
    }
  }

  /** On a connection that is one user's own, such as a process, a question with no context goes to the newest call. */
  elicit(params: ElicitRequestParams, signal: AbortSignal, { isPrivate }: { isPrivate: boolean }) {
    const raisedBy = current.getStore();
    const call =
      raisedBy && this.calls.has(raisedBy)
        ? raisedBy
        : [...this.calls].findLast(({ elicit }) => isPrivate && elicit !== undefined);
    if (call?.elicit) return call.elicit(params, signal);
    throw new ProtocolError(INVALID_REQUEST, "The server has a question for the user, and nobody can be asked here.");
  }
}
