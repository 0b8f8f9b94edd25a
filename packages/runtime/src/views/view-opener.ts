import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { OrielError, type User } from "@oriel/app-kit";
import type { ToolCalls } from "../calls/tool-calls.ts";
import { ownerIdOf } from "../membership.ts";
import type { AttachedServer } from "../partners/attached-server.ts";
import { isSignInRequired, requestFailure, signInRequired } from "../partners/failure.ts";
import type { Partners } from "../partners/partners.ts";
import type { PartnerTool } from "../partners/tools/partner-tool.ts";
import type { ThreadRuns } from "../turn/thread-runs.ts";
import type { OpenPlacement, OpenView } from "../wire/index.ts";
import { appActivityEvent } from "./app-activity.ts";
import { readAppResource } from "./app-resource.ts";
import { newView, stableViewId } from "./new-view.ts";
import type { ViewStore } from "./view-store.ts";

const SIGN_IN_WAIT_MS = 2000;

interface OpenerServices {
  views: ViewStore;
  partners: Partners;
  calls: ToolCalls;
  runs: ThreadRuns;
}

/** Opens an app for the page, with no model. */
export class ViewOpener {
  /** Whether the user's workspace gives this resource a place. Workspaces set it. */
  isPlaced?: (user: User, request: OpenPlacement) => Promise<boolean>;
  /** React's StrictMode asks twice, and the tool should run once. */
  private readonly opening = new Map<string, Promise<string>>();
  private readonly closing = new AbortController();
  private readonly services: OpenerServices;

  constructor(services: OpenerServices) {
    this.services = services;
    setMaxListeners(0, this.closing.signal);
  }

  /** Gives the view's id. */
  open(user: User, request: OpenView): Promise<string> {
    const { threadId, serverId, tool, input = {} } = request;
    const key = stableViewId(ownerIdOf(user), threadId, serverId, tool, input);
    const viewId =
      this.opening.get(key) ??
      (threadId === undefined ? this.alone(user, request, key) : this.inThread(user, request, threadId)).finally(() =>
        this.opening.delete(key),
      );
    this.opening.set(key, viewId);
    return viewId;
  }

  /** Gives the id of this user's one view of a placement. No tool is called. */
  async place(user: User, request: OpenPlacement): Promise<string> {
    const { serverId, resourceUri } = request;
    const { partners, views } = this.services;
    const server = (await this.isPlaced?.(user, request)) && (await partners.one({ user, threadId: "" }, serverId));
    if (!server) {
      throw new OrielError("placement_not_found", `"${serverId}" has no placement for ${resourceUri}.`, {
        status: 404,
      });
    }
    // The page offers to connect. Any other failure shows when the view is asked for.
    const needsSignIn = readAppResource(server, user, resourceUri).then(() => false, isSignInRequired);
    if (await Promise.race([needsSignIn, sleep(SIGN_IN_WAIT_MS, false, { ref: false })]))
      throw signInRequired(server.title);
    const id = stableViewId("placement", ownerIdOf(user), serverId, resourceUri);
    await views.place({ ...newView(user, null, server, resourceUri), id });
    return id;
  }

  close(): void {
    this.closing.abort();
  }

  private async alone(user: User, request: OpenView, id: string): Promise<string> {
    const { view, call } = await this.call(user, request);
    await this.services.views.record({ ...view, id }, { ...call, toolCallId: id });
    return id;
  }

  private async inThread(user: User, request: OpenView, threadId: string): Promise<string> {
    const { views, runs } = this.services;
    const mustExist = await runs.requireAccess(user, threadId);
    const { server, title, view, call } = await this.call(user, request);
    const toolCallId = randomUUID();
    await runs.betweenTurns(user, threadId, { mustExist }, async (log) => {
      await views.record(view, { ...call, toolCallId });
      log.transcript.apply(appActivityEvent(view, toolCallId, { isReused: server.reusesView, toolTitle: title }));
    });
    return view.id;
  }

  private async call(user: User, request: OpenView) {
    const { threadId, serverId, tool: name, input = {} } = request;
    const server = await this.services.partners.one({ user, threadId: threadId ?? "" }, serverId);
    if (!server) throw new OrielError("server_not_found", `There is no server "${serverId}".`, { status: 404 });
    try {
      let allowed!: PartnerTool;
      const { signal } = this.closing;
      const result = await this.services.calls.make({
        user,
        threadId: threadId ?? "",
        server,
        caller: "page",
        name,
        args: input,
        signal,
        onAllowed(tool) {
          allowed = tool;
          // Read while the tool runs. A failure shows when the page is asked for.
          readAppResource(server, user, tool.resourceUri ?? "").catch(() => {});
        },
      });
      const { definition, title, resourceUri = "" } = allowed;
      return {
        server,
        title,
        view: newView(user, threadId ?? null, server, resourceUri),
        call: { tool: definition, input, result },
      };
    } catch (error) {
      throw openFailure(server, error);
    }
  }
}

function openFailure({ title }: AttachedServer, cause: unknown): OrielError {
  if (OrielError.isInstance(cause) && cause.code !== "server_unavailable") return cause;
  return new OrielError("call_failed", requestFailure(title, cause).message, { status: 502, cause });
}
