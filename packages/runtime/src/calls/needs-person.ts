import { OrielError } from "@oriel/app-kit";
import type { AttachedServer } from "../partners/attached-server.ts";
import { isSignInRequired } from "../partners/failure.ts";
import type { ApprovalAsk, ConnectAsk } from "../wire/index.ts";

/** The call has not run, and can once the person has answered. */
export class NeedsPerson extends OrielError {
  readonly ask: ApprovalAsk | ConnectAsk;

  constructor(ask: ApprovalAsk | ConnectAsk) {
    super("needs_person", "The call waits for the person.");
    this.ask = ask;
  }
}

/** Turns a server's demand for a sign-in into a question for the person. Any other failure stays as it is. */
export function askToConnect({ id, title }: AttachedServer, error: unknown): unknown {
  return isSignInRequired(error) ? new NeedsPerson({ kind: "connect", serverId: id, serverTitle: title }) : error;
}
