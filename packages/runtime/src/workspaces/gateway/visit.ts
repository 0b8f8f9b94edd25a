import type { ClientCapabilities, ElicitRequestFormParams } from "@modelcontextprotocol/server";
import type { User } from "@oriel/app-kit";
import type { AttachedServer } from "../../partners/attached-server.ts";
import { UI_EXTENSION } from "../../partners/connections/connection.ts";
import type { Partners } from "../../partners/partners.ts";

/** What a client says of itself. Neither lets it do more than a person allows. */
export interface Abilities {
  canAsk: boolean;
  showsApps: boolean;
}

/** One request of an outside client, whose user is a member now. */
export interface Visit {
  user: User;
  /** Set at the address of a single app. */
  only?: string;
  /** In the older generation, where abilities come from the handshake and a question keeps its call open. */
  session?: Abilities & {
    /** Gives the answer, with the user as they were when it came. */
    ask(form: ElicitRequestFormParams, signal: AbortSignal): Promise<{ answer: "once" | "deny"; user: User }>;
  };
}

export function abilitiesOf({ elicitation, extensions }: ClientCapabilities = {}): Abilities {
  return {
    // An empty capability means forms.
    canAsk: elicitation !== undefined && (elicitation.form !== undefined || elicitation.url === undefined),
    showsApps: extensions?.[UI_EXTENSION] !== undefined,
  };
}

/** The servers at the visit's address, or the one among them with this id. */
export async function serversAt(partners: Partners, { user, only }: Visit, id = only): Promise<AttachedServer[]> {
  const context = { user, threadId: "" };
  if (id === undefined) return partners.contacted(context);
  const server = id === (only ?? id) ? await partners.one(context, id) : undefined;
  if (!server?.partner.hasAnswered) await server?.partner.firstContact;
  return server ? [server] : [];
}
