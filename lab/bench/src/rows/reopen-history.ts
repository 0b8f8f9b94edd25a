import assert from "node:assert/strict";
import type { Browser } from "@playwright/test";
import { openBrowser, withPages } from "../browser/browser-hosts.ts";
import { ChatPage } from "../browser/chat-page.ts";
import type { Row } from "../row.ts";
import { type Host, onBothHosts } from "../services/hosts.ts";
import { shared } from "../shared.ts";
import { threadOfApps } from "./reopen-apps.ts";

const OPENINGS = 7;
const HISTORY = /\/connect$|\/messages\?/;

/** Opens the thread in a new page until its last app works, and returns the kB of history that came. */
async function historyKb(browser: Browser, host: Host, threadId: string): Promise<number> {
  const chat = new ChatPage(await browser.newPage(), host);
  // Playwright has no size for a stream that the page cancels, as stock's chat does.
  const network = await chat.page.context().newCDPSession(chat.page);
  const requestIds = new Set<string>();
  let bytes = 0;
  network.on("Network.requestWillBeSent", ({ requestId, request }) => {
    if (HISTORY.test(request.url)) requestIds.add(requestId);
  });
  network.on("Network.dataReceived", ({ requestId, dataLength }) => {
    if (requestIds.has(requestId)) bytes += dataLength;
  });
  await network.send("Network.enable");
  await chat.reopen(threadId);
  await chat.app.getByRole("slider").first().waitFor();
  await chat.page.close();
  assert(bytes > 0, `${host.side} downloaded no history.`);
  return bytes / 1000;
}

const openings = shared(async (scope) => {
  const browser = await openBrowser(scope);
  return onBothHosts(scope, withPages(scope, 0), async (host) => {
    const threadId = await threadOfApps(host);
    const first = await historyKb(browser, host, threadId);
    let last = first;
    for (let opening = 2; opening <= OPENINGS; opening++) last = await historyKb(browser, host, threadId);
    return { first, last };
  });
});

const common = { title: "History downloaded on the seventh reopening of a ten-app thread", samples: 1, warmUps: 0 };

export const reopenHistoryRows: Row[] = [
  {
    ...common,
    id: "reopen-history",
    unit: "kB",
    async setUp(scope) {
      const { subject, baseline } = await openings(scope);
      return { subject: async () => subject.last, baseline: async () => baseline.last };
    },
  },
  {
    ...common,
    id: "reopen-history-growth",
    unit: "kB",
    against: "the first reopening",
    goal: { atMostMore: 0 },
    async setUp(scope) {
      const { subject } = await openings(scope);
      return { subject: async () => subject.last, baseline: async () => subject.first };
    },
  },
];
