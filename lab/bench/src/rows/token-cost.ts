import assert from "node:assert/strict";
import type { Browser, Page } from "@playwright/test";
import { openBrowser, withPages } from "../browser/browser-hosts.ts";
import { ChatPage } from "../browser/chat-page.ts";
import { workOfTurn } from "../browser/main-thread.ts";
import { Thread } from "../clients/thread.ts";
import type { Row, Sample, Scope } from "../row.ts";
import { type Host, onBothHosts } from "../services/hosts.ts";
import { words } from "../services/script.ts";

const LONG = 2000;
/** With the warm-up's turn and one for each sample, the thread has 10 messages at the middle sample. */
const SHORT = 4;
const TOKENS = 60;
/** A real model's pace. */
const PAUSE_MS = 20;

/** Oriel's long thread takes 1,000 real turns, so the rows of one run share it. */
const longThreads = new Map<string, string>();

async function setUpHosts(scope: Scope) {
  const options = { ...withPages(scope, 0), partners: [], database: "token-cost" };
  const { subject: oriel, baseline: stock } = await onBothHosts(scope, options, (host) => host);
  const longId = longThreads.get(scope.directory) ?? (await new Thread(oriel).fill(LONG)).id;
  longThreads.set(scope.directory, longId);
  return { oriel, stock, longId, browser: await openBrowser(scope) };
}

/** Scrolls up, as a person would, until the thread's first page has arrived. */
async function loadWholeThread(page: Page): Promise<void> {
  const pages: Array<{ messages: unknown[]; hasEarlier: boolean }> = [];
  page.on("response", async (response) => {
    if (response.url().includes("/messages?")) pages.push(await response.json());
  });
  const deadline = Date.now() + 60_000;
  while (pages.at(-1)?.hasEarlier !== false) {
    assert(Date.now() < deadline, `Only ${pages.length} earlier pages loaded.`);
    await page.locator(".oriel-viewport").evaluate((viewport) => {
      viewport.scrollTop = 0;
      return new Promise(requestAnimationFrame);
    });
  }
  assert(pages.flatMap(({ messages }) => messages).length > 0.9 * LONG, "The earlier pages lack most of the thread.");
}

/** Each sample is the processor time of the page's main thread over one whole turn, divided by its tokens. */
async function streaming(browser: Browser, host: Host, threadId: string, prepare?: typeof loadWholeThread) {
  const chat = new ChatPage(await browser.newPage(), host);
  const { page } = chat;
  page.setDefaultTimeout(60_000);
  await chat.reopen(threadId);
  await prepare?.(page);
  let tokens = TOKENS;
  const sample: Sample = async () => {
    // A reply of its own length cannot be mistaken for the one before.
    tokens++;
    const { busyMs } = await workOfTurn(chat, host, `write ${tokens} ${PAUSE_MS}`);
    assert.equal((await chat.reply(/./).last().locator("p").innerText()).trim(), words(tokens));
    return busyMs / tokens;
  };
  return sample;
}

function againstShortThread(id: string, title: string, prepare?: typeof loadWholeThread): Row {
  return {
    id,
    title,
    unit: "ms",
    against: "10 messages",
    goal: { ratio: 0.67 },
    samples: 5,
    warmUps: 1,
    async setUp(scope) {
      const { browser, oriel, longId } = await setUpHosts(scope);
      return {
        subject: await streaming(browser, oriel, longId, prepare),
        baseline: await streaming(browser, oriel, (await new Thread(oriel).fill(SHORT)).id),
      };
    },
  };
}

const TITLE = "The browser's work for a token at 2,000 messages";

export const tokenCostRows: Row[] = [
  { ...againstShortThread("token-cost-reopened", `${TITLE}, as reopened`), isOptIn: true },
  againstShortThread("token-cost-loaded", `${TITLE}, all loaded`, loadWholeThread),
  {
    id: "token-cost-stock",
    title: TITLE,
    isOptIn: true,
    unit: "ms",
    samples: 1,
    warmUps: 0,
    async setUp(scope) {
      const { browser, oriel, stock, longId } = await setUpHosts(scope);
      return {
        subject: await streaming(browser, oriel, longId),
        baseline: await streaming(browser, stock, (await new Thread(stock).fill(LONG)).id),
      };
    },
  },
];
