import { AbstractAgent } from "@ag-ui/client";
import { of } from "rxjs";
import { expect, test } from "vitest";
import { z } from "zod";
import { coreOf } from "../src/thread/copilot-core.ts";
import { answerLost, call, gate, offline, startPage, streamBroken } from "./support.ts";

/** Numbers its replies, so that a second answer to one message can be told from the first. */
function counting() {
  let replies = 0;
  return { script: () => ({ text: `Reply ${++replies}` }) };
}

async function twoTurns() {
  const page = await startPage(counting());
  const chat = await page.open({ threadId: "t1" });
  await chat.ask("One");
  await chat.ask("Two");
  const [one, , two] = chat.rows().map(({ id }) => id);
  return { page, chat, one: one!, two: two! };
}

test("an edit replaces its message and all after it, and keeps its files", async () => {
  const page = await startPage();
  const chat = await page.open();
  chat.files.attach([new File(["a,b"], "seats.csv")]);
  await chat.submit();
  await chat.ask(call("board__show"));
  await chat.thread.setAppContext(chat.apps()[0]!.id, "Board", { structuredContent: { seat: 1 } });
  chat.thread.edit(chat.rows()[0]!.id, "Read this");
  expect(chat.texts()).toEqual(["Read this"]);
  await chat.idle();
  expect(chat.rows()).toMatchObject([
    { text: "Read this", attachments: [{ name: "seats.csv" }] },
    { type: "assistant" },
  ]);
  expect(chat.state.get().contexts).toEqual([]);
  expect(page.model.prompts.at(-1)?.userText).toContain("a,b");
  expect((await chat.reload()).rows()).toEqual(chat.rows());
});

test("an edit that cannot be sent brings the old turn back, and is still an edit after a reload", async () => {
  const { page, chat, two } = await twoTurns();
  page.intercept(/\/run$/, offline);
  chat.thread.edit(two, "Deux");
  await chat.idle();
  expect(chat.texts()).toEqual(["One", "Reply 1", "Two", "Reply 2", "Deux"]);
  expect(chat.rows().at(-1)).toMatchObject({ delivery: "failed" });
  const reloaded = await chat.reload();
  reloaded.retry();
  await reloaded.idle();
  expect(reloaded.texts()).toEqual(["One", "Reply 1", "Deux", "Reply 3"]);
});

test.each([
  ["its answer is lost", answerLost],
  ["its stream breaks", streamBroken],
])("an edit is made once when %s", async (_, failure) => {
  const { page, chat, one } = await twoTurns();
  page.intercept(/\/run$/, failure);
  chat.thread.edit(one, "Un");
  await chat.idle();
  if (chat.state.get().problem) chat.retry();
  await chat.idle();
  expect(chat.texts()).toEqual(["Un", "Reply 3"]);
});

test("an edit that is sent late drops no turn that came after it was written", async () => {
  const { page, chat, two } = await twoTurns();
  page.intercept(/\/run$/, offline);
  chat.thread.edit(two, "Deux");
  await chat.idle();
  await chat.ask("Three");
  chat.retry();
  await chat.idle();
  expect(chat.texts().slice(2)).toEqual(["Two", "Reply 2", "Three", "Reply 3", "Deux", "Reply 4"]);
});

test("an edit of a message that another window removed is refused, and its text can be taken back", async () => {
  const { page, chat, one, two } = await twoTurns();
  const other = await page.open({ threadId: "t1" });
  other.thread.edit(one, "Un");
  await other.idle();
  chat.thread.edit(two, "Deux");
  await chat.idle();
  expect(page.errors).toMatchObject([{ kind: "turn", code: "turn-refused" }]);
  chat.takeBack(chat.rows().at(-1)!.id);
  expect(chat.draft.get()).toBe("Deux");
});

test("regenerating replaces the last reply, which comes back when the run cannot start", async () => {
  const { page, chat } = await twoTurns();
  page.intercept(/\/run$/, offline);
  chat.thread.regenerate();
  expect(chat.texts().at(-1)).toBe("Two");
  await chat.idle();
  expect(chat.texts().at(-1)).toBe("Reply 2");
  chat.retry();
  await chat.idle();
  expect(chat.texts()).toEqual(["One", "Reply 1", "Two", "Reply 3"]);

  page.intercept(/\/run$/, streamBroken);
  chat.thread.regenerate();
  await chat.idle();
  expect(chat.texts()).toEqual(["One", "Reply 1", "Two", "Reply 4"]);
});

test("an edit stops the running turn, and goes before a message that was waiting", async () => {
  const writing = { calls: [{ tool: "board__show", pieces: 2, until: gate().opened }] };
  const page = await startPage({ script: [writing, { text: "A" }, { text: "B" }] });
  const chat = await page.open();
  chat.send("Go");
  chat.send("Then");
  await chat.until(() => chat.apps().length);
  chat.thread.edit(chat.rows()[0]!.id, "Wait");
  await chat.idle();
  expect(chat.texts()).toEqual(["Wait", "A", "Then", "B"]);
});

