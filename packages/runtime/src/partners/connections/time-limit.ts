import { setTimeout as sleep } from "node:timers/promises";
import { SdkError, SdkErrorCode } from "@modelcontextprotocol/client";
import { unlessAborted } from "../../common/unless-aborted.ts";

/** One limit for a request and the connecting before it. */
export async function within<Result>(
  limitMs: number,
  work: (signal: AbortSignal) => Promise<Result>,
  closing?: AbortSignal,
): Promise<Result> {
  closing?.throwIfAborted();
  const limit = new AbortController();
  const stop = () => limit.abort(new SdkError(SdkErrorCode.RequestTimeout, "The server did not answer in time."));
  const timer = setTimeout(stop, limitMs).unref();
  closing?.addEventListener("abort", stop);
  try {
    return await unlessAborted(work(limit.signal), limit.signal);
  } finally {
    clearTimeout(timer);
    closing?.removeEventListener("abort", stop);
  }
}

/** For a server that is new or failing. With the rest of a turn's start, it stays within 2 s. */
export const shortWait = () => sleep(1900, undefined, { ref: false });
