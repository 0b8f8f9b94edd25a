import { randomUUID } from "node:crypto";
import type { ScriptStep } from "@oriel/runtime/testing";
import { EventSourceParserStream } from "eventsource-parser/stream";
import { expect } from "vitest";
import type { Product } from "./product.ts";

/** A run's fields for one new message. The product's model plays a list of steps, and repeats a text. */
export function message(content: string | ScriptStep[]) {
  const text = typeof content === "string" ? content : JSON.stringify(content);
  return { messages: [{ id: randomUUID(), role: "user", content: text }] };
}

export const work = (key: string, args: object = {}) => ({ tool: "partner__work", args: { key, ...args } });

export async function readEvents({ body }: Response, onEvent?: (event: any) => void): Promise<any[]> {
  const events: any[] = [];
  for await (const { data } of body!.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream())) {
    events.push(JSON.parse(data));
    onEvent?.(events.at(-1));
  }
  return events;
}

const contents = (list: any[]) => list.map(({ content }) => content);

/** What a list of events shows. */
export const shown = (events: any[]) => ({
  text: events.flatMap(({ type, delta }) => (type === "TEXT_MESSAGE_CONTENT" ? delta : [])).join(""),
  results: contents(events.filter(({ type }) => type === "TOOL_CALL_RESULT")),
  notices: contents(events.filter(({ activityType }) => activityType === "oriel-notice")).map(({ kind }) => kind),
  last: events.at(-1),
});

/** What a list of messages holds. */
export const held = (messages: any[]) => ({
  messages,
  replies: contents(messages.filter(({ role, content }) => role === "assistant" && content)),
  results: contents(messages.filter(({ role }) => role === "tool")),
  asks: contents(messages.filter(({ activityType }) => activityType === "oriel-ask")),
  notices: contents(messages.filter(({ activityType }) => activityType === "oriel-notice")).map(({ kind }) => kind),
});

/** One thread on one process, with the requests that the chat makes. */
export function threadOn({ request }: Pick<Product, "request">, threadId = "t1") {
  const post = (route: "run" | "connect", fields: object = {}) =>
    request(`/api/oriel/agent/default/${route}`, {
      body: { threadId, runId: randomUUID(), messages: [], tools: [], context: [], ...fields },
      headers: { "x-oriel-client": "1" },
    });
  const run = async (fields: object, onEvent?: (event: any) => void) => readEvents(await post("run", fields), onEvent);
  const join = async (onEvent?: (event: any) => void) => readEvents(await post("connect"), onEvent);

  return {
    post,
    run,
    join,

    /** The newest page, as a reload shows it once no run is under way. */
    async reopen() {
      let events: any[] = [];
      const isAtRest = async () => {
        events = await join();
        return events.at(-1)?.type === "RUN_FINISHED" && !events.some(({ name }) => name === "oriel.rejoined");
      };
      await expect.poll(isAtRest, { message: "the thread opens, with no run under way" }).toBe(true);
      return held(events.find(({ type }) => type === "MESSAGES_SNAPSHOT").messages);
    },

    /** A whole turn with a call to the partner. The model refuses a history whose calls and results do not pair up. */
    async expectNextTurn() {
      const key = randomUUID();
      const next = shown(await run(message([{ calls: [work(key)] }])));
      expect(next.last, "the next turn works").toMatchObject({ type: "RUN_FINISHED" });
      expect(next, "the next turn works").toMatchObject({ results: [`did ${key}`], text: "Done." });
    },
  };
}
