import {
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
  ResourceNotFoundError,
  Server,
  type Tool,
} from "@modelcontextprotocol/server";
import { publicError } from "../errors.ts";
import type { Logger } from "../logger.ts";
import { tracedToolCall } from "../operate/spans.ts";
import type { Changes, ListName } from "../server/changes.ts";
import type { Running } from "../server/running.ts";
import type { ShellParts } from "../shell/shell-parts.ts";
import { checkedUser, type User } from "../user.ts";
import type { ServedView } from "../views/served-view.ts";
import { APP_MIME_TYPE } from "../views/view.ts";
import { failureOf, resultOf, toolOf, viewOnlyResultOf, withSignIn, withView } from "./action-tools.ts";
import { type Action, type Actions, type ContextOf, isHumanOnly, runAction } from "./define-action.ts";
import type { Proofs } from "./proofs.ts";
import type { ToolSource } from "./tool-source.ts";

interface McpAppOptions {
  name: string;
  title: string;
  version: string;
  instructions?: string;
  actions: Actions;
  /** The kit's own tools, which answer in `_meta` alone. */
  viewOnly: Actions;
  live?: ToolSource;
  views: ReadonlyMap<string, ServedView>;
  shell: ShellParts;
  proofs: Proofs;
  changes: Changes;
  running: Running;
  contextOf: ContextOf;
  /** What a token needs. */
  scopes: string[];
  dev: boolean;
  logger: Logger;
}

const CAPABILITIES = {
  resources: { listChanged: true },
  extensions: { "io.modelcontextprotocol/ui": { mimeTypes: [APP_MIME_TYPE] } },
};

/** Lists change only with a deployment, and what an older list names still answers. */
const LIST_TTL_MS = 60_000;

/** Actions and views as an MCP server. The schemas are converted once, because HTTP needs a server per request. */
export class McpApp {
  readonly #options: McpAppOptions;
  readonly #tools: Map<string, { action: Action; tool: Tool }>;

  constructor(options: McpAppOptions) {
    this.#options = options;
    const all = Object.entries({ ...options.actions, ...options.viewOnly });
    this.#tools = new Map(all.map(([name, action]) => [name, { action, tool: toolOf(name, action) }]));
  }

  /** A server that acts as `user`, who is plain data. It sends no notices. */
  serverFor(user: User, { hasSignIn = false } = {}): Server {
    const { name, title, version, instructions, views, shell, live, dev, running, contextOf, logger } = this.#options;
    const ttlMs = dev ? 0 : LIST_TTL_MS;
    const capabilities = {
      ...CAPABILITIES,
      tools: live ? { listChanged: true } : {},
      extensions: { ...CAPABILITIES.extensions, ...shell.extensions },
    };
    const server = new Server({ name, title, version }, { capabilities, instructions });
    server.setRequestHandler("tools/list", async () => ({
      tools: await this.#list(user, hasSignIn),
      ttlMs: live ? 0 : ttlMs,
    }));
    server.setRequestHandler("tools/call", ({ params }, { mcpReq }) =>
      tracedToolCall(params.name, { kind: "SERVER", meta: mcpReq._meta, signal: mcpReq.signal }, () =>
        running.run(() => this.#call(params.name, params.arguments ?? {}, user, mcpReq.signal)),
      ),
    );
    server.setRequestHandler("resources/list", () => ({
      resources: [...[...views.values()].map((view) => view.resource), ...shell.resources],
      ttlMs,
    }));
    server.setRequestHandler("resources/templates/list", () => ({
      resourceTemplates: [...views.values()].flatMap((view) => view.templates),
      ttlMs,
    }));
    server.setRequestHandler("resources/read", async ({ params: { uri } }, { mcpReq }) => {
      const view = [...views.values()].find((candidate) => candidate.answers(uri));
      if (view) return view.read(uri);
      const found = await shell.read(uri, contextOf(user, mcpReq.signal)).catch((error) => {
        throw publicError(error, logger, `Reading ${uri}`);
      });
      if (!found) throw new ResourceNotFoundError(uri);
      return found;
    });
    shell.serveSkills(server);
    return server;
  }

  /**
   * A server for a lasting connection, which announces the user's changes. A list change is the one notice that
   * hosts relay to a view. The newer protocol has no handshake to wait for.
   */
  connectionFor(user: User, era: "legacy" | "modern" = "legacy"): Server {
    const server = this.serverFor(checkedUser(user));
    server.oninitialized = () => {
      server.onclose?.();
      // A notice that is lost only delays the view until its next poll.
      const notify = (list: ListName) =>
        void (list === "tools" ? server.sendToolListChanged() : server.sendResourceListChanged()).catch(() => {});
      server.onclose = this.#options.changes.subscribe(user, notify);
    };
    if (era === "modern") server.oninitialized();
    return server;
  }

  async #list(user: User, hasSignIn: boolean): Promise<Tool[]> {
    const { views, live, scopes } = this.#options;
    const fixed = [...this.#tools.values()].map(({ action, tool }) => {
      const view = action.view === undefined ? undefined : views.get(action.view);
      return view ? withView(tool, view.uri) : tool;
    });
    const others = (await live?.list(user))?.filter(({ name }) => !this.#tools.has(name)) ?? [];
    return [...fixed, ...others].map((tool) => (hasSignIn ? withSignIn(tool, scopes) : tool));
  }

  async #call(name: string, given: Record<string, unknown>, user: User, signal: AbortSignal): Promise<CallToolResult> {
    const { proofs, viewOnly, live, contextOf, logger } = this.#options;
    const action = this.#tools.get(name)?.action;
    const context = contextOf(user, signal);
    try {
      if (action) {
        const input = isHumanOnly(action) ? await proofs.spend(user, name, given) : given;
        const output = await runAction(name, action, input, context);
        return Object.hasOwn(viewOnly, name) ? viewOnlyResultOf(output) : await resultOf(action, output, context);
      }
      const output = await live?.call(name, given, context);
      if (output) return await resultOf({ title: name, audience: ["model", "app"], effect: "write" }, output, context);
    } catch (error) {
      signal.throwIfAborted();
      return failureOf(publicError(error, logger, action?.title ?? name));
    }
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool "${name}".`);
  }
}
