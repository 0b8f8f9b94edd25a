// Every message that an app can send to its host, with a valid example. The shell's are under its prefixes.

const NB = "ai.nimblebrain/";
const words = { type: "text", text: "Hello" };
const pick = { accept: ".txt", maxSize: 1000, multiple: true };
const keys = { key: "j", ctrlKey: false, shiftKey: true };
const action = { action: "openApp", name: "No such app" };

export const REQUESTS: Record<string, object> = {
  ping: {},
  "tools/list": { cursor: "a" },
  "tools/call": { name: "echo", arguments: { a: 1 }, _meta: { progressToken: 1 } },
  "resources/list": {},
  "resources/templates/list": {},
  "resources/read": { uri: "probe://fares" },
  "prompts/list": {},
  "sampling/createMessage": { messages: [{ role: "user", content: words }], maxTokens: 10 },
  "ui/message": { role: "user", content: [words] },
  "ui/update-model-context": { content: [words], structuredContent: { a: 1 } },
  "ui/set-view-state": { state: { a: 1 } },
  "ui/request-display-mode": { mode: "inline" },
  // Not an address, so that no change to it can make one.
  "ui/open-link": { url: "nowhere" },
  "ui/download-file": {
    contents: [{ type: "resource", resource: { uri: "file:///a.txt", mimeType: "text/plain", text: "a" } }],
  },
  [`${NB}notify`]: { level: "info", title: "Saved", description: "All of it" },
  [`${NB}keydown`]: keys,
  [`${NB}open`]: { uri: "none://a" },
  [`${NB}action`]: action,
  [`${NB}location`]: { trail: [{ id: "a", label: "A" }] },
  [`${NB}request-file`]: pick,
  [`${NB}upload-files`]: { files: [], maxSize: 1000 },
  [`${NB}save-file`]: { id: "00000000-0000-4000-8000-000000000000", filename: "a.txt" },
  "synapse/persist-state": { state: { a: 1 }, version: 1 },
  "synapse/download-file": { data: "a", filename: "a.txt" },
  "synapse/action": action,
  "synapse/keydown": keys,
  "synapse/request-file": pick,
};

export const NOTIFICATIONS: Record<string, object> = {
  "ui/notifications/initialized": {},
  "ui/notifications/size-changed": { width: 100, height: 100 },
  "notifications/message": { level: "info", logger: "app", data: { a: 1 } },
  "notifications/tools/list_changed": {},
  "notifications/cancelled": { requestId: "none", reason: "Late" },
  "notifications/progress": { progressToken: 1, progress: 1 },
  // The proxy's own. It passes on only the report.
  "ui/notifications/sandbox-report": { kind: "blocked", detail: "img-src a" },
  "ui/notifications/sandbox-gesture": {},
  "ui/notifications/sandbox-proxy-ready": {},
  "ui/notifications/sandbox-resource-ready": { html: "<p>Another</p>" },
};

/** Each of these starts the app's session again or takes it off the screen, so they go last. */
export const ENDINGS: Record<string, object> = {
  "ui/initialize": {
    appInfo: { name: "a", version: "1" },
    appCapabilities: { availableDisplayModes: ["inline"], tools: {} },
    protocolVersion: "2026-01-26",
  },
  [`${NB}open-connector-settings`]: {},
  "ui/notifications/request-teardown": {},
};
