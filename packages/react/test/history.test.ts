import { expect, test } from "vitest";
import { answerHeld, call, gate, offline, startPage, streamBroken } from "./support.ts";

const exchange = (...texts: string[]) => texts.flatMap((text) => [text, `You said: ${text}`]);
const numbers = (from: number, to: number) => Array.from({ length: to - from }, (_, index) => `${from + index}`);

async function longThread(turns: number) {
  const page = await startPage();
  const writer = await page.open({ threadId: "t1" });
  await writer.ask(call("board__show"));
  for (const text of numbers(0, turns)) writer.send(text);
  await writer.idle();
  return { page, chat: await writer.reload() };
}

test("pages load back to the first message, and a reconnect keeps every row that was loaded", async () => {
  const { page, chat } = await longThread(70);
  expect(chat.state.get().hasEarlier).toBe(true);
  expect(chat.apps()).toEqual([]);
  while (chat.state.get().hasEarlier) await Promise.all([chat.thread.loadEarlier(), chat.thread.loadEarlier()]);
  expect(chat.texts().slice(2)).toEqual(exchange(...numbers(0, 70)));

  const before = chat.rows();
  const lost: unknown[] = [];
  chat.state.subscribe(() => lost.push(...before.filter((row, index) => chat.rows()[index] !== row)));
  // More than a page arrives from another window, so the newest page no longer meets ours.
  const other = await page.open({ threadId: "t1" });
  for (const text of numbers(70, 110)) other.send(text);
  await other.idle();
  page.intercept(/\/run$/, streamBroken);
  await chat.ask("last");
  expect(chat.texts().slice(2)).toEqual(exchange(...numbers(0, 110), "last"));
  expect(lost).toEqual([]);
  expect(chat.state.get().hasEarlier).toBe(false);
  expect(chat.copilot.agent?.messages).toHaveLength(2);
  expect(page.errors).toEqual([]);
});

test("a page that fails is said once and can be asked for again, also while a turn runs", async () => {
  const { page, chat } = await longThread(40);
  page.intercept(/messages\?/, offline);
  await chat.thread.loadEarlier();
  expect(chat.state.get()).toMatchObject({ hasEarlier: true, earlierProblem: { code: "unreachable" } });
  expect(page.errors).toMatchObject([{ kind: "connection", code: "unreachable" }]);

  const held = gate();
  page.intercept(/messages\?/, answerHeld(held.opened));
  const loading = chat.thread.loadEarlier();
  expect(chat.state.get()).toMatchObject({ isLoadingEarlier: true, earlierProblem: undefined });
  await chat.ask("40");
  held.open();
  await loading;
  expect(chat.texts().slice(2)).toEqual(exchange(...numbers(0, 41)));
});

test("an app's row follows its call from the first piece, and a failed first call is gone after a reload", async () => {
  const written = gate();
  const failing = { tool: "board__show", args: { fail: true }, pieces: 2, until: written.opened };
  const page = await startPage({ script: [{ reasoning: "Hm.", calls: [failing] }, { text: "It broke." }] });
  const chat = await page.open();
  chat.send("Go");
  await chat.until(() => chat.apps()[0]?.args);
  expect(chat.apps()).toMatchObject([{ phase: "writing", args: '{"fail"', title: "Show the board", opened: false }]);
  written.open();
  await chat.idle();
  expect(chat.rows().map(({ type }) => type)).toEqual(["user", "reasoning", "tool", "app", "assistant"]);
  expect(chat.apps()).toMatchObject([{ phase: "failed", args: '{"fail":true}', opened: false }]);
  expect((await chat.reload()).apps()).toEqual([]);
});

test("a reused view has one row, under its newest call", async () => {
  const page = await startPage({ reuseView: true });
  const chat = await page.open();
  await chat.ask(call("board__show"));
  const [first] = chat.apps();
  await chat.ask(call("board__show"));
  expect(
    chat
      .rows()
      .map(({ type }) => type)
      .join(),
  ).toBe("user,tool,assistant,user,tool,app,assistant");
  await chat.ask(JSON.stringify([{ tool: "board__show", args: { fail: true } }]));
  expect(chat.apps()).toMatchObject([{ id: first?.id, phase: "failed", opened: true }]);
  expect((await chat.reload()).apps()).toMatchObject([{ id: first?.id, phase: "done" }]);
});

test("an entry point opens with no model, and Retry repeats one that failed", async () => {
  const page = await startPage();
  const chat = await page.open();
  const phases = new Set<string>();
  chat.state.subscribe(() => phases.add(chat.state.get().phase));
  const [entry] = await chat.entryPoints();
  page.intercept(/POST .*\/views$/, offline);
  await chat.thread.openApp(entry!);
  expect(page.errors).toMatchObject([{ kind: "app", serverId: "board" }]);
  chat.retry();
  await chat.until(() => chat.apps().length);
  expect(chat.rows()).toMatchObject([{ type: "app", title: "Show the board", phase: "done" }]);
  expect([...phases]).toEqual(["idle"]);
  expect(page.model.prompts).toEqual([]);

  chat.send("Hi");
  await chat.thread.openApp(entry!);
  expect(chat.apps()).toHaveLength(2);
  expect((await chat.reload()).rows()).toEqual(chat.rows());
});
