import type { Host } from "../services/hosts.ts";
import type { ChatPage } from "./chat-page.ts";

const RUNNING = { oriel: '[data-oriel-chat][data-state="running"]', stock: '[data-copilot-running="true"]' };

export interface TurnWork {
  /** The processor time of the page's main thread. */
  busyMs: number;
  /** Browsers report only tasks of more than 50 ms. */
  longTasks: number[];
}

function watchLongTasks(): number[] {
  const durations: number[] = [];
  const observer = new PerformanceObserver((list) =>
    durations.push(...list.getEntries().map(({ duration }) => duration)),
  );
  observer.observe({ entryTypes: ["longtask" as never] });
  return durations;
}

/** Sends a message, and measures the page's work from Enter until the whole reply is drawn. */
export async function workOfTurn(chat: ChatPage, { side }: Host, message: string): Promise<TurnWork> {
  const { page } = chat;
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const busyMs = async () => {
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
    const { metrics } = await devtools.send("Performance.getMetrics");
    return 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? Number.NaN);
  };
  await chat.type(message);
  const before = await busyMs();
  const longTasks = await page.evaluateHandle(watchLongTasks);
  const response = page.waitForResponse(/\/run$/);
  await page.keyboard.press("Enter");
  await (await response).finished();
  await page.waitForFunction((selector) => !document.querySelector(selector), RUNNING[side]);
  const work = { busyMs: (await busyMs()) - before, longTasks: await longTasks.jsonValue() };
  await devtools.detach();
  return work;
}
