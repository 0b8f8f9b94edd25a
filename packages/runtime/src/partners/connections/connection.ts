import { randomInt } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type McpSubscription, StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import { SKILLS_EXTENSION_ID } from "@modelcontextprotocol/client/ext/skills";
import type { User } from "@oriel/app-kit";
import { Lister, MAX_LIST_PAGES } from "../../catalogue/lister.ts";
import { ListingClient } from "../../catalogue/listing-client.ts";
import type { SetAside } from "../../catalogue/set-aside.ts";
import { coalesce } from "../../common/coalesce.ts";
import type { Credential } from "../../sign-in/sign-ins.ts";
import type { AppResource, ListName } from "../../wire/index.ts";
import { connectTimeoutOf, type ServerConfig } from "../config/server-config.ts";
import { httpStatusOf, isSignInRequired } from "../failure.ts";
import type { Handshake } from "../sessions/session-store.ts";
import { type SessionEvents, SharedSession } from "../sessions/shared-session.ts";
import type { PartnerTool } from "../tools/partner-tool.ts";
import { createTransport } from "../transports/create-transport.ts";
import type { GuardedTransport } from "../transports/guarded-transport.ts";
import { ProcessTransport } from "../transports/process-transport.ts";
import { Secrets } from "../transports/secrets.ts";
import { type Dialect, firstDialect, nextDialect } from "./dialect.ts";
import { OpenCalls } from "./open-calls.ts";
import { within } from "./time-limit.ts";

export const APP_MIME_TYPE = "text/html;profile=mcp-app";
export const UI_EXTENSION = "io.modelcontextprotocol/ui";

const LISTS = ["tools", "resources", "prompts"] as const;
/** A stdio server of the older generation may never answer the probe for the newer one. */
const STDIO_PROBE_TIMEOUT_MS = 5000;
export const GOODBYE_TIMEOUT_MS = 1000;
const RELISTEN_MS = 2000;

export interface ConnectionEvents {
  credential?: Credential;
  /** A session that another client began. */
  joins?: Handshake;
  /** To announce, beside apps and skills. */
  extensions?: Record<string, Record<string, never>>;
  onListChanged(connection: Connection, list: ListName): void;
  onClosed(connection: Connection): void;
  onSetAside?(item: SetAside): void;
  /** Called before anything is sent on it. */
  onTransport?(transport: Transport): void;
}

/** One MCP client, with the server's tool list as that client sees it. */
export class Connection {
  readonly client: ListingClient;
  readonly calls = new OpenCalls();
  readonly secrets: Secrets;
  /** Apps' pages that were read in the last few seconds, by address. */
  readonly pages = new Map<string, Promise<AppResource>>();
  listedAt = 0;
  usedAt = Date.now();
  /** The user whose session or process this is. */
  owner: string | undefined;
  /** What to try first, and afterwards what worked. */
  dialect: Dialect;
  closed = false;
  /** Set once its session is stored, and so outlives it. */
  session: SharedSession | undefined;
  private transport: GuardedTransport | undefined;
  private requests = 0;
  private retired = false;
  private readonly lister: Lister;
  private readonly onChange = Object.fromEntries(LISTS.map((list) => [list, coalesce(() => this.changed(list))]));
  private readonly config: ServerConfig;
  private readonly events: ConnectionEvents;

  constructor(config: ServerConfig, events: ConnectionEvents) {
    this.config = config;
    this.events = events;
    this.secrets = new Secrets(config);
    this.dialect = events.joins ? "legacy" : firstDialect(config);
    const watch = (list: ListName) => ({ autoRefresh: false, debounceMs: 0, onChanged: () => this.onChange[list]?.() });
    const limitMs = connectTimeoutOf(config);
    const timeoutMs = "command" in config ? Math.min(STDIO_PROBE_TIMEOUT_MS, limitMs / 2) : limitMs;
    this.client = new ListingClient(
      { name: "oriel", version: "0.1.0" },
      {
        capabilities: {
          elicitation: { form: {}, url: {} },
          extensions: {
            [UI_EXTENSION]: { mimeTypes: [APP_MIME_TYPE] },
            [SKILLS_EXTENSION_ID]: {},
            ...events.extensions,
          },
        },
        versionNegotiation: { mode: "auto", probe: { timeoutMs } },
        listChanged: { tools: watch("tools"), resources: watch("resources"), prompts: watch("prompts") },
        listMaxPages: MAX_LIST_PAGES,
      },
    );
    // A server routes answers and progress by a request's number, which the SDK counts from 0 with no option.
    if (events.joins) Object.assign(this.client, { _requestMessageId: randomInt(2 ** 24, 2 ** 30) });
    this.lister = new Lister(this.client, {
      onSetAside: (item) => events.onSetAside?.(item),
      onSkillsChanged: () => events.onListChanged(this, "resources"),
    });
    this.client.setRequestHandler("elicitation/create", ({ params }, { mcpReq: { signal } }) =>
      this.calls.elicit(params, signal, { isPrivate: this.holdsState }),
    );
  }

  /** The same array while nothing changes. The server's skills and instructions go with it, so never copy it. */
  get tools(): PartnerTool[] {
    return this.lister.tools;
  }

  get setAside(): SetAside[] {
    return this.lister.setAside;
  }

  /** Those that the server announced, in `initialize` or in `server/discover`. */
  get extensions(): string[] {
    return Object.keys(this.client.getServerCapabilities()?.extensions ?? {});
  }

  /** A session or a process, which only one user may ever use. */
  get holdsState(): boolean {
    return !("url" in this.config) || this.dialect === "sse" || this.transport?.sessionId !== undefined;
  }

