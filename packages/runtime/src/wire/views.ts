import type { CallToolResult, Tool } from "@modelcontextprotocol/client";
import type { Approval, ApprovalAsk, ConnectAsk } from "./asks.ts";

/** The origins that an app may reach. */
export interface AppCsp {
  connectDomains?: string[];
  resourceDomains?: string[];
  frameDomains?: string[];
  baseUriDomains?: string[];
}

/** An app's page, ready for the sandbox. */
export interface AppResource {
  /** Empty in the answer to `GET /views/:id?html=hash`. `GET /views/:id/html?hash=…` gives it, for the browser to keep. */
  html: string;
  /** The SHA-256 of the HTML, in hex. */
  hash: string;
  csp: AppCsp;
  permissions: Partial<Record<"camera" | "microphone" | "geolocation" | "clipboardWrite", object>>;
  prefersBorder?: boolean;
  availableDisplayModes?: Array<"inline" | "fullscreen" | "pip">;
  preferredDisplayMode?: "inline" | "fullscreen" | "pip";
}

/** The answer to `GET /views/:id`, from the start of the view's first call. When the page cannot be had, `failure` says why. */
export type ViewDocument = {
  serverId: string;
  serverTitle: string;
  /** The call is the newest that has a result, or else the newest. A placement has none. */
  toolCallId?: string;
  tool?: Tool;
  input?: Record<string, unknown>;
  result?: CallToolResult;
  state: ViewState["state"];
  grants: AppGrants;
  /** The browser has reported a failure, and not yet taken it back. */
  hasFailed: boolean;
  /** The origin of this server's sandbox, when the operator has set `sandboxOrigin`. */
  sandboxOrigin?: string;
  /** What the handshake calls the host, when the operator has set `hostName`. */
  hostName?: string;
} & ({ resource: AppResource; failure?: undefined } | { resource?: undefined; failure: AppFailure });

/** The body of `POST /views/:id/request`. */
export interface ViewRequest {
  method:
    | "tools/call"
    | "tools/list"
    | "resources/read"
    | "resources/list"
    | "resources/templates/list"
    | "prompts/list"
    | "sampling/createMessage";
  params?: Record<string, unknown>;
  /** What the person said when this same request came back as an approval ask. The page sets it, never the app. */
  answer?: Approval | "deny";
}

/** Its answer, in JSON-RPC's terms. With `ask` it was not carried out, and can be sent again once that is answered. */
export type ViewResponse =
  { result: Record<string, unknown> } | { error: { code: number; message: string }; ask?: ApprovalAsk | ConnectAsk };

/** The body of `PUT /views/:id/context`. It replaces the view's earlier context. */
export interface ViewContext {
  content?: CallToolResult["content"];
  structuredContent?: Record<string, unknown>;
}

/** The params of `ui/notifications/sandbox-report`, which the sandbox sends to the page. An app can write any of them. */
export interface SandboxReport {
  /** `left` is a navigation that was refused, and `loaded` a new document in the app's frame. */
  kind: "loaded" | "drawn" | "blank" | "script" | "blocked" | "left" | "escape";
  detail?: string;
}

/** What the operator has granted to one server's apps. */
export interface AppGrants {
  eval?: boolean;
  workers?: boolean;
  wasm?: boolean;
  sampling?: boolean;
}

/**
 * The answer to `GET /views/:id/calls/:toolCallId`, once that call has a result, which may be an error. A client that
 * sends `X-Oriel-Client` also gets a small one during its turn, as the value of the custom event `oriel.call`.
 */
export interface ViewCall {
  toolCallId: string;
  tool: Tool;
  input: Record<string, unknown>;
  result: CallToolResult;
}

/** Why an app shows nothing. */
export interface AppFailure {
  stage: "resource" | "type" | "sandbox" | "blocked" | "script" | "handshake";
  message: string;
}

/** The body of `PUT /views/:id/failure`. The model is told of it, until null says that the app has started. */
export interface ViewFailureReport {
  failure: AppFailure | null;
}

/** The body of `PUT /views/:id/state`, of at most 64 kB. Neither the model nor the app's server gets it. */
export interface ViewState {
  state: Record<string, unknown> | null;
}

/** The body of `POST /w/:slug/views` for a placement. Each member has one view of it, which keeps its state. */
export interface OpenPlacement {
  serverId: string;
  resourceUri: string;
}

/** The body of `POST /views`, which calls a UI tool with no model. Its answer is `{ viewId }`. */
export interface OpenView {
  serverId: string;
  /** The server's own name for it. */
  tool: string;
  input?: Record<string, unknown>;
  /** Adds the app to this thread. Without it the view is in no conversation, and the same request renews its result and keeps its state. */
  threadId?: string;
}

/** In a run's `forwardedProps`: the app that is on screen beside the chat. */
export interface OpenApp {
  /** The id of one of the caller's own views in this workspace, outside any thread. Any other is ignored. */
  oriel_open_view?: string;
  /** What that app last reported for the model. It travels with the run, since two tabs can show one view. */
  oriel_open_context?: string;
}
