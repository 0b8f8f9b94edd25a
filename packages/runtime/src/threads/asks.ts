import { type AGUIEvent, EventType } from "@ag-ui/client";
import { z } from "zod";
import type { Answers, Ask } from "../wire/index.ts";
import type { Transcript } from "./transcript.ts";

const ASK_ACTIVITY = "oriel-ask";

export const answersSchema = z.record(
  z.string(),
  z.enum(["once", "thread", "always", "connected", "deny"]),
) satisfies z.ZodType<Answers>;

export function askEvent(messageId: string, content: Ask): AGUIEvent {
  return { type: EventType.ACTIVITY_SNAPSHOT, messageId, activityType: ASK_ACTIVITY, content: { ...content } };
}

/** The asks of the last turn, by id. No earlier one can be open. */
export function asksOf({ messages }: Transcript): Array<[id: string, ask: Ask]> {
  return messages
    .slice(messages.findLastIndex(({ role }) => role === "user") + 1)
    .flatMap((message) =>
      message.role === "activity" && message.activityType === ASK_ACTIVITY
        ? [[message.id, message.content as Ask]]
        : [],
    );
}

/** Whether its call was set aside unmade, so that it can wait for any length of time. */
export function parksCall({ kind, answer }: Ask): boolean {
  return answer === undefined && (kind === "approval" || kind === "connect");
}

export function parkedCallIds(transcript: Transcript): Set<string | undefined> {
  return new Set(asksOf(transcript).flatMap(([, ask]) => (parksCall(ask) ? [ask.toolCallId] : [])));
}

/** Whether an answer to one ask settles another too. */
function reaches(answer: Answers[string], asked: Ask, other: Ask): boolean {
  if (asked.serverId !== other.serverId) return false;
  if (asked.kind === "connect") return other.kind === "connect";
  const isLasting = answer === "thread" || answer === "always";
  return isLasting && asked.kind === "approval" && other.kind === "approval" && asked.tool === other.tool;
}

/** The events that record a person's answers to open asks. */
export function answerEvents(transcript: Transcript, answers: Answers): AGUIEvent[] {
  const open = asksOf(transcript).filter(([, ask]) => parksCall(ask));
  const given = open.flatMap(([id, ask]) => {
    const answer = Object.hasOwn(answers, id) ? answers[id] : undefined;
    const fits = answer && (answer === "deny" || (answer === "connected") === (ask.kind === "connect"));
    return fits ? [{ ask, answer }] : [];
  });
  return open.flatMap(([id, ask]) => {
    const own = given.find((one) => one.ask === ask) ?? given.find((one) => reaches(one.answer, one.ask, ask));
    return own ? [askEvent(id, { ...ask, answer: own.answer } as Ask)] : [];
  });
}
