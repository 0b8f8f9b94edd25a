import type { AGUIEvent, Message, RunAgentInput, UserMessage } from "@ag-ui/client";
import { OrielError } from "@oriel/app-kit";
import { type AttachmentStore, markSent } from "../attachments/attachment-store.ts";
import { filesOf, withCheckedFiles } from "../attachments/listed-files.ts";
import { answerEvents, parkedCallIds } from "../threads/asks.ts";
import { abandonCalls } from "../threads/events.ts";
import type { Alongside } from "../threads/save-thread.ts";
import { type ThreadKey, threadNotFound } from "../threads/thread-store.ts";
import type { Transcript } from "../threads/transcript.ts";
import type { ViewStore } from "../views/view-store.ts";
import type { Answers, AppMessageMetadata, Rewind } from "../wire/index.ts";
import { forgetDropped, rewind } from "./rewind.ts";

/** An app's name comes from our record of its view, never from the browser. */
async function attribute(
  message: UserMessage,
  { threadId, ownerId }: ThreadKey,
  views: ViewStore,
): Promise<UserMessage> {
  if (message.metadata?.oriel === undefined) return message;
  const view = await views.find(String(message.metadata.oriel?.viewId));
  // An app that stands beside the chat is in no thread, and may write to any of its owner's.
  if (view?.ownerId !== ownerId || (view.threadId ?? threadId) !== threadId) {
    throw new OrielError("view_not_found", "The app that wrote this message is not in this thread.");
  }
  const oriel: AppMessageMetadata = { viewId: view.id, serverTitle: view.serverTitle };
  return { ...message, metadata: { ...message.metadata, oriel } };
}

export interface InputServices {
  views: ViewStore;
  attachments: AttachmentStore;
}

interface Accepted {
  /** False when a request that was answered arrives again. */
  hasWork: boolean;
  /** An earlier turn has changed: it was rewound, or its parked calls were closed by a new message. */
  changesPast: boolean;
  /** What the runtime itself added, which the client has yet to hear. */
  news: AGUIEvent[];
  /** What else changes when the transcript is saved. */
  alongside: Alongside;
}

/**
 * Adds what a client may add: results for the calls that wait on it, answers to open asks, and user messages that the thread lacks. The
 * rest of its history is ignored, so it can neither rewrite the past nor speak as the assistant.
 */
export async function acceptInput(
  transcript: Transcript,
  input: RunAgentInput,
  thread: ThreadKey,
  { views, attachments }: InputServices,
): Promise<Accepted> {
  if (transcript.messages.length === 0 && input.messages.at(-1)?.role === "tool") {
    // A browser tool that ends after its thread was deleted must not bring the thread back.
    throw threadNotFound();
  }
  const request: Rewind | undefined = input.forwardedProps?.oriel_rewind;
  const { dropped, added } = request
    ? rewind(transcript, request, input)
    : { dropped: undefined, added: input.messages };
  const before = transcript.messages.length;
  const isNew = (message: Message) => !transcript.has(message.id);

  const parked = parkedCallIds(transcript);
  for (const message of added) {
    if (message.role !== "tool" || parked.has(message.toolCallId)) continue;
    if (isNew(message) && transcript.isUnanswered(message.toolCallId)) transcript.add(message);
  }
  const hasMessage = added.some((message) => message.role === "user" && isNew(message));
  const answers: Answers | undefined = input.forwardedProps?.oriel_answers;
  const answered = answers && !hasMessage ? answerEvents(transcript, answers) : [];
  // A second tab may answer a card that the first has closed, while the first runs a browser tool.
  const isLateAnswer = answers && !hasMessage && answered.length === 0 && transcript.messages.length === before;
  // An agent that was interrupted answers its own calls when it resumes.
  const abandoned =
    input.resume?.length || isLateAnswer
      ? []
      : abandonCalls(transcript, "the browser did not answer", { keepParked: !hasMessage });
  for (const event of [...abandoned, ...answered]) transcript.apply(event);
  for (const message of added) {
    if (message.role !== "user" || !isNew(message)) continue;
    transcript.add(await withCheckedFiles(await attribute(message, thread, views), thread, attachments));
  }

  const fresh = transcript.messages.slice(before);
  const isRepeat = fresh.length === 0 && (request !== undefined || input.messages.at(-1)?.role === "user");
  const hasWork =
    answers && fresh.length === 0
      ? answered.length > 0
      : !isRepeat || !!input.resume?.length || transcript.messages.at(-1)?.role !== "assistant";
  if (hasWork) {
    transcript.interrupts = [];
    if (Object.keys(input.state ?? {}).length > 0) transcript.state = input.state;
  }
  const alongside: Alongside = async (transaction) => {
    await markSent(
      transaction,
      fresh.flatMap(filesOf).map(({ id }) => id),
    );
    if (dropped) await forgetDropped(transaction, thread, dropped, transcript.messages);
  };
  return {
    hasWork,
    changesPast: dropped !== undefined || (hasMessage && parked.size > 0),
    news: parked.size > 0 ? [...abandoned, ...answered] : [],
    alongside,
  };
}
