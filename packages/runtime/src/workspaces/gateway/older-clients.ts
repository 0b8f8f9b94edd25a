import { randomUUID } from "node:crypto";
import {
  isInitializeRequest,
  isJSONRPCRequest,
  isJSONRPCResponse,
  isSpecType,
  type RequestId,
  type Server,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { OrielError, type User } from "@oriel/app-kit";
import type { Channel } from "@oriel/app-kit/internal/database";
import { digest } from "../../common/digest.ts";
import { ownerIdOf, packUser, unpackUser } from "../../membership.ts";
import type { Sealer } from "../../sign-in/vault.ts";
import type { Core } from "../core.ts";
import { ANSWER_WITHIN_MS, answerIn } from "./approvals.ts";
import { type Abilities, abilitiesOf, type Visit } from "./visit.ts";

type Ask = NonNullable<Visit["session"]>["ask"];

type Given = Awaited<ReturnType<Ask>>;
/** An answer or a cancellation that came to another process than its call did. */
type Notice = { question: string; sealed: string } | { cancelled: string };

const SESSION = "mcp-session-id";

/** A session's id holds all that there is to a session, so it outlives a restart and any process can serve it. */
const newSession = ({ canAsk, showsApps }: Abilities) =>
  [randomUUID(), canAsk && "asks", showsApps && "apps"].filter(Boolean).join(".");

const abilitiesIn = (session: string) => ({ canAsk: session.includes(".asks"), showsApps: session.includes(".apps") });

/** Serves the generation of 2025, in which a question goes out on its call's stream and is answered by a new request. */
export class OlderClients {
  /** Both by owner, session and message id. */
  private readonly questions = new Map<string, { asked: User; settle(given: Given): void }>();
  private readonly calls = new Map<string, Server>();
  private readonly others: Channel<Notice>;
  private readonly isShared: boolean;
  private readonly vault: Sealer;
  private readonly serverFor: (visit: Visit) => Server;

  constructor({ database, vault }: Core, serverFor: OlderClients["serverFor"]) {
    this.vault = vault.common;
    this.serverFor = serverFor;
    this.others = database.processes.channel("gateway");
    this.others.listen((notice) => this.hear(notice));
    this.isShared = database.processes.isShared;
  }

  async answer(request: Request, message: unknown, visit: Visit): Promise<Response> {
    const { user } = visit;
    const session = request.headers.get(SESSION) ?? "";
    const keyOf = (id: RequestId | undefined) => digest(ownerIdOf(user), visit.only, session, id);
    if (isJSONRPCResponse(message)) this.settle(keyOf(message.id), { answer: answerIn(Object(message).result), user });
    if (isSpecType.CancelledNotification(message)) await this.cancel(keyOf(message.params.requestId));

    const callId = isJSONRPCRequest(message) && message.method === "tools/call" ? message.id : undefined;
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: callId === undefined });
    const ask: Ask = async (params, signal) => {
      const id = randomUUID();
      const answered = this.answerTo(keyOf(id), user, signal);
      const question = { jsonrpc: "2.0", id, method: "elicitation/create", params } as const;
      return (await Promise.all([answered, transport.send(question, { relatedRequestId: callId })]))[0];
    };
    const abilities = abilitiesIn(session);
    // A batch is answered as JSON, which has no room for a question.
    const canAsk = abilities.canAsk && callId !== undefined;
    const server = this.serverFor({ ...visit, session: { ...abilities, canAsk, ask } });
    await server.connect(transport);
    // Closing is what stops the call.
    request.signal.addEventListener("abort", () => void server.close(), { once: true });
    request.signal.throwIfAborted();
    if (callId !== undefined) this.calls.set(keyOf(callId), server);
    server.onclose = () => this.calls.get(keyOf(callId)) === server && this.calls.delete(keyOf(callId));

    const response = await transport.handleRequest(request, { parsedBody: message });
    if (isInitializeRequest(message))
      response.headers.set(SESSION, newSession(abilitiesOf(message.params.capabilities)));
    if (!response.body) return response;
    const { readable, writable } = new TransformStream();
    const close = () => server.close();
    void response.body.pipeTo(writable).then(close, close);
    return new Response(readable, response);
  }

  async close(): Promise<void> {
    await Promise.all([...this.calls.values()].map((server) => server.close()));
  }

  private settle(question: string, { answer, user }: Given): void {
    const waiting = this.questions.get(question);
    if (waiting) waiting.settle({ answer, user });
    else if (this.isShared) {
      this.others.send({ question, sealed: this.vault.seal(question, { answer, user: packUser(user) }) });
    }
  }

  private async cancel(key: string): Promise<void> {
    if (!this.calls.has(key)) this.others.send({ cancelled: key });
    await this.calls.get(key)?.close();
  }

  private async hear(notice: Notice): Promise<void> {
    if ("cancelled" in notice) return this.calls.get(notice.cancelled)?.close();
    const waiting = this.questions.get(notice.question);
    const given = waiting && this.vault.open<{ answer: Given["answer"]; user: string }>(notice.question, notice.sealed);
    if (!given) return;
    // A copy has lost whatever JSON cannot hold, so it serves only when the user has changed.
    const user = given.user === packUser(waiting.asked) ? waiting.asked : unpackUser(given.user);
    waiting.settle({ answer: given.answer, user });
  }

  private answerTo(key: string, asked: User, signal: AbortSignal): ReturnType<Ask> {
    return new Promise((resolve, reject) => {
      const end = () => {
        clearTimeout(timer);
        this.questions.delete(key);
        reject(new OrielError("not_answered", "The user did not answer in time, so the call was not made."));
      };
      const timer = setTimeout(end, ANSWER_WITHIN_MS).unref();
      signal.addEventListener("abort", end, { once: true });
      const settle = (given: Given) => {
        resolve(given);
        end();
      };
      this.questions.set(key, { asked, settle });
    });
  }
}
