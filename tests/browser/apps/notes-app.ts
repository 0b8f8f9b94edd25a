import type { Frame, Locator, Page } from "@playwright/test";

/** A small app with a note field. It reports its height, saves the note, and has buttons that ask things of the host. */
export const notesApp = (modes = ["inline", "fullscreen", "pip"]) => `<!doctype html>
<meta name="color-scheme" content="light dark">
<body style="margin: 0; min-height: 240px">
<input aria-label="Note"><button id="expand">Expand</button><output></output>
<script>
  console.log("notes loaded");
  const note = document.querySelector("input");
  const waiting = new Map();
  const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
  const ask = (method, params) =>
    new Promise((resolve) => post({ id: waiting.set(waiting.size + 1, resolve).size, method, params }));
  const askMode = async (mode) => (await ask("ui/request-display-mode", { mode })).mode;
  const context = {};
  onmessage = async ({ data: { id, method, params, result } }) => {
    if (!method) return waiting.get(id)?.(result);
    if (method.endsWith("host-context-changed")) Object.assign(context, params);
    if (method.endsWith("/tool-input")) {
      const { wish, ...input } = params.arguments;
      document.querySelector("output").textContent = wish ? await askMode(wish) : JSON.stringify(input);
    }
    if (method === "ui/resource-teardown") post({ id, result: {} });
  };
  note.oninput = () => (window.saved = ask("ui/set-view-state", { state: { note: note.value } }));
  expand.onclick = async () => (document.querySelector("output").textContent = await askMode("fullscreen"));
  ask("ui/initialize", {
    appInfo: { name: "notes", version: "1" },
    appCapabilities: { availableDisplayModes: ${JSON.stringify(modes)} },
    protocolVersion: "2026-01-26",
  }).then(({ hostContext }) => {
    note.value = Object.assign(context, hostContext).viewState?.note ?? "";
    post({ method: "ui/notifications/initialized" });
    // Like many apps, it fills a screen that it is given, and reports that as its height.
    const report = () => {
      const height = context.displayMode === "fullscreen" ? innerHeight : 240;
      post({ method: "ui/notifications/size-changed", params: { height } });
    };
    onresize = report;
    report();
  });
</script>`;

export const paneOf = (card: Locator) => card.locator(".oriel-app-pane");

export const boxOf = async (element: Locator) => (await element.boundingBox())!;

/** Drags from the middle of an element. */
export async function drag(handle: Locator, dx: number, dy: number) {
  const { x, y, width, height } = await boxOf(handle);
  const { mouse } = handle.page();
  await handle.hover();
  await mouse.down();
  await mouse.move(x + width / 2 + dx, y + height / 2 + dy, { steps: 2 });
  await mouse.up();
}

/** Types a note, and waits until the host has stored it. */
export async function writeNote(app: Frame, text: string) {
  await app.getByLabel("Note").fill(text);
  await app.evaluate("saved");
}

/** Counts every time that a notes app loads on the page. */
export function countLoads(page: Page): () => number {
  let loads = 0;
  page.on("console", (message) => {
    if (message.text() === "notes loaded") loads++;
  });
  return () => loads;
}
