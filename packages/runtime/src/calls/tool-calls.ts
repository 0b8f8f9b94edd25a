import type { CallToolResult } from "@modelcontextprotocol/client";
import { OrielError } from "@oriel/app-kit";
import { RateLimit } from "@oriel/app-kit/internal";
import { SchemaChecks } from "../catalogue/schema-checks.ts";
import { ownerIdOf, workspaceOf } from "../membership.ts";
import type { AttachedServer } from "../partners/attached-server.ts";
import { requestFailure } from "../partners/failure.ts";
import type { ThreadContext } from "../partners/partners.ts";
import type { PartnerTool } from "../partners/tools/partner-tool.ts";
import { type Caller, isDestructive, toolRefused } from "../partners/tools/policy.ts";
import type { Approval, PageEvent } from "../wire/index.ts";
import { type ApprovalStore, callDigest } from "./approval-store.ts";
import type { AuditEntry } from "./audit.ts";
import { tracedCall } from "./call-span.ts";
import type { Elicitations, ShowAsk } from "./elicitations.ts";
import { hostContext } from "./host-context.ts";
import { askToConnect, NeedsPerson } from "./needs-person.ts";
import { type CallOptions, sendCall } from "./send-call.ts";

export interface CallRequest extends ThreadContext, Pick<CallOptions, "signal" | "onProgress"> {
  server: AttachedServer;
  caller: Caller;
  /** The server's own name for the tool. */
  name: string;
  args: Record<string, unknown> | undefined;
  toolCallId?: string;
  viewId?: string;
  /** What the person said to this very call. */
  answer?: Approval | "deny";
  /** The `digest` of the ask that they answered. An app's call has none, since its answer comes with the call. */
  answeredDigest?: string;
  /** Absent where nobody can be asked. */
  showAsk?: ShowAsk;
  /** The caller can put an approval to the person, although it has no `showAsk` for a server's own questions. */
  canAsk?: boolean;
  /** Set when nobody watches the turn. It gets the title of a tool that is refused for want of approval. */
  unattended?: Set<string>;
  /** Runs once the call is allowed, before it is sent. */
  onAllowed?(tool: PartnerTool): void | Promise<void>;
}

type Attempt = Pick<
  CallRequest,
  "user" | "threadId" | "server" | "caller" | "name" | "toolCallId" | "viewId" | "signal"
>;

/** What only the work itself can tell the audit. */
interface Notes {
  approval?: AuditEntry["approval"];
  isError?: boolean;
}

interface CallServices {
  approvals: ApprovalStore;
  elicitations: Elicitations;
  audit(entry: AuditEntry): void;
  notify(event: PageEvent, ownerIds: string[]): void;
}

const REFUSALS = [
  "tool_refused",
  "workspace_admin_required",
  "host_only_tool",
  "rate_limited",
  "invalid_arguments",
  "skill_refused",
];

/** The one way to a partner's tool, whoever calls: the policy, the person's approval, the rate limit and the audit. */
export class ToolCalls {
  private readonly rate = new RateLimit();
  private readonly schemas = new SchemaChecks();
  private readonly services: CallServices;

  constructor(services: CallServices) {
    this.services = services;
  }

  /** Throws `NeedsPerson` only when the request has `showAsk` or `canAsk`. */
  make(request: CallRequest): Promise<CallToolResult> {
    const asking = { canAsk: request.showAsk !== undefined, ...request };
    return tracedCall(asking, () => this.attempt(asking, (notes) => this.send(asking, notes)));
  }

