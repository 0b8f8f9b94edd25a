import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { openBrowser, withPages } from "../browser/browser-hosts.ts";
import { ChatPage } from "../browser/chat-page.ts";
import type { Row } from "../row.ts";
import { onBothHosts } from "../services/hosts.ts";
import { SLOW_MS } from "../services/slow-partner.ts";

const CALLS = 5;

declare function callAtOnce(texts: string[]): Promise<{ answers: string[]; elapsed: number }>;

export const parallelCalls: Row = {
  id: "parallel-calls",
  title: `Five parallel ${SLOW_MS} ms calls from one app, partner on loopback`,
  unit: "ms",
  goal: { ratio: 4.5 },
  samples: 5,
  warmUps: 1,
  async setUp(scope) {
    const browser = await openBrowser(scope);
    return onBothHosts(scope, { ...withPages(scope, 0), partners: ["slow"] }, async (host) => {
      const chat = new ChatPage(await browser.newPage(), host);
      await chat.open();
      await chat.send("call show_slow");
      await chat.reply("The tool said:").waitFor();
      return async () => {
        const texts = Array.from({ length: CALLS }, () => randomUUID());
        const { answers, elapsed } = await chat.app.getByText("Ready").evaluate((_, all) => callAtOnce(all), texts);
        assert.deepEqual(answers, texts);
        return elapsed;
      };
    });
  },
};
