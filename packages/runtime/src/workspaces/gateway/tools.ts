import {
  type CallToolRequestParams,
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  INVALID_PARAMS,
  inputRequired,
  ProtocolError,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { quoted } from "@oriel/app-kit/internal/untrusted";
import { NeedsPerson } from "../../calls/needs-person.ts";
import type { CallRequest } from "../../calls/tool-calls.ts";
import { isSignInRequired, requestFailure } from "../../partners/failure.ts";
import { toolRefused } from "../../partners/tools/policy.ts";
import type { Core } from "../core.ts";
import { answerIn, approvalForm, type Tickets } from "./approvals.ts";
import { definitionOf, offerOf } from "./offer.ts";
import { abilitiesOf, serversAt, type Visit } from "./visit.ts";

type Answered = Pick<CallRequest, "answer" | "answeredDigest">;

const APPROVAL = "approval";

const failed = (text: string): CallToolResult => ({ isError: true, content: [{ type: "text", text }] });

const abilitiesIn = ({ session }: Visit, { mcpReq }: ServerContext) =>
  session ?? abilitiesOf(Object(mcpReq.envelope)[CLIENT_CAPABILITIES_META_KEY]);

export function serveTools(mcp: Server, first: Visit, { partners, catalogue, calls }: Core, tickets: Tickets): void {
  /** A prefixed name needs only its own server, so a call does not wake all the others. */
  async function find(visit: Visit, name: string, showsApps: boolean) {
    const [prefix, ...rest] = name.split("__");
    const [named] = rest.length > 0 ? await serversAt(partners, visit, prefix) : [];
    const servers = named?.isPrefixed ? [named] : await serversAt(partners, visit);
    const offered = offerOf(servers, visit.user, catalogue, showsApps).get(name);
    if (offered) return { server: offered.server, name: offered.tool.definition.name, offered };
    if (named) return { server: named, name: rest.join("__"), offered };
    const hint = showsApps && !visit.only ? " If two apps have that name, each works at its own address." : "";
    throw new ProtocolError(INVALID_PARAMS, `There is no tool ${quoted(name, 200)}.${hint}`);
  }

  async function call(visit: Visit, params: CallToolRequestParams, context: ServerContext, answered?: Answered) {
    const { user, session } = visit;
    const { signal, notify, _meta } = context.mcpReq;
    const { canAsk, showsApps } = abilitiesIn(visit, context);
    const { server, name, offered } = await find(visit, params.name, showsApps);
    const request = { user, threadId: "", server, caller: "client", name, signal, canAsk } as const;
    const progressToken = _meta?.progressToken;
    const onProgress: CallRequest["onProgress"] = (progress) => {
      if (progressToken === undefined) return;
      void notify({ method: "notifications/progress", params: { ...progress, progressToken } }).catch(() => {});
    };
    const refuse = () =>
      server.partner.use(user, async ({ tools }) => {
        server.permit(tools, name, "client");
        throw toolRefused(name, "it is not offered to this client under that name");
      });
    const send = async () => {
      if (!offered) return calls.attempt(request, refuse);
      const result = await calls.make({ ...request, ...answered, args: params.arguments, onProgress });
      return mcp.projectCallToolResult(result, offered.tool.definition.outputSchema);
    };
    const ask = async (error: unknown) => {
      if (!(error instanceof NeedsPerson) || error.ask.kind !== "approval") throw error;
      const form = approvalForm(error.ask, user, params.arguments);
      if (!session) {
        const requestState = await tickets.issue(user, error.ask);
        return inputRequired({ inputRequests: { [APPROVAL]: inputRequired.elicit(form) }, requestState });
      }
      const given = await session.ask(form, signal);
      return again({ ...visit, user: given.user }, params, context, {
        answer: given.answer,
        answeredDigest: error.ask.digest,
      });
    };
    return send()
      .catch(ask)
      .catch((error: unknown) => {
        if (!(error instanceof NeedsPerson || isSignInRequired(error))) {
          return failed(requestFailure(server.title, error).message);
        }
        return failed(`The user must first sign in to ${server.title}, in the product itself.`);
      });
  }
  const again = (...given: Parameters<typeof call>): Promise<CallToolResult> =>
    call(...given) as Promise<CallToolResult>;

  mcp.setRequestHandler("tools/list", async (_, context) => {
    const offer = offerOf(
      await serversAt(partners, first),
      first.user,
      catalogue,
      abilitiesIn(first, context).showsApps,
    );
    return { tools: Array.from(offer, ([name, offered]) => definitionOf(name, offered)) };
  });

  mcp.setRequestHandler("tools/call", async ({ params }, context) => {
    const { requestState, inputResponses } = context.mcpReq;
    const ticket = requestState();
    // An answer with no live ticket counts for nothing, so the person is asked again.
    const answeredDigest = typeof ticket === "string" ? await tickets.redeem(first.user, ticket) : undefined;
    const answered = answeredDigest ? { answer: answerIn(inputResponses?.[APPROVAL]), answeredDigest } : undefined;
    return call(first, params, context, answered as Answered | undefined);
  });
}