  /** Absent unless this is a session of Streamable HTTP, which alone can be used from elsewhere. */
  get handshake(): Handshake | undefined {
    const { client, transport } = this;
    const [protocolVersion, serverInfo] = [client.getNegotiatedProtocolVersion(), client.getServerVersion()];
    if (!transport?.sessionId || !protocolVersion || !serverInfo) return undefined;
    const told = { capabilities: client.getServerCapabilities() ?? {}, instructions: client.getInstructions() };
    return { sessionId: transport.sessionId, result: { protocolVersion, serverInfo, ...told } };
  }

  get isBusy(): boolean {
    return this.requests > 0;
  }

  /** How many requests the server has answered. */
  get answers(): number {
    return this.transport?.answers ?? 0;
  }

  /** The end of what a stdio server wrote to stderr, without our credentials. */
  get stderr(): string {
    const inner = this.transport?.inner;
    return inner instanceof ProcessTransport ? this.secrets.hide(inner.stderr, { isError: true }).trim() : "";
  }

  async open(user: User | undefined, closing: AbortSignal): Promise<void> {
    try {
      await this.use(async () => {
        await this.inTime((signal) => this.connect(user, signal), closing);
        if (this.transport?.sessionId) this.secrets.learn("mcp-session-id", this.transport.sessionId);
        this.client.onclose = () => this.markClosed();
        await this.inTime(() => this.listTools(), closing);
      });
      void this.keepListening(this.client.autoOpenedSubscription);
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  share(usedAt: number, events: SessionEvents): SharedSession | undefined {
    if (this.transport && !this.closed) this.session = new SharedSession(this.transport, events, usedAt);
    return this.session;
  }

  async listTools(): Promise<void> {
    this.listedAt = Date.now();
    const timeout = connectTimeoutOf(this.config);
    await this.inTime((signal) => this.lister.refresh({ timeout, signal }));
  }

  async use<Result>(request: (connection: Connection) => Promise<Result>): Promise<Result> {
    this.requests++;
    void this.session?.usedAt(Date.now());
    try {
      return await request(this);
    } finally {
      this.usedAt = Date.now();
      if (--this.requests === 0 && this.retired) void this.close();
    }
  }

  /** Takes no more requests, and closes when those under way have ended. */
  retire(): void {
    this.retired = true;
    this.markClosed();
    if (!this.isBusy) void this.close();
  }

  async close(): Promise<void> {
    this.markClosed();
    const inner = this.transport?.inner;
    if (inner instanceof StreamableHTTPClientTransport && inner.sessionId && !this.session && !this.events.joins) {
      // A courtesy to the server: if it fails, the session expires there by itself.
      const goodbye = inner.terminateSession().catch(() => {});
      await Promise.race([goodbye, sleep(GOODBYE_TIMEOUT_MS, undefined, { ref: false })]);
    }
    // The transport too, since the client does not hold it during the probe.
    await Promise.allSettled([this.client.close(), this.transport?.close()]);
    this.session?.leave();
  }

  /** One limit for all of the work: the SDK's is for each request, and some of its steps have none. */
  private inTime<Result>(work: (signal: AbortSignal) => Promise<Result>, closing?: AbortSignal): Promise<Result> {
    return within(connectTimeoutOf(this.config), work, closing);
  }

  private async connect(user: User | undefined, signal: AbortSignal): Promise<void> {
    const { config, secrets, dialect, events } = this;
    const transport = await createTransport(config, {
      user,
      secrets,
      credential: events.credential,
      isSse: dialect === "sse",
      joins: events.joins,
    });
    this.transport = transport;
    events.onTransport?.(transport);
    try {
      signal.throwIfAborted();
      const prior = dialect === "auto" ? undefined : ({ kind: "legacy" } as const);
      // After the probe the SDK waits for its stream of notices, which a buffering proxy holds back. We can do without.
      const timeout = connectTimeoutOf(config) / (prior ? 1 : 2);
      await this.client.connect(transport, { timeout, signal, prior });
    } catch (error) {
      await transport.close();
      const next = signal.aborted || events.joins ? undefined : nextDialect(config, dialect, error);
      if (!next) throw error;
      this.dialect = next;
      await this.connect(user, signal).catch((later: unknown) => {
        // Most servers that get here are no SSE servers, and their first answer says more.
        throw next === "sse" && !isSignInRequired(later) && httpStatusOf(later) !== 401 ? error : later;
      });
    }
  }

  private markClosed(): void {
    if (this.closed) return;
    this.closed = true;
    this.events.onClosed(this);
  }

  private async changed(list: ListName): Promise<void> {
    if (this.closed) return;
    if (list === "resources") {
      this.pages.clear();
      void this.lister.refreshSkills({ timeout: connectTimeoutOf(this.config) });
    }
    // On failure the old list stands, and the next use tries again.
    if (list === "tools") {
      await this.listTools().catch(() => {
        this.listedAt = 0;
      });
    }
    this.events.onListChanged(this, list);
  }

  /** In the newer generation notices need an open stream, which ends whenever the server restarts. */
  private async keepListening(first: McpSubscription | undefined): Promise<void> {
    if (!first) return;
    let subscription: McpSubscription | undefined = first;
    while ((await subscription?.closed) !== "local") {
      await sleep(RELISTEN_MS, undefined, { ref: false });
      if (this.closed) return;
      subscription = await this.client.listen(first.honoredFilter).catch(() => undefined);
      if (subscription) for (const list of LISTS) this.onChange[list]?.();
    }
  }
}
