import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { probeHtml } from "./fixtures.ts";
import { probeServer, text } from "./probe-server.ts";

export const CODE = 'const gate = "B7"; // boarding';

export const RICH_REPLY = `Flight **OR 101** is [on time](https://example.com).

\`\`\`ts
${CODE}
\`\`\`

| Leg | Delay |
| --- | ----: |
| OSL |     0 |

- [x] Crew ![chart](https://example.com/chart.png)`;

/** The probe server, with one entry point of each type. It answers nothing until `ready` settles. */
export async function withEntryPoints(ready?: Promise<void>) {
  const html = await probeHtml();
  const server = async () => {
    await ready;
    const probe = probeServer({ html });
    for (const [title, type] of Object.entries({ Seats: "thread", Fleet: "global" })) {
      const ui = { resourceUri: "ui://probe/app.html", entrypoints: [{ type }] };
      probe.registerTool(title.toLowerCase(), { title, _meta: { ui } }, () => text(title));
    }
    return probe;
  };
  return { probe: { title: "Probe", server } };
}

/** Makes the page a dark Tailwind page. A constructed sheet passes any CSP, and comes after the chat's own. */
export function addDarkTailwind(page: Page) {
  const preflight = readFileSync(new URL(import.meta.resolve("tailwindcss/preflight.css")), "utf8");
  return page.evaluate((css) => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(`${css} html { color-scheme: dark; background: #111; color: #eee }`);
    document.adoptedStyleSheets.push(sheet);
  }, preflight);
}

/** One red pixel. */
export const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==",
  "base64",
);

/** Runs a whole turn through the runtime, as the page's user. */
export async function addTurn(page: Page, threadId: string, content: string) {
  const messages = [{ id: crypto.randomUUID(), role: "user", content }];
  const data = { threadId, runId: crypto.randomUUID(), messages, tools: [], context: [], state: {} };
  await page.request.post(new URL("/api/oriel/agent/default/run", page.url()).href, { data, failOnStatusCode: true });
}

/** What the page's console complains of, which includes each violation of its CSP. */
export function complaintsOf(page: Page): string[] {
  const complaints: string[] = [];
  page.on("console", (line) => ["error", "warning"].includes(line.type()) && complaints.push(line.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  return complaints;
}
