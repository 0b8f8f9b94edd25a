import { type Logger, OrielError, type User } from "@oriel/app-kit";
import { parseInput, RateLimit } from "@oriel/app-kit/internal";
import type { Processes } from "@oriel/app-kit/internal/database";
import { firstValueFrom } from "rxjs";
import { askToConnect, NeedsPerson } from "../calls/needs-person.ts";
import type { ToolCalls } from "../calls/tool-calls.ts";
import { bounded, contentText } from "../common/model-text.ts";
import { Remote } from "../common/remote.ts";
import { ownerIdOf, workspaceOf } from "../membership.ts";
import type { AttachedServer } from "../partners/attached-server.ts";
import { requestFailure } from "../partners/failure.ts";
import type { Partners } from "../partners/partners.ts";
import { sandboxOriginOf } from "../sandbox/origins.ts";
import type { ThreadStore } from "../threads/thread-store.ts";
import type {
  AppFailure,
  AppResource,
  PageEvent,
  ViewCall,
  ViewContext,
  ViewDocument,
  ViewRequest,
  ViewResponse,
  ViewState,
} from "../wire/index.ts";
import { readAppResource, resourceFailure } from "./app-resource.ts";
import { callParams, PARAMS, readToolName, relay } from "./relay.ts";
import type { Sampler } from "./sampler.ts";
import { MAX_CAUSE_CHARACTERS, MAX_CONTEXT_CHARACTERS } from "./view-reports.ts";
import type { StoredView, View, ViewStore } from "./view-store.ts";

const MAX_STATE_KIB = 64;
/** Of one user's views of one server. Tool calls and sampling have limits of their own. */
const REQUESTS_PER_MINUTE = 6000;
/** The code with which the MCP Apps specification has a host refuse. */
const HOST_REFUSAL = -32000;

interface ViewServices {
  store: ViewStore;
  threads: ThreadStore;
  processes: Processes;
  logger: Logger;
  partners: Partners;
  calls: ToolCalls;
  notify(event: PageEvent, userIds: string[]): void;
  sampler: Sampler;
  sandboxOrigin: string | undefined;
}

/** What an app asks of the host. None of it is a run, or enters the thread's messages. */
export class Views {
  private readonly rate = new RateLimit();
  private readonly store: ViewStore;
  private readonly services: ViewServices;
  /** Answers, by a view's id, once the model has stopped writing its call. */
  private readonly inputs: Remote<string, boolean>;

  constructor(services: ViewServices) {
    this.store = services.store;
    this.services = services;
    this.inputs = new Remote(services, "view inputs", async (id) => {
      await this.store.writing.get(id);
      return !!(await this.store.find(id))?.hasInput;
    });
  }

  async require(user: User, viewId: string): Promise<StoredView> {
    return ownedBy(user, await this.store.find(viewId));
  }

  /** For CopilotKit's own chat, which names a server and no view. */
  async requireOfServer(user: User, threadId: string, serverId: string): Promise<StoredView> {
    return ownedBy(user, await this.store.findNewest(threadId, serverId));
  }

  async document(user: User, view: View): Promise<ViewDocument> {
    const { id, serverId, serverTitle } = view;
    const { sampler, sandboxOrigin } = this.services;
    const server = await this.serverOf(user, view);
    const page = await readPage(server, user, view);
    // After the page, since the call may have ended while that was read.
    const [call, reported] = await Promise.all([this.store.currentCall(id), this.store.reported(id)]);
    // A placement's view is in no thread, and has no call.
    if (!call && view.threadId !== null) throw viewNotFound();
    const grants = { ...server?.allow, ...(server && sampler.isAllowed(server) && { sampling: true }) };
    return {
      serverId,
      serverTitle,
      ...call,
      ...reported,
      grants,
      hostName: server?.hostName,
      sandboxOrigin: sandboxOriginOf(sandboxOrigin, serverId, workspaceOf(user)?.id),
      ...page,
    };
  }

  async page(user: User, view: View): Promise<AppResource> {
    const page = await readPage(await this.serverOf(user, view), user, view);
    if ("failure" in page) throw new OrielError("resource_unreadable", page.failure.message, { status: 502 });
    return page.resource;
  }

  async call(view: View, toolCallId: string): Promise<ViewCall> {
    const call = await this.store.call(view.id, toolCallId);
    if (call?.input && call.result) return { ...call, input: call.input, result: call.result };
    throw new OrielError("result_not_found", "This app has no result for that call.", { status: 404 });
  }

