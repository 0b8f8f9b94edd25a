import assert from "node:assert/strict";
import type { Browser } from "@playwright/test";
import { openBrowser, withPages } from "../browser/browser-hosts.ts";
import { ChatPage } from "../browser/chat-page.ts";
import { type TurnWork, workOfTurn } from "../browser/main-thread.ts";
import { Thread } from "../clients/thread.ts";
import type { Row } from "../row.ts";
import { type Host, onBothHosts } from "../services/hosts.ts";
import { reportText } from "../services/report-text.ts";

const TOKENS = 2000;
const MESSAGES = 200;
/** A fast model's pace. */
const PAUSE_MS = 5;
/** What each section of the reply must become. */
const ELEMENTS = { tr: 5, li: 5, pre: 1, blockquote: 1 };

async function streamReport(browser: Browser, host: Host): Promise<TurnWork> {
  const chat = new ChatPage(await browser.newPage(), host);
  chat.page.setDefaultTimeout(120_000);
  // Stock renders on every event unless told otherwise. This gives it the longest pause that Oriel takes in this reply.
  await chat.reopen(`${(await new Thread(host).fill(MESSAGES)).id}&throttle=50`);
  const work = await workOfTurn(chat, host, `report ${TOKENS} ${PAUSE_MS}`);
  const reply = chat.reply(/^Region 1: .* done\./s);
  for (const [tag, count] of Object.entries(ELEMENTS)) {
    assert.equal(await reply.locator(tag).count(), count * reportText(TOKENS).sections, `${host.side}: ${tag}`);
  }
  await chat.page.close();
  return work;
}

export const streamedMarkdown: Row = {
  id: "streamed-markdown",
  title: "Main-thread time for 2,000 streamed tokens of markdown, after 200 messages",
  unit: "ms",
  goal: { ratio: 3 },
  samples: 2,
  // Each sample has a new page, as a person's first reply would.
  warmUps: 0,
  async setUp(scope) {
    const browser = await openBrowser(scope);
    const long = { oriel: [] as number[], stock: [] as number[] };
    const sides = await onBothHosts(scope, { ...withPages(scope, 0), partners: [] }, (host) => async () => {
      const { busyMs, longTasks } = await streamReport(browser, host);
      long[host.side].push(...longTasks);
      return busyMs;
    });
    const found = (tasks: number[]) => (tasks.length > 0 ? `${tasks.length}, up to ${Math.max(...tasks)} ms` : "none");
    const condition = () => ({
      text: `no task over 50 ms (Oriel ${found(long.oriel)}; stock ${found(long.stock)})`,
      isMet: long.oriel.length === 0,
    });
    return { ...sides, condition };
  },
};
