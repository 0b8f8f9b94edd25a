import assert from "node:assert/strict";
import type { Locator } from "@playwright/test";
import { openBrowser } from "../../browser/browser-hosts.ts";
import { buildPage } from "../../browser/build-page.ts";
import { ChatPage } from "../../browser/chat-page.ts";
import { workOfTurn } from "../../browser/main-thread.ts";
import { startOriel } from "../../services/hosts.ts";
import { tenfold } from "./tenfold.ts";

const PAUSE_MS = 1;

function longBlock(verb: "code" | "table", what: string, linesIn: (reply: Locator) => Promise<number>) {
  return tenfold({
    id: verb,
    title: (size) => `Main-thread time for a streamed ${what.replace("#", size)}`,
    usual: 100,
    samples: 2,
    warmUps: 0,
    async setUp(scope) {
      const browser = await openBrowser(scope);
      const host = await startOriel(scope, { partners: {}, page: await buildPage("oriel", scope.directory) });
      return (lines) => async () => {
        const chat = new ChatPage(await browser.newPage(), host);
        await chat.open();
        const { busyMs } = await workOfTurn(chat, host, `${verb} ${lines} ${PAUSE_MS}`);
        assert.equal(await linesIn(chat.reply(/Done\.$/)), lines);
        await chat.page.close();
        return busyMs;
      };
    },
  });
}

export const replyRows = [
  longBlock("code", "code block of # lines", async (reply) => {
    return (await reply.locator("pre").textContent())?.match(/\bconst\b/g)?.length ?? 0;
  }),
  longBlock("table", "table of # rows", (reply) => reply.locator("tbody tr").count()),
];
