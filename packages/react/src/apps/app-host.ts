import { AppBridge, type McpUiHostCapabilities } from "@modelcontextprotocol/ext-apps/app-bridge";
import type { AppResource, ViewDocument } from "@oriel/runtime/wire";
import { AppDisplay } from "./app-display.ts";
import type { HostExtension } from "./app-extension.ts";
import type { Log } from "./app-log.ts";
import { answerPageRequests, relayServerRequests } from "./app-requests.ts";
import { type AppRun, watchStore } from "./app-run.ts";
import type { AppWatch } from "./app-watch.ts";
import type { CallFeed } from "./call-feed.ts";
import { ConsentGate } from "./consent-gate.ts";
import { answerConversationRequests, CONVERSATION_CAPABILITIES } from "./conversation-requests.ts";
import type { FrameTransport } from "./frame-transport.ts";
import { pageContextOf, watchPage } from "./host-context.ts";
import { onPageEvent } from "./page-events.ts";
import { fontFamiliesOf, fontsOf } from "./page-fonts.ts";
import { ViewTools } from "./view-tools.ts";

const HOST = { name: "Oriel", version: "0.1.0" };
const MAX_STATE_BYTES = 64_000;
const TEARDOWN_MS = 1500;
/** Listing its tools keeps both the app and the page busy, so that waits this long for the result to go first. */
const RESULT_FIRST_MS = 500;

/** An app whose frame has been started. */
export interface Hosting extends AppRun {
  view: ViewDocument;
  resource: AppResource;
  transport: FrameTransport;
  feed: CallFeed;
  watch: AppWatch;
  log: Log;
  onCloseRequest(): void;
}

export interface AppHost {
  /** Tells the app that it is about to be removed, and gives it a moment to save its state. */
  tearDown(): Promise<unknown>;
}

function capabilitiesOf(
  { view, resource: { csp, permissions }, thread }: Hosting,
  extension?: HostExtension,
): McpUiHostCapabilities {
  const converses = thread ?? extension?.conversation;
  return {
    openLinks: {},
    downloadFile: {},
    logging: {},
    serverTools: { listChanged: true },
    serverResources: { listChanged: true },
    viewState: { maxBytes: MAX_STATE_BYTES },
    sandbox: { csp, permissions },
    // What an app cannot count on in other hosts: a tall frame may scroll here, and its context reaches the model.
    experimental: {
      "oriel/scrolls-inline": {},
      ...(converses && { "oriel/delivers-context": {} }),
      ...extension?.experimental,
    },
    ...(view.grants.sampling && { sampling: {} }),
    ...(converses && CONVERSATION_CAPABILITIES),
  };
}

function relayListChanges(bridge: AppBridge, { chat, view, signal }: Hosting): void {
  const notify = {
    tools: () => bridge.sendToolListChanged(),
    resources: () => bridge.sendResourceListChanged(),
    prompts: () => bridge.sendPromptListChanged(),
  };
  onPageEvent(
    chat.client,
    (event) => {
      if (event.type === "reopened") for (const send of Object.values(notify)) void send();
      else if (event.type === "list-changed" && event.serverId === view.serverId) void notify[event.list]();
    },
    signal,
  );
}

/** Keeps the bridge's host context current. Returns the function that sends what has changed. */
function shareContext(bridge: AppBridge, display: AppDisplay, run: Hosting, extension?: HostExtension): () => void {
  const { container, placement, view, feed, signal } = run;
  let fonts: string | undefined;
  let families = fontFamiliesOf(container);
  const share = () => {
    if (signal.aborted) return;
    const { toolCallId: id, tool } = feed.lastResult ?? view;
    const page = pageContextOf(container, placement.get(), fonts);
    const call = tool && { toolInfo: { id, tool } };
    bridge.setHostContext({ ...page, ...display.context(), ...call, viewState: view.state, ...extension?.context() });
    // A font that the page has loaded before comes back with no event.
    const before = families;
    families = fontFamiliesOf(container);
    if (families !== before) void shareFonts();
  };
  const shareFonts = async () => {
    const before = fonts;
    fonts = await fontsOf(container);
    if (fonts !== before) share();
  };
  // The handshake shares the first context. Now, with the bridge not yet connected, that would fail.
  void shareFonts();
  document.fonts.addEventListener("loadingdone", shareFonts, { signal });
  watchPage(container, share, signal);
  watchStore(placement, share, signal);
  return share;
}

/** Speaks the protocol with one app. */
export function hostApp(run: Hosting, extension?: HostExtension): AppHost {
  const { transport, feed, watch, thread, view } = run;
  const conversation = thread ?? extension?.conversation;
  // Given a client, the bridge would relay every call itself, whatever the tool's visibility.
  const bridge = new AppBridge(null, { ...HOST, name: view.hostName ?? HOST.name }, capabilitiesOf(run, extension));
  const gate = new ConsentGate((consent) => run.update({ consent }), run.signal);
  const display = new AppDisplay(run);
  const tools = thread && new ViewTools(bridge, gate, run);
  const share = shareContext(bridge, display, run, extension);

  display.listen(bridge);
  relayServerRequests(bridge, gate, run);
  answerPageRequests(bridge, gate, run);
  if (conversation) answerConversationRequests(bridge, gate, run, conversation);
  extension?.listen(bridge, gate, share);
  bridge.addEventListener("loggingmessage", run.log);
  bridge.addEventListener("requestteardown", run.onCloseRequest);
  bridge.addEventListener("initialized", () => {
    watch.connected();
    const ended = new Promise<void>((resolve) => {
      setTimeout(resolve, RESULT_FIRST_MS);
      feed.connect((news, params) => {
        const isEnd = news === "tool-result" || news === "tool-cancelled";
        // The context names the call, and the handshake has named the first.
        if (news === "tool-result" && !(view.tool && feed.lastResult?.toolCallId === view.toolCallId)) share();
        if (isEnd) watch.delivered();
        const sent = bridge.notification({ method: `ui/notifications/${news}`, params });
        if (isEnd) void sent.finally(resolve);
      });
    });
    tools?.refresh(ended);
  });
  transport.onrestart = () => {
    feed.disconnect();
    tools?.withdraw();
  };
  // The answer to the handshake must already respect the modes that it declares.
  transport.onhandshake = (modes) => {
    display.declare(modes);
    share();
  };

  void bridge.connect(transport);
  relayListChanges(bridge, run);
  // An app with no handler answers with an error, which is as good as done.
  return { tearDown: () => bridge.teardownResource({}, { timeout: TEARDOWN_MS }).catch(() => {}) };
}
