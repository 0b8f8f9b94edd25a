import {
  createMcpHandler,
  isLegacyRequest,
  type McpHttpHandler,
  ProtocolErrorCode,
  type ServerEventBus,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import type { Context } from "hono";
import { z } from "zod";
import { OrielError } from "../errors.ts";
import type { ApiEnv } from "../http/create-api.ts";
import { readJson } from "../http/read-json.ts";
import type { Changes } from "../server/changes.ts";
import type { User } from "../user.ts";
import type { McpApp } from "./mcp-app.ts";

const anything = z.unknown();

/** Streamable HTTP with no sessions, in both generations of MCP. */
export class McpEndpoint {
  readonly #app: McpApp;
  readonly #changes: Changes;
  readonly #shared: McpHttpHandler;
  readonly #listening = new Set<McpHttpHandler>();

  constructor(app: McpApp, changes: Changes) {
    this.#app = app;
    this.#changes = changes;
    this.#shared = createMcpHandler(({ authInfo }) =>
      app.serverFor(authInfo?.extra?.user as User, { hasSignIn: true }),
    );
  }

  async answer(context: Context<ApiEnv>): Promise<Response> {
    const { user } = context.var;
    let parsedBody: unknown;
    try {
      if (context.req.method === "POST") {
        parsedBody = await readJson(context, anything);
        if (parsedBody === undefined) throw new OrielError("invalid_json", "The request has no body.");
      }
    } catch (error) {
      if (!OrielError.isInstance(error)) throw error;
      const code = error.code === "invalid_json" ? ProtocolErrorCode.ParseError : ProtocolErrorCode.InvalidRequest;
      const body = { jsonrpc: "2.0", id: null, error: { code, message: error.message } };
      return Response.json(body, { status: error.status });
    }
    const request = context.req.raw;
    // The newer generation always names its version in a header, which spares it a second classification.
    const mayBeOlder = parsedBody !== undefined && !request.headers.get("mcp-protocol-version")?.startsWith("2026");
    if (mayBeOlder && (await isLegacyRequest(request, parsedBody))) return this.#answerOlder(request, parsedBody, user);
    const isListening = (parsedBody as { method?: unknown } | null)?.method === "subscriptions/listen";
    // The SDK only carries this to the factory. The caller's token stays out of it.
    const authInfo = { token: "", clientId: "", scopes: [], extra: { user } };
    return (isListening ? this.#listenerFor(user) : this.#shared).fetch(request, { parsedBody, authInfo });
  }

  /** Ends the streams of clients that listen for changes. Calls under way are left to finish. */
  async close(): Promise<void> {
    await Promise.all([...this.#listening].map((handler) => handler.close()));
  }

  /** As JSON, like the newer generation. The SDK's handler would wrap the one message in two streams, at some cost. */
  async #answerOlder(request: Request, parsedBody: unknown, user: User): Promise<Response> {
    const server = this.#app.serverFor(user, { hasSignIn: true });
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
    await server.connect(transport);
    request.signal.throwIfAborted();
    return new Promise<Response>((resolve, reject) => {
      request.signal.addEventListener("abort", () => reject(request.signal.reason), { once: true });
      transport.handleRequest(request, { parsedBody }).then(resolve, reject);
      // Closing is what aborts the action's signal.
    }).finally(() => server.close());
  }

  /** A handler tells all of its listeners about every change, so users cannot share one. */
  #listenerFor(user: User): McpHttpHandler {
    const tooMany = this.#changes.streamLimit.refusal(user.id);
    if (tooMany) throw tooMany;
    const bus: ServerEventBus = {
      publish: () => {},
      subscribe: (listener) => {
        const release = this.#changes.streamLimit.hold(user.id);
        const stop = this.#changes.subscribe(user, (list) => listener({ kind: `${list}_list_changed` }));
        this.#listening.add(handler);
        return () => {
          this.#listening.delete(handler);
          release();
          stop();
        };
      },
    };
    const handler: McpHttpHandler = createMcpHandler(() => this.#app.serverFor(user), { bus });
    return handler;
  }
}