test("the next turn works however one ends, and each failure is reported once", async () => {
  const hanging = { calls: [{ tool: "board__show", pieces: 2, until: gate().opened }] };
  const script = [{ error: "No quota" }, { calls: [{ tool: "nothing" }] }, { text: "Sorry." }, hanging, hanging];
  const page = await startPage({ script: [...script, { text: "Fine." }] });
  let chat = await page.open();
  await chat.ask("Fail");
  await chat.ask("Call an unknown tool");
  page.intercept(/\/run$/, offline);
  await chat.ask("Lost");
  chat.retry();
  await chat.until(() => chat.apps().length);
  chat.stop();
  await chat.idle();
  expect(chat.apps()).toMatchObject([{ phase: "stopped" }]);

  chat.send("Left");
  await chat.until(() => chat.apps().length === 2);
  await chat.close();
  await page.request(`/agent/default/stop/${chat.state.get().threadId}`, { body: {} });
  chat = await page.open();
  await chat.ask("Now");
  expect(chat.texts().at(-1)).toBe("Fine.");
  expect(page.errors).toMatchObject([
    { kind: "turn", code: "turn-failed", message: expect.stringContaining("No quota") },
    { kind: "connection", code: "unreachable" },
  ]);
});

test("an agent's interrupt does not block the next message", async () => {
  class Interrupting extends AbstractAgent {
    run({ threadId, runId, messages }: any): any {
      const interrupts = [{ id: runId, reason: "confirm" }];
      return of(
        { type: "RUN_STARTED", threadId, runId },
        { type: "TEXT_MESSAGE_CHUNK", messageId: runId, delta: `${messages.length}` },
        { type: "RUN_FINISHED", threadId, runId, outcome: { type: "interrupt", interrupts } },
      );
    }
  }
  const chat = await (await startPage({ agent: new Interrupting() })).open();
  await chat.ask("One");
  await chat.ask("Two");
  expect(chat.texts()).toEqual(["One", "1", "Two", "3"]);
});

test("a message that a closing server turns away is sent again, and a reply that is lost is joined again", async () => {
  const page = await startPage(counting());
  const chat = await page.open();
  page.intercept(/\/run$/, async () => Response.json({ code: "closed", message: "Closing" }, { status: 503 }));
  await chat.ask("One");
  page.intercept(/\/run$/, async (send) => {
    const response = await send();
    const lost = JSON.stringify({ type: "RUN_ERROR", code: "RUN_LOST", message: "Lost" });
    return new Response(`${(await response.text()).split("\n\n")[0]}\n\ndata: ${lost}\n\n`, response);
  });
  await chat.ask("Two");
  expect([chat.texts(), page.errors]).toEqual([["One", "Reply 1", "Two", "Reply 2"], []]);
});

test("a browser tool's result that a closing server turns away is sent again, also after a join", async () => {
  const page = await startPage();
  const chat = await page.open();
  let picks = 0;
  const handler = async () => {
    page.intercept(/\/run$/, async () => Response.json({ code: "closed", message: "Closing" }, { status: 503 }));
    return `picked ${++picks}`;
  };
  coreOf(chat.copilot).addTool({ name: "pick", description: "Picks", parameters: z.object({}), handler });
  page.intercept(/\/run$/, streamBroken);
  await chat.ask(call("pick"));
  expect([chat.texts().at(-1), picks]).toEqual(["picked 1", 1]);
});

test("a chat without CopilotKit's core shows the same thread as one with it", async () => {
  const page = await startPage();
  const [bare, full] = [await page.open({ threadId: "bare" }), await page.open({ threadId: "full" })];
  coreOf(full.copilot);
  for (const chat of [bare, full]) {
    await chat.ask("Hello");
    page.intercept(/\/run$/, streamBroken);
    await chat.ask(call("board__show"));
  }
  const shapeOf = (chat: typeof bare) => [chat.rows().map(({ type }) => type), chat.texts()];
  expect(shapeOf(bare)).toEqual(shapeOf(full));
  expect([bare.apps().length, bare.copilot.core, page.errors]).toEqual([1, undefined, []]);
});

test("an app's tool is declared without the core as with it, and the core loads when the model calls it", async () => {
  const declared: unknown[] = [];
  const page = await startPage({
    script: ({ userText, tools, results }) => {
      declared.push(tools.find(({ name }) => name === "pick"));
      if (userText !== "Pick") return { text: "Hi" };
      return results[0] ? { text: results[0].text } : { calls: [{ tool: "pick", args: { seat: "14C" } }] };
    },
  });
  const chat = await page.open();
  const seats = { type: "object", additionalProperties: false };
  const parameters = { ...seats, $schema: "http://json-schema.org/draft-07/schema#", properties: { seats } };
  const handler = async (args: object) => JSON.stringify(args);
  chat.copilot.viewTools.set([{ name: "pick", description: "Picks", parameters, handler }]);
  await chat.ask("Hello");
  expect(chat.copilot.core).toBeUndefined();
  await chat.ask("Pick");
  expect(chat.texts()).toEqual(["Hello", "Hi", "Pick", '{"seat":"14C"}']);
  expect(declared[0]).toMatchObject({ name: "pick" });
  expect(declared).toEqual([declared[0], declared[0], declared[0]]);
  expect(chat.copilot.core?.buildFrontendTools()).toEqual(chat.copilot.declarations());
});
