import assert from "node:assert/strict";
import { openBrowser, withPages } from "../browser/browser-hosts.ts";
import { ChatPage } from "../browser/chat-page.ts";
import type { Contenders, Row, Scope } from "../row.ts";
import { onBothHosts } from "../services/hosts.ts";
import { COMPOSE_MS } from "../services/script.ts";

/** Nobody sends in the instant that a page appears. Without this, the end of its start-up is timed too. */
const TYPING_MS = 1000;

declare const times: { click?: number; result?: number };

/** Runs in every frame. Frames in different processes share only the wall clock. */
function noteTimes(): void {
  Object.assign(window, { times: {} });
  addEventListener("click", () => (times.click ??= Date.now()), { capture: true });
  addEventListener("message", ({ data }) => {
    if (data?.method === "ui/notifications/tool-result") times.result ??= Date.now();
  });
}

/** An app can be initialized before its call is written, so the clock runs until it also has the result. */
async function untilResult(chat: ChatPage, show: () => Promise<unknown>): Promise<number> {
  await chat.page.addInitScript(noteTimes);
  await chat.open();
  await chat.page.waitForTimeout(TYPING_MS);
  await show();
  const { click } = await chat.page.evaluate(() => times);
  const { result } = await chat.app.locator("body").evaluate(() => times);
  assert(click && result && result - click >= COMPOSE_MS, "The app had no result, or had it too soon.");
  return result - click;
}

async function untilInitialized(chat: ChatPage): Promise<number> {
  await chat.open();
  return chat.showBudgetApp();
}

async function inNewPages(
  scope: Scope,
  time: (chat: ChatPage) => Promise<number>,
  partner = "budget",
): Promise<Contenders> {
  const browser = await openBrowser(scope);
  return onBothHosts(scope, { ...withPages(scope, 20), partners: [partner] }, (host) => async () => {
    const chat = new ChatPage(await browser.newPage(), host);
    const elapsed = await time(chat);
    await chat.page.close();
    return elapsed;
  });
}

const budgetReady: Row = {
  id: "app-ready",
  title: `Send to an app with its result, call written in ${COMPOSE_MS} ms, partner 20 ms away`,
  unit: "ms",
  goal: { ratio: 2 },
  samples: 10,
  warmUps: 1,
  setUp: (scope) => inNewPages(scope, (chat) => untilResult(chat, () => chat.showBudgetApp("compose"))),
};

function otherReady(partner: string, name: string, tool: string, shown: string): Row {
  async function show(chat: ChatPage): Promise<void> {
    await chat.send(`compose ${tool}`);
    await chat.app.locator(shown).first().waitFor();
    await chat.reply(/The tool said: /).waitFor();
  }
  return {
    ...budgetReady,
    id: `app-ready-${partner}`,
    title: `The same with \`${name}\``,
    samples: 5,
    setUp: (scope) => inNewPages(scope, (chat) => untilResult(chat, () => show(chat)), partner),
  };
}

export const appReadyRows = [
  budgetReady,
  otherReady("cohorts", "server-cohort-heatmap", "get-cohort-data", 'text="100"'),
  otherReady("scenarios", "server-scenario-modeler", "get-scenario-data", ".metric-value"),
];

export const appReadyInstant: Row = {
  id: "app-ready-instant",
  title: "Send to app initialized, instant model, partner 20 ms away",
  unit: "ms",
  samples: 10,
  warmUps: 1,
  setUp: (scope) => inNewPages(scope, untilInitialized),
};
