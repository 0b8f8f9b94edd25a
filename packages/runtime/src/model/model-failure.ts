import { OrielError } from "@oriel/app-kit";
import { messageOf } from "@oriel/app-kit/internal";
import { APICallError } from "ai";
import { causesOf, networkReason } from "../common/network-reason.ts";

/** Providers share no code for this, so it is told by their words. */
const TOO_LONG =
  /(prompt|input) is too long|maximum (context|prompt) length|context[ _]length[ _]exceeded|exceeds? (the )?(model's |available )?context|input token count.* exceeds|reduce the length of the messages|HTTP 413/i;

export function saysTooLong(error: unknown): boolean {
  return TOO_LONG.test(messageOf(error));
}

/** An error that arrives within a stream is the provider's own JSON. */
function wordsOf(cause: unknown): string {
  const { message, error } = Object(cause);
  return String(message ?? error?.message ?? cause);
}

export function modelFailure(cause: unknown): OrielError {
  const call = causesOf(cause).find(APICallError.isInstance);
  const status = call?.statusCode;
  // A provider's answer to a bad key can quote the key.
  const answer = status === 401 ? "the provider refused the API key" : wordsOf(call ?? cause).replace(/\.$/, "");
  const reason = networkReason(cause) ?? (status && status >= 400 ? `${answer} (HTTP ${status})` : answer);
  return new OrielError("model_failed", `The model failed: ${reason}.`, { cause });
}