  /** Counts and audits one piece of work at a server, which need not be a call: a skill is read this way too. */
  async attempt<Result>(
    request: Attempt & Pick<CallRequest, "answer"> & { canAsk: boolean },
    work: (notes: Notes) => Result | Promise<Result>,
  ): Promise<Result> {
    const { user, threadId, server, caller, name, toolCallId, viewId, signal } = request;
    const began = Date.now();
    const notes: Notes = {};
    const record = (outcome: AuditEntry["outcome"], reason?: string) =>
      this.services.audit({
        at: new Date(began).toISOString(),
        userId: user.id,
        workspaceId: workspaceOf(user)?.id,
        serverId: server.id,
        tool: name,
        caller,
        threadId: threadId || undefined,
        toolCallId,
        viewId,
        outcome,
        approval: notes.approval,
        reason,
        durationMs: Date.now() - began,
      });

    if (request.answer === "deny") {
      record("denied");
      throw new OrielError("tool_denied", "The user declined this call, so it was not made.", { status: 403 });
    }
    try {
      if (!this.rate.take(`${server.id} ${user.id}`, server.callsPerMinute)) {
        const message = `${server.title} takes ${server.callsPerMinute} calls a minute from each user. Try again later.`;
        throw new OrielError("rate_limited", message, { status: 429 });
      }
      const result = await work(notes);
      record(notes.isError ? "failed" : "done");
      return result;
    } catch (cause) {
      const error = request.canAsk ? askToConnect(server, cause) : cause;
      const isRefusal = OrielError.isInstance(error) && REFUSALS.includes(error.code);
      if (error instanceof NeedsPerson) record("asked");
      else if (signal.aborted) record("stopped");
      else record(isRefusal ? "refused" : "failed", requestFailure(server.title, error, { quote: false }).message);
      throw error;
    }
  }

  private send(request: CallRequest, notes: Notes) {
    const { user, server, caller, name, args, showAsk, toolCallId } = request;
    const from = { serverId: server.id, serverTitle: server.title, toolCallId };
    return server.partner.use(user, async (connection) => {
      // The turn may have been stopped, and its thread deleted, while the connection opened.
      request.signal.throwIfAborted();
      const tool = server.permit(connection.tools, name, caller);
      if (caller === "model" || caller === "client") this.schemas.requireArguments(server.id, tool.definition, args);
      if (server.needsApproval(tool, caller)) notes.approval = await this.approve(request, tool);
      await request.onAllowed?.(tool);
      // Without its output schema, which the SDK would check with no limit on time.
      const result = await sendCall(connection, { ...tool.definition, outputSchema: undefined }, args, {
        ...request,
        timeoutMs: server.timeoutMs,
        meta: hostContext(server, user, {
          ...request,
          principal: caller === "host" ? "host" : "person",
          unattended: request.unattended !== undefined,
        }),
        elicit:
          showAsk && ((params, signal) => this.services.elicitations.ask({ user, from, params, signal, showAsk })),
      }).finally(() => this.announceWrite(request, tool));
      const checked = this.schemas.checkedResult(server.id, tool.definition, result);
      notes.isError = checked.isError;
      return checked;
    });
  }

  /** A call that failed may have written too. An app's own calls are left out, or its refresh could start another. */
  private announceWrite({ user, server, caller, name }: CallRequest, { definition }: PartnerTool): void {
    const isAgent = caller === "model" || caller === "client";
    if (!isAgent || !workspaceOf(user) || definition.annotations?.readOnlyHint) return;
    this.services.notify({ type: "data-changed", serverId: server.id, tool: name }, [ownerIdOf(user)]);
  }

  private async approve(request: CallRequest, tool: PartnerTool): Promise<AuditEntry["approval"]> {
    const { approvals } = this.services;
    const { user, threadId, server, name, caller, canAsk, unattended } = request;
    const subject = {
      user,
      threadId,
      server,
      tool,
      caller: caller === "app" || caller === "page" ? "app" : "model",
    } as const;
    const digest = callDigest(subject, request.args);
    // A card can wait for days, and a yes to it is no yes to what the tool has become since.
    const answer = subject.caller === "app" || request.answeredDigest === digest ? request.answer : undefined;
    if (answer === "thread" || answer === "always") await approvals.remember(subject, answer);
    if (answer && answer !== "deny") return answer;
    // A lasting yes to the product's own model is no yes to an outside one, or to a turn that nobody watches.
    if (caller !== "client" && !unattended && (await approvals.has(subject))) return "remembered";
    unattended?.add(tool.title);
    if (!canAsk) throw toolRefused(name, "it needs the user's approval, and nobody can be asked here");
    throw new NeedsPerson({
      kind: "approval",
      serverId: server.id,
      serverTitle: server.title,
      tool: name,
      toolTitle: tool.title,
      isDestructive: isDestructive(tool),
      digest,
    });
  }
}
