import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { held, message, shown, threadOn, work } from "./chat.ts";
import type { Partner } from "./partner.ts";
import type { Product } from "./product.ts";

/** The phases of the turn below as its sender sees them, and about how many milliseconds each lasts. */
export const PHASES = {
  "before the first save": 12,
  "while streaming": 120,
  "in parallel calls": 40,
  "between parallel calls": 80,
  "before an approval": 60,
  "after an approval": 60,
  "at the end": 60,
};
export type Phase = keyof typeof PHASES;

const LAST_REPLY = "All of it is done now.";

interface Cut {
  victim: Product;
  /** Another process, which joins each run. */
  witness?: Product;
  partner: Partner;
  threadId: string;
  /** Makes this turn's calls unlike any other's. */
  name: string;
  aim: Phase;
  delayMs: number;
}

/** Plays a turn with text, three parallel calls and an approval, and kills its process `delayMs` into a phase. */
export async function cutTurn({ victim, witness, partner, threadId, name, aim, delayMs }: Cut) {
  const keys = ["a", "b", "c", "approved"].map((letter) => `${name} ${letter}`);
  const first = message([
    {
      text: "Let me look at three things at once.",
      calls: keys.slice(0, 3).map((key, index) => ({ ...work(key, { ms: 30 + 40 * index }), pieces: 2 })),
      delayMs: 8,
    },
    { calls: [{ tool: "partner__wipe", args: { key: keys[3], ms: 30 } }] },
    { text: LAST_REPLY, delayMs: 5 },
  ]);
  const events: any[] = [];
  const joins: Array<Promise<any[]>> = [];
  let lastRequest: object = first;
  let phase: Phase | undefined;
  let killedIn: Phase | undefined;

  function kill() {
    killedIn = phase;
    void victim.kill();
  }
  function enter(next: Phase, after: Phase | undefined) {
    if (phase !== after) return;
    phase = next;
    if (next !== aim) return;
    if (delayMs === 0) kill();
    else setTimeout(kill, delayMs);
  }
  function onEvent(event: any) {
    events.push(event);
    if (event.type === "RUN_STARTED") {
      if (witness) joins.push(threadOn(witness, threadId).join());
      enter("while streaming", "before the first save");
    }
    // The partner usually hears of a call before this stream is read to that point.
    if (event.type === "TOOL_CALL_RESULT") enter("in parallel calls", "while streaming");
    const results = event.type === "TOOL_CALL_RESULT" ? shown(events).results.length : 0;
    if (results === 1) enter("between parallel calls", "in parallel calls");
    if (results === 3) enter("before an approval", "between parallel calls");
    if (results === 4) enter("at the end", "after an approval");
  }
  const onCall = () => enter("in parallel calls", "while streaming");

  partner.events.on("call", onCall);
  try {
    const thread = threadOn(victim, threadId);
    const running = thread.run(first, onEvent);
    enter("before the first save", undefined);
    const ask = (await running).find(({ activityType }) => activityType === "oriel-ask");
    // The person reads the question.
    await sleep(25);
    lastRequest = { forwardedProps: { oriel_answers: { [ask.messageId]: "once" } } };
    enter("after an approval", "before an approval");
    await thread.run(lastRequest, onEvent);
    expect(shown(events).text).toContain(LAST_REPLY);
  } catch (error) {
    if (!killedIn) throw new Error(`The turn failed by itself: ${JSON.stringify(events.at(-1))}`, { cause: error });
  } finally {
    partner.events.off("call", onCall);
  }
  expect(await victim.exited).toBe("SIGKILL");
  const joined = await Promise.all(joins);
  return { phase: killedIn!, keys, messageId: first.messages[0]!.id, events, joined, lastRequest };
}

/** Checks a reopened thread against all that was seen before the kill, and says how the turn stands. */
export function expectNothingLost(cut: Awaited<ReturnType<typeof cutTurn>>, messages: any[], { calls }: Partner) {
  const { keys, messageId, events, joined } = cut;
  const count = (type: string) => events.filter((event) => event.type === type).length;
  const called = keys.filter((key) => calls.has(key));
  const start = messages.findIndex(({ id }) => id === messageId);
  if (start < 0) {
    expect(count("RUN_STARTED"), "an accepted message is stored").toBe(0);
    expect(called, "no call is made for a message that is not stored").toEqual([]);
    return "not accepted";
  }

  const turn = held(messages.slice(start + 1));
  for (const result of [events, ...joined].flatMap((seen) => shown(seen).results)) {
    expect(turn.results, "a result that was seen is stored").toContain(result);
  }
  const recorded = turn.messages.flatMap(({ toolCalls = [] }) => toolCalls.map((call: any) => call.function.arguments));
  for (const key of called) expect(recorded.join(), "a call that was made is stored").toContain(key);
  if (events.some(({ activityType }) => activityType === "oriel-ask")) expect(turn.asks).toHaveLength(1);
  if (count("RUN_STARTED") === 2 || called.includes(keys[3]!)) {
    expect(turn.asks, "an accepted answer is stored").toMatchObject([{ answer: "once" }]);
  }

  const isFinished = turn.replies.at(-1) === LAST_REPLY;
  if (count("RUN_FINISHED") === 2) expect([isFinished, turn.notices], "a finished turn is whole").toEqual([true, []]);
  if (turn.notices.length > 0) {
    expect(turn.notices).toEqual(["interrupted"]);
    return "interrupted";
  }
  const isWaiting = turn.asks.some(({ answer }) => !answer);
  expect(isFinished || isWaiting, "a turn that was cut shows as interrupted").toBe(true);
  return isFinished ? "finished" : "waiting for its approval";
}
