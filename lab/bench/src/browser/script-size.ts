import { gzipSync } from "node:zlib";
import type { Page, Request } from "@playwright/test";
import express from "express";
import { listen } from "../services/listen.ts";
import { plainReply } from "../services/script.ts";
import { buildPage, type PageName } from "./build-page.ts";
import type { ChatPage } from "./chat-page.ts";

/** The most gzip script that the chat may add to a React page, up to its first text reply. */
export const CHAT_BUDGET_KB = 200;
/** Inside `OrielProvider` it misses that goal, and may not grow past this. */
export const PROVIDER_BUDGET_KB = 225;
/** The most that its first app may add to that. */
export const APP_BUDGET_KB = 65;

export interface LoadedScripts {
  /** From opening the page to the first text reply. */
  forReply: Buffer[];
  /** From there to the first working app. The app's own script is the partner's, and does not count. */
  forApp: Buffer[];
}

/** Each file is compressed by itself at zlib's default level, as a web server would. */
export function gzipKb(scripts: Buffer[]): number {
  return scripts.reduce((bytes, script) => bytes + gzipSync(script).length, 0) / 1000;
}

async function bodyOf(request: Request): Promise<Buffer> {
  const response = await request.response();
  if (!response?.ok()) throw new Error(`The page could not load ${request.url()}.`);
  return response.body();
}

/** Every file of these types that the page asked for during `action`, whether or not it had arrived by the end. */
export async function filesDuring(page: Page, action: () => Promise<unknown>, types = ["script"]): Promise<Buffer[]> {
  const requests: Request[] = [];
  const record = (request: Request) => {
    if (types.includes(request.resourceType()) && request.frame() === page.mainFrame()) requests.push(request);
  };
  page.on("request", record);
  await action();
  page.off("request", record);
  return Promise.all(requests.map(bodyOf));
}

/** The gzip script of a page with no chat. By default it holds React and nothing else. */
export async function bareReactKb(page: Page, directory: string, name: PageName = "bare"): Promise<number> {
  const server = await listen(express().use(express.static(await buildPage(name, directory))));
  try {
    const scripts = await filesDuring(page, async () => {
      await page.goto(server.url);
      await page.getByRole("heading").waitFor();
    });
    return gzipKb(scripts);
  } finally {
    await server.close();
  }
}

/** Opens a chat whose one partner is the budget app, and gets a text reply. */
export function scriptsForReply(chat: ChatPage): Promise<Buffer[]> {
  return filesDuring(chat.page, async () => {
    await chat.open();
    await chat.send("hello");
    await chat.reply(plainReply("hello", 1, 1)).waitFor();
  });
}

/** Gets a text reply, and then asks for the app. */
export async function loadScripts(chat: ChatPage): Promise<LoadedScripts> {
  return { forReply: await scriptsForReply(chat), forApp: await filesDuring(chat.page, () => chat.showBudgetApp()) };
}
