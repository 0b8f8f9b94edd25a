import type { ViewDocument } from "@oriel/runtime/wire";
import { messageOf, RequestError } from "../core/runtime-client.ts";
import { openFrame, park, sandboxProblem } from "./app-frame.ts";
import type { AppHost } from "./app-host.ts";
import { loadHtml } from "./app-html.ts";
import { createLog } from "./app-log.ts";
import { type AppRun, textOf, watchStore } from "./app-run.ts";
import { AppWatch, describeBlock } from "./app-watch.ts";
import { CallFeed } from "./call-feed.ts";
import { preferredMode } from "./display-modes.ts";
import { FrameTransport } from "./frame-transport.ts";

const LAST_NEWS_MS = 500;

interface Starter {
  noCode(): void;
  close(): Promise<void>;
}

/** Follows the view's calls. It does so for an app that has failed too, whose card shows the result's text. */
function feedOf({ chat, thread, path, calls, signal, update }: AppRun, view: ViewDocument): CallFeed {
  const { toolCallId, tool, input, result } = view;
  const feed = new CallFeed({
    read: async (id) => {
      if (id === toolCallId && tool && input && result) return { toolCallId, tool, input, result };
      if (id === thread?.sentCall?.toolCallId) return thread.sentCall;
      return chat.client.json<never>(`${path}/calls/${encodeURIComponent(id)}`).catch((error) => {
        if (!(error instanceof RequestError && error.kind === "not-found")) throw error;
        return undefined;
      });
    },
    onResult: (call) => update({ text: textOf(call.result.content) }),
  });
  // A placement's view has no call.
  if (toolCallId) feed.set(calls.get() ?? { toolCallId, phase: "done", args: "" });
  watchStore(calls, (call) => call && feed.set(call), signal);
  if (thread) watchStore(thread.appResult, (id) => feed.hasResult(id), signal);
  return feed;
}

/** Puts an app in its sandbox and watches over it. Returns the function that takes it down. */
export function runApp(run: AppRun, view: ViewDocument, starter: Starter): (() => Promise<void>) | undefined {
  const { container, signal, update, conclude } = run;
  const { resource, serverTitle, tool } = view;
  const feed = feedOf(run, view);
  update({ serverTitle, title: tool?.title ?? tool?.annotations?.title ?? tool?.name });
  if (!resource) return void conclude(view.failure);
  const problem = sandboxProblem(run, view);
  if (problem) return void conclude({ stage: "sandbox", message: problem });
  const modes = resource.availableDisplayModes ?? ["inline"];
  const domains = [...new Set(Object.values(resource.csp).flatMap((list) => list ?? []))];
  update({ bordered: resource.prefersBorder, domains, modes, wantedMode: preferredMode(resource) });

  const frame = openFrame(run, view, resource);
  const transport = new FrameTransport(frame);
  const { extension } = run.chat;
  transport.dialect = extension?.dialect();
  transport.ontraffic = (direction, message) =>
    run.chat.options.onBridgeMessage?.({ serverId: view.serverId, viewId: run.viewId, direction, message });
  const watch = new AppWatch(conclude, view.sandboxOrigin);
  const log = createLog(run, view.serverId);
  if (domains.length > 0) log({ level: "info", logger: "sandbox", data: { csp: resource.csp } });
  const html = loadHtml(run, resource).catch((error) => watch.fail({ stage: "resource", message: messageOf(error) }));
  signal.addEventListener("abort", () => watch.end());
  frame.addEventListener("load", () => watch.frameLoaded());

  let host: AppHost | undefined;
  let hasSandbox = false;
  const onCloseRequest = () => {
    update({ status: "closed", consent: undefined, ask: undefined });
    void starter.close();
  };
  const startHost = () =>
    Promise.all([import("./app-host.ts"), extension?.load()])
      .then(([{ hostApp }, extend]) => {
        if (signal.aborted) return;
        const hosting = { ...run, view, resource, transport, feed, watch, log, onCloseRequest };
        host = hostApp(hosting, extend?.(hosting));
      })
      .catch(() => {
        watch.end();
        starter.noCode();
      });
  transport.onsandboxready = async () => {
    watch.sandboxReady();
    // The bridge is slow to load. Any sooner, it would hold up the app's HTML; now the two start side by side.
    if (!hasSandbox) void startHost();
    hasSandbox = true;
    const page = await html;
    if (page === undefined) return;
    const params = { html: (extension?.prelude(container) ?? "") + page, permissions: resource.permissions };
    void transport.send({ jsonrpc: "2.0", method: "ui/notifications/sandbox-resource-ready", params });
  };
  transport.onreport = (report) => {
    watch.report(report);
    if (report.kind === "escape") run.onEscape?.();
    if (report.kind === "script") log({ level: "error", logger: "sandbox", data: report.detail });
    if (report.kind !== "blocked") return;
    const blocked = describeBlock(report.detail);
    if (log({ level: "warning", logger: "sandbox", data: `Blocked: ${blocked}` })) update({ blocked });
  };

  return async () => {
    if (host && transport.isInitialized) {
      park(frame);
      // A card closes as its call fails, and the app should hear why.
      await Promise.race([feed.drained(), new Promise((resolve) => setTimeout(resolve, LAST_NEWS_MS))]);
      feed.disconnect();
      await host.tearDown();
    }
    void transport.close();
    frame.remove();
  };
}
