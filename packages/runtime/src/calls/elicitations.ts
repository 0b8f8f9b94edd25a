import { randomUUID } from "node:crypto";
import {
  type ElicitRequestParams,
  type ElicitResult,
  INVALID_PARAMS,
  ProtocolError,
} from "@modelcontextprotocol/client";
import { type Logger, OrielError, type User } from "@oriel/app-kit";
import type { Channel, Processes } from "@oriel/app-kit/internal/database";
import { firstValueFrom } from "rxjs";
import { Remote } from "../common/remote.ts";
import { ownerIdOf } from "../membership.ts";
import type { InputAnswer, InputAsk } from "../wire/index.ts";
import { checkForm } from "./check-form.ts";

const WAIT_MS = 15 * 60_000;
const MAX_OPEN = 20;
const MAX_CHARACTERS = 100_000;

/** Shows an ask to the person, and again once it has its answer. */
export type ShowAsk = (id: string, ask: InputAsk) => void;

interface Question {
  user: User;
  from: Pick<InputAsk, "serverId" | "serverTitle" | "toolCallId">;
  params: ElicitRequestParams;
  signal: AbortSignal;
  showAsk: ShowAsk;
}

function askOf({ from, params }: Question): InputAsk {
  if (JSON.stringify(params).length > MAX_CHARACTERS) {
    throw new ProtocolError(INVALID_PARAMS, `A question may have at most ${MAX_CHARACTERS} characters.`);
  }
  const { message } = params;
  if (params.mode !== "url") return { ...from, kind: "form", message, schema: params.requestedSchema };
  const url = URL.parse(params.url);
  if (url && /^https?:$/.test(url.protocol)) return { ...from, kind: "link", message, url: url.href };
  throw new ProtocolError(INVALID_PARAMS, "A link must be an http(s) address.");
}

const askNotFound = () => new OrielError("ask_not_found", "This question is no longer open.", { status: 404 });

/** The forms and links for which a call is waiting. An ask's id begins with that of the process that waits. */
export class Elicitations {
  private readonly byUser = new Map<
    string,
    Map<string, { ask: InputAsk; showAsk: ShowAsk; end(answer?: InputAnswer): void }>
  >();
  private readonly processes: Processes;
  private readonly answers: Remote<{ ownerId: string; id: string; answer: InputAnswer }, void>;
  private readonly repeats: Channel<string>;

  constructor(services: { processes: Processes; logger: Logger }) {
    this.processes = services.processes;
    this.answers = new Remote(services, "answers", async ({ ownerId, id, answer }) =>
      this.answerHere(ownerId, id, answer),
    );
    this.repeats = this.processes.channel("open asks");
    this.repeats.listen((ownerId) => this.repeatHere(ownerId));
  }

  ask(question: Question): Promise<ElicitResult> {
    const { user, signal, showAsk } = question;
    signal.throwIfAborted();
    const ask = askOf(question);
    const open = this.byUser.get(ownerIdOf(user)) ?? new Map();
    if ([...open.values()].filter((other) => other.ask.serverId === ask.serverId).length >= MAX_OPEN) {
      throw new ProtocolError(INVALID_PARAMS, `The user has ${MAX_OPEN} of this server's questions open already.`);
    }
    const id = `${this.processes.id}_${randomUUID()}`;
    return new Promise((resolve) => {
      const end = (answer?: InputAnswer) => {
        clearTimeout(timer);
        signal.removeEventListener("abort", expire);
        open.delete(id);
        if (open.size === 0) this.byUser.delete(ownerIdOf(user));
        showAsk(id, { ...ask, answer: answer?.action ?? "expired" });
        resolve(answer ?? { action: "cancel" });
      };
      const expire = () => end();
      const timer = setTimeout(expire, WAIT_MS);
      signal.addEventListener("abort", expire);
      this.byUser.set(ownerIdOf(user), open.set(id, { ask, showAsk, end }));
      showAsk(id, ask);
    });
  }

  /** Shows the questions of apps' calls again, for a page that was hidden or not yet listening. */
  repeat(user: User): void {
    this.repeatHere(ownerIdOf(user));
    this.repeats.send(ownerIdOf(user));
  }

  /** A form that is filled in wrongly stays open. */
  async answer(user: User, id: string, answer: InputAnswer): Promise<void> {
    const [processId = ""] = id.split("_");
    if (!(await this.processes.isAlive(processId))) throw askNotFound();
    await firstValueFrom(this.answers.ask(processId, { ownerId: ownerIdOf(user), id, answer }));
  }

  private repeatHere(ownerId: string): void {
    for (const [id, { ask, showAsk }] of this.byUser.get(ownerId) ?? []) if (!ask.toolCallId) showAsk(id, ask);
  }

  private answerHere(ownerId: string, id: string, { action, content = {} }: InputAnswer): void {
    const waiting = this.byUser.get(ownerId)?.get(id);
    if (!waiting) throw askNotFound();
    const { ask, end } = waiting;
    end(action === "accept" && ask.kind === "form" ? { action, content: checkForm(ask.schema, content) } : { action });
  }
}