  /** The server comes from our record of the view, so an app can reach no other. */
  async request(
    user: User,
    view: StoredView,
    { method, params, answer }: ViewRequest,
    { signal, canAsk }: { signal: AbortSignal; canAsk: boolean },
  ): Promise<ViewResponse> {
    const found = await this.serverOf(user, view);
    let code: number | undefined;
    try {
      const server = attached(found, view.serverTitle);
      const isSampling = method === "sampling/createMessage";
      if (!view.hasInput && (isSampling || method === "tools/call")) await this.untilWritten(view);
      signal.throwIfAborted();
      if (isSampling) return { result: await this.services.sampler.sample(server, user, params, signal) };
      if (method !== "tools/call") {
        this.count(view);
        return { result: await relay(server, user, method, params, signal) };
      }
      const { name: asked, arguments: args } = parseInput(callParams, params, PARAMS);
      const { name, isForeign } = await readToolName(server, user, asked);
      if (isForeign) code = HOST_REFUSAL;
      const viewId = view.id;
      const result = await this.services.calls.make({
        user,
        threadId: view.threadId ?? "",
        server,
        caller: "app",
        name,
        args,
        viewId,
        signal,
        answer,
        showAsk: canAsk
          ? (id, ask) => this.services.notify({ type: "ask", viewId, id, ask }, [ownerIdOf(user)])
          : undefined,
      });
      return { result };
    } catch (cause) {
      const error = found && canAsk ? askToConnect(found, cause) : cause;
      if (!(error instanceof NeedsPerson))
        return { error: { ...requestFailure(view.serverTitle, error), ...(code && { code }) } };
      return { error: { code: HOST_REFUSAL, message: error.message }, ask: error.ask };
    }
  }

  setContext(view: View, { content, structuredContent }: ViewContext): Promise<void> {
    this.count(view);
    const text = [contentText(content), JSON.stringify(structuredContent)].filter(Boolean).join("\n");
    return this.store.setContext(view.id, bounded(text, MAX_CONTEXT_CHARACTERS));
  }

  setState(view: View, state: ViewState["state"]): Promise<void> {
    this.count(view);
    if (Buffer.byteLength(JSON.stringify(state)) > MAX_STATE_KIB * 1024) {
      throw new OrielError("too_large", `An app's state may be at most ${MAX_STATE_KIB} KiB.`, { status: 413 });
    }
    return this.store.setState(view.id, state);
  }

  setFailure(view: View, failure: AppFailure | null): Promise<void> {
    this.count(view);
    // More than the model reads, so that it is still told of the cut.
    return this.store.setFailure(
      view.id,
      failure && { ...failure, message: failure.message.slice(0, 4 * MAX_CAUSE_CHARACTERS) },
    );
  }

  private count({ ownerId, serverId, serverTitle }: View): void {
    if (this.rate.take(`${serverId} ${ownerId}`, REQUESTS_PER_MINUTE)) return;
    const message = `The apps of ${serverTitle} may make ${REQUESTS_PER_MINUTE} requests a minute. Try again later.`;
    throw new OrielError("rate_limited", message, { status: 429 });
  }

  /** Many apps call a tool as soon as they start, which here can be before the model has finished asking for them. */
  private async untilWritten({ id, threadId, ownerId }: View): Promise<void> {
    const { threads, processes } = this.services;
    const writer = processes.isShared && threadId !== null && (await threads.holderOf({ threadId, ownerId }));
    if (await firstValueFrom(this.inputs.ask(writer || processes.id, id))) return;
    throw new OrielError("call_incomplete", "The call that opened this app was never completed.");
  }

  private serverOf(user: User, { threadId, serverId }: View): Promise<AttachedServer | undefined> {
    return this.services.partners.one({ user, threadId: threadId ?? "" }, serverId);
  }
}

async function readPage(
  server: AttachedServer | undefined,
  user: User,
  view: View,
): Promise<{ resource: AppResource } | { failure: AppFailure }> {
  try {
    return { resource: await readAppResource(attached(server, view.serverTitle), user, view.resourceUri) };
  } catch (error) {
    return { failure: resourceFailure(view, error) };
  }
}

function attached(server: AttachedServer | undefined, title: string): AttachedServer {
  if (!server) throw new OrielError("server_detached", `${title} is no longer attached to this conversation.`);
  return server;
}

function viewNotFound(): OrielError {
  return new OrielError("view_not_found", "You have no such app open.", { status: 404 });
}

function ownedBy(user: User, view: StoredView | undefined): StoredView {
  if (view?.ownerId !== ownerIdOf(user)) throw viewNotFound();
  return view;
}
